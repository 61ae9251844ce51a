package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// renewTokens keeps preserve tokens from being live across a suspension, since a frame cannot hold
// one. The token ends before the suspension and a new one begins after it, which makes its operands
// live there, and so puts them in the frame.
//
// Where paths with different tokens meet, no phi can join them, so a new token begins there too. It
// takes over from whichever came in.
func renewTokens(f *ir.Func) {
	live := ir.NewLiveness(f, func(value *ir.Instr) bool { return value.Type == ir.Token })
	crosses := map[*ir.Instr]bool{}
	for _, b := range f.Blocks {
		if b.Last().Op.Is(ir.Suspension) {
			for _, token := range live.Out[b.Num] {
				crosses[token] = true
			}
		}
	}
	if len(crosses) == 0 {
		return
	}
	atEnd := make([]map[*ir.Instr]*ir.Instr, f.NumBlocks)
	for _, b := range f.ReversePostorder() {
		current := map[*ir.Instr]*ir.Instr{}
		for _, token := range live.In[b.Num] {
			if crosses[token] {
				current[token] = tokenAtStart(b, token, atEnd)
			}
		}
		for _, instr := range b.Instrs {
			if crosses[instr] {
				current[instr] = instr
			} else if instr.Op == ir.OpPreserveEnd && crosses[instr.Args[0]] {
				instr.Args[0] = current[instr.Args[0]]
			}
		}
		if atEnd[b.Num] = current; b.Last().Op.Is(ir.Suspension) {
			for _, token := range live.Out[b.Num] {
				b.InsertBeforeEnd(f.NewInstr(ir.OpPreserveEnd, ir.Void, b.Last().Pos, current[token]))
			}
		}
	}
	f.Renumber()
}

func tokenAtStart(b *ir.Block, token *ir.Instr, atEnd []map[*ir.Instr]*ir.Instr) *ir.Instr {
	incoming := atEnd[b.Preds[0].Num][token]
	differs := func(pred *ir.Block) bool {
		return pred.Last().Op.Is(ir.Suspension) || atEnd[pred.Num][token] != incoming
	}
	if !slices.ContainsFunc(b.Preds, differs) {
		return incoming
	}
	fresh := b.Func.NewInstr(ir.OpPreserveBegin, ir.Token, token.Pos, slices.Clone(token.Args)...).Named(token.Name)
	b.Insert(afterPad(b), fresh)
	return fresh
}
