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
	live := ir.NewLiveness(f, isToken)
	crossing := map[*ir.Instr]bool{} // the tokens that are live across some suspension
	for _, b := range f.Blocks {
		if endsInSuspension(b) {
			for _, token := range live.Out[b.Num] {
				crossing[token] = true
			}
		}
	}
	if len(crossing) == 0 {
		return
	}

	atEnd := make([]tokenRenewals, f.NumBlocks)
	for _, b := range f.ReversePostorder() {
		current := tokenRenewals{}
		for _, token := range live.In[b.Num] {
			if crossing[token] {
				current[token] = renewAtStart(b, token, atEnd)
			}
		}
		for _, instr := range b.Instrs {
			if crossing[instr] {
				current[instr] = instr
			}
			if instr.Op == ir.OpPreserveEnd && crossing[instr.Args[0]] {
				instr.Args[0] = current[instr.Args[0]]
			}
		}
		if endsInSuspension(b) {
			for _, token := range live.Out[b.Num] {
				b.InsertBeforeEnd(f.NewInstr(ir.OpPreserveEnd, ir.Void, ir.Pos{}, current[token]).At(b.Last()))
			}
		}
		atEnd[b.Num] = current
	}
	f.Renumber()
}

// tokenRenewals gives, for each original token, the one that stands for it at some point.
type tokenRenewals map[*ir.Instr]*ir.Instr

func isToken(value *ir.Instr) bool { return value.Type == ir.Token }

func endsInSuspension(b *ir.Block) bool { return b.Last().Op.Is(ir.Suspension) }

// renewAtStart returns what stands for a token at the start of a block, and begins a new one if it
// must. The walk has not come to the start of a back edge yet, so that edge differs from the others,
// and a loop's header always gets a new token.
func renewAtStart(b *ir.Block, token *ir.Instr, atEnd []tokenRenewals) *ir.Instr {
	incoming := atEnd[b.Preds[0].Num][token]
	differs := func(pred *ir.Block) bool { return endsInSuspension(pred) || atEnd[pred.Num][token] != incoming }
	if !slices.ContainsFunc(b.Preds, differs) {
		return incoming
	}
	fresh := b.Func.NewInstr(ir.OpPreserveBegin, ir.Token, token.Pos, slices.Clone(token.Args)...).Named(token.Name)
	b.Insert(afterPad(b), fresh)
	return fresh
}
