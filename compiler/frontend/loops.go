package frontend

import (
	"slices"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

func isLoop(node *ts.Node) bool {
	switch node.Kind {
	case ts.KindWhileStatement, ts.KindDoStatement, ts.KindForStatement, ts.KindForInStatement, ts.KindForOfStatement:
		return true
	}
	return false
}

func (l *lowerer) loopStatement(node *ts.Node, labels []string) {
	body := func() { l.statement(node.Statement(), true) }
	switch {
	case node.Kind == ts.KindWhileStatement:
		l.loop(labels, func() { l.leaveUnless(node.Expression()); body() }, nil)
	case node.Kind == ts.KindDoStatement:
		l.loop(labels, body, func() { l.leaveUnless(node.Expression()) })
	case node.Kind == ts.KindForStatement:
		l.forStatement(node, labels)
	case node.Kind == ts.KindForInStatement:
		if head := node.Initializer(); head.Kind == ts.KindVariableDeclarationList && declarationsOf(head)[0].Initializer() != nil {
			l.declarations(head)
		}
		keys := l.Emit(ir.OpKeysOpen, l.subjectOf(node)).Named("keys")
		l.loop(labels, func() { l.iterationUntilHole(node, ir.OpKeysNext, keys) }, nil)
	case node.AsForInOrOfStatement().AwaitModifier != nil:
		l.forAwait(node, labels)
	default:
		l.iterate(l.subjectOf(node), describe(node.Expression()), func(iterator *ir.Instr) {
			l.loop(labels, func() { l.iterationUntilHole(node, ir.OpIterNext, iterator) }, nil)
		})
	}
}

// loop makes a loop, whose step may be nil.
func (l *lowerer) loop(labels []string, body, step func()) {
	owner, name := l.Emit(ir.OpLoop), "loop"
	if len(labels) > 0 {
		name = labels[0]
	}
	first := owner.AddRegion(name)
	l.loops++
	l.withJump(jumpTarget{labels, first, ts.KindForStatement}, func() {
		if l.In(first, body); step != nil {
			l.region(owner, name+".step", step)
		}
	})
	l.loops--
}

// leaveIf leaves the innermost loop.
func (l *lowerer) leaveIf(condition *ir.Instr) {
	if condition.Op != ir.OpConst || condition.Bits != 0 {
		l.region(l.Emit(ir.OpIf, condition), "loop.exit", func() { l.Goto(ir.OpBreak, l.jumps[len(l.jumps)-1].region) })
	}
}

func (l *lowerer) leaveUnless(condition *ts.Node) {
	if condition != nil {
		defer l.at(condition)()
		l.leaveIf(l.not(l.condition(condition)))
	}
}

func (l *lowerer) forStatement(node *ts.Node, labels []string) {
	s, head, scope := node.AsForStatement(), node.Initializer(), l.scopes[node]
	renew := func() {
		if scope.layout != nil && head.Flags&ts.NodeFlagsLet != 0 {
			l.Emit(ir.OpRenew).Layout = scope.layout
		}
	}
	l.enter(scope, false, func() {
		closures := len(l.pending)
		if head != nil && head.Kind == ts.KindVariableDeclarationList {
			l.declarations(head)
		} else {
			l.discard(head)
		}
		if len(l.pending) > closures { // those keep the variables as they were before the first iteration
			renew()
		}
		l.loop(labels, func() {
			l.leaveUnless(s.Condition)
			l.statement(s.Statement, true)
		}, func() {
			renew()
			l.discard(s.Incrementor)
		})
	})
}

// subjectOf lowers what a for...in or for...of goes over, with the loop's variables in their dead zone.
func (l *lowerer) subjectOf(node *ts.Node) *ir.Instr {
	subject := func() *ir.Instr { return l.value(node.Expression()) }
	l.Pos = l.file.span(ts.Start(l.file.Text, node.Initializer()), node.Expression().End())
	if s := *l.scopes[node]; slices.ContainsFunc(s.order, func(b *binding) bool { return b.checked }) {
		if s.resources, s.awaits = 0, false; s.needsEnvironment() {
			s.layout = l.layoutOf(l.scopes[node])
		}
		return l.enterFor(&s, subject)
	}
	return subject()
}

func (l *lowerer) iterationUntilHole(node *ts.Node, next ir.Op, source *ir.Instr) {
	item := l.Emit(next, source)
	l.leaveIf(l.isHole(item))
	l.iteration(node, item)
}

// iteration binds the loop's variable to one item and runs the body.
func (l *lowerer) iteration(node *ts.Node, item *ir.Instr) {
	l.enter(l.scopes[node], true, func() {
		switch head := node.Initializer(); {
		case head.Kind != ts.KindVariableDeclarationList:
			l.bind(head, item, false)
		case isUsing(head):
			l.acquire(l.uses[declarationsOf(head)[0].Name()].binding, item, isAwaitUsing(head))
		default:
			l.bind(declarationsOf(head)[0].Name(), item, true)
		}
		l.statement(node.Statement(), true)
	})
}

// iterate opens an iteration for body, and closes it however body is left.
func (l *lowerer) iterate(iterable *ir.Instr, written string, body func(iterator *ir.Instr)) {
	iterator := l.emitText(ir.OpIterOpen, written, iterable).Named("iterator")
	l.block("iteration", func() {
		l.deferred(func() { l.Emit(ir.OpIterClose, iterator) }, func(exception *ir.Instr) *ir.Instr {
			l.Emit(ir.OpIterAbort, iterator)
			return exception
		})
		body(iterator)
	})
}

// forAwait closes the iterator only if the loop is left while an item is being handled.
func (l *lowerer) forAwait(node *ts.Node, labels []string) {
	iterator := l.emitText(ir.OpIterOpenAsync, describe(node.Expression()), l.subjectOf(node)).Named("iterator")
	open := l.f.NewSlot("open", ir.I1)
	l.Store(open, ir.Bool(false))
	l.block("iteration", func() {
		closeIfOpen := func() { l.when(l.Load(open), func() { l.callReturn(iterator, true) }) }
		l.deferred(closeIfOpen, func(exception *ir.Instr) *ir.Instr {
			owner := l.Emit(ir.OpTry)
			l.region(owner, "try", closeIfOpen)
			l.handler(owner, "ignore.pad", func(*ir.Instr) {})
			return exception
		})
		l.loop(labels, func() {
			l.Store(open, ir.Bool(false))
			result := l.await(l.Emit(ir.OpIterCall, iterator, ir.Int32(abi.ResumeNext), ir.Hole())).Named("result")
			l.leaveIf(l.isDone(result))
			item := l.Emit(ir.OpGet, result, ir.String("value"))
			l.Store(open, ir.Bool(true))
			l.iteration(node, item)
		}, nil)
	})
}

// isDone checks what an iterator gave, and tells whether it is the end.
func (l *lowerer) isDone(result *ir.Instr) *ir.Instr {
	l.Emit(ir.OpIterResult, result)
	return l.truth(l.Emit(ir.OpGet, result, ir.String("done")))
}

// callReturn calls an iterator's return method, if it has one.
func (l *lowerer) callReturn(iterator *ir.Instr, async bool) {
	result := l.Emit(ir.OpIterCall, iterator, ir.Int32(abi.ResumeReturn), ir.Hole())
	l.when(l.not(l.isHole(result)), func() {
		if async {
			result = l.await(result)
		}
		l.Emit(ir.OpIterResult, result)
	})
}
