package confine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	llsyscall "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// addressSpace leaves room for the runtime's sparse 4 GiB heap, its stack and qemu,
// and bounds the page tables that a hostile program can make the kernel keep.
const addressSpace = 16 << 30

// self names the running binary even after its file has been replaced or deleted.
const self = "/proc/self/exe"

// Available says why this host cannot confine native programs, or returns nil if it can.
func Available() error {
	if _, err := llsyscall.LandlockGetABIVersion(); err != nil {
		return fmt.Errorf("this host offers no Landlock, which needs Linux 5.13 with the module enabled (%w)", err)
	}
	if !hasSeccomp() {
		return errors.New("this host offers no seccomp filters")
	}
	if hostArchitecture() == nil {
		return errors.New("there is no seccomp filter for " + runtime.GOARCH)
	}
	return nil
}

// Self returns a command that starts the running binary again, and dies with this process.
func Self(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Args[0] = "unwind"
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// launch restricts this process and replaces it with the program. It returns only on failure.
// It calls ready when only execve is left to do.
func launch(emulator, executable string, libraries []string, ready func()) error {
	// The restrictions bind one thread, and execve ends all the others.
	runtime.LockOSThread()
	// A collection makes system calls that the filter denies, and execve's arguments could start one.
	debug.SetGCPercent(-1)
	if err := Available(); err != nil {
		return err
	}
	argv, readable := []string{executable}, []string{executable}
	if emulator != "" {
		argv = []string{emulator, executable}
		readable = slices.Concat(argv, libraries)
	}
	if err := checkMount(argv[0]); err != nil {
		return err
	}
	if err := restrictThread(landlock.ROFiles(readable...)); err != nil {
		return err
	}
	for _, limit := range []struct {
		resource int
		value    uint64
	}{
		{unix.RLIMIT_AS, addressSpace},
		{unix.RLIMIT_CORE, 0},
		{unix.RLIMIT_NOFILE, 32},
		{unix.RLIMIT_SIGPENDING, 64},
	} {
		if err := lowerLimit(limit.resource, limit.value); err != nil {
			return err
		}
	}
	if err := programPolicy(hostArchitecture(), os.Getpid(), emulator != "").impose(thisThread); err != nil {
		return err
	}
	ready()
	return fmt.Errorf("executing %s: %w", filepath.Base(argv[0]), syscall.Exec(argv[0], argv, nil))
}

// checkMount names the commonest cause of a failed execve, which itself says only "permission denied".
func checkMount(executable string) error {
	var mount unix.Statfs_t
	if unix.Statfs(executable, &mount) == nil && mount.Flags&unix.ST_NOEXEC != 0 {
		return errors.New("its folder is mounted noexec; set TMPDIR to one that is not")
	}
	return nil
}

// restrictions denies every file that no rule allows, all of TCP, and signals to processes that
// are not under the same restrictions. An older kernel enforces the part that it knows.
func restrictions() landlock.Config { return landlock.V6.BestEffort() }

// restrictThread spares the search for the other threads, which would need /proc.
func restrictThread(rules ...landlock.Rule) error {
	ruleset, flags, err := restrictions().NewRulesetFD(rules...)
	if err != nil {
		return err
	}
	defer unix.Close(ruleset)
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	return llsyscall.LandlockRestrictSelf(ruleset, flags)
}

func lowerLimit(resource int, value uint64) error {
	var current syscall.Rlimit
	if err := syscall.Getrlimit(resource, &current); err != nil {
		return err
	}
	value = min(value, current.Max)
	return syscall.Setrlimit(resource, &syscall.Rlimit{Cur: value, Max: value})
}

// Worker restricts the calling process and all that it starts: it can open no sockets, signal no
// other process, and reach only the given directories and the system's programs. It is a second
// line of defence, behind wazero and the VM, and on a kernel without the means it does nothing.
func Worker(readable, writable []string) error {
	if Available() != nil {
		return nil
	}
	// /proc is left out, because it shows the command line and environment of the worker's server.
	system := []string{"/usr", "/lib", "/lib64", "/bin", "/sys/devices/system/cpu"}
	err := restrictions().Restrict(
		landlock.RODirs(reachable(slices.Concat(system, readable)...)...),
		landlock.ROFiles(reachable(self, "/etc/ld.so.cache", "/dev/urandom")...),
		landlock.RWFiles("/dev/null"),
		landlock.RWDirs(reachable(writable...)...),
	)
	if err != nil {
		return err
	}
	if err := lowerLimit(unix.RLIMIT_CORE, 0); err != nil {
		return err
	}
	// no_new_privs, which the filter needs, is set on every thread by now.
	return workerPolicy(hostArchitecture()).impose(everyThread)
}

// reachable drops the paths that are missing, or that lie in a folder which this user cannot enter.
// They need no rule, and Landlock would fail on one.
func reachable(paths ...string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}
