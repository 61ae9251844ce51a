package playground

import (
	"time"

	"unwind/compiler/ir"
	"unwind/internal/execution"
)

// Host is all that an operation can do outside its own memory. A host that lacks an engine or a
// tool returns an [UnavailableError], and one that stops a program returns a [LimitError].
type Host interface {
	// Run runs a module under the job's limits.
	Run(module *ir.Module, how Execution) (Exit, error)
	// Lower takes a module that has been through every pass through LLVM's tools.
	Lower(module *ir.Module, product Product, target string) (*Artifact, error)
	// Checkpoint saves the response so far. If the job is then killed or crashes, the caller gets
	// this response, with the status that says why.
	Checkpoint(response Response)
	// Renew starts the time limits again, for an operation that compiles and runs several times.
	Renew()
}

// Salvageable is a response that can make more of its last checkpoint than "it failed".
type Salvageable interface {
	// Interrupted is called on the checkpoint of a job that was lost, once its status says why.
	Interrupted()
}

type (
	// Execution says how to run a module.
	Execution = execution.Config
	// Exit is how a run ended.
	Exit = execution.Exit
)

// Product is something that a host can make of a module.
type Product int

// The products.
const (
	ProductRuntime    Product = iota // only the runtime that the others need, which the host keeps
	ProductLLVM                      // LLVM IR as Unwind emits it, respelt for reading, as the next two are
	ProductOptimized                 // the LLVM IR that llc is given
	ProductPassDumps                 // each function after each of opt's passes that changed it
	ProductAssembly                  // without the runtime's
	ProductExecutable                // a WASI command or a static ELF file
	ProductExactLLVM                 // the LLVM IR that llc is given, to the byte
)

// Artifact is a product, and the commands that made it from program.ll.
type Artifact struct {
	Name     string
	Data     []byte
	Commands []string
	CodeSize int           // of an executable: the bytes of machine code in the program's own functions
	Elapsed  time.Duration // without the time to build or load the runtime
}
