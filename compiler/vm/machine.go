package vm

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"

	"unwind/compiler/abi"
	"unwind/compiler/image"
)

const (
	stackBytes = 256 << 20
	maxFrames  = 16 * abi.MaxDepth // the runtime's machine functions add frames but no depth
	overhang   = 8                 // the widest access may start at the last usable address
)

// machine is the state of one run.
type machine struct {
	base unsafe.Pointer // address 0
	size uint64         // usable bytes from image.MemoryStart

	funcs    []function
	codes    []int32 // the function behind each code id
	lists    [][]reg
	frames   []frame
	depth    int
	stackEnd uintptr

	pc   *instr // set only around uncommon
	regs registers

	polls          uint32
	cancelled      atomic.Bool
	stdout, stderr io.Writer
	reasons        io.Writer
	observer       Observer
	sites          []site
	tracer         *tracer
	memory, stack  *image.Memory
	bottom         registers
}

// exitStatus ends a run that called host.exit.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

var errCancelled = errors.New("cancelled")

// newMachine returns a machine whose memory is usable up to end. The caller must free it.
func newMachine(funcs []function, codes []int32, end uint32) (*machine, error) {
	m := &machine{funcs: funcs, codes: codes, stdout: io.Discard, stderr: io.Discard, reasons: io.Discard}
	var err error
	m.memory, err = image.Reserve(image.MemoryEnd + overhang)
	if err != nil {
		return nil, err
	}
	m.stack, err = image.Reserve(stackBytes)
	if err != nil {
		m.memory.Free()
		return nil, err
	}
	stack := m.stack.Scratch(stackBytes)
	if stack == nil || !m.grow(uint64(end)) {
		m.free()
		return nil, errors.New("the VM could not get its memory")
	}
	// The frames lie outside Go's heap too. What they point at is kept alive by m.funcs.
	m.frames = unsafe.Slice((*frame)(unsafe.Pointer(&stack[0])), maxFrames)
	m.bottom = registers{unsafe.Pointer(&stack[maxFrames*unsafe.Sizeof(frame{})])}
	m.stackEnd = uintptr(unsafe.Pointer(&stack[len(stack)-1]))
	return m, nil
}

// letTimersRun is for Go in a browser, which has one thread and never interrupts it. The timer that
// would cancel the run gets its turn only if the run gives way now and then.
func (m *machine) letTimersRun() {
	const pollsPerTurn = 1 << 14
	m.polls++
	if m.polls%pollsPerTurn == 0 {
		runtime.Gosched()
	}
}

func (m *machine) free() {
	m.memory.Free()
	m.stack.Free()
}

func (m *machine) grow(end uint64) bool {
	if end <= image.MemoryStart+m.size {
		return true
	}
	if end > image.MemoryEnd {
		return false
	}
	memory := m.memory.Grow(int(end + overhang))
	if memory == nil {
		return false
	}
	m.base, m.size = unsafe.Pointer(&memory[0]), end-image.MemoryStart
	return true
}

func (m *machine) outside(address uint64) bool { return address-image.MemoryStart >= m.size }

func (m *machine) at(address uint64) unsafe.Pointer { return unsafe.Add(m.base, address) }

func (m *machine) word(address uint64) *uint64 { return (*uint64)(m.at(address)) }

func (m *machine) pending() *uint32 { return (*uint32)(m.at(abi.ExnPending)) }

func (m *machine) exception() uint64 { return *m.word(abi.ExnValue) }

// bytes returns a range of memory, and whether all of it is usable.
func (m *machine) bytes(address, count uint64) ([]byte, bool) {
	if count == 0 {
		return nil, true
	}
	if count > m.size || m.outside(address) || m.outside(address+count-1) {
		return nil, false
	}
	return unsafe.Slice((*byte)(m.at(address)), count), true
}

func (m *machine) load(address uint32, data []byte) {
	to, _ := m.bytes(uint64(address), uint64(len(data)))
	copy(to, data)
}

func (m *machine) write(fd uint64, data []byte) error {
	to := m.stderr
	switch fd {
	case 1:
		to = m.stdout
	case abi.ReasonDescriptor:
		to = m.reasons
	}
	_, err := to.Write(data)
	return err
}

// call runs a function in a frame that starts at r.
func (m *machine) call(n int32, r registers, word uint64, args ...uint64) (uint64, error) {
	f := &m.funcs[n]
	if uintptr(r.base)+8*uintptr(f.size) >= m.stackEnd {
		return 0, &Trap{Reason: "the VM's stack is full"}
	}
	*r.at(zeroReg), *r.at(wordReg) = 0, word
	for n, arg := range args {
		*r.at(firstArg + reg(n)) = arg
	}
	return m.interpret(&f.code[f.entry], r)
}

// Trap is a fault that stopped the VM. It points to a bug in the compiler or the runtime, or to
// IR text that misuses memory.
type Trap struct {
	Reason string
	Stack  []string // innermost first
}

func (t *Trap) Error() string {
	return strings.Join(slices.Concat([]string{"VM trap: " + t.Reason}, t.Stack), "\n    ")
}

// shownFrames is how many frames a trap lists.
const shownFrames = 40

func (m *machine) badAddress(pc *instr, r registers, address uint64) error {
	return m.trap(pc, r, "memory access at %#x, which is out of bounds", address)
}

func (m *machine) trap(pc *instr, r registers, format string, args ...any) error {
	trap := &Trap{Reason: fmt.Sprintf(format, args...)}
	at := frame{pc, r}
	for depth := m.depth; ; depth-- {
		f := m.functionAt(at.call)
		switch {
		case !f.user:
			trap.Stack = append(trap.Stack, "in the runtime's @"+f.name)
		case depth < m.depth:
			trap.Stack = append(trap.Stack, fmt.Sprintf("in @%s, line %d", f.name, at.line()))
		default:
			trap.Stack = append(trap.Stack, "in @"+f.name)
		}
		if depth == 0 {
			return trap
		}
		if len(trap.Stack) == shownFrames {
			trap.Stack = append(trap.Stack, fmt.Sprintf("and %d more", depth))
			return trap
		}
		at = m.frames[depth-1]
	}
}

// line returns the source line of the call that a user function waits at.
func (f frame) line() int { return int(f.call.imm >> image.LineShift & image.MaxLine) }

func (m *machine) functionAt(pc *instr) *function {
	for n := range m.funcs {
		if m.funcs[n].has(pc) {
			return &m.funcs[n]
		}
	}
	return &function{name: "?"}
}

// has reports whether an instruction is in the function's code.
func (f *function) has(pc *instr) bool {
	return uintptr(unsafe.Pointer(pc))-uintptr(unsafe.Pointer(unsafe.SliceData(f.code))) < uintptr(len(f.code)*instrSize)
}
