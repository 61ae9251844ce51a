package verify

import "unwind/compiler/ir"

// stage is what the passes that have run allow.
type stage struct {
	flat, closures, lowered bool
	misplaced               [ir.NumOps]string // why an op may not appear, or nothing if it may
}

// lifetimes says which pass first makes each op and which removes it. Other ops may always appear.
var lifetimes = []struct {
	since, until, strategy string
	ops                    []ir.Op
}{
	{until: "closures", ops: []ir.Op{ir.OpScope, ir.OpRenew, ir.OpSharedLoad, ir.OpSharedStore}},
	{until: "cleanups", ops: []ir.Op{ir.OpDefer}},
	{until: "finally", ops: []ir.Op{ir.OpCleanup, ir.OpTryFinally}},
	{until: "flatten", ops: []ir.Op{ir.OpIf, ir.OpBlock, ir.OpLoop, ir.OpBreak, ir.OpContinue, ir.OpGoto, ir.OpTry, ir.OpDispatch}},
	{until: "ssa", ops: []ir.Op{ir.OpLoad, ir.OpStore}},
	{until: "coroutines", ops: []ir.Op{ir.OpCoroStart, ir.OpYield, ir.OpYieldResult, ir.OpAwait, ir.OpResumed}},
	{until: "exceptions", ops: []ir.Op{ir.OpThrow, ir.OpCatch}},
	{since: "closures", ops: []ir.Op{ir.OpEnv, ir.OpEnvNew, ir.OpEnvCopy, ir.OpEnvParent, ir.OpEnvLoad, ir.OpEnvStore}},
	{since: "flatten", ops: []ir.Op{ir.OpJump, ir.OpBranch, ir.OpSwitch}},
	{since: "ssa", ops: []ir.Op{ir.OpPhi}},
	{since: "coroutines", ops: []ir.Op{
		ir.OpFrameNew, ir.OpFrameStore, ir.OpFrameTake, ir.OpFrameState, ir.OpSuspend, ir.OpCoroCreate, ir.OpTaskPush, ir.OpTaskResult,
	}},
	{since: "exceptions", strategy: ir.EHCheck, ops: []ir.Op{ir.OpExnSet, ir.OpExnPending, ir.OpExnTake, ir.OpPropagate}},
	{since: "exceptions", strategy: ir.EHTable, ops: []ir.Op{ir.OpLandingPad, ir.OpRaise, ir.OpResumeUnwind}},
	{since: "exceptions", strategy: ir.EHSjLj, ops: []ir.Op{
		ir.OpSetjmp, ir.OpArm, ir.OpDisarm, ir.OpLongjmp, ir.OpLanded, ir.OpUpsilon, ir.OpPhiC,
	}},
	{since: "roots", ops: []ir.Op{ir.OpRootSet, ir.OpRootClear}},
}

func stageOf(m *ir.Module) stage {
	s := stage{flat: m.After("flatten"), closures: m.After("closures"), lowered: m.After("exceptions")}
	for _, op := range []ir.Op{ir.OpInvalid, ir.OpConst, ir.OpString, ir.OpUndef, ir.OpParam} {
		s.misplaced[op] = "cannot stand in a block"
	}
	for _, life := range lifetimes {
		why := ""
		switch {
		case life.until != "" && m.After(life.until):
			why = "must be gone after " + life.until
		case life.since != "" && !m.After(life.since):
			why = "cannot appear before " + life.since
		case life.strategy != "" && life.strategy != m.Options.EH:
			why = "belongs to the strategy " + life.strategy
		}
		for _, op := range life.ops {
			s.misplaced[op] = why
		}
	}
	return s
}
