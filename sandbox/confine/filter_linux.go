package confine

import (
	"os"
	"runtime"
	"slices"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"golang.org/x/sys/unix"
)

// noSuchCall makes the C library fall back from clone3, whose flags a filter cannot read.
const noSuchCall = seccomp.ActionErrno | seccomp.Action(unix.ENOSYS)

// programCalls are enough for a static executable. The launcher itself needs execve;
// Landlock leaves nothing to execute but the program again, under the same restrictions.
var programCalls = []string{
	"execve", "exit", "exit_group", "write", "writev",
	"brk", "mremap", "munmap", "mprotect", "madvise",
	"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack",
	"getpid", "gettid", "set_tid_address", "futex", "getrandom", "clock_gettime", "uname", "arch_prctl",
}

// emulatorCalls are what qemu-user and its loader need besides. Landlock decides what opens.
var emulatorCalls = []string{
	"read", "pread64", "lseek", "close", "fstat", "newfstatat",
	"getuid", "geteuid", "getgid", "getegid", "sysinfo", "rt_sigsuspend", "clock_nanosleep",
	"sched_getaffinity", "readlink", "readlinkat",
}

func programFilter(emulated bool) seccomp.Filter {
	pid := uint64(os.Getpid())
	allowed := seccomp.SyscallGroup{
		Action: seccomp.ActionAllow,
		Names:  slices.Clone(programCalls),
		NamesWithCondtions: []seccomp.NameWithConditions{
			// Shared memory can be hidden from the resident size that the pool watches.
			when("mmap", argument(3, seccomp.BitsNotSet, unix.MAP_SHARED)),
			// It may signal itself, as abort does, and read its own limits.
			when("kill", argument(0, seccomp.Equal, pid)),
			when("tgkill", argument(0, seccomp.Equal, pid)),
			when("prlimit64", argument(0, seccomp.Equal, 0), argument(2, seccomp.Equal, 0)),
		},
	}
	if emulated {
		allowed.Names = append(allowed.Names, emulatorCalls...)
		allowed.NamesWithCondtions = append(allowed.NamesWithCondtions,
			// Before Linux 6.2, Landlock lets a readable file be truncated.
			when("openat", argument(2, seccomp.BitsNotSet, unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC|unix.O_PATH)),
			// qemu keeps a helper thread. The pool bounds the number of threads.
			when("clone", argument(0, seccomp.BitsSet, unix.CLONE_THREAD)))
	}
	if runtime.GOARCH != "amd64" {
		allowed.Names = slices.DeleteFunc(allowed.Names, func(name string) bool { return name == "arch_prctl" || name == "readlink" })
	}
	return seccomp.Filter{
		NoNewPrivs: true,
		Policy: seccomp.Policy{DefaultAction: seccomp.ActionErrno, Syscalls: []seccomp.SyscallGroup{
			allowed,
			{Action: noSuchCall, Names: []string{"clone3"}},
		}},
	}
}

// workerFilter denies the network, and the ways out of the process group that the pool kills.
func workerFilter() seccomp.Filter {
	return seccomp.Filter{
		NoNewPrivs: true,
		Flag:       seccomp.FilterFlagTSync,
		Policy: seccomp.Policy{DefaultAction: seccomp.ActionAllow, Syscalls: []seccomp.SyscallGroup{{
			Action: seccomp.ActionErrno,
			Names:  []string{"socket", "io_uring_setup", "setsid", "setpgid", "ptrace"},
		}}},
	}
}

func when(name string, conditions ...seccomp.Condition) seccomp.NameWithConditions {
	return seccomp.NameWithConditions{Name: name, Conditions: conditions}
}

func argument(index uint32, operation seccomp.Operation, value uint64) seccomp.Condition {
	return seccomp.Condition{Argument: index, Operation: operation, Value: value}
}
