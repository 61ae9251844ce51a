package view

import (
	"strings"

	"unwind/compiler/ir"
	"unwind/internal/llvmtext"
)

// Origin is what the last stage of the IR knows and LLVM forgets: which instruction each of its own
// comes from, and why each edge is taken. Blocks keep their names through LLVM, so edges can be
// found again.
type Origin struct {
	marks map[llvmtext.Location]mark
	edges map[[3]string]Edge // by function, start and end; with no start, any edge to that end
	names Names              // set if the source is LLVM IR, C or C++
}

// mark is the instruction that a location stands for.
type mark struct {
	pos Range
	id  int
}

// Mark returns a copy of a module from which to make listings of LLVM IR and assembly, and their
// origin.
//
// LLVM carries only a line and a column along, and in a.b(c) three instructions start at one
// column. So in the copy a column is the instruction's number among those of its line. Locations
// do not change the code that LLVM makes.
func Mark(m *ir.Module) (*ir.Module, *Origin) {
	const lastColumn = 0xFFFF // LLVM has 16 bits for one, and 0 stands for the whole line.
	marked, o := m.Clone(), NewOrigin(IR(m))
	clear(o.marks)
	used := map[int32]int32{}
	number := func(pos *ir.Pos, id int) {
		used[pos.Line]++
		column := used[pos.Line]
		if pos.Line == 0 || column > lastColumn {
			column = 0
		} else {
			o.marks[llvmtext.Location{Line: int(pos.Line), Column: int(column)}] = mark{rangeOf(*pos), id}
		}
		pos.Column = column
	}
	for _, f := range marked.Funcs {
		number(&f.Pos, 0)
		for instr := range f.AllInstrs() {
			number(&instr.Pos, instr.ID)
		}
	}
	return marked, o
}

// NewOrigin reads the listing of a module that went to LLVM with its own columns. Of expressions
// that start together it can give only the outermost; [Mark] tells them apart.
func NewOrigin(last *Listing) *Origin {
	o := &Origin{marks: map[llvmtext.Location]mark{}, edges: map[[3]string]Edge{}}
	for _, line := range last.Lines {
		if line.Pos[0] > 0 {
			o.marks[llvmtext.Location{Line: int(line.Pos[0]), Column: int(line.Pos[1])}] = mark{pos: line.Pos}
		}
	}
	for _, f := range last.Functions {
		for _, edge := range f.Graph.Edges {
			if edge.Later {
				continue
			}
			o.edges[[3]string{f.Name, edge.From, edge.To}] = edge
			anyStart := [3]string{f.Name, "", edge.To}
			if other, ok := o.edges[anyStart]; ok && other.Kind != edge.Kind {
				edge.Kind = Normal
			}
			o.edges[anyStart] = edge
		}
	}
	return o
}

// place gives a line the instruction that LLVM's location stands for. Where LLVM has merged several
// instructions of one source line, only that line is known.
func (o *Origin) place(line Line, at llvmtext.Location) Line {
	if from, ok := o.marks[at]; ok {
		line.Pos, line.ID = from.pos, from.id
	} else if at.Line > 0 && !o.isForeign() { // Its line might be one of another file.
		line.Pos = Range{int32(at.Line), 1, int32(at.Line) + 1, 1}
	}
	return line
}

// explain gives a plain branch the kind of the edge that it was lowered from.
func (o *Origin) explain(function string, edge Edge) Edge {
	if edge.Kind != Normal {
		return edge
	}
	// llc can make several blocks of one, and those after the first have a label after the name.
	from, _, _ := strings.Cut(edge.From, " ")
	lowered, ok := o.edges[[3]string{function, from, edge.To}]
	if !ok {
		lowered, ok = o.edges[[3]string{function, "", edge.To}]
	}
	if ok && lowered.Kind != Normal {
		edge.Kind, edge.Label = lowered.Kind, lowered.Label
	}
	return edge
}

// builder collects the listing of a text that was not printed from Unwind's IR.
type builder struct {
	Listing
	origin *Origin
	open   *Function
}

func newBuilder(language string, origin *Origin) *builder {
	return &builder{Listing: Listing{Language: language, Lines: []Line{}, Functions: []Function{}}, origin: origin}
}

func (b *builder) beginFunction(name string, header Line) {
	if len(b.Lines) > 0 {
		b.Lines = append(b.Lines, Line{})
	}
	b.open = &Function{Name: name, Pos: header.Pos, Start: len(b.Lines), Graph: Graph{Nodes: []Node{}}}
	b.Lines = append(b.Lines, header)
}

// beginBlock starts a node at the next line.
func (b *builder) beginBlock(name string) {
	b.open.Graph.Nodes = append(b.open.Graph.Nodes, Node{Name: name, Start: len(b.Lines), End: len(b.Lines)})
}

// block returns the name of the open block, or nothing before the first.
func (b *builder) block() string {
	if nodes := b.open.Graph.Nodes; len(nodes) > 0 {
		return nodes[len(nodes)-1].Name
	}
	return ""
}

func (b *builder) add(line Line) {
	line.Block = b.block()
	b.Lines = append(b.Lines, line)
	if nodes := b.open.Graph.Nodes; len(nodes) > 0 {
		nodes[len(nodes)-1].End = len(b.Lines)
	}
}

func (b *builder) edge(to, kind, label string) {
	if from := b.block(); from != "" {
		b.open.Graph.Edges = append(b.open.Graph.Edges, Edge{From: from, To: to, Kind: kind, Label: label})
	}
}

func (b *builder) endFunction() {
	f := b.open
	for n, edge := range f.Graph.Edges {
		f.Graph.Edges[n] = b.origin.explain(f.Name, edge)
	}
	f.Graph.finish()
	f.End = len(b.Lines)
	b.Functions, b.open = append(b.Functions, *f), nil
}
