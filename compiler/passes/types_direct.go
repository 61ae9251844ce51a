package passes

import (
	"slices"

	"unwind/compiler/ir"
)

// directPlan says what a function that becomes direct takes before its own parameters.
type directPlan struct {
	env, this *ir.Instr
	params    int
}

// makeCallsDirect changes each function that is only ever called, and its calls. Nothing can look
// at its closure, so the environment alone takes the closure's place.
func makeCallsDirect(m *ir.Module) {
	flow := newClosureFlow(m)
	needsClosure := map[*ir.Func]bool{m.Func(ir.MainName): true}
	callees := map[*ir.Instr]*ir.Func{}
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			switch instr.Op {
			case ir.OpArgCount, ir.OpRest, ir.OpNewTarget:
				needsClosure[f] = true
			case ir.OpCallSpread:
				needsClosure[flow.callee(instr)] = true
			case ir.OpCall:
				callees[instr] = flow.callee(instr)
			}
		}
	}
	plans := map[*ir.Func]*directPlan{}
	for _, f := range m.Funcs {
		if !needsClosure[f] && flow.escapes[f] == nil && !flow.started[f] && !f.Is(ir.Direct|ir.Class|ir.Generator) {
			plans[f] = planDirect(f)
		}
	}
	unread := map[*ir.Field]bool{}
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if isFieldStore(instr) && plans[flow.fields[instr.Field]] != nil {
				unread[instr.Field] = true
			}
		}
	}
	for _, f := range m.Funcs {
		rewriteDirect(f, plans, callees)
	}
	removeUnreadFields(m, unread)
}

func planDirect(f *ir.Func) *directPlan {
	plan := &directPlan{params: len(f.Params)}
	for _, instr := range slices.Collect(f.AllInstrs()) {
		if instr.Op == ir.OpEnv && instr.Args[0].Op == ir.OpCallee && plan.env == nil {
			plan.env = f.NewParam(instr.Name, ir.Value)
		} else if instr.Op == ir.OpThis && plan.this == nil {
			plan.this = f.NewParam(instr.Name, ir.Value)
		}
	}
	f.Params = append(plan.leading(plan.env, plan.this), f.Params...)
	f.Attrs = f.Attrs&^ir.Constructor | ir.Direct
	return plan
}

// leading returns those of an environment and a receiver that the function takes.
func (p *directPlan) leading(env, this *ir.Instr) (args []*ir.Instr) {
	if p.env != nil {
		args = append(args, env)
	}
	if p.this != nil {
		args = append(args, this)
	}
	return args
}

func rewriteDirect(f *ir.Func, plans map[*ir.Func]*directPlan, callees map[*ir.Instr]*ir.Func) {
	replacements, own := map[*ir.Instr]*ir.Instr{}, plans[f]
	for _, b := range f.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, func(instr *ir.Instr) bool {
			switch plan := plans[callees[instr]]; {
			case plan != nil:
				args := append(slices.Clone(instr.Args[2:]), slices.Repeat([]*ir.Instr{ir.Undefined()}, plan.params)...)
				instr.Args = append(plan.leading(instr.Args[0], instr.Args[1]), args[:plan.params]...)
				instr.Op, instr.Func, instr.Text = ir.OpCallDirect, callees[instr], ""
			case instr.Op == ir.OpClosure && plans[instr.Func] != nil:
				replacements[instr] = append(instr.Args, ir.Undefined())[0]
			case own == nil:
			case instr.Op == ir.OpThis:
				replacements[instr] = own.this
			case instr.Op == ir.OpEnv && instr.Args[0].Op == ir.OpCallee:
				replacements[instr] = own.env
			case instr.Op == ir.OpCallee && own.env != nil:
				replacements[instr] = own.env
			case instr.Op == ir.OpCallee:
				replacements[instr] = ir.Undefined()
			}
			return replacements[instr] != nil
		})
	}
	f.ReplaceUses(replacements)
	f.Renumber()
}

// removeUnreadFields removes those of the given fields whose loads have no use now.
func removeUnreadFields(m *ir.Module, unread map[*ir.Field]bool) {
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			for _, arg := range instr.Args {
				delete(unread, arg.Field)
			}
		}
	}
	for _, f := range m.Funcs {
		for _, b := range f.Blocks {
			b.Instrs = slices.DeleteFunc(b.Instrs, func(instr *ir.Instr) bool { return unread[instr.Field] })
		}
		f.Renumber()
	}
	for _, l := range m.AllLayouts() {
		l.Fields = slices.DeleteFunc(l.Fields, func(field *ir.Field) bool { return unread[field] })
	}
}
