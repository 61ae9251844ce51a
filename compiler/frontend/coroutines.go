package frontend

import (
	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/abi"
	"unwind/compiler/ir"
)

// A suspension has a continuation for each way of being resumed. Those for throw() and return()
// are an ordinary throw and return, so the finally pass routes them like any other exit.

func (l *lowerer) continuation(suspension *ir.Instr, name string, body func(sent *ir.Instr)) {
	l.region(suspension, name, func() { body(l.Emit(ir.OpResumed).Named("sent")) })
}

func (l *lowerer) await(value *ir.Instr) *ir.Instr {
	await := l.Emit(ir.OpAwait, value)
	l.continuation(await, "await.throw", func(reason *ir.Instr) { l.Rethrow(reason) })
	return await
}

// awaitIfAsync is for the places where an async generator awaits and a plain one does not.
func (l *lowerer) awaitIfAsync(value *ir.Instr) *ir.Instr {
	if l.fn.async {
		return l.await(value)
	}
	return value
}

func (l *lowerer) yield(node *ts.Node) *ir.Instr {
	value := ir.Undefined()
	if node.Expression() != nil {
		value = l.value(node.Expression())
	}
	if node.AsYieldExpression().AsteriskToken != nil {
		return l.delegate(value, describe(node.Expression()))
	}
	yield := l.Emit(ir.OpYield, l.awaitIfAsync(value))
	l.continuation(yield, "yield.throw", func(sent *ir.Instr) { l.Emit(ir.OpThrow, sent) })
	l.continuation(yield, "yield.return", func(sent *ir.Instr) { l.Emit(ir.OpReturn, l.awaitIfAsync(sent)) })
	return yield
}

// delegation is the state of a yield*: how the generator was last resumed, and with what.
type delegation struct {
	mode, sent *ir.Slot
	loop       *ir.Block
}

// delegate lowers yield*, a loop that passes each resumption on to the inner iterator.
func (l *lowerer) delegate(iterable *ir.Instr, written string) *ir.Instr {
	open := ir.OpIterOpen
	if l.fn.async {
		open = ir.OpIterOpenAsync
	}
	iterator := l.emitText(open, written, iterable).Named("inner")
	d := delegation{mode: l.f.NewSlot("mode", ir.I32), sent: l.f.NewSlot("sent", ir.Value)}
	l.Store(d.mode, ir.Int32(abi.ResumeNext))
	l.Store(d.sent, ir.Undefined())
	l.region(l.Emit(ir.OpLoop), "delegate", func() {
		d.loop = l.Block
		mode, sent := l.Load(d.mode), l.Load(d.sent)
		returning := l.Emit(ir.OpIEq, mode, ir.Int32(abi.ResumeReturn)).Named("returning")
		result := l.Emit(ir.OpIterCall, iterator, mode, sent).Named("result")
		l.when(l.isHole(result), func() {
			l.when(returning, func() { l.Emit(ir.OpReturn, l.awaitIfAsync(sent)) })
			l.callReturn(iterator, l.fn.async)
			l.Emit(ir.OpThrow, l.emitText(ir.OpTypeError, "The iterator does not provide a 'throw' method"))
		})
		result = l.awaitIfAsync(result)
		l.when(l.isDone(result), func() {
			value := l.Emit(ir.OpGet, result, ir.String("value"))
			l.when(returning, func() { l.Emit(ir.OpReturn, value) })
			l.Store(d.sent, value)
			l.Goto(ir.OpBreak, d.loop)
		})
		l.passOn(d, result)
	})
	return l.Load(d.sent)
}

// passOn yields what the inner iterator gave, and notes how the generator is resumed.
func (l *lowerer) passOn(d delegation, result *ir.Instr) {
	again := func(mode int, sent *ir.Instr) {
		l.Store(d.mode, ir.Int32(mode))
		l.Store(d.sent, sent)
		l.Goto(ir.OpContinue, d.loop)
	}
	var yield *ir.Instr
	if l.fn.async {
		yield = l.Emit(ir.OpYield, l.Emit(ir.OpGet, result, ir.String("value")))
	} else {
		yield = l.Emit(ir.OpYieldResult, result)
	}
	l.continuation(yield, "yield.throw", func(sent *ir.Instr) { again(abi.ResumeThrow, sent) })
	l.continuation(yield, "yield.return", func(sent *ir.Instr) {
		if l.fn.async {
			sent = l.Emit(ir.OpAwait, sent)
			l.continuation(sent, "await.throw", func(reason *ir.Instr) { again(abi.ResumeThrow, reason) })
		}
		again(abi.ResumeReturn, sent)
	})
	again(abi.ResumeNext, yield)
}
