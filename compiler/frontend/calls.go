package frontend

import (
	"slices"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// chain lowers an optional chain: a region that each ?. leaves early, with the given result.
func (l *lowerer) chain(cutShort *ir.Instr, body func() *ir.Instr) *ir.Instr {
	slot, outer := l.f.NewSlot("tmp", ir.Value), l.chainExit
	l.Store(slot, cutShort)
	l.block("chain", func() {
		l.chainExit = l.Block
		l.Store(slot, l.box(body()))
	})
	l.chainExit = outer
	return l.Load(slot)
}

// link lowers an access or a call, inside the optional chain that it may be part of.
func (l *lowerer) link(node *ts.Node) *ir.Instr {
	node = unwrap(node)
	defer l.at(node)()
	if node.Kind == ts.KindCallExpression {
		return l.call(node)
	}
	return l.reference(node).get()
}

// continuesChain reports whether a node is the next link after its own expression.
func continuesChain(node *ts.Node) bool {
	return inOptionalChain(node) && inOptionalChain(node.Expression())
}

// objectOf lowers what comes before the dot, bracket or parenthesis of a link.
func (l *lowerer) objectOf(node *ts.Node) *ir.Instr {
	if continuesChain(node) {
		return l.guarded(node, l.box(l.link(node.Expression())))
	}
	return l.guarded(node, l.value(node.Expression()))
}

func (l *lowerer) guarded(link *ts.Node, value *ir.Instr) *ir.Instr {
	if link.QuestionDotToken() != nil {
		l.when(l.Emit(ir.OpNullish, value), func() { l.Goto(ir.OpBreak, l.chainExit) })
	}
	return value
}

func (l *lowerer) call(node *ts.Node) *ir.Instr {
	if name := l.importedCall(node); name != "" {
		return l.callImported(name, node)
	}
	if result := l.machineCall(node); result != nil {
		return result
	}
	callee := node.Expression()
	if callee.Kind == ts.KindSuperKeyword {
		return l.superCall(node.Arguments())
	}
	if callee.Kind == ts.KindImportKeyword {
		args := append(l.values(node.Arguments()), ir.Undefined())
		return l.Emit(ir.OpImport, args[0], args[1])
	}
	var fn, this *ir.Instr
	if l.hasReceiver(unwrap(callee)) {
		fn, this = l.method(unwrap(callee), continuesChain(node))
		l.guarded(node, fn)
	} else {
		fn, this = l.objectOf(node), ir.Undefined()
	}
	return l.invoke(ir.OpCall, describe(callee), fn, this, node.Arguments())
}

func (l *lowerer) hasReceiver(callee *ts.Node) bool {
	return isAccess(callee) || l.withs[callee] != nil
}

// method reads a property that is about to be called, and gives its receiver too.
func (l *lowerer) method(access *ts.Node, inChain bool) (fn, this *ir.Instr) {
	defer l.at(access)()
	if access.Kind == ts.KindIdentifier {
		return l.withCallee(access)
	}
	if inChain || !inOptionalChain(access) {
		target := l.reference(access)
		if fn = target.get(); fn.Op == ir.OpGet {
			fn.Name = fn.Args[1].Text
		}
		return fn, target.receiver
	}
	receiver := l.f.NewSlot("receiver", ir.Value) // as in (a?.b)()
	l.Store(receiver, ir.Undefined())
	fn = l.chain(ir.Undefined(), func() *ir.Instr {
		fn, this := l.method(access, true)
		l.Store(receiver, this)
		return fn
	})
	return fn, l.Load(receiver)
}

func hasSpread(nodes []*ts.Node) bool {
	return slices.ContainsFunc(nodes, func(node *ts.Node) bool { return node.Kind == ts.KindSpreadElement })
}

// invoke lowers the arguments and the call or new itself. The second operand is `this` or new.target.
func (l *lowerer) invoke(op ir.Op, written string, fn, second *ir.Instr, args []*ts.Node) *ir.Instr {
	if !hasSpread(args) {
		return l.emitText(op, written, append([]*ir.Instr{fn, second}, l.values(args)...)...)
	}
	spread := ir.OpCallSpread
	if op == ir.OpNew {
		spread = ir.OpNewSpread
	}
	return l.emitText(spread, written, fn, second, l.arrayOf(args))
}
