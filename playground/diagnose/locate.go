package diagnose

import (
	"fmt"

	"unwind/compiler/ir"
	"unwind/internal/target"
	"unwind/playground"
)

// keptCalls bounds the trail of one run.
const keptCalls = 1 << 20

// landmark is a call that a run made, and the last jump that it took since the call before.
type landmark struct{ call, jump *ir.Instr }

// locateDivergence finds where two stages first make different calls. Instructions keep their
// identity from pass to pass, so calls can be matched even where the control flow was rebuilt.
// If both make the same calls, a value is wrong, and the line that prints it gets the blame.
func (f *Fault) locateDivergence(job *playground.Job, good, bad *ir.Module, want, got behaviour) {
	inGood, inBad := callIDs(good), callIDs(bad)
	shared := func(instr *ir.Instr) bool { return isCall(instr) && inGood[instr.ID] && inBad[instr.ID] }
	expected, taken := trail(job, good, want, shared), trail(job, bad, want, shared)
	for n := range min(len(expected), len(taken)) {
		a, b := expected[n], taken[n]
		if a.call == nil && b.call == nil || a.call != nil && b.call != nil && a.call.ID == b.call.ID {
			continue
		}
		for _, suspect := range []*ir.Instr{b.call, a.call, a.jump} {
			f.blame(suspect)
		}
		f.detail("control", fmt.Sprintf("should go on to %s, but goes to %s", destination(a.call), destination(b.call)))
		return
	}
	f.locateOutput(job, good, want, got)
}

func isCall(instr *ir.Instr) bool {
	switch instr.Op {
	case ir.OpCall, ir.OpCallSpread, ir.OpCallDirect, ir.OpNew, ir.OpNewSpread, ir.OpDispose, ir.OpIterClose:
		return true
	default:
		return false
	}
}

func isJump(instr *ir.Instr) bool {
	return instr.Op == ir.OpBreak || instr.Op == ir.OpContinue || instr.Op == ir.OpReturn || instr.Op == ir.OpThrow
}

func callIDs(module *ir.Module) map[int]bool {
	ids := map[int]bool{}
	for _, f := range module.Funcs {
		for instr := range f.AllInstrs() {
			ids[instr.ID] = ids[instr.ID] || isCall(instr)
		}
	}
	return ids
}

// watch runs a module on the VM a step at a time, which is slower than the given run of it was.
func watch(job *playground.Job, module *ir.Module, plain behaviour, how playground.Execution) error {
	job.Renew()
	how.Target, how.Timeout = target.VM, plain.timeoutAfter(checkGrace, job.Limits())
	_, err := job.Run(module, how)
	return err
}

// trail returns the calls of a run. If the run ended, the last landmark has no call.
func trail(job *playground.Job, module *ir.Module, plain behaviour, counts func(*ir.Instr) bool) (landmarks []landmark) {
	var jump *ir.Instr
	err := watch(job, module, plain, playground.Execution{OnStep: func(instr *ir.Instr) {
		switch {
		case counts(instr) && len(landmarks) < keptCalls:
			landmarks, jump = append(landmarks, landmark{instr, jump}), nil
		case isJump(instr) && instr.Pos.Line > 0:
			jump = instr
		}
	}})
	if err == nil && len(landmarks) < keptCalls {
		landmarks = append(landmarks, landmark{jump: jump})
	}
	return landmarks
}

func destination(call *ir.Instr) string {
	if call == nil {
		return "the end"
	}
	return fmt.Sprintf("line %d in @%s", call.Pos.Line, call.Block.Func.Name)
}

func (f *Fault) blame(instr *ir.Instr) {
	if instr != nil && instr.Pos.Line > 0 {
		f.Function, f.Line = instr.Block.Func.Name, int(instr.Pos.Line)
	}
}

// tripwire calls a function when more than so many bytes have been written.
type tripwire struct {
	room int
	trip func()
}

func (t *tripwire) Write(text []byte) (int, error) {
	if t.room >= 0 && len(text) > t.room {
		t.trip()
	}
	t.room -= len(text)
	return len(text), nil
}

// locateOutput blames the line that writes the first byte to differ, or else the last line that runs.
func (f *Fault) locateOutput(job *playground.Job, good *ir.Module, want, got behaviour) {
	var current *ir.Instr
	found := false
	trip := func() { found = true }
	// An unfinished run still leaves the last line that it reached.
	_ = watch(job, good, want, playground.Execution{
		Stdout: &tripwire{commonPrefix(want.stdout, got.stdout), trip},
		Stderr: &tripwire{commonPrefix(want.stderr, got.stderr), trip},
		OnStep: func(instr *ir.Instr) {
			if !found && instr.Pos.Line > 0 {
				current = instr
			}
		},
	})
	f.blame(current)
}
