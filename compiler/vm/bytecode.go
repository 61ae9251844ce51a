// Package vm interprets a program at any stage, over the fully lowered runtime, in a
// bounds-checked linear memory.
//
// Every stage is translated to one register bytecode. Where a pass has not run yet, the translator
// stands in for it with code of its own, so that a run before a pass checks the run after it.
package vm

import "unsafe"

// reg is the number of a 64-bit register in a frame. Narrower integers are kept zero-extended.
type reg = int32

// The registers that every frame starts with.
const (
	zeroReg  reg = iota // always 0
	wordReg             // the stack word
	firstArg            // the machine arguments
)

// instr is one bytecode instruction. Unless its opcode says otherwise it computes a from x and y,
// where x is register b, and y is register c plus imm. With c as zeroReg, y is a constant.
type instr struct {
	op      opcode
	a, b, c int32
	imm     uint64
}

const instrSize = int(unsafe.Sizeof(instr{}))

type opcode uint32

// The opcodes that write register a.
const (
	opMove opcode = iota // y
	opAdd32
	opSub32
	opMul32
	opDiv32
	opRem32
	opShl32
	opShr32
	opUShr32
	opClz32
	opAdd64
	opSub64
	opMul64
	opDiv64
	opRem64
	opShl64
	opShr64
	opUShr64
	opClz64
	opUDiv
	opURem
	opAnd
	opOr
	opXor
	opSExt
	opFAdd
	opFSub
	opFMul
	opFDiv
	opFSqrt
	opFFloor
	opFCeil
	opFTrunc
	opFRound32
	opFToI32
	opFToI64
	opI32ToF
	opI64ToF
	opUToF
	opBoxF64
	opEq
	opNe
	opULt
	opLt32
	opLe32
	opGt32
	opGe32
	opLt64
	opLe64
	opFEq
	opFLt
	opFLe
	opLoad8 // from the low half of x, plus y
	opLoad16
	opLoad32
	opLoad64
	opParam // word imm of the argument buffer, or undefined unless it is below x
	opCatch // takes the exception in flight
	opGrow
	opClock
	opCall     // function b, whose frame starts at register c, with imm added to the stack word
	opCallCode // the same, with the code id in register b

	// The opcodes that may go a instructions forward.
	opJump
	opJumpEq
	opJumpNe
	opJumpULt
	opJumpUGe
	opJumpLt32
	opJumpLe32
	opJumpGt32
	opJumpGe32
	opJumpPending
	opJumpClear        // if no exception is in flight
	opEnter            // adds imm to the stack word, and jumps if it is too deep
	opSave             // moves the registers of list imm to the frame cell x; a is where they come back
	lastJump    opcode = iota - 1

	// The opcodes that only read their registers.
	opStore8 opcode = iota - 1 // register a, to the low half of x, plus y
	opStore16
	opStore32
	opStore64
	opCopy
	opFill
	opWrite
	opThrow   // x, from line y
	opRethrow // x
	opKeep    // does nothing, but keeps x live
	opRoots   // writes the registers of list imm to the top of the shadow stack
	opRestore // moves the registers of list imm back from the frame cell x
	opPoll    // stops a run that has been cancelled
	opStep    // records site imm in the trace
	opTooDeep // tells the observer
	opReturn  // y
	opExit    // x
	opTrap    // with message imm
)

func (op opcode) writes() bool { return op < opJump }

func (op opcode) jumps() bool { return op >= opJump && op <= lastJump }

func (op opcode) fallsThrough() bool { return op != opJump && op < opReturn }

// The reasons for an opTrap.
const (
	trapUnreachable = iota
	trapWrongHandler
	trapStillArmed
	trapNoScope
)

var trapMessages = [...]string{
	trapUnreachable:  "control reached `unreachable`",
	trapWrongHandler: "a longjmp went to a buffer other than that of the instruction's handler",
	trapStillArmed:   "a function returned with its own jump buffer still armed",
	trapNoScope:      "a shared variable was used outside its scope",
}

// function is a way into some bytecode. A coroutine that is not lowered yet has two.
type function struct {
	name   string
	user   bool
	code   []instr
	entry  int32
	size   int32 // registers, with those of its outgoing arguments
	params int32
}
