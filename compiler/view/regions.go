package view

import (
	"cmp"
	"slices"
	"strconv"

	"unwind/compiler/ir"
)

// Structured IR has no edges. They follow from what each op means, so this file walks the regions
// as control would, and carries along the edges that have a start but no end yet.

// loose is the edges that lead to whatever comes next.
type loose []Edge

// exit is a way out of a region that must first run the cleanups around it.
type exit struct {
	label string    // break, continue, goto, return or unwind
	owner *ir.Instr // the construct that it stays inside; nil to leave the function
	to    string    // the node that it lands on; empty for what follows the owner
}

// construct is a structured instruction whose region is being walked.
type construct struct {
	instr   *ir.Instr
	handler *ir.Block // where an exception goes, if the construct catches it
	cleanup *ir.Block // what runs on the other exits
	exits   []exit    // those that have entered the cleanup
	after   loose
}

type regionWalk struct {
	Graph
	f     *ir.Func
	at    lineIndex
	open  []*construct
	parts map[*ir.Block]int
}

func structuredGraph(f *ir.Func, at lineIndex) Graph {
	w := &regionWalk{f: f, at: at, parts: map[*ir.Block]int{}}
	for _, b := range f.Blocks {
		w.run(b, b.Instrs, 0, w.enter(b, 0, nil), nil)
	}
	return w.Graph
}

func (w *regionWalk) land(edges loose, to string) {
	for _, edge := range edges {
		edge.To = to
		w.Edges = append(w.Edges, edge)
	}
}

func (edges loose) as(kind, label string) loose {
	edges = slices.Clone(edges)
	for n := range edges {
		if edges[n].Kind == Normal && edges[n].Label != "" && edges[n].Label != label {
			edges[n].Kind = kind // A branch's own label says more.
			continue
		}
		edges[n].Kind, edges[n].Label = kind, label
	}
	return edges
}

func (w *regionWalk) leaving(node int, kind, label string) loose {
	return loose{{From: w.Nodes[node].Name, Kind: kind, Label: label}}
}

// enter starts the node that holds a region's label.
func (w *regionWalk) enter(b *ir.Block, box int, in loose) int {
	if isCleanup(b.Name) {
		in = slices.Clone(in)
		for n, edge := range in {
			in[n].Kind, in[n].Label = Cleanup, cmp.Or(edge.Label, "cleanup")
		}
	}
	w.land(in, b.Name)
	w.Nodes = append(w.Nodes, Node{Name: b.Name, Start: w.at.labels[b], End: w.at.labels[b] + 1, Region: box})
	return len(w.Nodes) - 1
}

// region walks one region of the innermost construct, in a box of its own.
func (w *regionWalk) region(b *ir.Block, parent int, in loose) loose {
	w.Regions = append(w.Regions, Region{Label: b.Name, Parent: parent})
	box := len(w.Regions)
	return w.run(b, b.Instrs, box, w.enter(b, box, in), nil)
}

// run walks instructions of b. They extend the given node or, if it is -1, follow the loose edges.
func (w *regionWalk) run(b *ir.Block, instrs []*ir.Instr, box, node int, in loose) loose {
	for n, instr := range instrs {
		line := w.at.line(instr)
		if node < 0 {
			w.parts[b]++
			node = len(w.Nodes)
			w.Nodes = append(w.Nodes, Node{Name: b.Name + "+" + strconv.Itoa(w.parts[b]), Start: line, Region: box})
			w.land(in, w.Nodes[node].Name)
		}
		w.Nodes[node].End = line + 1
		if instr.MayThrow() {
			w.leave(w.leaving(node, Unwind, "unwind"), exit{label: "unwind"})
		}
		switch {
		case instr.Op == ir.OpDefer && len(instr.Regions) == 2:
			rest := func(in loose) loose { return w.run(b, instrs[n+1:], box, -1, in) }
			return w.guarded(instr, box, w.leaving(node, Normal, ""), rest, instr.Regions[0], instr.Regions[1])
		case len(instr.Regions) > 0:
			in, node = w.construct(instr, box, node), -1
		case instr.EndsBlock():
			w.jump(instr, node)
			in, node = nil, -1
		}
	}
	if node >= 0 {
		return w.leaving(node, Normal, "")
	}
	return in
}

