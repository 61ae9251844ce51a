package llvm

import (
	"maps"
	"slices"

	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/ir"
)

// A jump buffer has room for glibc's jmp_buf on both native targets. Then comes the buffer that was
// armed when its function was called, so the buffers of all active handlers form a list.
const (
	outerBufferOffset = 312
	jumpBufferSize    = outerBufferOffset + 8
)

// jumpState is what a native function that calls setjmp keeps in its frame.
//
// LLVM does not see the edge from a call to the pad, so past the setjmp it may reuse the place of
// a value that only the pad needs. Each such value therefore gets a volatile home, from which all
// code that a pad leads to reads it.
type jumpState struct {
	buffers    map[int]value.Value
	homes      map[*ir.Instr]value.Value
	outer      value.Value // the home of the buffer that was armed on entry
	afterAJump map[*ir.Block]bool
}

func (fe *funcEmitter) prepareJumps() {
	j := jumpState{buffers: map[int]value.Value{}, homes: map[*ir.Instr]value.Value{}, afterAJump: map[*ir.Block]bool{}}
	var pads []*ir.Block
	for _, b := range fe.f.Blocks {
		last := b.Last()
		if last.Op != ir.OpSetjmp {
			continue
		}
		if pads = append(pads, last.Targets[1]); j.buffers[last.Index] == nil {
			buffer := fe.b.NewAlloca(types.NewArray(jumpBufferSize, types.I8))
			buffer.Align = 16
			j.buffers[last.Index] = fe.named(fe.b.NewBitCast(buffer, types.I8Ptr), "jump.buffer")
		}
	}
	if pads == nil {
		return
	}
	liveness := ir.NewLiveness(fe.f, func(v *ir.Instr) bool { return v.Type != ir.Token })
	for _, pad := range pads {
		for _, v := range liveness.In[pad.Num] {
			if j.homes[v] == nil {
				j.homes[v] = fe.named(fe.b.NewAlloca(llvmType(v.Type)), v.Name+".home")
			}
		}
	}
	for work := pads; len(work) > 0; work = work[1:] {
		if !j.afterAJump[work[0]] {
			j.afterAJump[work[0]] = true
			work = append(work, work[0].Succs()...)
		}
	}
	outer := fe.named(fe.loadVolatile(fe.armed()), "outer.buffer")
	for _, index := range slices.Sorted(maps.Keys(j.buffers)) {
		field := fe.b.NewGetElementPtr(types.I8, j.buffers[index], i32(outerBufferOffset))
		field.Typ = types.NewPointer(types.I8Ptr)
		j.outer = fe.named(field, "outer.field")
		fe.storeVolatile(outer, j.outer)
	}
	fe.jumps = j
}

func (e *emitter) armed() value.Value { return e.fixed(armedAddress, types.I8Ptr) }

func (fe *funcEmitter) loadVolatile(pointer value.Value) value.Value {
	load := fe.load(pointer, anyArea)
	load.Volatile = true
	return load
}

func (fe *funcEmitter) storeVolatile(v, pointer value.Value) {
	fe.store(v, pointer, anyArea).Volatile = true
	fe.tell("store")
}

// saveStack gives the stack word a volatile home, for handlers and for slow paths. From a register,
// opt would work out the word of every slow path in a loop before the loop starts.
func (fe *funcEmitter) saveStack() {
	needed := fe.jumps.outer != nil
	for instr := range fe.f.AllInstrs() {
		needed = needed || fe.isSplit(instr)
	}
	if needed {
		fe.stackHome = fe.kept(fe.local(types.I64, ""), "stack-home")
		fe.storeVolatile(fe.stack, fe.stackHome)
	}
}

func (fe *funcEmitter) savedStack() value.Value {
	return fe.kept(fe.loadVolatile(fe.stackHome), "stack-saved")
}

// stackWord returns the function's own stack word.
func (fe *funcEmitter) stackWord() value.Value {
	if fe.jumps.afterAJump[fe.current] {
		return fe.savedStack()
	}
	return fe.stack
}

// saveForPads writes a value that has just been made to its home, if it has one.
func (fe *funcEmitter) saveForPads(v *ir.Instr) {
	if home := fe.jumps.homes[v]; home != nil {
		fe.storeVolatile(fe.values[v.Num], home)
	}
}

// afterJump returns a value in a way that is right even if a longjmp came in between.
func (fe *funcEmitter) afterJump(v *ir.Instr) value.Value {
	if home := fe.jumps.homes[v]; home != nil && fe.jumps.afterAJump[fe.current] {
		return fe.loadVolatile(home)
	}
	return fe.values[v.Num]
}

// jumpFunc names libc's setjmp or longjmp. On Wasm LLVM lowers the plain names itself, and the
// native ones with an underscore leave the signal mask alone.
func (e *emitter) jumpFunc(name string) string {
	if e.wasm() {
		return name
	}
	return "_" + name
}

// callSetjmp fills a buffer, and returns whether this is the first time that the call returns.
func (e *emitter) callSetjmp(b *ll.Block, buffer value.Value) value.Value {
	call := e.callExternal(b, e.jumpFunc("setjmp"), types.I32, []value.Value{buffer}, enum.FuncAttrReturnsTwice, enum.FuncAttrNoUnwind)
	return b.NewICmp(enum.IPredEQ, call, i32(0))
}

func (fe *funcEmitter) setjmp(instr *ir.Instr) {
	if fe.wasm() {
		fe.b.NewBr(fe.edge(instr.Targets[0]))
		return
	}
	fe.tell("setjmp")
	first := fe.callSetjmp(fe.b, fe.jumps.buffers[instr.Index])
	fe.rarely(fe.b.NewCondBr(first, fe.edge(instr.Targets[0]), fe.edge(instr.Targets[1])), 1)
}

func (fe *funcEmitter) arm(instr *ir.Instr) {
	switch buffer := fe.jumps.buffers[instr.Index]; {
	case fe.jumps.outer == nil:
	case instr.Op == ir.OpDisarm:
		fe.storeVolatile(fe.loadVolatile(fe.jumps.outer), fe.armed())
	case buffer == nil:
		fe.fail("@%s arms buffer %d, which no setjmp fills", fe.f.Name, instr.Index)
	default:
		fe.storeVolatile(buffer, fe.armed())
	}
}

func (fe *funcEmitter) longjmp(*ir.Instr) {
	args := []value.Value{fe.loadVolatile(fe.armed()), i32(1)}
	fe.callExternal(fe.b, fe.jumpFunc("longjmp"), types.Void, args, enum.FuncAttrNoReturn)
	fe.b.NewUnreachable()
}
