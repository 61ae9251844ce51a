package verify

import "unwind/compiler/ir"

// stage is what the facts that hold in a module allow.
type stage struct {
	ir.Facts
	misplaced   [ir.NumOps]string // why an op may not appear, or nothing if it may
	unwindEdges bool              // an instruction may still have an edge to a handler
}

// lifetimes says which fact must hold for each op to appear, and which must not hold yet. Other ops
// may always appear.
var lifetimes = []struct {
	since, until ir.Facts
	ops          []ir.Op
}{
	{until: ir.ClosuresConverted, ops: []ir.Op{ir.OpScope, ir.OpRenew, ir.OpSharedLoad, ir.OpSharedStore}},
	{until: ir.CleanupsNested, ops: []ir.Op{ir.OpDefer}},
	{until: ir.ExitsRouted, ops: []ir.Op{ir.OpCleanup, ir.OpTryFinally}},
	{until: ir.Flat, ops: []ir.Op{ir.OpIf, ir.OpBlock, ir.OpLoop, ir.OpBreak, ir.OpContinue, ir.OpGoto, ir.OpTry, ir.OpDispatch}},
	{until: ir.InSSA, ops: []ir.Op{ir.OpLoad, ir.OpStore}},
	{until: ir.CoroutinesSplit, ops: []ir.Op{ir.OpCoroStart, ir.OpYield, ir.OpYieldResult, ir.OpAwait, ir.OpResumed}},
	{until: ir.ExceptionsLowered, ops: []ir.Op{ir.OpThrow, ir.OpCatch}},
	{since: ir.ClosuresConverted, ops: []ir.Op{ir.OpEnv, ir.OpEnvNew, ir.OpEnvCopy, ir.OpEnvParent, ir.OpEnvLoad, ir.OpEnvStore}},
	{since: ir.Flat, ops: []ir.Op{ir.OpJump, ir.OpBranch, ir.OpSwitch}},
	{since: ir.InSSA, ops: []ir.Op{ir.OpPhi}},
	{since: ir.CoroutinesSplit, ops: []ir.Op{
		ir.OpFrameNew, ir.OpFrameStore, ir.OpFrameTake, ir.OpFrameLoad, ir.OpFrameClear, ir.OpFrameState,
		ir.OpSuspend, ir.OpCoroCreate, ir.OpTaskPush, ir.OpTaskResult,
	}},
	{since: ir.Rooted, ops: []ir.Op{ir.OpRootSet, ir.OpRootClear}},
}

// strategies says what each exception strategy leaves in a module.
var strategies = map[string]struct {
	ops         []ir.Op
	unwindEdges bool
}{
	ir.EHCheck: {ops: []ir.Op{ir.OpExnSet, ir.OpExnPending, ir.OpExnTake, ir.OpPropagate}},
	ir.EHSjLj: {
		ops:         []ir.Op{ir.OpSetjmp, ir.OpArm, ir.OpDisarm, ir.OpLongjmp, ir.OpLanded, ir.OpUpsilon, ir.OpPhiC},
		unwindEdges: true,
	},
	ir.EHTable: {ops: []ir.Op{ir.OpLandingPad, ir.OpRaise, ir.OpResumeUnwind}, unwindEdges: true},
}

func stageOf(m *ir.Module) stage {
	s := stage{Facts: m.Facts()}
	lowered := s.Has(ir.ExceptionsLowered)
	s.unwindEdges = !lowered || strategies[m.Options.EH].unwindEdges
	s.forbid([]ir.Op{ir.OpInvalid, ir.OpConst, ir.OpString, ir.OpUndef, ir.OpParam}, "cannot stand in a block")
	for _, life := range lifetimes {
		switch {
		case life.until != 0 && s.Has(life.until):
			s.forbid(life.ops, "must be gone after "+life.until.Pass())
		case !s.Has(life.since):
			s.forbid(life.ops, "cannot appear before "+life.since.Pass())
		}
	}
	// Two strategies may share an op, so the module's own is allowed last.
	for _, name := range ir.Strategies() {
		if lowered {
			s.forbid(strategies[name].ops, "belongs to the strategy "+name)
		} else {
			s.forbid(strategies[name].ops, "cannot appear before "+ir.ExceptionsLowered.Pass())
		}
	}
	if lowered {
		s.allow(strategies[m.Options.EH].ops)
	}
	return s
}

func (s *stage) forbid(ops []ir.Op, why string) {
	for _, op := range ops {
		s.misplaced[op] = why
	}
}

func (s *stage) allow(ops []ir.Op) { s.forbid(ops, "") }
