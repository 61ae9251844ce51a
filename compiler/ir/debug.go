package ir

// This file is the debug information, by which a stepper finds the source's variables at any stage.
// It never changes the code: no value is kept alive for it, and the listing does not show it.
//
// Each instruction has a Point, which says all that is true just before it. So a pass can move or
// remove instructions and blocks without losing anything. Points are shared between instructions and
// between stages, so once a pass has finished, nothing may change one.

// Variable is the identity of something that holds a value. Two variables may have the same name, so
// they are only ever compared as pointers.
type Variable struct {
	Name  string
	Home  Home
	Owner Pos // that of the function that declares it
}

// Home says where a variable's value is to be found.
type Home uint8

// The homes.
const (
	InSlot        Home = iota // the slot whose Var it is or, after ssa, where a Point's Bindings say
	InEnvironment             // the field of an environment whose Var it is
	InGlobals                 // the field of the globals whose Var it is
	InResult                  // the last result, in this call, of an instruction that Defines it
)

// Point is a point in the source program.
type Point struct {
	Scope    *Scope      // the variables that can be named here
	Bindings *Binding    // after ssa, the values of those that were in slots
	Pending  *Completion // after finally, what is to happen when the cleanup that is running has ended

	// ThenReturns is set for a `cleanup` out of whose region a last return of this constant has been
	// moved. In the source, to run off the end of that region is to return.
	ThenReturns *Instr

	// Borrowed says that the instruction's position is only that of one of the statements that it
	// stands for, so it does not show which line is running.
	Borrowed bool
}

// Scope is a list of variables, from the innermost outwards.
type Scope struct {
	Var    *Variable
	Hidden bool // it has no value to show, and only keeps its name from meaning an outer variable
	Outer  *Scope
	length int
}

// With returns the list with one more variable. The empty list is nil.
func (s *Scope) With(v *Variable) *Scope { return &Scope{Var: v, Outer: s, length: s.len() + 1} }

// Hiding returns a list in which a name means no variable.
func (s *Scope) Hiding(name string) *Scope {
	longer := s.With(&Variable{Name: name})
	longer.Hidden = true
	return longer
}

// Common returns the variables that two lists share, which are those at their outer ends.
func (s *Scope) Common(other *Scope) *Scope {
	for s != other {
		if s.len() > other.len() {
			s = s.Outer
		} else {
			other = other.Outer
		}
	}
	return s
}

func (s *Scope) len() int {
	if s == nil {
		return 0
	}
	return s.length
}

// Binding is a list of the assignments that dominate a point, from the latest backwards. The first
// for a variable gives its value: a constant, or what a label holds. If it has neither, paths with
// different values have met and no phi was needed, so the value is not known.
type Binding struct {
	Var      *Variable
	Constant *Instr
	Label    *Variable // its home is InResult
	Earlier  *Binding
}

// Completion is the way in which a cleanup was entered.
type Completion struct {
	Code    int       // one of abi's completions, unless CodeVar holds that
	CodeVar *Variable // set if one copy of the cleanup serves several ways

	Result, Exception *Variable // what a return and a throw carry
	NormalReturns     *Instr    // the cleanup's ThenReturns
}

// Labels is a list of the variables that an instruction defines. A binding names a label, and not the
// instruction itself, so that it needs no change when a pass replaces that instruction.
type Labels struct {
	Var  *Variable
	Next *Labels
}

// Define makes the instruction's result the value of a variable whose home is InResult.
func (i *Instr) Define(v *Variable) { i.Defines = &Labels{v, i.Defines} }

// NewLabel returns a new variable that the instruction defines.
func (i *Instr) NewLabel() *Variable {
	label := &Variable{Home: InResult}
	i.Define(label)
	return label
}

func (f *Func) passLabels(old, replacement *Instr) {
	for label := old.Defines; label != nil; label = label.Next {
		if !replacement.IsConstant() {
			replacement.Define(label.Var)
			continue
		}
		if f.Module.Folded == nil {
			f.Module.Folded = map[*Variable]*Instr{}
		}
		f.Module.Folded[label.Var] = replacement
	}
}

// PassLabels gives the labels of each replaced instruction to the value that takes its place. If a
// pass removes an instruction without this, nothing defines its labels, so they are not known.
//
// The order of the map decides only the order of an instruction's labels, which means nothing.
func (f *Func) PassLabels(replacements map[*Instr]*Instr) {
	for old := range replacements {
		if old.Defines != nil {
			f.passLabels(old, Resolve(replacements, old))
		}
	}
}

// StartPoint returns the point at the start of a block. It is nil if a phi or a pad op comes first, as
// those define values on the way in.
func (b *Block) StartPoint() *Point {
	if len(b.Phis()) > 0 || b.Pad() != nil {
		return nil
	}
	for _, instr := range b.Instrs {
		if instr.Point != nil || instr.Defines != nil {
			return instr.Point
		}
	}
	return nil
}

// BuilderAt returns a builder for a block, at the place in the source that an instruction has.
func BuilderAt(b *Block, instr *Instr) *Builder {
	return &Builder{Block: b, Pos: instr.Pos, Point: instr.Point}
}

// At moves the builder to the place in the source that an instruction has.
func (b *Builder) At(instr *Instr) {
	b.Pos = instr.Pos
	b.Point = instr.Point
}

// At gives a new instruction the place in the source that another has, and returns it.
func (i *Instr) At(other *Instr) *Instr {
	i.Pos = other.Pos
	i.Point = other.Point
	return i
}
