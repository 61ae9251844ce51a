package image

import (
	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// inlinedLine is a line of a function at one of the places where it was inlined.
type inlinedLine struct {
	line int32
	call *ir.Inlining
}

// LineBits returns a position's line as it stands in the stack word.
func (im *Image) LineBits(pos ir.Pos) uint64 {
	if number, found := im.inlined[inlinedLine{pos.Line, pos.Inlined}]; found {
		return uint64(number) << LineShift
	}
	return LineBits(pos)
}

// placeInlinedLines numbers the inlined lines from the source's last line on. Once the stack word has
// no numbers left, a line stands for itself, and a stack trace lacks the calls that led to it.
func (im *Image) placeInlinedLines(m *ir.Module) {
	var lines []inlinedLine
	last := int32(0)
	sites := map[string]uint32{}
	for _, f := range m.Funcs {
		sites[f.Name] = im.resumedSites[f]
		last = max(last, f.Pos.EndLine, f.Pos.Line)
		for instr := range f.AllInstrs() {
			last = max(last, instr.Pos.Line)
			if instr.Pos.Inlined != nil && (instr.Op.Is(ir.Throws | ir.Allocates)) {
				lines = append(lines, inlinedLine{instr.Pos.Line, instr.Pos.Inlined})
			}
		}
	}
	im.describe(abi.DescLastLine, uint32(last))
	im.describe(abi.DescInlined, im.here())
	var number func(at inlinedLine) int32
	number = func(at inlinedLine) int32 {
		if at.call == nil || sites[at.call.Callee] == 0 {
			return min(at.line, last)
		}
		if known, found := im.inlined[at]; found {
			return known
		}
		caller := number(inlinedLine{at.call.Line, at.call.Outer})
		next := last + 1 + int32(len(im.inlined))
		if next > MaxLine {
			return at.line
		}
		im.inlined[at] = next
		im.appendWords(uint32(at.line), sites[at.call.Callee], uint32(caller))
		return next
	}
	for _, at := range lines {
		number(at)
	}
}
