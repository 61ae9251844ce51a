package engine

import (
	_ "unsafe" // for go:linkname

	"unwind/compiler/abi"
)

// interpreterFrames is how deep wazero's interpreter lets calls go. wazero means it to be set when a
// program is linked, and offers no other way. Its default of 2,000 would end a run long before the
// program's own depth check could throw a RangeError.
//
//go:linkname interpreterFrames github.com/tetratelabs/wazero/internal/engine/interpreter.callStackCeiling
var interpreterFrames int

// framesPerCall is more than the runtime's frames between two of a program's.
const framesPerCall = 20

func init() { interpreterFrames = framesPerCall * abi.MaxDepth }
