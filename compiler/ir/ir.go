// Package ir is the intermediate representation: one set of types for every stage, from nested
// regions over slots to a flat graph in SSA form. docs/ir.md is its reference.
package ir

import (
	"slices"

	"unwind/internal/llvmopts"
)

// Type is the representation of an instruction's result.
type Type uint8

// The types. Ptr is an I32 by another name, and the two mix freely.
const (
	Void Type = iota
	I1
	I32
	I64
	F64
	Ptr
	Token
	Value
)

var typeNames = [...]string{"void", "i1", "i32", "i64", "f64", "ptr", "token", "value"}

func (t Type) String() string { return typeNames[t] }

// TypeNamed returns the type that prints as name.
func TypeNamed(name string) (Type, bool) {
	i := slices.Index(typeNames[:], name)
	return Type(max(i, 0)), i >= 0
}

// Repr returns the type with Ptr taken as I32.
func (t Type) Repr() Type {
	if t == Ptr {
		return I32
	}
	return t
}

// IsInt reports whether the type is I32, I64 or Ptr.
func (t Type) IsInt() bool { return t == I32 || t == I64 || t == Ptr }

// Pos is a range of the source. Lines and columns count from 1, columns in UTF-16 code units, and
// the end is exclusive. The zero Pos means that there is none.
type Pos struct {
	Line, Column, EndLine, EndColumn int32

	Inlined *Inlining // set if the range is in a function that was copied into its caller
}

// Inlining is a call whose callee's body has taken its place. Nothing changes one once it is made.
type Inlining struct {
	Callee string // the function's name in the IR
	Line   int32  // of the call
	Outer  *Inlining
}

// Options are the choices that a module was compiled with.
type Options struct {
	EH      string
	Finally string
	Opt     int
	Inject  string
	WasmEH  string // WasmEHDirect, or empty for WasmEHWrapped
	Skip    string // the optional passes that are left out, with commas between them

	// Choices are for LLVM's tools. They say nothing of the IR, so its text does not hold them.
	llvmopts.Choices
}

// Where a try_table stands on Wasm under the strategy table: in a wrapper, or in the function itself.
const (
	WasmEHWrapped = "wrapped"
	WasmEHDirect  = "direct"
)

// WasmEHStyles returns those two, the default first.
func WasmEHStyles() []string { return []string{WasmEHWrapped, WasmEHDirect} }

// HasDirectWasmExceptions reports whether a module's functions hold their own try_tables on Wasm.
func (o Options) HasDirectWasmExceptions() bool { return o.EH == EHTable && o.WasmEH == WasmEHDirect }

// The exception strategies.
const (
	EHCheck = "check"
	EHSjLj  = "sjlj"
	EHTable = "table"
)

// Strategies returns the names of the exception strategies, the default first. Each layer that
// treats them differently has a table with one entry for each.
func Strategies() []string { return []string{EHCheck, EHSjLj, EHTable} }

// The styles in which a finally block is lowered.
const (
	FinallyDispatch  = "dispatch"
	FinallyDuplicate = "duplicate"
)

// FinallyStyles returns the names of those styles, the default first.
func FinallyStyles() []string { return []string{FinallyDispatch, FinallyDuplicate} }

// The names of the function that holds a module's top level and of the layout of its globals.
const (
	MainName    = "module"
	GlobalsName = "globals"
)

// Module is one program, or the runtime, at one stage.
type Module struct {
	Filename string
	Source   string // for the message of an uncaught exception; empty for IR input
	Stripped string // the source without its types, for the text of functions
	Hints    []byte // for each line, the abi.Hint kinds of error that a script would not have there
	Options  Options
	Done     []string // the passes that have run; the last may be only a step, as in types/infer
	Runtime  bool     // the module is the runtime, so its functions set no source line
	BigInts  bool     // it can make a BigInt, so its arithmetic may give one
	Debug    bool     // it has debug information, as a module that was read from text has not
	Globals  *Layout
	Layouts  []*Layout
	Funcs    []*Func

	// Folded has, for each label of the debug information whose instruction a pass has replaced by a
	// constant, that constant.
	Folded map[*Variable]*Instr

	// Remarks is what an analysis has found out about an *Instr, a *Func or a *Layout. The listing
	// shows each as a comment. They are for people: no pass reads them, and Clone drops them.
	Remarks map[any]string

	lastID  int
	symbols *namer
}

// NewModule returns a module with no functions.
func NewModule(filename string) *Module {
	return &Module{Filename: filename, Globals: &Layout{Name: GlobalsName}}
}

// After reports whether the named pass has run. To learn what holds in the module, ask Holds.
func (m *Module) After(pass string) bool { return slices.Contains(m.Done, pass) }

// Func returns the function with the given name, or nil.
func (m *Module) Func(name string) *Func {
	for _, f := range m.Funcs {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// AllLayouts returns the globals and then the other layouts.
func (m *Module) AllLayouts() []*Layout { return append([]*Layout{m.Globals}, m.Layouts...) }

// UsesTasks reports whether any function has a `pause` or a `sleep`.
func (m *Module) UsesTasks() bool {
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if instr.Op == OpPause || instr.Op == OpSleep {
				return true
			}
		}
	}
	return false
}

