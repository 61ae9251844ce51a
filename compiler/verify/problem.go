package verify

import (
	"fmt"
	"strings"

	"unwind/compiler/ir"
)

// Problem is one broken invariant.
type Problem struct {
	Message string
	Func    *ir.Func
	Block   *ir.Block   // where it was found, if in a block
	Use     *ir.Instr   // the instruction at fault, if there is one
	Def     *ir.Instr   // the operand that it may not use, if that is the problem
	Path    []*ir.Block // for a dominance error, a path from the entry to the use that avoids Def
}

// Line returns the source line nearest to the problem, or 0.
func (p Problem) Line() int {
	for _, instr := range []*ir.Instr{p.Use, p.Def} {
		if instr != nil && instr.Pos.Line > 0 {
			return int(instr.Pos.Line)
		}
	}
	if p.Func == nil {
		return 0
	}
	return int(p.Func.Pos.Line)
}

// String returns the message, then the definition, the use and the path, a line each.
func (p Problem) String() string {
	text := p.Message
	if p.Def != nil {
		text += "\n  definition: " + p.describe(p.Def)
	}
	if p.Use != nil {
		text += "\n  use:        " + p.describe(p.Use)
	}
	if len(p.Path) > 0 {
		names := make([]string, len(p.Path))
		for n, b := range p.Path {
			names[n] = b.Name
		}
		text += "\n  a path that avoids the definition: " + strings.Join(names, " -> ")
	}
	return text
}

func (p Problem) describe(instr *ir.Instr) string {
	text := instr.String()
	if b := instr.Block; b != nil {
		text += fmt.Sprintf("  (in %s of @%s", b.Name, b.Func.Name)
		if instr.Pos.Line > 0 {
			text += fmt.Sprintf(", line %d", instr.Pos.Line)
		}
		text += ")"
	}
	return text
}
