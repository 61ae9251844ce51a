package vm

import (
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// This file reads the debug information, to say what the source's variables hold at a step.

// debugIndex answers questions about a module's debug information, and remembers the answers.
type debugIndex struct {
	inSSA    bool
	fields   map[*ir.Variable]*ir.Field
	scopes   map[*ir.Scope]visible
	unbound  map[*ir.Scope]*ir.Point
	bindings map[*ir.Point]map[*ir.Variable]*ir.Binding

	standIns map[any]*ir.Variable // where there is no debug information, one for each slot and value
}

// visible is the variables that can be named in a scope, outermost first.
type visible struct {
	vars []*ir.Variable
	more bool
}

func newDebugIndex(m *ir.Module) debugIndex {
	d := debugIndex{
		inSSA: m.Holds(ir.InSSA), fields: map[*ir.Variable]*ir.Field{},
		scopes: map[*ir.Scope]visible{}, bindings: map[*ir.Point]map[*ir.Variable]*ir.Binding{},
		unbound: map[*ir.Scope]*ir.Point{}, standIns: map[any]*ir.Variable{},
	}
	for _, layout := range m.AllLayouts() {
		for _, field := range layout.Fields {
			if field.Var != nil {
				d.fields[field.Var] = field
			}
		}
	}
	return d
}

// pointAt returns the point at which a call is, or nil if that is not known.
func (c *call) pointAt(instr *ir.Instr) *ir.Point {
	// Nothing is assigned on the way from a suspension to its resumption, or from a throw out of the function.
	b := instr.Block
	if instr.Point == nil && (instr.Op == ir.OpPropagate || b == b.Func.Entry() && b.Func.Is(ir.Resume)) {
		return c.point
	}
	if instr.Point != nil {
		return instr.Point
	}
	// One that a pass has added without a point takes the next, unless a variable gets its value before that.
	for _, next := range b.Instrs[slices.Index(b.Instrs, instr):] {
		switch {
		case next.Point != nil:
			return next.Point
		case next.Defines != nil && next.Op != ir.OpPhiC: // whose value is noted at the start of its block
			return nil
		case next.Op == ir.OpJump:
			return next.Targets[0].StartPoint()
		}
	}
	return nil
}

// visibleIn returns the innermost variables of a scope, without those that are shadowed.
func (d *debugIndex) visibleIn(scope *ir.Scope) visible {
	list, known := d.scopes[scope]
	if known {
		return list
	}
	named := map[string]bool{}
	for s := scope; s != nil && !list.more; s = s.Outer {
		if !named[s.Var.Name] && !s.Hidden {
			list.more = len(list.vars) == maxVarsListed
			list.vars = append(list.vars, s.Var)
		}
		named[s.Var.Name] = true
	}
	list.vars = list.vars[:min(len(list.vars), maxVarsListed)]
	slices.Reverse(list.vars)
	d.scopes[scope] = list
	return list
}

// bindingOf returns the latest binding of a variable at a point, or nil.
func (d *debugIndex) bindingOf(v *ir.Variable, point *ir.Point) *ir.Binding {
	if d.bindings[point] == nil {
		d.bindings[point] = map[*ir.Variable]*ir.Binding{}
	}
	binding, known := d.bindings[point][v]
	if known {
		return binding
	}
	binding = point.Bindings
	for binding != nil && binding.Var != v {
		binding = binding.Earlier
	}
	d.bindings[point][v] = binding
	return binding
}

// define notes the value that an instruction has just given.
func (t *tracer) define(c *call, instr *ir.Instr, typ ir.Type, bits uint64) {
	if instr.MayThrow() && *t.machine.pending() != 0 {
		return // under the strategy check, control also goes on when there is no result
	}
	value := &held{t: typ, bits: bits}
	for label := instr.Defines; label != nil; label = label.Next {
		c.set(label.Var, value)
	}
	if standsForItself(instr) {
		c.set(t.debug.standIn(instr, instr.Ref()), value)
	}
}

// store notes the value that an instruction has just put in a slot.
func (t *tracer) store(instr *ir.Instr, bits uint64) {
	v := instr.Slot.Var
	if !t.module.Debug {
		v = t.debug.standIn(instr.Slot, "$"+instr.Slot.Name)
	}
	if v == nil {
		return
	}
	value := &held{t: instr.Slot.Type, bits: bits}
	if instr.Args[0].Op == ir.OpUndef {
		value = &held{t: ir.Value, bits: abi.Hole}
	}
	t.top().set(v, value)
}

func (c *call) set(v *ir.Variable, value *held) {
	if c.values[v] == nil {
		c.noted = append(c.noted, v)
	}
	c.values[v] = value
}

// lookUp returns what a variable holds at a point of a call, which is a hole if it has no value yet.
// It returns nil if that is not known.
func (t *tracer) lookUp(c *call, v *ir.Variable, point *ir.Point) *held {
	switch {
	case v.Home == ir.InGlobals || v.Home == ir.InEnvironment:
		if field := t.debug.fields[v]; field != nil {
			return t.readField(c, field)
		}
		return nil
	case v.Home == ir.InSlot && t.debug.inSSA:
		return t.lookUpBinding(c, t.debug.bindingOf(v, point))
	case v.Home == ir.InSlot && c.values[v] == nil:
		return &held{t: ir.Value, bits: abi.Hole}
	}
	return c.values[v]
}

func (t *tracer) lookUpBinding(c *call, binding *ir.Binding) *held {
	switch {
	case binding == nil:
		return nil
	case binding.Constant != nil:
		return heldConstant(binding.Constant)
	case t.module.Folded[binding.Label] != nil:
		return heldConstant(t.module.Folded[binding.Label])
	}
	return c.values[binding.Label]
}

// variables returns those that are in scope and have been initialised, the function's own first.
func (t *tracer) variables(c *call, point *ir.Point) (vars []Var, more bool) {
	if !t.module.Debug {
		return t.standInVariables(c)
	}
	if point == nil {
		// The variables that were last in scope stay listed. After ssa, those in slots are not known
		// here, as a constant may have been assigned to one without any instruction.
		point = t.debug.unboundPoint(c.scope)
	}
	c.scope = point.Scope
	list := t.debug.visibleIn(point.Scope)
	var outer []Var
	for _, v := range list.vars {
		value := t.lookUp(c, v, point)
		if value.isHole() {
			continue
		}
		shown := Var{Name: v.Name, Unknown: value == nil, Outer: v.Owner != c.owner}
		if value != nil {
			shown.Value = t.text(value)
		}
		if shown.Outer {
			outer = append(outer, shown)
		} else {
			vars = append(vars, shown)
		}
	}
	return append(vars, outer...), list.more
}

func (d *debugIndex) unboundPoint(scope *ir.Scope) *ir.Point {
	if d.unbound[scope] == nil {
		d.unbound[scope] = &ir.Point{Scope: scope}
	}
	return d.unbound[scope]
}

// standsForItself reports whether a value is shown under its own name, for want of debug information.
func standsForItself(value *ir.Instr) bool {
	m := value.Block.Func.Module
	return !m.Debug && value.Type != ir.Void && value.Type != ir.Token && ir.Stem(value.Name) != ""
}

func (d *debugIndex) standIn(subject any, name string) *ir.Variable {
	if d.standIns[subject] == nil {
		d.standIns[subject] = &ir.Variable{Name: name}
	}
	return d.standIns[subject]
}

// standInVariables returns what each slot holds, what each named instruction last gave, and the globals.
func (t *tracer) standInVariables(c *call) (vars []Var, more bool) {
	for _, v := range c.noted[max(len(c.noted)-maxVarsListed, 0):] {
		if value := c.values[v]; !value.isHole() {
			vars = append(vars, Var{Name: v.Name, Value: t.text(value)})
		}
	}
	globals := t.module.Globals.Fields
	for _, field := range globals[:min(len(globals), maxVarsListed)] {
		if value := t.readField(c, field); !value.isHole() {
			vars = append(vars, Var{Name: "@" + ir.GlobalsName + "[" + field.Name + "]", Value: t.text(value), Outer: true})
		}
	}
	return vars, max(len(c.noted), len(globals)) > maxVarsListed
}
