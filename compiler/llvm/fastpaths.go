package llvm

import (
	ll "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/constant"
	"github.com/llir/llvm/ir/enum"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"

	"unwind/compiler/ir"
)

// Inlining an operation whole would leave its caller paying, on every run, for what only its slow
// path needs: roots on the shadow stack, a test for an exception, a wrapper on Wasm. So at -O2 an
// operation is split. Its fast path is a copy that gives up wherever the original could throw or
// collect, and if it gives up the program calls the original from the start:
//
//	%succeeded = call @rt.opGet.fast(..., %result)    ; inlined
//	br %succeeded, label %done, label %slow
//	slow:
//	  store the roots; call @rt.opGet.slow(...); test for an exception
//
// That is sound only if the copy changes nothing before it gives up.

const (
	fastSuffix = ".fast"
	slowSuffix = ".slow"
)

// fastPath is the part of a runtime function that neither throws nor collects.
type fastPath struct {
	f       *ir.Func
	fn      *ll.Func
	reaches map[*ir.Block]bool
	writes  bool // it may change something when it succeeds
	needs   []string
}

// role is what an instruction means to a fast path.
type role int

const (
	reads role = iota
	writes
	givesUp
	tries // calls another fast path
)

// splitter finds the fast paths of the runtime.
type splitter struct {
	byName map[string]*ir.Func
	paths  map[*ir.Func]*fastPath // nil for a function that has none
	pure   map[*ir.Func]bool
}

func (s *splitter) callee(instr *ir.Instr) *ir.Func {
	if instr.Op == ir.OpCallDirect {
		return instr.Func
	}
	return s.byName[instr.Op.Info().Runtime]
}

func isQuiet(f *ir.Func) bool { return f.Is(ir.NoThrow) && f.Is(ir.NoCollect) }

func (s *splitter) roleOf(instr *ir.Instr) role {
	switch callee := s.callee(instr); {
	case callee == nil:
	case callee.Is(ir.Cold) || instr.Op != ir.OpCallDirect && instr.Op.Info().Variadic != "":
		return givesUp
	case isQuiet(callee) && s.isPure(callee):
		return reads
	case isQuiet(callee):
		return writes
	case s.pathOf(callee) != nil:
		return tries
	default:
		return givesUp
	}
	switch instr.Op {
	case ir.OpJump, ir.OpBranch, ir.OpSwitch, ir.OpReturn, ir.OpUnreachable, ir.OpRootSet, ir.OpRootClear, ir.OpKeep:
		return reads
	case ir.OpStackTop, ir.OpExnSet:
		return givesUp
	}
	switch {
	case instr.Op.Is(ir.Throws | ir.Allocates | ir.Terminator):
		return givesUp
	case instr.Op.Is(ir.Removable):
		return reads
	}
	return writes
}

// isPure reports whether a function that neither throws nor collects also changes nothing.
func (s *splitter) isPure(f *ir.Func) bool {
	if pure, known := s.pure[f]; known {
		return pure
	}
	s.pure[f] = false
	for instr := range f.AllInstrs() {
		if callee := s.callee(instr); callee != nil && !s.isPure(callee) || callee == nil && s.roleOf(instr) != reads {
			return false
		}
	}
	s.pure[f] = true
	return true
}

// fastSuccessors leaves out the edge of a test for an exception, since a fast path throws none.
func fastSuccessors(b *ir.Block) []*ir.Block {
	if last := b.Last(); last.Op == ir.OpBranch && last.Args[0].Op == ir.OpExnPending {
		return last.Targets[1:]
	}
	return b.Succs()
}

// pathOf returns a function's fast path, or nil if it needs none, or has none that can succeed.
func (s *splitter) pathOf(f *ir.Func) *fastPath {
	if path, known := s.paths[f]; known {
		return path
	}
	s.paths[f] = nil
	if !f.Is(ir.Machine) || isQuiet(f) || !worthInlining(f) {
		return nil
	}
	type state struct {
		block   *ir.Block
		written bool
	}
	path, returns := &fastPath{f: f, reaches: map[*ir.Block]bool{}}, false
	seen := map[state]bool{}
walk:
	for work := []state{{f.Entry(), false}}; len(work) > 0; work = work[1:] {
		at := work[0]
		if seen[at] {
			continue
		}
		seen[at], path.reaches[at.block] = true, true
		for _, instr := range at.block.Instrs {
			switch role := s.roleOf(instr); {
			case at.written && (role == givesUp || role == tries):
				return nil
			case role == givesUp:
				continue walk
			case role == writes || role == tries && s.pathOf(s.callee(instr)).writes:
				at.written = true
			case instr.Op == ir.OpReturn:
				returns, path.writes = true, path.writes || at.written
			}
		}
		for _, succ := range fastSuccessors(at.block) {
			work = append(work, state{succ, at.written})
		}
	}
	if returns {
		s.paths[f] = path
	}
	return s.paths[f]
}

// newFastFunc declares a fast path. It returns whether it succeeded, and writes any result through
// its last parameter: opt would not thread jumps on a flag that came back in a structure.
func (e *emitter) newFastFunc(symbol string, s Signature) *ll.Func {
	fn := e.newFunc(symbol+fastSuffix, Signature{Params: s.Params, Result: ir.I1, NoThrow: true})
	if s.Result != ir.Void {
		result := ll.NewParam("result.out", types.NewPointer(llvmType(s.Result)))
		fn.Params, fn.Sig.Params = append(fn.Params, result), append(fn.Sig.Params, result.Typ)
	}
	return fn
}

