package confine

import (
	"slices"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

// The flags below have the same values on both architectures, so either's policy can be made,
// and tested, on the other.

// programPolicy lets a static executable compute, print and exit. pid is its own process.
func programPolicy(host *arch.Info, pid int, emulated bool) policy {
	rules := slices.Concat(
		// The launcher itself needs execve. Landlock leaves nothing to execute but the program
		// again, under the same restrictions.
		each(allow, "execve", "exit", "exit_group", "write", "writev"),
		each(allow, "brk", "mremap", "munmap", "mprotect", "madvise"),
		each(allow, "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack"),
		each(allow, "getpid", "gettid", "set_tid_address", "futex", "getrandom", "clock_gettime", "uname"),
		[]rule{
			// Shared memory can be hidden from the resident size that the pool watches.
			allowIf("mmap", bitsClear(3, unix.MAP_SHARED)),
			// It may signal itself, as abort does, and read its own limits.
			allowIf("kill", equals(0, uint64(pid))),
			allowIf("tgkill", equals(0, uint64(pid))),
			allowIf("prlimit64", equals(0, 0), equals(2, 0)),
		},
		// A filter cannot read clone3's flags. This answer makes the C library fall back to clone.
		each(noSuchCall, "clone3"),
	)
	if host == arch.X86_64 {
		rules = append(rules, each(allow, "arch_prctl")...)
	}
	if emulated {
		rules = append(rules, emulatorRules(host)...)
	}
	return policy{host: host, rules: rules, otherwise: deny}
}

// emulatorRules are what qemu-user and its loader need besides. Landlock decides what opens.
func emulatorRules(host *arch.Info) []rule {
	byPath := each(allow, "readlinkat", "fstatat")
	if host == arch.X86_64 {
		byPath = each(allow, "readlinkat", "readlink", "newfstatat")
	}
	return slices.Concat(
		byPath,
		each(allow, "read", "pread64", "lseek", "close", "fstat"),
		each(allow, "getuid", "geteuid", "getgid", "getegid", "sysinfo", "sched_getaffinity"),
		each(allow, "rt_sigsuspend", "clock_nanosleep"),
		[]rule{
			// Before Linux 6.2, Landlock lets a readable file be truncated.
			allowIf("openat", bitsClear(2, unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC|unix.O_PATH)),
			// qemu keeps a helper thread. The pool bounds the number of threads.
			allowIf("clone", bitsSet(0, unix.CLONE_THREAD)),
		},
	)
}

// workerPolicy denies the network, and the ways out of the process group that the pool kills.
func workerPolicy(host *arch.Info) policy {
	rules := each(deny, "socket", "io_uring_setup", "setsid", "setpgid", "ptrace")
	return policy{host: host, rules: rules, otherwise: allow}
}
