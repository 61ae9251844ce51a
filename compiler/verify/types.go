package verify

import (
	"slices"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// checkTypes holds an instruction to its op's signature, and then to the op's own rule.
func (c *checker) checkTypes(instr *ir.Instr) {
	info := instr.Op.Info()
	if !c.checkTokens(instr) {
		return
	}
	least := len(info.Operands)
	if info.Optional {
		least--
	}
	if n := len(instr.Args); n < least || n > len(info.Operands) && info.Variadic == "" || n > abi.MaxArgs {
		c.fail(instr, "`%s` cannot take %d operands: its signature is (%s)", instr.Op, n, info.Signature)
		return
	}
	before, integer := c.count, ir.Void
	for n, arg := range instr.Args {
		kind := info.Variadic
		if n < len(info.Operands) {
			kind = info.Operands[n]
		}
		if !fits(kind, arg.Type, &integer) {
			c.mismatch(instr, arg, kind)
		}
	}
	if instr.Op != ir.OpCallDirect && !fits(info.Result, instr.Type, &integer) {
		c.fail(instr, "`%s` cannot give %s: its signature is (%s)", instr.Op, instr.Type, info.Signature)
	}
	if c.count == before {
		c.checkOwnRule(instr)
	}
}

// fits reports whether a type is of a kind from a signature. The first "int" settles the others.
func fits(kind string, t ir.Type, integer *ir.Type) bool {
	switch kind {
	case "any":
		return t != ir.Void
	case "base":
		return t == ir.Value || t.Repr() == ir.I32
	case "int":
		if *integer == ir.Void {
			*integer = t.Repr()
		}
		return t.IsInt() && t.Repr() == *integer
	case "i32", "ptr":
		return t.Repr() == ir.I32
	}
	return t.String() == kind
}

func (c *checker) mismatch(instr, arg *ir.Instr, wanted string) {
	p := Problem{Use: instr}
	if !arg.IsConstant() {
		p.Def = arg
	}
	c.report(p, "`%s` needs %s, but %s is %s", instr.Op, wanted, arg.Ref(), arg.Type)
}

// checkTokens checks that a token goes straight from its preserve.begin to its preserve.end. It
// has no bits, so nothing can carry it.
func (c *checker) checkTokens(instr *ir.Instr) bool {
	for _, arg := range instr.Args {
		if arg.Type == ir.Token && instr.Op != ir.OpPreserveEnd {
			c.report(Problem{Use: instr, Def: arg}, "the token %s cannot pass through `%s`", arg.Ref(), instr.Op)
			return false
		}
	}
	if instr.Type == ir.Token && instr.Op != ir.OpPreserveBegin {
		c.fail(instr, "a token cannot come from `%s`", instr.Op)
		return false
	}
	return true
}

func (c *checker) operand(instr *ir.Instr, n int, t ir.Type) {
	if instr.Args[n].Type.Repr() != t.Repr() {
		c.mismatch(instr, instr.Args[n], t.String())
	}
}

func (c *checker) require(ok bool, instr *ir.Instr, rule string) {
	if !ok {
		c.fail(instr, "`%s` %s", instr.Op, rule)
	}
}

func (c *checker) checkOwnRule(instr *ir.Instr) {
	switch {
	case instr.Slot != nil:
		c.checkAccess(instr, instr.Slot.Type)
	case instr.Field != nil:
		c.checkAccess(instr, instr.Field.Type)
	}
	switch instr.Op {
	case ir.OpPhi:
		for n := range instr.Args {
			c.operand(instr, n, instr.Type)
		}
	case ir.OpReturn:
		if (len(instr.Args) == 0) != (c.f.Result == ir.Void) {
			c.fail(instr, "@%s returns %s", c.f.Name, c.f.Result)
		} else if len(instr.Args) > 0 {
			c.operand(instr, 0, c.f.Result)
		}
	case ir.OpCallDirect:
		c.checkCall(instr)
	case ir.OpClosure:
		c.require(!instr.Func.Is(ir.Direct), instr, "cannot be made of a direct function")
		c.require(len(instr.Args) == 0 || c.stage.Has(ir.ClosuresConverted), instr, "has no operand before closures")
	case ir.OpIsClosure:
		c.require(!instr.Func.Is(ir.Direct), instr, "cannot test for a direct function")
	case ir.OpArrayNew:
		c.require(instr.Index <= ir.MaxNewArray, instr, "cannot make an array that long")
	case ir.OpFrameNew:
		c.require(instr.Func.Is(ir.Resume), instr, "needs a resume function")
	case ir.OpSuspend:
		c.require(c.f.Is(ir.Resume), instr, "needs a resume function")
	case ir.OpYield, ir.OpYieldResult:
		c.require(c.f.Is(ir.Generator), instr, "needs a generator")
	case ir.OpAwait:
		c.require(c.f.Is(ir.Async), instr, "needs an async function")
	case ir.OpCoroStart:
		c.require(c.f.Is(ir.Async|ir.Generator), instr, "needs a generator or an async function")
	case ir.OpGet, ir.OpSet, ir.OpSetSloppy, ir.OpWithHas, ir.OpDefine, ir.OpPeek, ir.OpPeekShape, ir.OpPeekGetter:
		c.require(instr.Args[1].Op == ir.OpString, instr, "needs a string constant as its key")
	case ir.OpRootSet, ir.OpRootClear:
		c.require(instr.Index < c.f.Roots, instr, "is outside the function's roots")
	default:
		c.checkConversion(instr)
	}
}

// checkAccess checks a read or a write of something that holds the given type.
func (c *checker) checkAccess(instr *ir.Instr, t ir.Type) {
	if instr.Type == ir.Void {
		c.operand(instr, len(instr.Args)-1, t)
	} else if instr.Type.Repr() != t.Repr() {
		c.fail(instr, "`%s` gives %s here, not %s", instr.Op, t, instr.Type)
	}
}

func (c *checker) checkCall(instr *ir.Instr) {
	callee := instr.Func
	if !callee.Is(ir.Direct) || len(instr.Args) != len(callee.Params) || instr.Type.Repr() != callee.Result.Repr() {
		c.fail(instr, "the call does not fit a direct function: %s", callee.Header())
		return
	}
	for n, param := range callee.Params {
		c.operand(instr, n, param.Type)
	}
}

func (c *checker) checkConversion(instr *ir.Instr) {
	if len(instr.Args) == 0 {
		return
	}
	from, to := instr.Args[0].Type.Repr(), instr.Type.Repr()
	switch instr.Op {
	case ir.OpBox:
		c.require(from == ir.F64 || from == ir.I32 || from == ir.I1, instr, "takes f64, i32 or i1")
	case ir.OpUnbox:
		c.require(to == ir.F64 || to == ir.I1, instr, "gives f64 or i1")
	case ir.OpZExt:
		c.require(from == ir.I1 && to == ir.I32 || from == ir.I32 && to == ir.I64, instr, "widens i1 to i32, or i32 to i64")
	case ir.OpTrunc:
		c.require(from == ir.I64 || from == ir.Value, instr, "takes i64 or value")
	case ir.OpBitcast:
		c.require(slices.Contains(ofWidth[8], from) && slices.Contains(ofWidth[8], to), instr, "needs two 64-bit types")
	case ir.OpMemLoad, ir.OpMemStore:
		if instr.Op == ir.OpMemStore {
			to = instr.Args[2].Type.Repr()
		}
		c.require(slices.Contains(ofWidth[instr.Index], to), instr, "has a width that does not fit its type")
	}
}

// ofWidth lists the types that a memory access of so many bytes can have.
var ofWidth = map[int][]ir.Type{1: {ir.I32}, 2: {ir.I32}, 4: {ir.I32}, 8: {ir.I64, ir.F64, ir.Value}}
