package llvm

import (
	"math"
	"slices"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// A slow path may change any memory, so a loop that has one must check shapes and lengths again
// after every operation. At -O2 an innermost loop that calls nothing is therefore emitted three times:
//
//	guard:   are the counters integers?  yes: first, no: general
//	first:   one iteration of fast paths alone, then steady
//	steady:  the same as a loop. opt drops each check that first has already made.
//	general: one iteration as usual, then guard
//
// A fast path that gives up goes on at its own slow path in general. The copies share their values
// through local variables, from which opt makes phis.

// Bounds on the instructions that are copied.
const (
	maxLoopSize   = 400
	maxCopiedSize = 2000
)

// loop is an innermost loop that is emitted in copies.
type loop struct {
	header   *ir.Block
	blocks   []*ir.Block // in reverse postorder
	counters []counter
	guard    *ll.Block
	slow     map[*ir.Instr]*ll.Block // the slow paths of the general copy
}

// counter is a number that each iteration changes by the same small integer.
type counter struct {
	phi  *ir.Instr
	step int64
	home value.Value // its value as an i32, in the fast copies
}

// loopState is what a function's emitter knows of its loops.
type loopState struct {
	of    map[*ir.Block]*loop
	homes map[*ir.Instr]value.Value

	// While a copy is emitted: its loop and, if it is a fast one, where its back edges go.
	current *loop
	next    *ll.Block
}

func (fe *funcEmitter) findLoops(order []*ir.Block) {
	if !fe.Optimized || fe.source.Runtime || slices.ContainsFunc(order, func(b *ir.Block) bool { return b.Last().Op == ir.OpSetjmp }) {
		return
	}
	fe.loops.of, fe.loops.homes = map[*ir.Block]*loop{}, map[*ir.Instr]value.Value{}
	tree, budget := ir.NewDomTree(fe.f), maxCopiedSize
	latches := func(b *ir.Block) []*ir.Block {
		return slices.DeleteFunc(slices.Clone(b.Preds), func(pred *ir.Block) bool { return !tree.Reachable(pred) || !tree.Dominates(b, pred) })
	}
headers:
	for n, header := range order {
		inside, size, splits := map[*ir.Block]bool{}, 0, false
		for work := latches(header); len(work) > 0; work = work[1:] {
			b := work[0]
			if inside[b] || !tree.Reachable(b) {
				continue
			}
			inside[b], size, splits = true, size+len(b.Instrs), splits || slices.ContainsFunc(b.Instrs, fe.isSplit)
			if size > min(maxLoopSize, budget) || slices.ContainsFunc(b.Instrs, fe.spoilsLoop) || b != header && len(latches(b)) > 0 {
				continue headers
			}
			if b != header {
				work = append(work, b.Preds...)
			}
		}
		if !splits {
			continue
		}
		l := &loop{header: header, guard: fe.newBlock(header.Name + ".guard"), slow: map[*ir.Instr]*ll.Block{}}
		for _, b := range order[n:] {
			if inside[b] {
				l.blocks, fe.loops.of[b] = append(l.blocks, b), l
			}
		}
		l.counters, budget = findCounters(header, inside), budget-size
	}
}

func (fe *funcEmitter) spoilsLoop(instr *ir.Instr) bool {
	return instr.Op.Is(ir.Pad) || (instr.MayCollect() || instr.Handler() != nil) && !fe.isSplit(instr)
}

func findCounters(header *ir.Block, inside map[*ir.Block]bool) []counter {
	var counters []counter
	for _, phi := range header.Phis() {
		var steps []int64
		for n, from := range phi.From {
			if inside[from] {
				steps = append(steps, stepOf(phi, phi.Args[n]))
			}
		}
		if steps = slices.Compact(steps); len(steps) == 1 && steps[0] != 0 {
			counters = append(counters, counter{phi: phi, step: steps[0]})
		}
	}
	return counters
}

// Counters stay within ±maxCounter, so that adding a step to one cannot overflow.
const (
	maxStep    = 1 << 10
	maxCounter = 1 << 30
)

// stepOf returns next - phi if that is a small integer whenever phi is a number, and otherwise 0.
func stepOf(phi, next *ir.Instr) int64 {
	strip := func(v *ir.Instr) *ir.Instr {
		for v.Op == ir.OpToNumber || v.Op == ir.OpToNumeric || v.Op == ir.OpToOperand ||
			v.Op == ir.OpBox && v.Args[0].Type == ir.F64 || v.Op == ir.OpUnbox && v.Type == ir.F64 {
			v = v.Args[0]
		}
		return v
	}
	next = strip(next)
	sign := stepSigns[next.Op]
	if sign == 0 || strip(next.Args[0]) != phi {
		return 0
	}
	if len(next.Args) == 1 {
		return int64(sign)
	}
	if by := next.Args[1]; by.Op == ir.OpConst && abi.IsNumber(by.Bits) && by.Float() == math.Trunc(by.Float()) && math.Abs(by.Float()) <= maxStep {
		return int64(sign * by.Float())
	}
	return 0
}

var stepSigns = map[ir.Op]float64{ir.OpFAdd: 1, ir.OpAdd: 1, ir.OpInc: 1, ir.OpFSub: -1, ir.OpSub: -1, ir.OpDec: -1}

// nearCounter computes a neighbour of a counter, such as the index i + 1, as an integer. It returns
// nil outside the fast copies, and for any other instruction.
func (fe *funcEmitter) nearCounter(instr *ir.Instr) value.Value {
	if fe.loops.next == nil || instr.Op != ir.OpFAdd && instr.Op != ir.OpFSub {
		return nil
	}
	for _, c := range fe.loops.current.counters {
		if step := stepOf(c.phi, instr); step != 0 {
			return fe.b.NewSIToFP(fe.stepped(c, step), types.Double)
		}
	}
	return nil
}

func (fe *funcEmitter) stepped(c counter, step int64) value.Value {
	sum := fe.b.NewAdd(fe.b.NewLoad(types.I32, c.home), i32(step))
	sum.OverflowFlags = []enum.OverflowFlag{enum.OverflowFlagNSW}
	return sum
}

// local returns a new variable of the function.
func (fe *funcEmitter) local(t types.Type, name string) value.Value {
	return fe.named(fe.blocks[0].NewAlloca(t), name)
}

// loopHome returns the variable of a value that is made in a copied loop, or nil for any other.
func (fe *funcEmitter) loopHome(v *ir.Instr) value.Value {
	if fe.loops.of[v.Block] == nil {
		return nil
	}
	if fe.loops.homes[v] == nil {
		fe.loops.homes[v] = fe.local(llvmType(v.Type), v.Name+".var")
	}
	return fe.loops.homes[v]
}

func (fe *funcEmitter) emitLoop(l *loop) {
	for n := range l.counters {
		l.counters[n].home = fe.local(types.I32, l.counters[n].phi.Name+".int")
	}
	general := fe.blocks[l.header.Num]
	first, steady := fe.newBlock(l.header.Name+".first"), fe.newBlock(l.header.Name+".steady")
	fe.current = l.header
	fe.moveTo(l.guard)
	for _, c := range l.counters {
		// Comparing bits turns away fractions, -0 and whatever is not a number.
		bits := fe.convert(fe.value(c.phi), types.I64)
		integer := fe.toInteger(fe.convert(bits, types.Double), types.I32)
		fe.b.NewStore(integer, c.home)
		small := fe.b.NewICmp(enum.IPredULE, fe.b.NewAdd(integer, i32(maxCounter)), i32(math.MinInt32))
		exact := fe.newBlock("counter.ok")
		fe.rarely(fe.b.NewCondBr(fe.b.NewAnd(fe.b.NewICmp(enum.IPredEQ, fe.box(integer), bits), small), exact, general), 1)
		fe.moveTo(exact)
	}
	fe.b.NewBr(first)

	fe.loops.current = l
	for _, b := range l.blocks {
		fe.block(b, nil)
	}
	for _, version := range []struct {
		head   *ll.Block
		suffix string
	}{{first, ".first"}, {steady, ".steady"}} {
		fe.loops.next, fe.blocks[l.header.Num] = steady, version.head
		for _, b := range l.blocks[1:] {
			fe.blocks[b.Num] = fe.newBlock(b.Name + version.suffix)
		}
		for _, c := range l.counters {
			number := version.head.NewSIToFP(version.head.NewLoad(types.I32, c.home), types.Double)
			fe.b = version.head
			fe.b.NewStore(fe.convert(number, llvmType(c.phi.Type)), fe.loopHome(c.phi))
		}
		for _, b := range l.blocks {
			fe.block(b, nil)
		}
	}
	fe.loops.current, fe.loops.next = nil, nil
}

// loopEdge returns a block that sets the phis of a block in a copied loop, and goes there.
func (fe *funcEmitter) loopEdge(l *loop, to *ir.Block) *ll.Block {
	if to != l.header && len(to.Phis()) == 0 {
		return fe.blocks[to.Num]
	}
	from, stub := fe.b, fe.newBlock("edge")
	defer func() { fe.b = from }()
	fe.b, fe.parts[fe.current.Num] = stub, append(fe.parts[fe.current.Num], stub)
	var incoming []value.Value
	for _, phi := range to.Phis() {
		incoming = append(incoming, fe.value(phi.Incoming(fe.current)))
	}
	for n, phi := range to.Phis() {
		stub.NewStore(incoming[n], fe.loopHome(phi))
	}
	switch {
	case to != l.header:
		stub.NewBr(fe.blocks[to.Num])
	case fe.loops.current != l || fe.loops.next == nil:
		stub.NewBr(l.guard)
	default:
		fe.advance(l)
	}
	return stub
}

// advance steps the counters at the end of a fast iteration. The guard deals with one that has grown too large.
func (fe *funcEmitter) advance(l *loop) {
	var fits value.Value = literal(ir.I1, 1)
	for _, c := range l.counters {
		next := fe.stepped(c, c.step)
		room := fe.b.NewICmp(enum.IPredSLE, next, i32(maxCounter))
		if c.step < 0 {
			room.Pred, room.Y = enum.IPredSGE, i32(-maxCounter)
		}
		fits = fe.b.NewAnd(fits, room)
		fe.b.NewStore(next, c.home)
	}
	fe.rarely(fe.b.NewCondBr(fits, fe.loops.next, l.guard), 1)
}
