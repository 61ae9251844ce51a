package image

import (
	"time"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// Limits that every engine shares.
const (
	MemoryStart        = abi.ExnPending // lower addresses fault
	MemoryEnd          = 0x7000_0000    // a native executable is linked here
	DefaultMemoryLimit = 1 << 30
	MaxCodes           = 1 << 16

	maxProgramData = 1 << 28
)

// The fields of the stack word, above the top of the shadow stack in its low half.
const (
	LineShift  = 32
	DepthShift = 48
	MaxLine    = 0xFFFF

	// TooDeep is the least stack word whose depth is past the limit.
	TooDeep uint64 = (abi.MaxDepth + 1) << DepthShift
)

// The runtime's functions that engines call, beside those of the op table.
const (
	Boot          = "boot"
	Seal          = "seal"
	Start         = "start"
	StackOverflow = "throwStackOverflow"
)

// One unit of depth pays for this much of a frame. At abi.MaxDepth the roots fill two thirds of
// the shadow stack, and the values less than the 50 MB that wazero allows its stack.
const (
	rootsPerUnit  = 48
	valuesPerUnit = 600
	slotsPerUnit  = 8
)

// Weight returns how much a call of the function adds to the depth, given the words that it has on
// the shadow stack. Large frames count more than once, so that no stack overflows before the limit.
func Weight(f *ir.Func, roots int) uint64 {
	if !f.ChecksDepth() {
		return 0
	}
	slots := 0
	if f.Module.Holds(ir.ExceptionsLowered) {
		slots = len(f.Slots)
	}
	return uint64(min(1+max(roots/rootsPerUnit, f.NumInstrs/valuesPerUnit, slots/slotsPerUnit), abi.MaxDepth/2))
}

// LineBits returns an instruction's line as it stands in the stack word.
func LineBits(pos ir.Pos) uint64 { return uint64(min(max(pos.Line, 0), MaxLine)) << LineShift }

// RuntimeCall returns the arguments of the runtime function behind an instruction, and the
// operands that go in the argument buffer before the call.
func (im *Image) RuntimeCall(instr *ir.Instr) (args, buffered []*ir.Instr) {
	info := instr.Op.Info()
	switch instr.Op {
	case ir.OpHasShape:
		first, end := im.shapes.span(instr.Text)
		return []*ir.Instr{instr.Args[0], ir.Int32(first), ir.Int32(end - first)}, nil
	case ir.OpClosure, ir.OpIsClosure:
		args = append(args, ir.Int32(int(im.infos[instr.Func])))
	case ir.OpFrameNew:
		args = append(args, ir.Int32(im.codes[instr.Func]))
	}
	if instr.Op.Has(ir.ImmIndex) {
		args = append(args, ir.Int32(instr.Index))
	}
	if instr.Op.Has(ir.ImmLayout) {
		args = append(args, ir.Int32(len(instr.Layout.Fields)))
	}
	fixed := min(len(info.Operands), len(instr.Args))
	args = append(args, instr.Args[:fixed]...)
	if fixed < len(info.Operands) {
		args = append(args, ir.Undefined())
	}
	if info.Variadic != "" {
		buffered = instr.Args[fixed:]
		args = append(args, ir.Int32(len(buffered)))
	}
	if instr.Op.Has(ir.ImmText) {
		args = append(args, ir.Int32(int(im.texts[instr.Text])))
	}
	if instr.Op.Is(ir.Cached) {
		args = append(args, ir.Int32(int(im.caches[instr])))
	}
	return args, buffered
}

// Segment is a run of bytes at a fixed address.
type Segment struct {
	Address uint32
	Data    []byte
}

// Now is what host.clock gives on an engine in this process.
func Now() float64 { return float64(time.Now().UnixNano()) / float64(time.Millisecond) }
