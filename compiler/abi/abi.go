// Package abi holds the numbers that the compiler, the runtime and every engine agree on: how a
// value is boxed, where things are in memory, and the layout of environments and coroutine frames.
// docs/runtime.md explains them. The layout of all other cells is the runtime's own, in
// compiler/runtime/heap/layout.ts.
package abi

//go:generate go test -run TestTheRuntimesSideIsCurrent -update

import "math"

// A value is a double unless its high 32 bits are a tag. The low 32 bits are then its payload.
const (
	TagBase      = 0xFFFFFFF0
	TagUndefined = 0
	TagNull      = 1
	TagBoolean   = 2
	TagHole      = 3 // no value: an uninitialised binding, a gap in an array, a finished iterator
	TagString    = 4 // this tag and those above it carry the address of a cell
	TagSymbol    = 5
	TagObject    = 6
	TagCell      = 7  // a cell that programs never see, such as an environment
	TagBigInt    = 12 // it differs from TagString in one bit, so that one test finds both
)

// The boxed constants.
const (
	Undefined uint64 = (TagBase + TagUndefined) << 32
	Null      uint64 = (TagBase + TagNull) << 32
	False     uint64 = (TagBase + TagBoolean) << 32
	True      uint64 = False | 1
	Hole      uint64 = (TagBase + TagHole) << 32
	NaN       uint64 = 0x7FF8 << 48
)

// BoxNumber boxes a double. Every NaN becomes the same one, so that the engines agree to the bit.
func BoxNumber(x float64) uint64 {
	if math.IsNaN(x) {
		return NaN
	}
	return math.Float64bits(x)
}

// IsNumber reports whether a boxed value is a double.
func IsNumber(bits uint64) bool { return bits>>32 < TagBase }

// The address map, which is the same on every engine. All addresses are below 2 GiB.
const (
	ExnPending = 0x1_0000 // i32: an exception is in flight (strategy check)
	ExnLine    = 0x1_0004 // i32: the source line of the last throw that was not a rethrow
	ExnValue   = 0x1_0008 // value: the exception in flight; whoever catches it clears it
	ExnOrigin  = 0x1_0010 // value: what was thrown at ExnLine; not a root, so only compare it

	OpenIterations = 0x1_0018 // value: on Wasm, the innermost iteration that an exception must close
	LastAwait      = 0x1_0020 // i64: the call record of the async function that last awaited, with that line

	EngineArea  = 0x1_1000 // each engine's own, up to Args
	Args        = 0x40_0000
	MaxArgs     = 0x2_0000
	ShadowStack = 0x50_0000 // grows up, to RuntimeData
	RuntimeData = 0xD0_0000 // the runtime's descriptor, globals, constants and caches
	StaticHeap  = 0xE0_0000 // the cells that the runtime makes before its snapshot
	ProgramData = 0x100_0000
)

// MaxDepth is the call depth at which a RangeError is thrown. A large frame counts more than once.
const MaxDepth = 14000

// Offsets in a module's descriptor, which lies at RuntimeData or ProgramData. Each field is an i32.
const (
	DescRootsStart  = 0 // value globals and string slots: 8-byte words that the collector marks
	DescRootsEnd    = 4
	DescStringSlots = 8  // where the interned string constants go, one value each
	DescStringTexts = 12 // the address of each constant's text
	DescStringCount = 16
	DescStripped    = 20 // a text: the source without its types
	DescHints       = 24 // a text with a unit of Hint flags for each line, or an empty one
	DescMain        = 28 // the function info of the module's top level
	DescFlags       = 32
	DescFilename    = 36 // a text
	DescSource      = 40 // a text, which is empty for IR input
	DescEnd         = 44 // the first address after the module's data
	DescMemoryLimit = 48 // bytes of heap
	DescReasons     = 52 // the file descriptor that is told why the runtime ends a run
	DescShapes      = 56 // the tree of the shapes that the program tests for, or 0
	DescInlined     = 60 // the table of inlined lines
	DescLastLine    = 64 // the greatest number that is a line of the source
	DescSize        = 72

	DescFlagGCStress  = 1
	DescFlagRealClock = 2
	DescFlagBigInts   = 4 // the module was compiled to expect BigInts
)

// A text is constant UTF-16 outside the heap: an i32 length, then the code units.
const (
	TextLength = 0
	TextUnits  = 4
)

// CacheSize is the size in bytes of one instruction's inline cache.
const CacheSize = 32

// Offsets in a function info, the constant part of a closure. Each field is an i32.
const (
	InfoCode      = 0 // a code id, which is the same on every engine
	InfoFlags     = 4
	InfoLength    = 8
	InfoName      = 12 // the address of the string slot that holds the name
	InfoTextStart = 16 // where the function's text is in DescStripped
	InfoTextEnd   = 20
	InfoSize      = 24
)

