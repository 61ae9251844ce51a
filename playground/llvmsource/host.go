// Package llvmsource is the playground's operations for a source that goes straight to LLVM's
// tools: LLVM IR, C or C++. Each operation takes every language, and leaves TypeScript to package
// playground, but for the stages that only the tools' own dumps can give.
//
// It is a package of its own so that the compiler in a browser, which has no tools, is spared it.
package llvmsource

import (
	"time"

	"unwind/playground"
)

// Host is what a playground.Host must also be for this package. It confines every tool.
type Host interface {
	// Release returns the whole version of the LLVM with a major one, or of the default LLVM for 0.
	Release(major int) (string, error)
	// OwnFlags returns what opt and llc need, beside a pipeline, for Unwind's own LLVM IR.
	OwnFlags(major int, target, eh string, level int) (opt, llc []string, err error)
	// Call runs a tool. An error means that it could not be run, and not that it failed.
	Call(call Call) (Result, error)
	// Link makes an executable of an object file.
	Link(linking Linking) (*playground.Artifact, error)
	// CodeSize returns the bytes of machine code in an object file for Linux or Wasm.
	CodeSize(object []byte) int
	// Start runs an executable under the job's limits.
	Start(executable Executable, how playground.Execution) (playground.Exit, error)
	// Shrink runs llvm-reduce, which shows each smaller text to try.
	Shrink(major int, text string, args []string, try func(text string) (keep, more bool)) error
}

// The tools.
const (
	clang = "clang"
	opt   = "opt"
	llc   = "llc"
)

// Call is one run of a tool, in a folder of its own.
type Call struct {
	LLVM    int
	Tool    string
	Args    []string
	Files   []File
	Output  string // the file to bring back, if any
	Headers string // for clang: the native target whose headers it may read
}

// File is one that a tool is given.
type File struct{ Name, Text string }

// Result is what a tool did.
type Result struct {
	Output  []byte
	Printed string
	Failure error // as playground.ToolFailure gives it, or a limit
	Elapsed time.Duration
}

// Linking is as backend.Linking describes it.
type Linking struct {
	Target        string
	Object        []byte
	Strategy      string
	Main          string
	Probe         bool
	Personalities []string
	Alone         bool
}

// Executable is as engine.File describes it.
type Executable struct {
	Data    []byte
	Own     bool
	Catches bool
}
