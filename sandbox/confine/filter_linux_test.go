package confine

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
)

// call is the kernel's struct seccomp_data.
type call struct {
	number, arch uint32
	args         [6]uint64
}

// packet lays a call out for the VM, which loads words big-endian where seccomp loads them natively.
func (c call) packet() []byte {
	words := []uint32{c.number, c.arch, 0, 0}
	for _, arg := range c.args {
		words = append(words, uint32(arg), uint32(arg>>32))
	}
	packet := make([]byte, 0, 4*len(words))
	for _, word := range words {
		packet = binary.BigEndian.AppendUint32(packet, word)
	}
	return packet
}

// The plain statements use the kernel's own numbers, and none of the package's constants.
const (
	allowed = 0x7fff0000
	eperm   = 0x00050001
	enosys  = 0x00050026
	ownPID  = 4242
)

func allowedIf(holds bool) uint32 {
	if holds {
		return allowed
	}
	return eperm
}

var (
	programMay = strings.Fields(`execve exit exit_group write writev brk mremap munmap mprotect madvise
		rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack getpid gettid set_tid_address futex getrandom
		clock_gettime uname arch_prctl`)
	emulatorMay = strings.Fields(`read pread64 lseek close fstat newfstatat fstatat getuid geteuid getgid getegid
		sysinfo rt_sigsuspend clock_nanosleep sched_getaffinity readlink readlinkat`)
)

func programStatement(name string, args [6]uint64) uint32 {
	switch name {
	case "mmap":
		return allowedIf(args[3]&0x1 == 0)
	case "kill", "tgkill":
		return allowedIf(args[0] == ownPID)
	case "prlimit64":
		return allowedIf(args[0] == 0 && args[2] == 0)
	case "clone3":
		return enosys
	}
	return allowedIf(slices.Contains(programMay, name))
}

func emulatorStatement(name string, args [6]uint64) uint32 {
	switch {
	case name == "openat":
		return allowedIf(args[2]&(0o3|0o100|0o1000|0o10000000) == 0)
	case name == "clone":
		return allowedIf(args[0]&0x10000 != 0)
	case slices.Contains(emulatorMay, name):
		return allowed
	}
	return programStatement(name, args)
}

func workerStatement(name string, _ [6]uint64) uint32 {
	return allowedIf(!slices.Contains([]string{"socket", "io_uring_setup", "setsid", "setpgid", "ptrace"}, name))
}

// awkwardArguments has, in each position and in either half, every single bit, the process's own
// id and its neighbours, and the numbers of the calls, which a faulty filter takes an argument for.
func awkwardArguments(numbers int) (all [][6]uint64) {
	values := []uint64{ownPID - 1, ownPID, ownPID + 1, math.MaxUint32, -ownPID & math.MaxUint32}
	for bit := range 32 {
		values = append(values, 1<<bit)
	}
	for number := range numbers {
		values = append(values, uint64(number))
	}
	for _, value := range values {
		for _, arg := range []uint64{value, value << 32, value<<32 | 1000, value<<32 | ownPID, ^value} {
			all = append(all, [6]uint64{arg, arg, arg, arg, arg, arg})
			for position := range 4 {
				var args [6]uint64
				args[position] = arg
				all = append(all, args)
			}
		}
	}
	return all
}

func TestFiltersDoWhatThePolicySays(t *testing.T) {
	const numbers = 600 // Past the last call, and past x32's own from 512.
	few, many := awkwardArguments(0), awkwardArguments(numbers)
	conditional := []string{"mmap", "kill", "tgkill", "prlimit64", "openat", "clone"}
	for _, host := range []*arch.Info{arch.X86_64, arch.AARCH64} {
		for name, c := range map[string]struct {
			policy    policy
			statement func(string, [6]uint64) uint32
		}{
			"program":  {programPolicy(host, ownPID, false), programStatement},
			"emulator": {programPolicy(host, ownPID, true), emulatorStatement},
			"worker":   {workerPolicy(host), workerStatement},
		} {
			t.Run(host.Name+"/"+name, func(t *testing.T) {
				expect := filterOf(t, c.policy)
				for number := range uint32(numbers) {
					name, arguments := host.SyscallNumbers[int(number)], few
					if slices.Contains(conditional, name) {
						arguments = many
					}
					for _, args := range arguments {
						expect(call{number, uint32(host.ID), args}, c.statement(name, args))
					}
					for _, high := range []uint32{1 << 30, 1 << 31, 0xffff << 16} {
						expect(call{number: number | high, arch: uint32(host.ID)}, eperm)
					}
					for _, foreign := range []*arch.Info{arch.I386, arch.ARM, arch.X86_64, arch.AARCH64} {
						if foreign != host {
							expect(call{number: number, arch: uint32(foreign.ID)}, eperm)
						}
					}
				}
			})
		}
	}
}

// filterOf returns a function that ends the test unless the policy's filter gives a call that answer.
func filterOf(t *testing.T, p policy) func(call, uint32) {
	program, err := p.assemble()
	if err != nil {
		t.Fatal(err)
	}
	// The round trip makes it the very program that the kernel is given.
	raw, err := bpf.Assemble(program)
	if err != nil {
		t.Fatal(err)
	}
	program, _ = bpf.Disassemble(raw)
	vm, err := bpf.NewVM(program)
	if err != nil {
		t.Fatal(err)
	}
	return func(c call, want uint32) {
		if got, err := vm.Run(c.packet()); err != nil || uint32(got) != want {
			t.Fatalf("%s %#x gets %#x (%v), want %#x", p.host.SyscallNumbers[int(c.number)], c, got, err, want)
		}
	}
}
