package confine

import (
	"context"
	"debug/elf"
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"syscall"

	seccomp "github.com/elastic/go-seccomp-bpf"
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
	if !seccomp.Supported() {
		return fmt.Errorf("this host offers no seccomp filters")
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
func launch(emulator, executable string, libraries []string) error {
	// The seccomp filter binds one thread, and execve ends all the others.
	runtime.LockOSThread()
	if err := Available(); err != nil {
		return err
	}
	argv, readable := []string{executable}, []string{executable}
	if emulator != "" {
		argv = []string{emulator, executable}
		readable = slices.Concat(argv, libraries)
	}
	if err := landlock.V5.BestEffort().RestrictPaths(landlock.ROFiles(readable...)); err != nil {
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
	if err := seccomp.LoadFilter(programFilter(emulator != "")); err != nil {
		return err
	}
	return syscall.Exec(argv[0], argv, nil)
}

func lowerLimit(resource int, value uint64) error {
	var current syscall.Rlimit
	if err := syscall.Getrlimit(resource, &current); err != nil {
		return err
	}
	value = min(value, current.Max)
	return syscall.Setrlimit(resource, &syscall.Rlimit{Cur: value, Max: value})
}

var (
	knownLibraries sync.Map // The result of librariesOf, by path.
	loadedObject   = regexp.MustCompile(`(?m)(?:^\s*|=> )(/.*) \(0x`)
)

// librariesOf lists the files that the dynamic loader opens to start a trusted executable,
// so that an emulated program can read those and nothing else.
func librariesOf(path string) ([]string, error) {
	if known, ok := knownLibraries.Load(path); ok {
		return known.([]string), nil
	}
	file, err := elf.Open(path)
	if err != nil {
		return nil, fmt.Errorf("reading the emulator: %w", err)
	}
	defer file.Close()
	var libraries []string
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		trace := exec.Command(path)
		trace.Env = []string{"LD_TRACE_LOADED_OBJECTS=1"}
		listing, err := trace.Output()
		if err != nil {
			return nil, fmt.Errorf("listing the libraries of %s: %w", path, err)
		}
		for _, match := range loadedObject.FindAllSubmatch(listing, -1) {
			libraries = append(libraries, string(match[1]))
		}
		if unix.Access("/etc/ld.so.cache", unix.R_OK) == nil {
			libraries = append(libraries, "/etc/ld.so.cache")
		}
	}
	knownLibraries.Store(path, libraries)
	return libraries, nil
}

// Worker restricts the calling process and all that it starts: it can open no sockets, and
// can reach only the given directories and the system's programs. It is a second line of
// defence, behind wazero and the VM, and on a kernel without the means it does nothing.
func Worker(readable, writable []string) error {
	if Available() != nil {
		return nil
	}
	err := landlock.V5.BestEffort().RestrictPaths(
		landlock.RODirs("/usr", "/lib", "/lib64", "/bin", "/proc", "/sys/devices/system/cpu").IgnoreIfMissing(),
		landlock.RODirs(readable...).IgnoreIfMissing(),
		landlock.ROFiles(self, "/etc/ld.so.cache", "/dev/urandom").IgnoreIfMissing(),
		landlock.RWFiles("/dev/null"),
		landlock.RWDirs(writable...).IgnoreIfMissing(),
	)
	if err != nil {
		return err
	}
	if err := lowerLimit(unix.RLIMIT_CORE, 0); err != nil {
		return err
	}
	return seccomp.LoadFilter(workerFilter())
}