// CallMark tells a call record from a value. A record is the last word that a function of the program has on the shadow stack, and a
// stack trace is a list of them. It holds CallMark in its top 16 bits, then the line at which the
// caller waits, and in its low half the address of the function's site. The mark makes it a NaN that
// no value is, and that the collector passes over.
const CallMark = 0x7FF9

// Offsets in a site, which says how a stack trace names a function. Each field is an i32.
const (
	SiteName  = 0 // a text, or 0 if the function that it calls stands for it, as with the ramp of an async function
	SiteInfo  = 4 // the function's info, or 0 if it is only called directly
	SiteFlags = 8 // the flags that its info has, or would have
	SiteSize  = 12
)

// A line of a function that was inlined gets a number of its own, above DescLastLine, so that a stack
// trace can still list the call. These are the offsets in its entry. Each field is an i32.
const (
	InlinedLine   = 0 // the line in the source
	InlinedSite   = 4 // of the function that was inlined
	InlinedCaller = 8 // the line of the call, which may be an inlined one too
	InlinedSize   = 12
)

// The shapes that a program tests for are lists of keys, and form a tree by their prefixes. Its nodes
// are numbered in preorder from the root, 0, so those that start with a prefix have a range of numbers.
const (
	NodeKey  = 0 // the address of the string slot that holds the key which the node adds
	NodeEnd  = 4 // the number after that of its last descendant
	NodeSize = 8
)

// The built-in functions that a program at -O2 can recognise, and do the work of in place.
const (
	IntrinsicPush = 100 + iota
	IntrinsicPop
	IntrinsicCharCodeAt
	IntrinsicCharAt
	IntrinsicFloor
	IntrinsicCeil
	IntrinsicTrunc
	IntrinsicSqrt
	IntrinsicAbs
	IntrinsicMin
	IntrinsicMax
	IntrinsicImul
)

// The types of a typed array's elements. The low two bits are the logarithm of an element's size.
const (
	TypeUint8 = iota
	TypeUint16
	TypeInt32
	TypeFloat64
	TypeInt8
	TypeInt16
	TypeUint32
	TypeBigInt64
	TypeUint8Clamped
	TypeFloat16
	TypeFloat32
	TypeBigUint64
)

// The flags of a function info.
const (
	FuncConstructor = 1 << iota // `new` may call it
	FuncClass                   // it makes its own `this`, and only `new` may call it
	FuncDerived
	FuncGenerator
	FuncAsync
	FuncNewTarget // it runs `new.target` on entry
	FuncMixin     // the console shows this class as a function
	FuncSloppy    // it is sloppy code
)

// The kinds of error that a module can meet where a script would not.
const (
	HintUndeclared = 1 << iota // a name is not defined
	HintThis                   // `this` is undefined
	HintWrite                  // an assignment or a deletion fails
)

// Offsets in environments and coroutine frames. Fields are 8-byte words that start as holes. One
// of a machine type is stored zero-extended, so that the collector takes it for a number.
const (
	EnvParent = 8
	EnvFields = 16

	FrameState  = 8  // i32: resume point << 2 | a Suspend kind
	FrameCode   = 12 // i32: the code id of the resume function
	FrameParent = 16 // value: in a task, the caller's frame
	FrameResult = 24 // value: in a task, what replaces the callee's result, or a hole
	FrameFields = 32
)

// IterationOuter is the field of an iteration that links it to the next one at OpenIterations.
const IterationOuter = 32

// Why a resume function returned: the low two bits of its frame's state.
const (
	SuspendDone     = 0
	SuspendYield    = 1
	SuspendAwait    = 2 // also a task's suspension
	SuspendDelegate = 3 // yield*: the value is already an iterator result
)

// How a coroutine is resumed, and which method of an iterator is called.
const (
	ResumeNext   = 0
	ResumeThrow  = 1
	ResumeReturn = 2
)

// The pending completion of a finally block. Each break or continue has a code from CompletionJump.
const (
	CompletionNormal = 0
	CompletionThrow  = 1
	CompletionReturn = 2
	CompletionJump   = 3
)

// An entry of the list of waiting work that the runtime writes for the stepper, and the queues.
const (
	QueuedIn      = 0  // i32: its queue
	QueuedSubject = 8  // value: the function that it calls, or the frame that it resumes
	QueuedTime    = 16 // f64: for a timer, when it is due
	QueuedOrder   = 24 // f64: for a timer, how many were set before it
	QueuedSize    = 32

	QueueTicks      = 0
	QueueMicrotasks = 1
	QueueTimers     = 2
	QueueImmediates = 3
)

// Exit statuses that the runtime itself gives.
const (
	ExitRefused = 65
	ExitLimit   = 124
)

// ReasonDescriptor is the file descriptor on which a supervisor hears why the runtime ended a run.
// A program can write only to 1 and 2, so it cannot imitate a refusal or a limit there.
const ReasonDescriptor = 3

// NoteVirtualClock is a byte that the runtime writes there first, if the program reads the virtual clock.
const NoteVirtualClock = 1
