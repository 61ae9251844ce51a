package toolchain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Job is a temporary directory in which tools run, and the record of their commands.
type Job struct {
	Commands []string

	tools *Toolchain
	dir   string
}

// NewJob makes the directory. The caller must close the job.
func (t *Toolchain) NewJob() (*Job, error) {
	dir, err := os.MkdirTemp("", "unwind-")
	if err == nil {
		dir, err = filepath.Abs(dir) // A fork server has a working directory of its own.
	}
	return &Job{tools: t, dir: dir}, folderError(err)
}

// folderError keeps a fault of the temporary folder from passing for one of the compiler.
func folderError(err error) error {
	if err == nil {
		return nil
	}
	return &UnavailableError{"the temporary folder cannot be used: " + err.Error()}
}

// Close removes the directory.
func (j *Job) Close() error { return os.RemoveAll(j.dir) }

// Path returns the full path of a file in the directory.
func (j *Job) Path(name string) string { return filepath.Join(j.dir, name) }

// Write makes a file in the directory.
func (j *Job) Write(name string, data []byte) error {
	return folderError(os.WriteFile(j.Path(name), data, 0o600))
}

// WriteExecutable makes a file in the directory that can be run.
func (j *Job) WriteExecutable(name string, data []byte) error {
	// A child forked meanwhile would hold the file open for writing, and then it could not be run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return folderError(os.WriteFile(j.Path(name), data, 0o700))
}

// Read returns a file that a tool has made.
func (j *Job) Read(name string) ([]byte, error) { return os.ReadFile(j.Path(name)) }

// shownOutput is how much of a failed tool's output its error holds.
const shownOutput = 2000

// printed is what a tool wrote to its two streams.
type printed struct{ stdout, stderr []byte }

func (p printed) all() []byte { return slices.Concat(p.stdout, p.stderr) }

// Run runs a tool in the directory, and returns all that it printed.
func (j *Job) Run(ctx context.Context, tool string, args ...string) ([]byte, error) {
	output, err := j.run(ctx, tool, args)
	return output.all(), err
}

// Pipe runs a tool on one input, and returns its standard output.
func (t *Toolchain) Pipe(ctx context.Context, tool string, args []string, input []byte) ([]byte, error) {
	job, err := t.NewJob()
	if err != nil {
		return nil, err
	}
	defer job.Close()
	if err := job.Write("input", input); err != nil {
		return nil, err
	}
	output, err := job.run(ctx, tool, append(slices.Clone(args), "input"))
	return output.stdout, err
}

func (j *Job) run(ctx context.Context, tool string, args []string) (printed, error) {
	path, err := j.tools.path(tool)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return printed{}, err
	}
	j.Commands = append(j.Commands, strings.Join(append([]string{path}, args...), " "))
	if server := j.tools.takeServer(ctx, forkServerFor(tool)); server != nil {
		output, err := server.fork(ctx, j, args)
		if err == nil {
			j.tools.servers.put(forkServerFor(tool), server)
			return output, nil
		}
		// The fault may be the server's, so only a failure of the tool on its own is reported.
		server.stop()
	}
	return j.start(ctx, tool, args)
}

// start runs a tool as a new process.
func (j *Job) start(ctx context.Context, tool string, args []string) (printed, error) {
	path, err := j.tools.path(tool)
	if err != nil {
		return printed{}, err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = j.dir, &stdout, &stderr
	err = cmd.Run()
	return printed{stdout.Bytes(), stderr.Bytes()}, toolError(ctx, tool, err, stderr.Bytes())
}

func (t *Toolchain) path(tool string) (string, error) {
	path := t.llvm.usable(tool)
	if path == "" {
		return "", &MissingError{"LLVM", []string{t.llvm.describe(tool)}}
	}
	return path, nil
}

func toolError(ctx context.Context, tool string, err error, output []byte) error {
	if ctx.Err() != nil || err == nil {
		return ctx.Err()
	}
	if _, ran := errors.AsType[*exec.ExitError](err); !ran {
		return &UnavailableError{fmt.Sprintf("%s cannot be started: %v", tool, err)}
	}
	return fmt.Errorf("%s: %w\n%s", tool, err, bytes.TrimSpace(output[:min(len(output), shownOutput)]))
}
