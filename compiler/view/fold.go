package view

import (
	"fmt"
	"slices"
	"strings"

	"unwind/compiler/llvm"
	"unwind/internal/llvmtext"
)

// FoldedLLVM is LLVM without the lines that only keep the depth, the source line and the shadow
// stack. Each function says how many it has lost.
func FoldedLLVM(text string, origin *Origin) *Listing {
	b := newBuilder("llvm", origin)
	for _, f := range llvmtext.Functions(text) {
		if !f.Borrowed {
			b.llvmFunction(fold(f))
		}
	}
	return &b.Listing
}

func fold(f llvmtext.Function) llvmtext.Function {
	before := len(f.Lines)
	f.Lines = slices.DeleteFunc(withoutDepthCheck(f.Lines), func(line llvmtext.Line) bool { return llvm.IsBookkeeping(line.Text) })
	if folded := before - len(f.Lines); folded > 0 {
		f.Lines[0].Text += fmt.Sprintf(" ; %d lines of bookkeeping are folded", folded)
	}
	return f
}

// withoutDepthCheck takes out the first block's branch and the block that throws the RangeError, and
// joins the first block to the next. It leaves the check alone once opt has changed its shape.
func withoutDepthCheck(lines []llvmtext.Line) []llvmtext.Line {
	const first = 1 // after the define
	tooDeep := nextLabel(lines, first)
	if tooDeep < 0 || lines[tooDeep].Label != llvm.TooDeepBlock || lines[first].Label == "" {
		return lines
	}
	branch, body := lines[tooDeep-1], nextLabel(lines, tooDeep)
	isCheck := strings.Contains(branch.Text, "%depth-over") && len(branch.Branches) == 2 && body >= 0 &&
		branch.Branches[1].To == lines[body].Label && lines[body-1].Branches == nil
	if !isCheck {
		return lines
	}
	// Phis name the later block, so the two keep its name.
	return slices.Concat(lines[:first], lines[body:body+1], lines[first+1:tooDeep-1], lines[body+1:])
}

func nextLabel(lines []llvmtext.Line, after int) int {
	for n := after + 1; n < len(lines); n++ {
		if lines[n].Label != "" {
			return n
		}
	}
	return -1
}
