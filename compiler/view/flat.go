package view

import (
	"strconv"
	"strings"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

func flatGraph(f *ir.Func, at lineIndex) Graph {
	var g Graph
	resumePoints := map[int]*ir.Block{}
	for _, b := range f.Blocks {
		g.Nodes = append(g.Nodes, Node{Name: b.Name, Start: at.labels[b], End: at.labels[b] + 1 + len(b.Instrs)})
		if last := b.Last(); last != nil && last.Op == ir.OpSwitch && tests(last, ir.OpFrameState) {
			for n, point := range last.Cases {
				resumePoints[point] = last.Targets[n+1]
			}
		}
	}
	for _, b := range f.Blocks {
		last := b.Last()
		for n, to := range b.Succs() {
			kind, label := classify(b, last, n)
			g.Edges = append(g.Edges, Edge{From: b.Name, To: g.target(f, to), Kind: kind, Label: label})
		}
		if last == nil || last.Op != ir.OpSuspend {
			continue
		}
		if to := resumePoints[last.Index]; to != nil {
			g.Edges = append(g.Edges, Edge{From: b.Name, To: to.Name, Kind: Resume, Label: "suspend", Later: true})
		}
	}
	return g
}

// classify says why control goes from a block to the nth target of its last instruction.
// Lowering turns unwind and resume edges into plain branches, which are recognised here.
func classify(b *ir.Block, last *ir.Instr, n int) (kind, label string) {
	switch {
	case last.Op.Is(ir.Throws) && n == len(last.Targets)-1:
		return Unwind, "unwind"
	case last.Op.Is(ir.Suspension):
		return Resume, resumeLabel(n)
	case last.Has(ir.Guard) && n == 1:
		return Guard, "fails"
	case last.Has(ir.Guard):
		return Normal, "holds"
	case last.Op == ir.OpSetjmp && n == 1:
		return Unwind, "longjmp"
	case last.Op == ir.OpBranch && tests(last, ir.OpExnPending) && n == 0:
		return Unwind, "unwind"
	case last.Op == ir.OpJump && len(b.Instrs) > 1 && setsException(b):
		return Unwind, "unwind"
	case last.Op == ir.OpSwitch && tests(last, ir.OpFrameState):
		if n == 0 || last.Cases[n-1] == 0 {
			return Resume, "start"
		}
		return Resume, "resume #" + strconv.Itoa(last.Cases[n-1])
	case last.Op == ir.OpSwitch && isResumeMode(last):
		if n == 0 {
			return Resume, "next"
		}
		return Resume, strings.TrimPrefix(resumeLabel(last.Cases[n-1]), "resume: ")
	case last.Op == ir.OpSwitch && isCompletion(last):
		if n == 0 {
			// The default is one of the completions too, and the finally pass names its block after it.
			if way, ok := strings.CutPrefix(ir.Stem(last.Targets[0].Name), "then."); ok {
				return Cleanup, way
			}
			return Cleanup, "otherwise"
		}
		return Cleanup, completionLabel(last.Cases[n-1])
	case last.Op == ir.OpSwitch && n > 0:
		label = "case " + strconv.Itoa(last.Cases[n-1])
	case last.Op == ir.OpSwitch:
		label = "default"
	case last.Op == ir.OpBranch && !tests(last, ir.OpExnPending):
		label = strconv.FormatBool(n == 0)
	case last.Op != ir.OpJump:
		label = "normal"
	}
	if isCleanup(last.Targets[n].Name) {
		if label == "" || label == "normal" {
			label = "cleanup"
		}
		return Cleanup, label
	}
	return Normal, label
}

func tests(last *ir.Instr, op ir.Op) bool { return len(last.Args) > 0 && last.Args[0].Op == op }

func setsException(b *ir.Block) bool {
	for _, instr := range b.Instrs {
		if instr.Op == ir.OpExnSet {
			return true
		}
	}
	return false
}

// isResumeMode reports whether a switch tests a resume function's last parameter.
func isResumeMode(last *ir.Instr) bool {
	return tests(last, ir.OpParam) && last.Block != nil && last.Block.Func.Is(ir.Resume)
}

func isCompletion(last *ir.Instr) bool {
	return len(last.Args) > 0 && ir.Stem(last.Args[0].Name) == "completion" ||
		last.Block != nil && strings.HasSuffix(ir.Stem(last.Block.Name), ".dispatch")
}

// isCleanup reports whether a block is where a finally or a cleanup begins.
func isCleanup(name string) bool {
	stem := ir.Stem(name)
	return stem == "finally" || stem == "cleanup"
}

func completionLabel(code int) string {
	switch code {
	case abi.CompletionNormal:
		return "normal"
	case abi.CompletionThrow:
		return "throw"
	case abi.CompletionReturn:
		return "return"
	}
	return "jump " + strconv.Itoa(code)
}

func resumeLabel(mode int) string {
	switch mode {
	case abi.ResumeThrow:
		return "resume: throw"
	case abi.ResumeReturn:
		return "resume: return"
	}
	return "resume"
}
