package sandbox

import (
	"io"
	"os"

	"unwind/compiler/ir"
	"unwind/sandbox/confine"
)

// Execution says how to run a module.
type Execution struct {
	Target         string
	GCStress       bool
	Stdout, Stderr io.Writer
}

var errNoEngines = &UnavailableError{"this build has no engines"}

// Execute runs a module under the job's limits, and returns its exit status.
func (j *Job) Execute(module *ir.Module, how Execution) (int, error) { return 0, errNoEngines }

func (j *Job) lower(module *ir.Module, only *ir.Func, form, target string) (string, error) {
	return "", errNoEngines
}

func (j *Job) link(module *ir.Module, target string) ([]byte, error) { return nil, errNoEngines }

func toolsFor(target string) error { return errNoEngines }

func classify(err error) error { return err }

func confineWorker() error { return confine.Worker(nil, []string{os.TempDir()}) }

// DescribeHost writes what was found, and reports whether every engine can run.
func DescribeHost(io.Writer) bool { return false }
