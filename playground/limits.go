package playground

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"unwind/compiler"
)

// Limits bound one job. A zero field means no limit.
type Limits struct {
	Source        Size          // the program's text
	Nesting       int           // the depth of its brackets and statements; zero means the default
	CompileTime   time.Duration // our passes, opt, llc, lld and wazero's compiler together
	CompileMemory Size          // the resident size of a worker and its tools
	RunTime       time.Duration
	Memory        Size // the program's heap
	Output        Size // standard output and error together
	Dump          Size // one response: IR, graphs, assembly or an executable
}

// DefaultLimits returns the limits of a public server.
func DefaultLimits() Limits {
	return Limits{
		Source:        256 << 10,
		Nesting:       compiler.DefaultMaxNesting,
		CompileTime:   10 * time.Second,
		CompileMemory: 1 << 30,
		RunTime:       5 * time.Second,
		Memory:        256 << 20,
		Output:        1 << 20,
		Dump:          16 << 20,
	}
}

// MaxProgramThreads is how many threads a native program may have, with those of qemu.
const MaxProgramThreads = 64

// The names of the limits, as Outcome.Limit gives them.
const (
	LimitSource        = "source"
	LimitNesting       = "nesting"
	LimitCompileTime   = "compile-time"
	LimitCompileMemory = "compile-memory"
	LimitRunTime       = "run-time"
	LimitMemory        = "memory"
	LimitThreads       = "threads"
	LimitOutput        = "output"
	LimitDump          = "dump"
)

// LimitError says which limit ended a job.
type LimitError struct {
	Limit   string
	Message string
}

func (e *LimitError) Error() string { return e.Message }

// Exceeded returns the error for the named limit.
func (l Limits) Exceeded(limit string) *LimitError {
	return &LimitError{Limit: limit, Message: map[string]string{
		LimitSource:        fmt.Sprintf("source size limit: the source is larger than %v", l.Source),
		LimitNesting:       "nesting limit: the source is nested too deeply for the compiler's stack",
		LimitCompileTime:   fmt.Sprintf("compile time limit: compiling took longer than %v", l.CompileTime),
		LimitCompileMemory: fmt.Sprintf("compile memory limit: compiling needed more than %v", l.CompileMemory),
		LimitRunTime:       fmt.Sprintf("run time limit: the program ran longer than %v", l.RunTime),
		LimitMemory:        fmt.Sprintf("memory limit: the program needed more than %v", l.Memory),
		LimitThreads:       fmt.Sprintf("thread limit: the program started more than %d threads", MaxProgramThreads),
		LimitOutput:        fmt.Sprintf("output limit: the program wrote more than %v", l.Output),
		LimitDump:          fmt.Sprintf("dump size limit: the result is larger than %v", l.Dump),
	}[limit]}
}

// Size is a number of bytes. As a flag it reads values such as 256KiB and 1GB.
type Size int64

// Allows reports whether n bytes are within the size, taking zero as no limit.
func (s Size) Allows(n int) bool { return s == 0 || Size(n) <= s }

func (s Size) String() string {
	if s == 0 {
		return "0"
	}
	return strings.Replace(humanize.IBytes(uint64(s)), ".0 ", " ", 1)
}

// Set parses a flag's value.
func (s *Size) Set(text string) error {
	const largest = 1 << 40
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes > largest {
		return fmt.Errorf("%q is not a size such as 512KiB or 64MiB", text)
	}
	*s = Size(bytes)
	return nil
}

// Type names the flag's value in help texts.
func (*Size) Type() string { return "size" }
