package confine

import (
	"os/exec"
	"runtime"

	"github.com/landlock-lsm/go-landlock/landlock"
	"golang.org/x/sys/unix"
)

// Run runs a trusted program on text that nobody trusts. It can read only itself, the other
// programs, their libraries and the readable paths, and write only in its working directory.
//
// Landlock binds a thread and all that the thread starts. So the tool is started from a thread of
// its own, which spares it the launcher.
func (Tools) Run(cmd *exec.Cmd, programs, readable []string) error {
	if err := Available(); err != nil {
		return err
	}
	var files []string
	for _, program := range append([]string{cmd.Path}, programs...) {
		libraries, err := librariesOf(program)
		if err != nil {
			return err
		}
		files = append(append(files, program), libraries...)
	}
	ended := make(chan error)
	go func() {
		runtime.LockOSThread() // It is never unlocked, so the thread ends with the goroutine.
		ended <- runRestricted(cmd, landlock.ROFiles(files...), landlock.RODirs(reachable(readable...)...))
	}()
	return <-ended
}

func runRestricted(cmd *exec.Cmd, rules ...landlock.Rule) error {
	if err := restrictThread(append(rules, landlock.RWFiles("/dev/null"), landlock.RWDirs(cmd.Dir))...); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// The tool is still loading its libraries. This fails only if it has ended, or has a lower limit.
	_ = unix.Prlimit(cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: LargestToolFile, Max: LargestToolFile}, nil)
	return cmd.Wait()
}