// fastFunc returns the definition of a fast path, which is only ever copied into programs.
func (e *emitter) fastFunc(path *fastPath) *ll.Func {
	if path.fn == nil {
		path.fn = e.newFastFunc(e.funcs[path.f].Name(), signatureOf(path.f))
		path.fn.Linkage, path.fn.Preemption = enum.LinkageInternal, enum.PreemptionNone
		path.fn.FuncAttrs = append(path.fn.FuncAttrs, enum.FuncAttrAlwaysInline)
		outer := e.used
		path.needs = e.emitBody(path.f, path.fn, path)
		e.used = outer
	}
	return path.fn
}

// fastInstruction emits an instruction of a fast path, and reports whether its block goes on.
func (fe *funcEmitter) fastInstruction(instr *ir.Instr) bool {
	switch role := fe.splitter.roleOf(instr); {
	case role == givesUp:
		fe.returnZero()
		return false
	case role == tries:
		args := instr.Args
		if instr.Op != ir.OpCallDirect {
			args, _ = fe.image.RuntimeCall(instr)
		}
		callee := fe.fastFunc(fe.splitter.pathOf(fe.splitter.callee(instr)))
		fe.used[callee.Name()] = true
		gaveUp := fe.newBlock("give.up")
		returnZero(gaveUp, types.I1)
		if result := fe.attempt(callee, fe.valuesOf(args), gaveUp); result != nil {
			fe.set(instr, result)
		}
		fe.parts[fe.current.Num] = append(fe.parts[fe.current.Num], gaveUp)
	case instr.Op == ir.OpExnPending:
		fe.set(instr, constant.False)
	case instr.Op == ir.OpBranch && instr.Args[0].Op == ir.OpExnPending:
		fe.b.NewBr(fe.edge(instr.Targets[1]))
	case instr.Op == ir.OpReturn:
		if len(instr.Args) > 0 {
			fe.b.NewStore(fe.value(instr.Args[0]), fe.fn.Params[len(fe.fn.Params)-1])
		}
		fe.b.NewRet(constant.True)
	case instr.Op != ir.OpRootSet && instr.Op != ir.OpRootClear:
		fe.instruction(instr)
	}
	return true
}

// attempt calls a fast path, and goes on where it has succeeded with its result, if it has one.
func (fe *funcEmitter) attempt(fast *ll.Func, args []value.Value, gaveUp *ll.Block) value.Value {
	args = append([]value.Value{fe.stackWord()}, args...)
	var result value.Value
	if len(args) < len(fast.Params) {
		result = fe.local(fast.Params[len(args)].Typ.(*types.PointerType).ElemType, "")
		args = append(args, result)
	}
	succeeded := fe.newBlock("fast")
	fe.rarely(fe.b.NewCondBr(fe.b.NewCall(fast, args...), succeeded, gaveUp), 1)
	if fe.moveTo(succeeded); result == nil {
		return nil
	}
	return fe.load(result, anyArea)
}

// isSplit reports whether a program's instruction tries a fast path first.
func (e *emitter) isSplit(instr *ir.Instr) bool { return e.split[instr] }

// fastArguments spares a computed key the test for NaN, since the fast path takes only integers.
func (fe *funcEmitter) fastArguments(instr *ir.Instr, operands []*ir.Instr) []value.Value {
	args := fe.valuesOf(operands)
	switch instr.Op {
	case ir.OpGetKey, ir.OpSetKey, ir.OpSetKeySloppy, ir.OpGetTyped, ir.OpSetTyped:
		if key := operands[1]; key.Op == ir.OpBox && key.Args[0].Type == ir.F64 && fe.jumps.outer == nil {
			args[1] = fe.b.NewBitCast(fe.value(key.Args[0]), types.I64)
		}
	}
	return args
}

// slowFunc declares the whole of an operation, under the name by which it is not inlined.
func (e *emitter) slowFunc(name string) *ll.Func {
	symbol := runtimePrefix + escape(name) + slowSuffix
	if e.declared[symbol] == nil {
		e.declared[symbol] = e.newFunc(symbol, e.library.Signatures[name])
	}
	return e.declared[symbol]
}

// splitCall emits a program's call of an operation that has a fast path.
func (fe *funcEmitter) splitCall(instr *ir.Instr, operands []*ir.Instr) {
	name := instr.Op.Info().Runtime
	symbol, signature := runtimePrefix+escape(name), fe.library.Signatures[name]
	if fe.declared[symbol+fastSuffix] == nil {
		fe.declared[symbol+fastSuffix] = fe.newFastFunc(symbol, signature)
	}
	fast := fe.declared[symbol+fastSuffix]
	slow, done := fe.newBlock("slow"), fe.newBlock("done")
	quick := fe.attempt(fast, fe.fastArguments(instr, operands), slow)
	tried := fe.b
	tried.NewBr(done)
	fe.moveTo(slow)
	fe.writeRoots()
	stack := fe.withLine(fe.savedStack(), instr)
	slowly := fe.callInPlace(instr, fe.slowFunc(name), append([]value.Value{stack}, fe.valuesOf(operands)...))
	join := func(fast, slow value.Value) value.Value {
		return done.NewPhi(ll.NewIncoming(fast, tried), ll.NewIncoming(slow, fe.b))
	}
	if fe.how.returns && instr.MayThrow() {
		fe.threw = join(constant.False, fe.pending())
	}
	var result value.Value
	if quick != nil {
		result = join(quick, slowly)
	}
	fe.b.NewBr(done)
	fe.moveTo(done)
	fe.finishCall(instr, result)
}
