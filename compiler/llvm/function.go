package llvm

import (
	"fmt"
	"maps"
	"math"
	"slices"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/metadata"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/abi"
	"unwind/compiler/image"
	"unwind/compiler/ir"
)

// funcEmitter makes the body of one function.
type funcEmitter struct {
	*emitter
	f    *ir.Func
	fn   *ll.Func
	path *fastPath // nil unless it is the fast path that is being made
	b    *ll.Block // where code goes

	current   *ir.Block
	blocks    []*ll.Block   // the first of each IR block
	parts     [][]*ll.Block // all of each IR block
	values    []value.Value
	slots     []value.Value
	names     map[string]int
	stack     value.Value // the stack word past this frame; in a program, with no line
	stackHome value.Value // see saveStack
	jumps     jumpState
	pads      padState
	inlinable bool // a function of the runtime that may be copied into programs
	roots     lateRoots
	usual     []bool      // in a program at -O2, the blocks that run while no guard fails
	threw     value.Value // after a split call under check, what the next test of the flag gives

	frame        value.Value // at -O0, the start of the function's part of the shadow stack
	lastLine     lineIn
	lastLineWord value.Value
	funclet      *ll.InstCleanupPad // with direct Wasm exceptions, the cleanup that is being emitted

	scope     *metadata.DISubprogram
	unlocated []*ll.Block
	located   int // the instructions of unlocated[0] that have a position
}

// emitBody fills in a function, or with a path its fast path, and returns the symbols that it uses.
func (e *emitter) emitBody(f *ir.Func, fn *ll.Func, path *fastPath) []string {
	e.used = map[string]bool{}
	fe := &funcEmitter{
		emitter: e, f: f, fn: fn, path: path, scope: e.subprogram(f), names: map[string]int{}, inlinable: e.source.Runtime && worthInlining(f),
		blocks: make([]*ll.Block, f.NumBlocks), parts: make([][]*ll.Block, f.NumBlocks),
		values: make([]value.Value, f.NumInstrs),
	}
	if e.Optimized && !e.source.Runtime {
		fe.usual = f.UsualBlocks()
	}
	order := slices.DeleteFunc(f.ReversePostorder(), func(b *ir.Block) bool { return path != nil && !path.reaches[b] })
	for _, b := range order {
		fe.blocks[b.Num] = fe.newBlock(b.Name)
		for _, phi := range b.Phis() {
			inst := &ll.InstPhi{Typ: llvmType(phi.Type)}
			fe.blocks[b.Num].Insts = append(fe.blocks[b.Num].Insts, inst)
			fe.values[phi.Num] = fe.named(inst, phi.Name)
		}
	}
	for _, b := range order {
		fe.block(b)
	}
	fe.fn.Blocks = slices.Concat(fe.parts...)
	return slices.Sorted(maps.Keys(e.used))
}

func (fe *funcEmitter) block(b *ir.Block) {
	fe.current = b
	fe.moveTo(fe.blocks[b.Num])
	if b == fe.f.Entry() {
		fe.prologue()
	}
	if fe.threw = nil; fe.roots.words != nil {
		fe.roots.unsaved = fe.roots.atStart[b.Num]
	}
	for _, instr := range b.Instrs {
		if fe.path == nil {
			fe.instruction(instr)
		} else if !fe.fastInstruction(instr) {
			return
		}
		fe.roots.unsaved = fe.unsavedAfter(instr, fe.roots.unsaved)
		fe.locate(instr.Pos)
	}
}

// unique returns a name that no value or block of the function has yet.
func (fe *funcEmitter) unique(name string) string {
	if name = escape(name); name == "" || name[0] >= '0' && name[0] <= '9' {
		name = "v" + name
	}
	return fe.numbered(name)
}

// numbered returns a name as it is, or with a number if it has been taken.
func (fe *funcEmitter) numbered(name string) string {
	for candidate := name; ; candidate = fmt.Sprintf("%s.%d", name, fe.names[name]) {
		if fe.names[candidate] == 0 {
			fe.names[candidate] = 1
			return candidate
		}
		fe.names[name]++
	}
}

type nameable interface {
	IsUnnamed() bool
	SetName(string)
}

