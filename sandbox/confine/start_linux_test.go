package confine

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	llsyscall "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

func TestAFailedLaunchIsNoExitStatus(t *testing.T) {
	exit69 := probe{amd64: 231, arm64: 94, args: [4]uint64{LaunchFailed}}
	for name, c := range map[string]struct {
		spoil  func(path string) error
		reason string
	}{
		"not executable": {func(path string) error { return os.Chmod(path, 0o600) }, "permission denied"},
		"not there":      {os.Remove, "no such file"},
		"not a program":  {func(path string) error { return os.Truncate(path, 2) }, "exec format error"},
		"its own 69":     {func(string) error { return nil }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			executable := exit69.write(t, runtime.GOARCH)
			cmd, err := Command(t.Context(), "", executable)
			if err := errors.Join(err, c.spoil(executable)); err != nil {
				t.Fatal(err)
			}
			var stderr bytes.Buffer
			cmd.Stderr = &stderr
			err = Start(cmd)
			if c.reason == "" {
				if _ = cmd.Wait(); err != nil || cmd.ProcessState.ExitCode() != LaunchFailed {
					t.Errorf("got %v and %v", err, cmd.ProcessState)
				}
			} else if err == nil || !strings.Contains(err.Error(), c.reason) || stderr.Len() > 0 {
				t.Errorf("got %v, and %q on standard error; want %q", err, &stderr, c.reason)
			}
		})
	}
}

func TestAProgramCannotWriteTheLaunchersReport(t *testing.T) {
	forger := probe{amd64: 1, arm64: 64, args: [4]uint64{3, textAddress, 2}, text: "no"}
	cmd, err := Command(t.Context(), "", forger.write(t, runtime.GOARCH))
	if err == nil {
		err = Start(cmd)
	}
	if err != nil {
		t.Fatal(err)
	}
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != int(syscall.EBADF) {
		t.Errorf("the write gave %v", cmd.ProcessState)
	}
}

// The test runs again in a child, which becomes a worker for good.
func TestAWorkerCannotReachItsServer(t *testing.T) {
	if os.Getenv("UNWIND_TEST_AS_WORKER") == "" {
		child := exec.Command(self, "-test.run=^"+t.Name()+"$", "-test.v")
		child.Env = append(os.Environ(), "UNWIND_TEST_AS_WORKER=1")
		output, err := child.CombinedOutput()
		if t.Logf("%s", output); err != nil {
			t.Fatal(err)
		}
		return
	}
	// A path below a file fails as one in another user's home does, and it does so for root too.
	if err := Worker([]string{filepath.Join(os.DevNull, "toolchain")}, []string{filepath.Join(os.DevNull, "cache")}); err != nil {
		t.Fatal(err)
	}
	if _, err := os.ReadDir("/proc"); !errors.Is(err, os.ErrPermission) {
		t.Errorf("listing processes: %v", err)
	}
	const signalScope = 6
	if version, _ := llsyscall.LandlockGetABIVersion(); version < signalScope {
		t.Skipf("this kernel's Landlock %d has no signal scope", version)
	}
	if err := syscall.Kill(os.Getppid(), 0); !errors.Is(err, syscall.EPERM) {
		t.Errorf("signalling its parent: %v", err)
	}
}
