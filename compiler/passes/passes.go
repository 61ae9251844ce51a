// Package passes holds the compiler's passes after build, each in the files that bear its name.
// Package compiler has the table that orders them.
package passes

import (
	"fmt"

	"unwind/compiler/ir"
)

// Run is one run of one pass over a module, which it changes in place.
type Run struct {
	Module *ir.Module
	Notes  []Note
	Func   *ir.Func // the function being worked on, so that a crash can name it

	Explains bool // someone will read this stage, so an analysis should leave its findings as remarks

	kinds *inference // what the step types/infer hands to types/unbox
}

// Step is one part of a pass, after which the module is sound, so that it can be shown and run.
// To run a pass's steps in order is to run the pass.
type Step struct {
	Name    string
	Purpose string
	File    string // the file of this package that has its code
	Run     func(*Run)
}

// Note is something that a pass has to tell the user.
type Note struct {
	Pos     ir.Pos
	Message string
	Refusal bool
}

func (r *Run) note(pos ir.Pos, format string, args ...any) {
	r.Notes = append(r.Notes, Note{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

func (r *Run) refuse(pos ir.Pos, format string, args ...any) {
	r.Notes = append(r.Notes, Note{pos, fmt.Sprintf(format, args...), true})
}

// each calls pass for each function that the module has now.
func (r *Run) each(pass func(*ir.Func)) {
	for _, r.Func = range r.Module.Funcs {
		pass(r.Func)
	}
	r.Func = nil
}

// queue is a first-in, first-out worklist that holds nothing twice.
type queue[T comparable] struct {
	items  []T
	queued map[T]bool
}

func (q *queue[T]) push(items ...T) {
	if q.queued == nil {
		q.queued = map[T]bool{}
	}
	for _, item := range items {
		if !q.queued[item] {
			q.queued[item], q.items = true, append(q.items, item)
		}
	}
}

// drain calls visit until the queue is empty. Visit may push.
func (q *queue[T]) drain(visit func(T)) {
	for len(q.items) > 0 {
		item := q.items[0]
		q.items = q.items[1:]
		delete(q.queued, item)
		visit(item)
	}
}

// directCallers returns, for each function, those that call it directly.
func directCallers(m *ir.Module) map[*ir.Func][]*ir.Func {
	callers := map[*ir.Func][]*ir.Func{}
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if list := callers[instr.Func]; instr.Op == ir.OpCallDirect && (len(list) == 0 || list[len(list)-1] != f) {
				callers[instr.Func] = append(list, f)
			}
		}
	}
	return callers
}
