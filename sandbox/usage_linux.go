package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes the tools of a killed worker this process's children, so that it can wait
// for them. Otherwise they would stay as zombies in a container that has no init.
func adoptOrphans() {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // Without it, init reaps them.
}

// usageOf measures one process. One that has just ended uses nothing.
func usageOf(pid int) usage {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return usage{}
	}
	// The fields of proc_pid_stat(5), counted from the one after the command's name.
	const threadsField, residentField = 17, 21
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= residentField {
		return usage{}
	}
	threads, _ := strconv.Atoi(string(fields[threadsField]))
	pages, _ := strconv.Atoi(string(fields[residentField]))
	return usage{resident: Size(pages * os.Getpagesize()), threads: threads}
}

// sharedBy returns the part of a process's resident memory that is files, such as LLVM's code.
func sharedBy(pid int) Size {
	statm, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/statm")
	var size, resident, shared int
	_, _ = fmt.Sscan(string(statm), &size, &resident, &shared) // One that has just ended shares nothing.
	return Size(shared * os.Getpagesize())
}

// followersOf lists the processes in a worker's group, but for the worker.
func followersOf(leader int) (pids []int) {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer proc.Close()
	names, _ := proc.Readdirnames(-1)
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil && pid != leader {
			if group, err := syscall.Getpgid(pid); err == nil && group == leader {
				pids = append(pids, pid)
			}
		}
	}
	return pids
}
