package ir

import (
	"iter"

	"unwind/compiler/abi"
)

// Func is a function. Unless it is Direct, it is called as (callee, this, argc) with its
// parameters in the argument buffer, and those that the caller left out are undefined.
type Func struct {
	Module *Module
	Name   string // unique in the module
	JSName string // the closure's name property
	Length int    // the closure's length property
	Attrs  Attrs
	Pos    Pos
	Text   Range    // where its text is in the module's Stripped; empty for IR input
	Params []*Instr // OpParam instructions, whose Block is the entry block but which are not in it
	Result Type
	Slots  []*Slot
	Blocks []*Block // the entry comes first; before flatten it is the only one
	Roots  int      // after roots, the number of words that it has on the shadow stack
	Chain  []string // after suspends, the calls by which it reaches pause or sleep

	NumInstrs, NumBlocks int // as of the last Renumber
}

// Range is a range of UTF-16 code units.
type Range struct{ Start, End int32 }

// Attrs are the attributes of a function.
type Attrs uint32

// The attributes.
const (
	Direct      Attrs = 1 << iota // takes its parameters as machine arguments
	Constructor                   // `new` may call it
	Class
	Derived
	Generator
	Async
	Task      // suspends the task that calls it
	Resume    // the state machine of a coroutine: direct, as (frame, value, mode), with a code id
	NoThrow   // throws nothing, not even for its depth
	NoCollect // the collector cannot run during it
	Machine   // a function of the runtime's dialect, which is also Direct
	Inline    // worth inlining into programs at -O2
	Cold      // a slow path, never worth inlining
	Recursive // a machine function that checks its depth
	Collects  // the entry of the collector
	Mixin     // a class with a parenthesis before its first brace, which Node prints as a function
	Forwards  // it only hands its call on to a direct function, so it counts for no depth and no frame
	Sloppy    // it is sloppy code
)

var attrNames = [...]string{
	"direct", "constructor", "class", "derived", "generator", "async", "task", "resume",
	"nothrow", "nocollect", "machine", "inline", "cold", "recursive", "collects", "mixin", "forwards", "sloppy",
}

// Is reports whether the function has any of the attributes.
func (f *Func) Is(attrs Attrs) bool { return f.Attrs&attrs != 0 }

// ChecksDepth reports whether the function throws a RangeError on entry when calls are too deep.
func (f *Func) ChecksDepth() bool {
	return !f.Is(NoThrow|Forwards) && (!f.Is(Machine) || f.Is(Recursive))
}

// HasCode reports whether the function can be called through a code id.
func (f *Func) HasCode() bool { return !f.Is(Direct) || f.Is(Resume) }

// InfoFlags returns the flags of the function's info.
func (f *Func) InfoFlags() int {
	flags := 0
	for _, pair := range [...]struct {
		attr Attrs
		flag int
	}{
		{Constructor, abi.FuncConstructor}, {Class, abi.FuncClass}, {Derived, abi.FuncDerived},
		{Generator, abi.FuncGenerator}, {Async, abi.FuncAsync}, {Mixin, abi.FuncMixin}, {Sloppy, abi.FuncSloppy},
	} {
		if f.Is(pair.attr) {
			flags |= pair.flag
		}
	}
	for _, instr := range f.Entry().Instrs {
		if instr.Op == OpNewTarget {
			flags |= abi.FuncNewTarget
		}
	}
	return flags
}

// Entry returns the block in which the function starts.
func (f *Func) Entry() *Block { return f.Blocks[0] }

// AllBlocks yields every block and region, each before the regions inside it.
func (f *Func) AllBlocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for _, b := range f.Blocks {
			if !b.walk(yield) {
				return
			}
		}
	}
}

func (b *Block) walk(yield func(*Block) bool) bool {
	if !yield(b) {
		return false
	}
	for _, instr := range b.Instrs {
		for _, region := range instr.Regions {
			if !region.walk(yield) {
				return false
			}
		}
	}
	return true
}

// AllInstrs yields every instruction in the order of the listing.
func (f *Func) AllInstrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for _, b := range f.Blocks {
			if !b.walkInstrs(yield) {
				return
			}
		}
	}
}

// AllInstrs yields the instructions of the block and of the regions inside it.
func (b *Block) AllInstrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) { b.walkInstrs(yield) }
}

func (b *Block) walkInstrs(yield func(*Instr) bool) bool {
	for _, instr := range b.Instrs {
		if !yield(instr) {
			return false
		}
		for _, region := range instr.Regions {
			if !region.walkInstrs(yield) {
				return false
			}
		}
	}
	return true
}

// Renumber gives the slots, blocks and instructions dense numbers from 0, in the order of the
// listing, and recomputes predecessors. Every stage that a compile returns is numbered.
func (f *Func) Renumber() {
	for n, slot := range f.Slots {
		slot.Num = n
	}
	f.NumBlocks = 0
	for b := range f.AllBlocks() {
		b.Num = f.NumBlocks
		f.NumBlocks++
	}
	for n, param := range f.Params {
		param.Num, param.Block = n, f.Entry()
	}
	f.NumInstrs = len(f.Params)
	for instr := range f.AllInstrs() {
		instr.Num = f.NumInstrs
		f.NumInstrs++
	}
	f.ComputePreds()
}

// ComputePreds sets the predecessors of the function's flat blocks.
func (f *Func) ComputePreds() {
	for _, b := range f.Blocks {
		b.Preds = nil
	}
	for _, b := range f.Blocks {
		for _, succ := range b.Succs() {
			if succ.Func == f && succ.Parent == nil {
				succ.Preds = append(succ.Preds, b)
			}
		}
	}
}
