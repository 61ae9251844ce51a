package engine

import (
	"runtime/debug"
	_ "unsafe" // for go:linkname

	"unwind/compiler/abi"
)

// interpreterFrames is how deep wazero's interpreter lets calls go. wazero means it to be set when a
// program is linked, and offers no other way. Its default of 2,000 would end a run long before the
// program's own depth check could throw a RangeError.
//
//go:linkname interpreterFrames github.com/tetratelabs/wazero/internal/engine/interpreter.callStackCeiling
var interpreterFrames int

const (
	// framesPerCall is more than the runtime's frames between two of a program's.
	framesPerCall = 16
	// interpreterStack holds that many at the deepest call. Each takes a little over 4 KiB of Go's stack.
	interpreterStack = 1 << 30
)

func init() { interpreterFrames = framesPerCall * abi.MaxDepth }

// allowInterpreterStack lifts the process's limit on a stack, and returns what puts it back.
func allowInterpreterStack() (restore func()) {
	before := debug.SetMaxStack(interpreterStack)
	return func() { debug.SetMaxStack(before) }
}
