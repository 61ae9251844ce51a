package view

import (
	"strings"

	"unwind/internal/llvmtext"
)

// Origin is what the last stage of the IR knows and LLVM forgets: where each source range ends,
// and why each edge is taken. Blocks keep their names through LLVM, so both can be found again.
type Origin struct {
	ranges map[[2]int32]Range
	edges  map[[3]string]Edge // by function, start and end; with no start, any edge to that end
}

// NewOrigin reads the listing from which LLVM IR was made.
func NewOrigin(last *Listing) *Origin {
	o := &Origin{map[[2]int32]Range{}, map[[3]string]Edge{}}
	for _, line := range last.Lines {
		// Of expressions that start together, the outermost comes last.
		if line.Pos[0] > 0 {
			o.ranges[[2]int32{line.Pos[0], line.Pos[1]}] = line.Pos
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

// place gives a line the source range that LLVM's location stands for.
func (o *Origin) place(line Line, at llvmtext.Location) Line {
	line.Pos = o.rangeAt(at.Line, at.Column)
	return line
}

func (o *Origin) rangeAt(line, column int) Range {
	if line == 0 {
		return Range{}
	}
	start := [2]int32{int32(line), int32(max(column, 1))}
	if whole, ok := o.ranges[start]; ok {
		return whole
	}
	return Range{start[0], start[1], start[0], start[1] + 1}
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
