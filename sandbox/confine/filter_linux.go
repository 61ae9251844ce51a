package confine

import (
	"fmt"
	"math"
	"runtime"
	"unsafe"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// This file turns a policy into a seccomp filter. go-seccomp-bpf gives only the calls' numbers:
// after a failed condition, its own filters compare the argument with the next rule's number.

// action is a filter's answer to a system call.
type action uint32

const (
	allow      action = unix.SECCOMP_RET_ALLOW
	deny       action = unix.SECCOMP_RET_ERRNO | action(unix.EPERM)
	noSuchCall action = unix.SECCOMP_RET_ERRNO | action(unix.ENOSYS)
)

// policy answers a call by the first rule that fits it. A call through any ABI but the host's own,
// such as i386 or x32, is denied whatever the rules say, since its numbers mean other calls.
type policy struct {
	host      *arch.Info
	rules     []rule
	otherwise action
}

// rule fits a call whose arguments meet all of its conditions.
type rule struct {
	call       string
	conditions []condition
	action     action
}

// condition holds when the masked bits of an argument have the given value.
type condition struct {
	argument    uint32
	mask, value uint64
}

func equals(argument uint32, value uint64) condition {
	return condition{argument, math.MaxUint64, value}
}

func bitsSet(argument uint32, bits uint64) condition { return condition{argument, bits, bits} }

func bitsClear(argument uint32, bits uint64) condition { return condition{argument, bits, 0} }

func allowIf(call string, conditions ...condition) rule { return rule{call, conditions, allow} }

func each(answer action, calls ...string) (rules []rule) {
	for _, call := range calls {
		rules = append(rules, rule{call: call, action: answer})
	}
	return rules
}

// The offsets of the fields of the kernel's struct seccomp_data.
const (
	numberOffset    = 0
	archOffset      = 4
	argumentsOffset = 16
)

func (p policy) assemble() ([]bpf.Instruction, error) {
	program := []bpf.Instruction{
		bpf.LoadAbsolute{Off: archOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(p.host.ID), SkipTrue: 1},
		bpf.RetConstant{Val: uint32(deny)},
		// x32 has x86-64's architecture, and a high bit in its numbers.
		bpf.LoadAbsolute{Off: numberOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpLessThan, Val: uint32(arch.X32.SeccompMask), SkipTrue: 1},
		bpf.RetConstant{Val: uint32(deny)},
	}
	for _, r := range p.rules {
		number, known := p.host.SyscallNames[r.call]
		if !known {
			return nil, fmt.Errorf("%s has no system call %s", p.host.Name, r.call)
		}
		program = append(program, r.assemble(uint32(number))...)
	}
	return append(program, bpf.RetConstant{Val: uint32(p.otherwise)}), nil
}

// assemble gives code that returns the rule's action if it fits, and otherwise falls off its end.
// It loads all that it compares, so no rule depends on what the one before left in the register.
func (r rule) assemble(number uint32) []bpf.Instruction {
	code := []bpf.Instruction{bpf.RetConstant{Val: uint32(r.action)}}
	for _, c := range r.conditions {
		// BPF's words have 32 bits, and both architectures put the low one first.
		offset := argumentsOffset + 8*c.argument
		code = onlyIf(offset, uint32(c.mask), uint32(c.value), code)
		code = onlyIf(offset+4, uint32(c.mask>>32), uint32(c.value>>32), code)
	}
	return onlyIf(numberOffset, math.MaxUint32, number, code)
}

// onlyIf gives code that skips the body unless the masked word at an offset has the given value.
func onlyIf(offset, mask, value uint32, body []bpf.Instruction) []bpf.Instruction {
	test := []bpf.Instruction{
		bpf.LoadAbsolute{Off: offset, Size: 4},
		bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: mask},
		bpf.JumpIf{Cond: bpf.JumpNotEqual, Val: value, SkipTrue: uint8(len(body))},
	}
	return append(test, body...)
}

// hostArchitecture returns nil on a processor for which there is no policy.
func hostArchitecture() *arch.Info {
	return map[string]*arch.Info{"amd64": arch.X86_64, "arm64": arch.AARCH64}[runtime.GOARCH]
}

// hasSeccomp asks the kernel whether it can run the filters.
func hasSeccomp() bool {
	wanted := uint32(unix.SECCOMP_RET_ERRNO)
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_GET_ACTION_AVAIL, 0, uintptr(unsafe.Pointer(&wanted)))
	return errno == 0
}

// The threads that a policy can be imposed on.
const (
	thisThread  = 0
	everyThread = unix.SECCOMP_FILTER_FLAG_TSYNC
)

// impose puts the policy in force for good. Landlock has already set no_new_privs, which it needs.
func (p policy) impose(threads uintptr) error {
	instructions, err := p.assemble()
	if err != nil {
		return err
	}
	raw, err := bpf.Assemble(instructions)
	if err != nil {
		return err
	}
	filter := make([]unix.SockFilter, len(raw))
	for n, instruction := range raw {
		filter[n] = unix.SockFilter{Code: instruction.Op, Jt: instruction.Jt, Jf: instruction.Jf, K: instruction.K}
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	unbound, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, threads, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return fmt.Errorf("loading a seccomp filter: %w", errno)
	}
	if unbound != 0 {
		return fmt.Errorf("loading a seccomp filter: thread %d has another", unbound)
	}
	return nil
}
