package ir

// The opcodes, in the order of docs/ir.md. Op.Info describes each.
const (
	OpInvalid Op = iota

	// Constants and entry.

	OpConst
	OpString
	OpUndef
	OpParam
	OpThis
	OpCallee
	OpArgCount
	OpNewTarget
	OpRest
	OpArguments
	OpArgumentsMap

	// Regions.

	OpIf
	OpBlock
	OpLoop
	OpBreak
	OpContinue
	OpGoto
	OpTry
	OpTryFinally
	OpDefer
	OpCleanup
	OpDispatch
	OpScope
	OpRenew

	// Variables.

	OpLoad
	OpStore
	OpSharedLoad
	OpSharedStore
	OpGlobalLoad
	OpGlobalStore
	OpClosure
	OpEnv
	OpEnvNew
	OpEnvCopy
	OpEnvParent
	OpEnvLoad
	OpEnvStore
	OpCheckInit
	OpBuiltin
	OpBuiltinFind
	OpBuiltinSet
	OpImportName
	OpShell

	// Control.

	OpPhi
	OpJump
	OpBranch
	OpSwitch
	OpReturn
	OpUnreachable
	OpThrow
	OpCatch

	// Operators.

	OpAdd
	OpSub
	OpMul
	OpDiv
	OpRem
	OpPow
	OpNeg
	OpInc
	OpDec
	OpAnd
	OpOr
	OpXor
	OpShl
	OpShr
	OpUshr
	OpLt
	OpLe
	OpGt
	OpGe
	OpLooseEq
	OpEq
	OpSame
	OpTruthy
	OpNullish
	OpTypeof
	OpInstanceOf
	OpIn
	OpBigInt
	OpComplement
	OpToNumeric
	OpToOperand
	OpToNumber
	OpToString
	OpToKey
	OpConcat

	// Objects.

	OpObject
	OpArray
	OpArrayPush
	OpArraySpread
	OpObjectSpread
	OpObjectRest
	OpSetPrototype
	OpTemplate
	OpRegExp
	OpData
	OpGet
	OpSet
	OpDefine
	OpLength
	OpGetKey
	OpSetKey
	OpDefineKey
	OpGetIndex
	OpSetIndex
	OpGetTyped
	OpSetTyped
	OpLengthTyped
	OpDelete
	OpCheckObject
	OpTypeError
	OpReferenceError

	// Classes.

	OpClass
	OpMethod
	OpGetter
	OpSetter
	OpSetName
	OpPrototypeOf
	OpSuperGet
	OpSuperSet
	OpCheckNew
	OpCreateThis
	OpCheckSuper
	OpConstructed
	OpPrivateName
	OpPrivateGet
	OpPrivateSet
	OpPrivateDefine
	OpPrivateHas

	// Calls.

	OpCall
	OpCallSpread
	OpNew
	OpNewSpread
	OpCallDirect

	// Scripts and modules.

	OpScriptStart
	OpImport
	OpImportMeta
	OpSloppyThis
	OpSetSloppy
	OpSetKeySloppy
	OpSetIndexSloppy
	OpSuperSetSloppy
	OpDeleteSloppy
	OpToObject
	OpWithHas

	// Iteration and disposal.

	OpIterOpen
	OpIterOpenAsync
	OpIterNext
	OpIterTake
	OpIterSkip
	OpIterRest
	OpIterClose
	OpIterAbort
	OpIterCall
	OpIterResult
	OpKeysOpen
	OpKeysNext
	OpDisposer
	OpDispose
	OpDisposeAbort
	OpSuppress

	// Coroutines.

	OpCoroStart
	OpYield
	OpYieldResult
	OpAwait
	OpResumed
	OpGo
	OpPause
	OpSleep
	OpTaskPush
	OpTaskResult
	OpFrameNew
	OpFrameStore
	OpFrameTake
	OpFrameLoad
	OpFrameClear
	OpFrameState
	OpSuspend
	OpCoroCreate

	// Exception strategies.

	OpExnSet
	OpExnPending
	OpExnTake
	OpPropagate
	OpLandingPad
	OpRaise
	OpResumeUnwind
	OpSetjmp
	OpArm
	OpDisarm
	OpLongjmp
	OpLanded
	OpUpsilon
	OpPhiC

	// Collector.

	OpCollect
	OpPreserveBegin
	OpPreserveEnd
	OpKeep
	OpRootSet
	OpRootClear

	OpIsNumber
	OpIsObject
	OpIsArray
	OpIsString
	OpIsClosure
	OpIsIntrinsic
	OpHasShape
	OpFieldLoad
	OpFieldStore
	OpShapeLiteral
	OpShapeInstance
	OpObjectNew
	OpPeek
	OpPeekShape
	OpPeekGetter
	OpGlobalObject
	OpStringPrototype
	OpStringLength
	OpStringUnit
	OpUnitString
	OpArrayNew
	OpArrayLength
	OpCapacity
	OpElementLoad
	OpElementStore
	OpCanGrow
	OpArrayExtend
	OpArrayShorten
	OpTypedCount
	OpHasTypedLength
	OpTypedData
	OpTypedLoad
	OpTypedStore
	OpTypedLoadFloat
	OpTypedStoreFloat
	OpIteratesPlainly
	OpIterOpenAt
	OpIterNextAt
	OpIterCloseAt
	OpIterAbortAt
	OpClosesSilently
	OpIsExactly
	OpFMin
	OpFMax

	// Machine arithmetic.

	OpBox
	OpUnbox
	OpNot
	OpIAdd
	OpISub
	OpIMul
	OpIDiv
	OpIRem
	OpUDiv
	OpURem
	OpIAnd
	OpIOr
	OpIXor
	OpIShl
	OpIShr
	OpUShr
	OpClz
	OpIEq
	OpINe
	OpILt
	OpILe
	OpIGt
	OpIGe
	OpULt
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem
	OpFPow
	OpFNeg
	OpFAbs
	OpFSqrt
	OpFFloor
	OpFCeil
	OpFTrunc
	OpFRound32
	OpFEq
	OpFLt
	OpFLe
	OpFGt
	OpFGe
	OpToInt32
	OpFToI
	OpIToF
	OpUToF
	OpSExt
	OpZExt
	OpTrunc
	OpBitcast

	// Memory and the host.

	OpMemLoad
	OpMemStore
	OpMemCopy
	OpMemFill
	OpCallCode
	OpStackTop
	OpLine
	OpHostWrite
	OpHostExit
	OpHostGrow
	OpHostClock

	// NumOps is one more than the last opcode.
	NumOps
)