// named names a value that has no name yet.
func (fe *funcEmitter) named(v value.Value, name string) value.Value {
	if n, ok := v.(nameable); ok && n.IsUnnamed() && name != "" {
		n.SetName(fe.unique(name))
	}
	return v
}

// kept names a value that is only bookkeeping, so that a listing can fold it. See IsBookkeeping.
func (fe *funcEmitter) kept(v value.Value, name string) value.Value {
	if n, ok := v.(nameable); ok && n.IsUnnamed() {
		n.SetName(fe.numbered(name))
	}
	return v
}

// local returns a new variable of the function.
func (fe *funcEmitter) local(t types.Type, name string) value.Value {
	return fe.named(fe.blocks[0].NewAlloca(t), name)
}

func (fe *funcEmitter) newBlock(name string) *ll.Block { return ll.NewBlock(fe.unique(name)) }

func (fe *funcEmitter) moveTo(b *ll.Block) {
	fe.b = b
	fe.parts[fe.current.Num] = append(fe.parts[fe.current.Num], b)
	if fe.scope != nil {
		fe.unlocated = append(fe.unlocated, b)
	}
}

// The parameters of a function that is not direct.
const (
	calleeParam = 1 + iota
	thisParam
	countParam
)

func (fe *funcEmitter) prologue() {
	f, params := fe.f, fe.fn.Params
	fe.named(params[0], "stack.in")
	for _, slot := range f.Slots {
		fe.slots = append(fe.slots, fe.named(fe.b.NewAlloca(llvmType(slot.Type)), slot.Name))
	}
	if fe.how.prepare != nil {
		fe.how.prepare(fe)
	}
	fe.prepareRoots()

	fe.stack = params[0]
	if size := image.Weight(f, f.Roots)<<image.DepthShift + uint64(8*image.FrameWords(f)); size > 0 {
		fe.stack = fe.kept(fe.b.NewAdd(params[0], i64(int64(size))), "depth-added")
	}
	if f.ChecksDepth() {
		fe.checkDepth()
	}
	if !fe.source.Runtime {
		fe.stack = fe.kept(fe.b.NewAnd(fe.stack, word(withoutLine)), "stack-word")
	}
	fe.saveStack()
	fe.findFrame()
	fe.recordCall()

	for n, param := range f.Params {
		if f.Is(ir.Direct) {
			fe.set(param, params[1+n])
			continue
		}
		given := fe.b.NewICmp(enum.IPredUGT, params[countParam], i32(int64(n)))
		arg := fe.load(fe.fixed(uint32(abi.Args+8*n), types.I64), wordsArea)
		fe.set(param, fe.b.NewSelect(given, arg, word(abi.Undefined)))
	}
	if !f.Is(ir.Direct) {
		fe.named(params[calleeParam], "callee")
		fe.named(params[thisParam], "this")
		fe.named(params[countParam], "argc")
	}
	for n, slot := range f.Slots {
		if slot.Type == ir.Value {
			fe.b.NewStore(word(abi.Hole), fe.slots[n])
		}
	}
	fe.locate(f.Pos)
}

func (fe *funcEmitter) checkDepth() {
	tooDeep, body := fe.newBlock(TooDeepBlock), fe.newBlock("body")
	isOver := fe.kept(fe.b.NewICmp(enum.IPredUGE, fe.stack, word(image.TooDeep)), "depth-over")
	fe.rarely(fe.b.NewCondBr(isOver, tooDeep, body), 0)
	fe.moveTo(tooDeep)
	// The frame's roots are not written yet, so the collector must not see them.
	fe.b.NewCall(fe.runtimeFunc(image.StackOverflow, 0), fe.fn.Params[0])
	if fe.how.returns {
		fe.tell("propagate")
		fe.returnZero()
	} else {
		fe.b.NewUnreachable()
	}
	fe.moveTo(body)
}

func (fe *funcEmitter) returnZero() { returnZero(fe.b, fe.fn.Sig.RetType) }

func returnZero(b *ll.Block, t types.Type) {
	if t == types.Void {
		b.NewRet(nil)
	} else {
		b.NewRet(constant.NewZeroInitializer(t))
	}
}

