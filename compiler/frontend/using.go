package frontend

import (
	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/ir"
)

// deferred guards the rest of the region. On an exception, onThrow gives the one to pass on.
func (l *lowerer) deferred(onExit func(), onThrow func(exception *ir.Instr) *ir.Instr) {
	owner := l.Emit(ir.OpDefer)
	l.region(owner, "cleanup", onExit)
	l.handler(owner, "cleanup.pad", func(exception *ir.Instr) { l.Rethrow(onThrow(exception)) })
}

// always is deferred for a cleanup that is the same on every exit and throws nothing.
func (l *lowerer) always(cleanup func()) {
	l.deferred(cleanup, func(exception *ir.Instr) *ir.Instr {
		cleanup()
		return exception
	})
}

// disposal is the state of a scope with several resources, one of them async. An `await using` of
// null must still cost an await, but one await, for it or for another resource, pays for them all.
type disposal struct{ awaits *ir.Slot }

const (
	awaitNotNeeded = iota
	awaitOwed
	awaitDone
)

func disposalOf(s *scope) *disposal {
	if s.awaits && s.resources > 1 {
		return &disposal{}
	}
	return nil
}

// startDisposal comes before the scope's first resource. The scope's own start would be too soon,
// as a generator's parameters share it, and they are bound before it can await.
func (l *lowerer) startDisposal(d *disposal) {
	if d != nil && d.awaits == nil {
		d.awaits = l.f.NewSlot("awaits", ir.I32)
		l.Store(d.awaits, ir.Int32(awaitNotNeeded))
		l.always(func() { l.payAwait(d) })
	}
}

func (l *lowerer) moveAwaits(d *disposal, from, to int, then func()) {
	l.when(l.Emit(ir.OpIEq, l.Load(d.awaits), ir.Int32(from)), func() {
		l.Store(d.awaits, ir.Int32(to))
		then()
	})
}

func (l *lowerer) payAwait(d *disposal) {
	if d != nil {
		l.moveAwaits(d, awaitOwed, awaitNotNeeded, func() { l.await(ir.Undefined()) })
	}
}

// acquire lowers one `using` or `await using`.
func (l *lowerer) acquire(b *binding, resource *ir.Instr, async bool) {
	d := l.disposal
	l.startDisposal(d)
	method := l.Emit(ir.OpDisposer, resource, ir.Bool(async)).Named(b.name + ".dispose")
	l.write(b, resource)
	if !async {
		pay := func() {
			if d != nil {
				l.when(l.not(l.Emit(ir.OpSame, method, ir.Undefined())), func() { l.payAwait(d) })
			}
		}
		l.deferred(func() { pay(); l.Emit(ir.OpDispose, resource, method) }, func(exception *ir.Instr) *ir.Instr {
			pay()
			return l.Emit(ir.OpDisposeAbort, resource, method, exception).Named("exception")
		})
		return
	}
	dispose := func() { l.disposeAsync(d, resource, method) }
	l.deferred(dispose, func(exception *ir.Instr) *ir.Instr {
		owner := l.Emit(ir.OpTry)
		l.region(owner, "try", dispose)
		l.handler(owner, "suppress.pad", func(second *ir.Instr) { l.Emit(ir.OpThrow, l.Emit(ir.OpSuppress, second, exception)) })
		return exception
	})
}

func (l *lowerer) disposeAsync(d *disposal, resource, method *ir.Instr) {
	if d == nil {
		l.await(l.Emit(ir.OpDispose, resource, method))
		return
	}
	l.either(l.Emit(ir.OpSame, method, ir.Undefined()), func() {
		l.moveAwaits(d, awaitNotNeeded, awaitOwed, func() {})
	}, func() {
		result := l.Emit(ir.OpDispose, resource, method)
		l.Store(d.awaits, ir.Int32(awaitDone))
		l.await(result)
	})
}

// preserve lowers `using _ = preserve(...)`.
func (l *lowerer) preserve(b *binding, args []*ts.Node) {
	var kept []*ir.Instr
	if hasSpread(args) {
		kept = []*ir.Instr{l.arrayOf(args)}
	} else {
		kept = l.values(args)
	}
	token := l.Emit(ir.OpPreserveBegin, kept...).Named("token")
	if b.used {
		l.write(b, l.Emit(ir.OpObject, ir.Int32(0)))
	}
	l.always(func() { l.Emit(ir.OpPreserveEnd, token) })
}
