package passes

import "unwind/compiler/ir"

// worklist is a first-in, first-out queue that holds nothing twice. An analysis pushes whatever its
// latest finding may have changed, and has reached its fixed point when the list is empty.
type worklist[T comparable] struct {
	items  []T
	queued map[T]bool
}

func (w *worklist[T]) push(items ...T) {
	if w.queued == nil {
		w.queued = map[T]bool{}
	}
	for _, item := range items {
		if !w.queued[item] {
			w.queued[item] = true
			w.items = append(w.items, item)
		}
	}
}

// drain calls visit until the list is empty. Visit may push, even the item that it was given.
func (w *worklist[T]) drain(visit func(T)) {
	for len(w.items) > 0 {
		item := w.items[0]
		w.items = w.items[1:]
		delete(w.queued, item)
		visit(item)
	}
}

// reachable returns the blocks that can be reached from start, breadth first, along the edges that
// successors gives.
func reachable(start *ir.Block, successors func(*ir.Block) []*ir.Block) []*ir.Block {
	found := []*ir.Block{start}
	seen := map[*ir.Block]bool{start: true}
	for n := 0; n < len(found); n++ {
		for _, succ := range successors(found[n]) {
			if !seen[succ] {
				seen[succ] = true
				found = append(found, succ)
			}
		}
	}
	return found
}

// directCallers returns the call graph backwards: for each function, those that call it directly.
func directCallers(m *ir.Module) map[*ir.Func][]*ir.Func {
	callers := map[*ir.Func][]*ir.Func{}
	for _, f := range m.Funcs {
		for instr := range f.AllInstrs() {
			if instr.Op == ir.OpCallDirect {
				callers[instr.Func] = appendUnlessLast(callers[instr.Func], f)
			}
		}
	}
	return callers
}

// appendUnlessLast keeps a list free of repeats, as long as the repeats of an item come together.
func appendUnlessLast[T comparable](list []T, item T) []T {
	if len(list) > 0 && list[len(list)-1] == item {
		return list
	}
	return append(list, item)
}