// set records the value of an instruction.
func (fe *funcEmitter) set(instr *ir.Instr, v value.Value) {
	fe.values[instr.Num] = fe.named(v, instr.Name)
	fe.saveForPads(instr)
}

// value returns an operand for use at the end of the current block.
func (fe *funcEmitter) value(v *ir.Instr) value.Value {
	switch {
	case v.Op == ir.OpString:
		return fe.load(fe.fixed(fe.image.String(v.Text), types.I64), constantArea)
	case v.IsConstant():
		return literal(v.Type, v.Bits)
	}
	return fe.afterJump(v)
}

func (fe *funcEmitter) valuesOf(operands []*ir.Instr) []value.Value {
	all := make([]value.Value, len(operands))
	for n, v := range operands {
		all[n] = fe.value(v)
	}
	return all
}

func i32(n int64) *constant.Int { return constant.NewInt(types.I32, n) }

func i64(n int64) *constant.Int { return constant.NewInt(types.I64, n) }

func word(bits uint64) *constant.Int { return i64(int64(bits)) }

func literal(t ir.Type, bits uint64) constant.Constant {
	switch t.Repr() {
	case ir.I1:
		return constant.NewBool(bits != 0)
	case ir.I32:
		return i32(int64(int32(bits)))
	case ir.F64:
		if x := math.Float64frombits(bits); x == math.Trunc(x) && math.Abs(x) < 1e6 && x != 0 {
			return constant.NewFloat(types.Double, x)
		}
		return double(bits)
	}
	return word(bits)
}

// double is a constant in LLVM's hexadecimal form, which is exact for every pattern of bits.
type double uint64

func (d double) Type() types.Type { return types.Double }
func (d double) Ident() string    { return fmt.Sprintf("0x%016X", uint64(d)) }
func (d double) String() string   { return "double " + d.Ident() }
func (d double) IsConstant()      {}

// edge feeds the phis of a successor, and returns its block. It comes just before the terminator.
func (fe *funcEmitter) edge(to *ir.Block) *ll.Block {
	for _, phi := range to.Phis() {
		inst := fe.values[phi.Num].(*ll.InstPhi)
		// Several edges from one block must bring the very same value.
		if n := len(inst.Incs); n > 0 && inst.Incs[n-1].Pred == value.Value(fe.b) {
			inst.Incs = append(inst.Incs, inst.Incs[n-1])
		} else {
			inst.Incs = append(inst.Incs, ll.NewIncoming(fe.value(phi.Incoming(fe.current)), fe.b))
		}
	}
	return fe.blocks[to.Num]
}

// line returns the source line that an instruction runs for, as it stands in the stack word.
func (fe *funcEmitter) line(instr *ir.Instr) uint64 {
	if instr.Pos.Line > 0 {
		return fe.image.LineBits(instr.Pos)
	}
	return image.LineBits(fe.f.Pos)
}

// stackFor returns the stack word that an instruction passes to its callee.
func (fe *funcEmitter) stackFor(instr *ir.Instr) value.Value {
	if fe.source.Runtime {
		return fe.stackWord()
	}
	// The calls of one line in one block share their word.
	if at := (lineIn{fe.b, fe.line(instr)}); fe.lastLine != at {
		fe.lastLine, fe.lastLineWord = at, fe.withLine(fe.stackWord(), instr)
	}
	return fe.lastLineWord
}

type lineIn struct {
	block *ll.Block
	line  uint64
}

// withoutLine masks the line out of a stack word.
const withoutLine = ^uint64(image.MaxLine << image.LineShift)

func (fe *funcEmitter) withLine(stack value.Value, instr *ir.Instr) value.Value {
	return fe.kept(fe.b.NewOr(stack, word(fe.line(instr))), fmt.Sprint("line-", fe.line(instr)>>image.LineShift))
}

func (fe *funcEmitter) currentLine(instr *ir.Instr) value.Value {
	if !fe.source.Runtime {
		return i32(int64(fe.line(instr) >> image.LineShift))
	}
	return fe.b.NewAnd(fe.b.NewTrunc(fe.b.NewLShr(fe.stackWord(), i64(image.LineShift)), types.I32), i32(image.MaxLine))
}
