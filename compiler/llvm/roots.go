package llvm

import (
	"fmt"
	"math/bits"

	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/abi"
	"unwind/compiler/image"
	"unwind/compiler/ir"
)

// lateRoots lets a program at -O2 put off its writes to the shadow stack until a call really needs
// them, which for a split operation is only on its slow path. Meanwhile each word is a local
// variable, and opt keeps it in a register.
type lateRoots struct {
	words   []value.Value
	atStart []wordSet // by block
	unsaved wordSet   // the words that may differ from the shadow stack here
}

// wordSet has a bit for each word of a frame. A function with more writes its roots at once.
type wordSet = uint64

func (fe *funcEmitter) prepareRoots() {
	// A local variable would not survive a longjmp.
	words := image.FrameWords(fe.f)
	if !fe.Optimized || fe.source.Runtime || words == 0 || words > 64 || fe.jumps.outer != nil {
		return
	}
	late := &fe.roots
	for range words {
		late.words = append(late.words, fe.kept(fe.b.NewAlloca(types.I64), "root-late"))
	}
	late.atStart = make([]wordSet, fe.f.NumBlocks)
	if image.IsRecorded(fe.f) {
		late.atStart[fe.f.Entry().Num] = 1 << fe.f.Roots
	}
	order := fe.f.ReversePostorder()
	for changed := true; changed; {
		changed = false
		for _, b := range order {
			unsaved := late.atStart[b.Num]
			for _, instr := range b.Instrs {
				unsaved = fe.unsavedAfter(instr, unsaved)
			}
			for _, succ := range b.Succs() {
				changed = changed || unsaved&^late.atStart[succ.Num] != 0
				late.atStart[succ.Num] |= unsaved
			}
		}
	}
}

func (fe *funcEmitter) unsavedAfter(instr *ir.Instr, before wordSet) wordSet {
	switch {
	case instr.Op == ir.OpRootSet || instr.Op == ir.OpRootClear:
		return before | 1<<instr.Index
	case instr.MayCollect() && !fe.isSplit(instr):
		return 0
	}
	return before
}

func (fe *funcEmitter) setRoot(index int, v value.Value) {
	if fe.roots.words != nil {
		fe.b.NewStore(v, fe.roots.words[index])
	} else {
		fe.store(v, fe.root(index), rootsArea)
	}
}

// recordCall puts the call record after the roots, where a stack trace finds it.
func (fe *funcEmitter) recordCall() {
	if !image.IsRecorded(fe.f) {
		return
	}
	line := fe.kept(fe.b.NewAnd(fe.fn.Params[0], word(^withoutLine)), "stack-caller")
	record := fe.kept(fe.b.NewOr(line, word(fe.image.CallRecord(fe.f, false))), "stack-record")
	fe.setRoot(fe.f.Roots, record)
}

// recordAwait tells the runtime where an async function waits, for the stack traces of what it awaits.
func (fe *funcEmitter) recordAwait(suspend *ir.Instr) {
	if record := fe.image.AwaitRecord(fe.f, suspend.Pos); record != 0 {
		fe.store(word(record), fe.fixed(abi.LastAwait, types.I64), anyArea)
	}
}

// writeRoots brings the shadow stack up to date, before a call that can collect.
func (fe *funcEmitter) writeRoots() {
	if fe.roots.words == nil || fe.roots.unsaved == 0 {
		return
	}
	// All the words share one address for their frame.
	fe.frame = fe.frameFrom(fe.fn.Params[0], 0)
	defer func() { fe.frame = nil }()
	for rest := fe.roots.unsaved; rest != 0; rest &= rest - 1 {
		index := bits.TrailingZeros64(rest)
		fe.store(fe.kept(fe.b.NewLoad(types.I64, fe.roots.words[index]), "root-value"), fe.root(index), rootsArea)
	}
}

// findFrame computes the frame's address once. At -O2 that is left to opt, which can put it off
// until a slow path needs it.
func (fe *funcEmitter) findFrame() {
	if image.FrameWords(fe.f) > 0 && !fe.Optimized {
		fe.frame = fe.frameFrom(fe.fn.Params[0], 0)
	}
}

// frameFrom returns the address that lies so many bytes below a stack word's. On Wasm it stays an
// integer, to which an offset can be added in a way that folds into the access.
func (fe *funcEmitter) frameFrom(stack value.Value, below int) value.Value {
	frame := fe.kept(fe.b.NewTrunc(stack, types.I32), "roots-low")
	if below > 0 {
		frame = fe.kept(fe.b.NewSub(frame, i32(int64(below))), "roots-low")
	}
	if fe.wasm() {
		return frame
	}
	return fe.kept(fe.b.NewIntToPtr(fe.kept(fe.widen(frame), "roots-wide"), types.NewPointer(types.I64)), "roots-start")
}

func (fe *funcEmitter) root(index int) value.Value {
	// The frame starts where the caller's ends. After a longjmp, only the function's own word is at hand.
	frame, name := fe.frame, fmt.Sprint("root-", index)
	if fe.jumps.afterAJump[fe.current] {
		frame = fe.frameFrom(fe.stackWord(), 8*image.FrameWords(fe.f))
	} else if frame == nil {
		frame = fe.frameFrom(fe.fn.Params[0], 0)
	}
	switch {
	case fe.wasm() && index > 0:
		sum := fe.b.NewAdd(frame, i32(int64(8*index)))
		sum.OverflowFlags = []enum.OverflowFlag{enum.OverflowFlagNUW}
		return fe.kept(fe.b.NewIntToPtr(fe.kept(sum, "root-address"), types.NewPointer(types.I64)), name)
	case fe.wasm():
		return fe.kept(fe.b.NewIntToPtr(frame, types.NewPointer(types.I64)), name)
	case index > 0:
		return fe.kept(fe.b.NewGetElementPtr(types.I64, frame, i64(int64(index))), name)
	}
	return frame
}
