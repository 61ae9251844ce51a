package confine

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// The launcher reports on a pipe of its own, which execve closes, so the program never holds it.
// It writes readyMark when only execve is left to do, and then, or instead, why it failed.
const (
	reportVariable = "UNWIND_LAUNCH_REPORT" // the pipe's descriptor
	readyMark      = "\x00"
)

// Start starts a command, and returns once its program runs. If the command came from [Command]
// and the launch fails, Start waits for the launcher and returns the reason. So an exit status
// that is seen after Start has succeeded is the program's own.
func Start(cmd *exec.Cmd) error {
	if len(cmd.Args) < 2 || cmd.Args[1] != launcherArgument {
		return cmd.Start()
	}
	ours, theirs, err := os.Pipe()
	if err != nil {
		return err
	}
	defer ours.Close()
	const firstExtraFile = 3
	cmd.Env = append(cmd.Env, fmt.Sprintf("%s=%d", reportVariable, firstExtraFile+len(cmd.ExtraFiles)))
	cmd.ExtraFiles = append(cmd.ExtraFiles, theirs)
	err = cmd.Start()
	theirs.Close()
	if err != nil {
		return err
	}
	text, _ := io.ReadAll(ours) // What was read before an error decides.
	if string(text) == readyMark {
		return nil
	}
	ending := cmd.Wait()
	if reason := strings.TrimPrefix(string(text), readyMark); reason != "" {
		return errors.New(reason)
	}
	return fmt.Errorf("the launcher ended early: %w", ending)
}

// report is the launcher's end of the pipe. It has none if its caller did not use Start.
type report struct{ pipe *os.File }

func openReport() report {
	descriptor, err := strconv.Atoi(os.Getenv(reportVariable))
	if err != nil {
		return report{}
	}
	syscall.CloseOnExec(descriptor)
	return report{os.NewFile(uintptr(descriptor), "report")}
}

func (r report) ready() {
	if r.pipe != nil {
		fmt.Fprint(r.pipe, readyMark)
	}
}

func (r report) fail(err error) {
	if r.pipe != nil {
		fmt.Fprint(r.pipe, err)
		return
	}
	fmt.Fprintf(os.Stderr, "unwind: cannot confine the program: %v\n", err)
}
