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

	"unwind/internal/llvmopts"
)

// Job is a temporary directory in which tools run, and the record of their commands.
type Job struct {
	Commands []string

	// Jail, if set, holds each tool to its own files and the directory.
	Jail Jail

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

// RunOf is Run with a tool of another LLVM than the job's.
func (j *Job) RunOf(ctx context.Context, tools *Toolchain, tool string, args ...string) ([]byte, error) {
	defer func(own *Toolchain) { j.tools = own }(j.tools)
	j.tools = tools
	return j.Run(ctx, tool, args...)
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
	j.Commands = append(j.Commands, CommandLine(path, args))
	if j.Jail != nil { // A server has the rights of the process that started it.
		return j.start(ctx, tool, args)
	}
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
	cmd, err := j.command(ctx, tool, args)
	if err != nil {
		return printed{}, err
	}
	return j.finish(ctx, tool, cmd)
}

func (j *Job) command(ctx context.Context, tool string, args []string) (*exec.Cmd, error) {
	path, err := j.tools.path(tool)
	if err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir = j.dir
	// Finding the names for a crash's stack would take another tool, and seconds.
	cmd.Env = []string{"LLVM_DISABLE_SYMBOLIZATION=1", "TMPDIR=" + j.dir}
	if j.Jail == nil {
		cmd.Env = append(os.Environ(), cmd.Env...)
	} else if libraries := os.Getenv("LD_LIBRARY_PATH"); libraries != "" {
		cmd.Env = append(cmd.Env, "LD_LIBRARY_PATH="+libraries)
	}
	return cmd, nil
}

// finish runs a command to its end. The programs are any that it must be able to start.
func (j *Job) finish(ctx context.Context, tool string, cmd *exec.Cmd, programs ...string) (_ printed, err error) {
	var stdout, stderr ends
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if j.Jail == nil {
		err = cmd.Run()
	} else {
		err = j.Jail.Run(cmd, programs, j.tools.filesFor(tool))
	}
	output := printed{stdout.bytes(), stderr.bytes()}
	return output, toolError(ctx, tool, err, output.stderr)
}

// CommandLine spells a command for someone who will paste it into a shell.
func CommandLine(program string, args []string) string {
	words := []string{llvmopts.ShellWord(program)}
	for _, arg := range args {
		words = append(words, llvmopts.ShellWord(arg))
	}
	return strings.Join(words, " ")
}

func (t *Toolchain) path(tool string) (string, error) {
	path := t.llvm.usable(tool)
	if path == "" && slices.Contains(extraTools, tool) {
		return "", t.lacks(tool)
	}
	if path == "" {
		return "", &MissingError{"LLVM", []string{t.llvm.describe(tool)}}
	}
	return path, nil
}

func toolError(ctx context.Context, tool string, err error, output []byte) error {
	if ctx.Err() != nil || err == nil {
		return ctx.Err()
	}
	exit, ran := errors.AsType[*exec.ExitError](err)
	if !ran {
		return &UnavailableError{fmt.Sprintf("%s cannot be started: %v", tool, err)}
	}
	return &ToolError{tool, exit, output}
}

// ToolError means that a tool ran, and failed.
type ToolError struct {
	Tool   string
	Exit   *exec.ExitError
	Stderr []byte
}

func (e *ToolError) Error() string {
	return fmt.Sprintf("%s: %v\n%s", e.Tool, e.Exit, bytes.TrimSpace(e.Stderr[:min(len(e.Stderr), shownOutput)]))
}

// Signal returns the signal that ended the tool, or 0.
func (e *ToolError) Signal() syscall.Signal {
	if status, ok := e.Exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return status.Signal()
	}
	return 0
}

func (e *ToolError) Unwrap() error { return e.Exit }
