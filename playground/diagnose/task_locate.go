package diagnose

import (
	"fmt"
	"slices"

	"unwind/compiler/ir"
	"unwind/internal/target"
	"unwind/playground"
)

// leg is a call that a run made, or its end, and the transfers of control since the call before.
type leg struct {
	call      *ir.Instr
	transfers []*ir.Instr
}

// locate finds where a submission first makes another call than the task. Text that was edited has
// none of the compiler's identities, so calls are matched by their source positions.
func (s submission) locate(fault *Fault, good, own *ir.Module, want, got behaviour) {
	inGood, inOwn := callPositions(good), callPositions(own)
	// A call that the submission lacks is missing only if it has no other that might stand for it.
	hasStrangers := false
	for pos := range inOwn {
		hasStrangers = hasStrangers || !inGood[pos] || pos.Line == 0
	}
	counts := func(call *ir.Instr) bool {
		return call.Pos.Line > 0 && inGood[call.Pos] && (inOwn[call.Pos] || !hasStrangers)
	}
	expected, _ := s.legs(good, want, counts, 0)
	taken, last := s.legs(own, want, counts, len(expected)+1)
	for n := range min(len(expected), len(taken)) {
		should, does := expected[n].call, taken[n].call
		if should == does || should != nil && does != nil && should.Pos == does.Pos {
			continue
		}
		fault.detail("control", fmt.Sprintf("should go on to %s, but goes to %s", destination(should), destination(does)))
		fault.blame(does)
		fault.blame(should)
		s.blameText(fault, turningPoint(taken[n], should))
		return
	}
	if got.failure != nil { // It made the right calls for as long as it ran.
		s.blameText(fault, last)
		return
	}
	fault.locateOutput(s.job, good, want, got)
}

func callPositions(m *ir.Module) map[ir.Pos]bool {
	positions := map[ir.Pos]bool{}
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if isCall(instr) {
				positions[instr.Pos] = true
			}
		}
	}
	return positions
}

// legs returns the first calls of a run, and the last instruction that it reached. With a most of 0
// it returns as many as can be kept.
func (s submission) legs(m *ir.Module, plain behaviour, counts func(*ir.Instr) bool, most int) (legs []leg, last *ir.Instr) {
	const keptLegs, keptTransfers = 1 << 16, 64
	if most == 0 {
		most = keptLegs
	}
	var transfers []*ir.Instr
	s.job.Renew()
	_, err := s.job.Run(m, playground.Execution{
		Target: target.VM, Timeout: plain.timeoutAfter(taskGrace/4, s.job.Limits()),
		OnStep: func(instr *ir.Instr) {
			last = instr
			switch {
			case len(legs) == most:
			case isCall(instr) && counts(instr):
				legs = append(legs, leg{instr, transfers})
				transfers = nil
			case isJump(instr) || instr.Op.Is(ir.Terminator):
				transfers = append(transfers[max(0, len(transfers)-keptTransfers):], instr)
			}
		},
	})
	if err == nil && len(legs) < most {
		legs = append(legs, leg{transfers: transfers})
	}
	return legs, last
}

// turningPoint returns the last transfer in the function that should have made the next call. After
// that one, control was lost to it.
func turningPoint(taken leg, should *ir.Instr) *ir.Instr {
	for _, transfer := range slices.Backward(taken.transfers) {
		if should == nil || transfer.Block.Func.Name == should.Block.Func.Name {
			return transfer
		}
	}
	if len(taken.transfers) > 0 {
		return taken.transfers[len(taken.transfers)-1]
	}
	return taken.call
}

// blameText points at an instruction in the submission's own text, if that is IR.
func (s submission) blameText(fault *Fault, instr *ir.Instr) {
	if instr == nil {
		return
	}
	fault.Function = instr.Block.Func.Name
	parsed, where, err := ir.ParseLocated(s.result.Text)
	if err != nil {
		fault.blame(instr)
		return
	}
	// The module that ran is a copy, in which a function's instructions are in the same order.
	n := slices.Index(slices.Collect(instr.Block.Func.AllInstrs()), instr)
	if f := parsed.Func(fault.Function); f != nil {
		if written := slices.Collect(f.AllInstrs()); n < len(written) && written[n].Op == instr.Op {
			fault.TextLine = where.Instrs[written[n]]
			fault.detail("at", fmt.Sprintf("line %d of the IR: %s", fault.TextLine, instr))
		}
	}
}