func (w *regionWalk) jump(instr *ir.Instr, node int) {
	way := exit{label: instr.Op.String()}
	if instr.Op != ir.OpReturn && len(instr.Targets) == 0 {
		return
	}
	kind := Normal
	for _, target := range instr.Targets {
		if target.Func != w.f {
			w.land(w.leaving(node, Normal, way.label), w.target(w.f, target))
			return
		}
		way.owner = target.Parent
		switch {
		case instr.Op == ir.OpGoto:
			way.to = target.Name
		case instr.Op == ir.OpContinue && target.Parent != nil:
			way.to = target.Parent.Regions[len(target.Parent.Regions)-1].Name
		}
		if instr.Op == ir.OpGoto && isCleanup(target.Name) {
			kind, way.label = Cleanup, "cleanup"
		}
	}
	w.leave(w.leaving(node, kind, way.label), way)
}

// leave takes edges outward, to the first construct that has a say in the exit.
func (w *regionWalk) leave(edges loose, way exit) {
	throws := way.label == "unwind"
	for _, c := range slices.Backward(w.open) {
		switch {
		case c.instr == way.owner && way.to == "":
			c.after = append(c.after, edges...)
		case c.instr == way.owner:
			w.land(edges, way.to)
		case throws && c.handler != nil:
			w.land(edges, c.handler.Name)
		case c.cleanup != nil:
			if !throws {
				edges = edges.as(Cleanup, way.label)
			}
			w.land(edges, c.cleanup.Name)
			if !slices.Contains(c.exits, way) {
				c.exits = append(c.exits, way)
			}
		default:
			continue
		}
		return
	}
}

// within walks with a construct open, and returns the edges that break out of it.
func (w *regionWalk) within(c *construct, walk func() loose) loose {
	w.open = append(w.open, c)
	out := walk()
	w.open = w.open[:len(w.open)-1]
	return append(out, c.after...)
}

// guarded walks a body, its cleanup and its handler. Either of the last two may be nil.
func (w *regionWalk) guarded(instr *ir.Instr, box int, in loose, body func(loose) loose, cleanup, handler *ir.Block) loose {
	c := &construct{instr: instr, cleanup: cleanup, handler: handler}
	out := w.within(c, func() loose { return body(in) })
	side := func(b *ir.Block, in loose) loose {
		return w.within(&construct{instr: instr}, func() loose { return w.region(b, box, in) })
	}
	if cleanup != nil {
		end := side(cleanup, out.as(Cleanup, "normal"))
		for _, way := range c.exits {
			if way.label == "unwind" {
				w.leave(end.as(Unwind, "unwind"), way)
			} else {
				w.leave(end.as(Cleanup, way.label), way)
			}
		}
		if len(out) > 0 {
			out = end
		}
	}
	if handler != nil {
		out = append(out, side(handler, nil)...)
	}
	return out
}

// construct walks the regions of an instruction that ends the given node.
func (w *regionWalk) construct(instr *ir.Instr, box, node int) loose {
	regions, next := instr.Regions, w.leaving(node, Normal, "")
	first := func(in loose) loose { return w.region(regions[0], box, in) }
	switch {
	case instr.Op == ir.OpTry && len(regions) == 2:
		return w.guarded(instr, box, next, first, nil, regions[1])
	case instr.Op == ir.OpTryFinally && len(regions) == 2:
		return w.guarded(instr, box, next, first, regions[1], nil)
	case instr.Op == ir.OpCleanup && len(regions) == 3:
		return w.guarded(instr, box, next, first, regions[1], regions[2])
	}
	return w.within(&construct{instr: instr}, func() loose {
		if instr.Op == ir.OpIf || instr.Op == ir.OpDispatch || instr.Op.Is(ir.Suspension) {
			return w.choice(instr, box, node)
		}
		for _, region := range regions {
			next = w.region(region, box, next)
		}
		if instr.Op == ir.OpLoop {
			w.land(next.as(Normal, "repeat"), regions[0].Name)
			return nil
		}
		return next
	})
}

// choice walks regions of which at most one runs.
func (w *regionWalk) choice(instr *ir.Instr, box, node int) (out loose) {
	for n, region := range instr.Regions {
		kind, label := Normal, strconv.FormatBool(n == 0)
		if instr.Op.Is(ir.Suspension) {
			kind, label = Resume, resumeLabel(n+1)
		} else if instr.Op == ir.OpDispatch && n < len(instr.Cases) {
			kind, label = Cleanup, completionLabel(instr.Cases[n])
		}
		out = append(out, w.region(region, box, w.leaving(node, kind, label))...)
	}
	if instr.Op.Is(ir.Suspension) {
		return append(out, w.leaving(node, Resume, resumeLabel(0))...)
	}
	if instr.Op == ir.OpIf && len(instr.Regions) == 1 {
		return append(out, w.leaving(node, Normal, "false")...)
	}
	return out
}
