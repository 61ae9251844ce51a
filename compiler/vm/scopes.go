package vm

import (
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// scope is an environment that the function holds in a register. Before closures, the translator
// makes one for each `scope` instruction.
type scope struct {
	layout *ir.Layout
	env    reg
}

// scopeChains finds the scopes around each function's closure instruction, outermost first. A
// function that uses none of them has none, so that its closure keeps nothing alive.
func scopeChains(m *ir.Module) map[*ir.Func][]*ir.Layout {
	chains := map[*ir.Func][]*ir.Layout{}
	// visit returns the index of the outermost scope that the code uses.
	var visit func(b *ir.Block, chain []*ir.Layout) int
	visit = func(b *ir.Block, chain []*ir.Layout) int {
		outermost := len(chain)
		for _, instr := range b.Instrs {
			inner := chain
			switch instr.Op {
			case ir.OpScope:
				inner = append(slices.Clip(chain), instr.Layout)
			case ir.OpSharedLoad, ir.OpSharedStore:
				outermost = min(outermost, slices.Index(chain, instr.Field.Layout))
			case ir.OpClosure:
				if _, seen := chains[instr.Func]; !seen {
					chains[instr.Func] = nil
					if used := visit(instr.Func.Entry(), chain); used < len(chain) {
						chains[instr.Func], outermost = chain, min(outermost, used)
					}
				}
			}
			for _, region := range instr.Regions {
				outermost = min(outermost, visit(region, inner))
			}
		}
		return outermost
	}
	visit(m.Func(ir.MainName).Entry(), nil)
	return chains
}

// openScopes starts from the environment that the function's closure was made in.
func (t *translator) openScopes() {
	if chain := t.chains[t.f]; len(chain) > 0 {
		env := t.newReg(ir.Value)
		t.callRuntime(ir.OpEnv, env, operand{reg: calleeArg})
		t.scopes = []scope{{chain[len(chain)-1], env}}
	}
}

func (t *translator) innermostEnv() operand {
	if len(t.scopes) == 0 {
		return constant(abi.Undefined)
	}
	return operand{reg: t.scopes[len(t.scopes)-1].env}
}

func (t *translator) pushScope(layout *ir.Layout) {
	env := t.newReg(ir.Value)
	t.callRuntime(ir.OpEnvNew, env, constant(uint64(len(layout.Fields))), t.innermostEnv())
	t.noteEnv(layout, env)
	t.scopes = append(t.scopes, scope{layout, env})
}

func (t *translator) renew(layout *ir.Layout) {
	env := t.envOf(layout)
	t.callRuntime(ir.OpEnvCopy, env, constant(uint64(len(layout.Fields))), operand{reg: env})
	t.noteEnv(layout, env)
}

// envOf returns a register that holds the environment with the given layout.
func (t *translator) envOf(layout *ir.Layout) reg {
	for _, s := range slices.Backward(t.scopes) {
		if s.layout == layout {
			return s.env
		}
	}
	chain := t.chains[t.f]
	n := slices.Index(chain, layout)
	if n < 0 {
		t.emit(opTrap, 0, 0, constant(trapNoScope))
		return zeroReg
	}
	env := t.scopes[0].env
	for range len(chain) - 1 - n {
		t.emit(opLoad64, t.discard, env, constant(abi.EnvParent))
		env = t.discard
	}
	return env
}
