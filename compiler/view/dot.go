package view

import (
	"fmt"
	"strings"
	"unicode"

	"unwind/compiler/ir"
)

// DOT returns a function's control-flow graph in Graphviz's language.
func DOT(f *ir.Func) string {
	listing := listingOf(f.Lines())
	return listing.DOT(f.Name, listing.Functions[0].Graph)
}

// Each kind differs in its line and its arrowhead as well as its colour.
var edgeStyles = map[string]string{
	Normal:  `color="#475569", fontcolor="#475569"`,
	Unwind:  `color="#c2261d", fontcolor="#c2261d", style=dashed, arrowhead=empty`,
	Cleanup: `color="#0f766e", fontcolor="#0f766e", style=bold, arrowhead=diamond`,
	Resume:  `color="#7e22ce", fontcolor="#7e22ce", style="dotted,bold", arrowhead=dot`,
	Guard:   `color="#92400e", fontcolor="#92400e", style=dotted, arrowhead=box`,
}

// DOT returns a graph of the listing's lines in Graphviz's language.
func (l *Listing) DOT(name string, g Graph) string {
	var text strings.Builder
	fmt.Fprintf(&text, "digraph \"%s\" {\n", escapeDOT(name))
	text.WriteString("  graph [fontname=Courier, fontsize=10, labeljust=l, style=rounded, color=\"#94a3b8\"];\n")
	text.WriteString("  node [shape=box, fontname=Courier, fontsize=10];\n  edge [fontname=Courier, fontsize=9];\n")
	nodes, regions := make([][]Node, len(g.Regions)+1), make([][]int, len(g.Regions)+1)
	for _, node := range g.Nodes {
		nodes[node.Region] = append(nodes[node.Region], node)
	}
	for n, region := range g.Regions {
		regions[region.Parent] = append(regions[region.Parent], n+1)
	}
	var box func(int)
	box = func(region int) {
		for _, node := range nodes[region] {
			style := ""
			if node.General {
				style = `, style="dashed,filled", fillcolor="#fff4dc"`
			}
			fmt.Fprintf(&text, "  \"%s\" [label=\"%s\"%s];\n", escapeDOT(node.Name), l.label(node), style)
		}
		for _, inner := range regions[region] {
			fmt.Fprintf(&text, "  subgraph cluster_%d { label=\"%s\";\n", inner, escapeDOT(g.Regions[inner-1].Label))
			box(inner)
			text.WriteString("  }\n")
		}
	}
	box(0)
	for _, edge := range g.Edges {
		fmt.Fprintf(&text, "  \"%s\" -> \"%s\" [label=\"%s\", class=%s, %s];\n",
			escapeDOT(edge.From), escapeDOT(edge.To), escapeDOT(edge.Label), edge.Kind, edgeStyles[edge.Kind])
	}
	text.WriteString("}\n")
	return text.String()
}

func (l *Listing) label(node Node) string {
	// Graphviz cannot read a quoted string of more than 16 KB, but it joins several.
	const widest, chunk = 120, 4000
	if node.Start == node.End {
		return escapeDOT(node.Name)
	}
	var text strings.Builder
	written := 0
	for _, line := range l.Lines[node.Start:node.End] {
		shown := []rune(strings.TrimSpace(line.Text))
		if len(shown) > widest {
			shown = append(shown[:widest], '…')
		}
		if line.Op != "" {
			text.WriteString("  ")
		}
		text.WriteString(escapeDOT(string(shown)) + `\l`)
		if text.Len()-written > chunk {
			text.WriteString(`" + "`)
			written = text.Len()
		}
	}
	return text.String()
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// escapeDOT keeps text as text inside a quoted string, where Graphviz reads escapes and entities.
func escapeDOT(text string) string {
	return dotEscapes.Replace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}