// Layout names the fields of the globals, an environment or a coroutine frame.
type Layout struct {
	Name   string
	Fields []*Field
}

// Field is one 8-byte word of a layout.
type Field struct {
	Layout *Layout
	Index  int
	Name   string
	Type   Type
	Init   uint64    // for a global, the bits that it starts with
	Var    *Variable // the source's variable that it holds, if any

	settled string
}

// Add appends a field.
func (l *Layout) Add(name string, t Type) *Field {
	field := &Field{Layout: l, Index: len(l.Fields), Name: name, Type: t}
	l.Fields = append(l.Fields, field)
	return field
}

// Slot is a variable of one function that is not in SSA form. One of type Value starts as a hole.
type Slot struct {
	Func *Func
	Num  int // its index in Func.Slots
	Name string
	Type Type
	Var  *Variable // the variable that it holds, if the debug information has one

	settled string
}

// Block is a basic block or, before flatten, a region of the instruction that is its Parent.
type Block struct {
	ID     int // an identity that survives passes
	Num    int // dense within the function; see Func.Renumber
	Name   string
	Func   *Func
	Parent *Instr
	Instrs []*Instr
	Preds  []*Block // in flat IR, as of the last Func.Renumber or Func.ComputePreds

	settled string
}

// Instr is an instruction and the value that it makes. Constants are instructions in no block,
// and may be shared. The op's Info says which of the immediate fields it uses.
type Instr struct {
	ID    int // an identity that survives passes; the copies of an instruction share it
	Num   int // dense within the function, parameters included; see Func.Renumber
	Op    Op
	Type  Type
	Flags Flags
	Name  string
	Block *Block
	Pos   Pos

	Point   *Point  // debug information; nil if the instruction stands for nothing in the source
	Defines *Labels // debug information

	Args    []*Instr
	Targets []*Block // successors, or the region that a break, continue or goto names
	Regions []*Block
	From    []*Block // for a phi, the predecessor that each argument comes from

	Slot   *Slot
	Field  *Field
	Layout *Layout
	Func   *Func
	Cases  []int  // one for each region of a dispatch, or each target of a switch but the first
	Index  int    // a width, a root, a handler, a state or a count
	Bits   uint64 // a constant's bits, zero-extended
	Text   string // a string constant in WTF-8, words for an error, a return's class or a parameter's annotation

	settled string // the Name, once Func.Settle has made it unique
}

// Flags are facts that passes have established about one instruction.
type Flags uint8

// The flags.
const (
	CannotThrow Flags = 1 << iota // the op can throw, but this instruction cannot
	Suspends                      // a call of a function that suspends its task
	Rethrow                       // a throw that passes an exception on, and keeps its line
	Cleanup                       // a landing pad that passes its exception on, so the unwinder's search goes past it
	Guard                         // a branch whose second way is rare, and is right whatever the condition
)

var flagNames = [...]string{"nothrow", "suspends", "again", "cleanup", "guard"}

// Has reports whether the instruction has the flag.
func (i *Instr) Has(flag Flags) bool { return i.Flags&flag != 0 }

// MayThrow reports whether control can leave the instruction by an exception.
func (i *Instr) MayThrow() bool { return i.Op.Is(Throws) && !i.Has(CannotThrow) }

// MayCollect reports whether the collector can run during the instruction.
func (i *Instr) MayCollect() bool {
	if i.Op == OpCallDirect {
		return !i.Func.Is(NoCollect)
	}
	return i.Op.Is(Allocates)
}

// Handler returns the block that an exception from the instruction goes to, or nil if it leaves
// the function. It is the last target of an instruction that can throw.
func (i *Instr) Handler() *Block {
	if !i.Op.Is(Throws) || len(i.Targets) == 0 {
		return nil
	}
	return i.Targets[len(i.Targets)-1]
}

// EndsBlock reports whether nothing may follow the instruction in its block or region.
func (i *Instr) EndsBlock() bool { return i.Op.Is(Terminator) || len(i.Targets) > 0 }

// Last returns the block's last instruction, or nil if it is empty.
func (b *Block) Last() *Instr {
	if len(b.Instrs) == 0 {
		return nil
	}
	return b.Instrs[len(b.Instrs)-1]
}

// Succs returns the successors of a flat block.
func (b *Block) Succs() []*Block {
	if last := b.Last(); last != nil {
		return last.Targets
	}
	return nil
}

// Phis returns the phis that open the block.
func (b *Block) Phis() []*Instr {
	n := 0
	for n < len(b.Instrs) && b.Instrs[n].Op == OpPhi {
		n++
	}
	return b.Instrs[:n:n]
}

// Incoming returns what a phi is when control comes from pred, or nil if it has no such edge.
func (i *Instr) Incoming(pred *Block) *Instr {
	if n := slices.Index(i.From, pred); n >= 0 {
		return i.Args[n]
	}
	return nil
}
