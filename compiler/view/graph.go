package view

import (
	"slices"
	"strings"

	"unwind/compiler/ir"
)

// The kinds of edge.
const (
	Normal  = "normal"
	Unwind  = "unwind"  // an exception goes to its handler
	Cleanup = "cleanup" // an exit enters a finally or a cleanup, or goes on from it
	Resume  = "resume"  // a coroutine suspends or is resumed
	Guard   = "guard"   // a guess has turned out wrong
)

// Graph is the control flow of one function. Its first node is the entry.
type Graph struct {
	Nodes   []Node   `json:"nodes"`
	Edges   []Edge   `json:"edges"`
	Regions []Region `json:"regions,omitempty" doc:"Nested boxes, each after the one around it."`
}

// Node is a block or, before flatten, a straight run of a region's instructions.
type Node struct {
	Name    string `json:"name"`
	Start   int    `json:"start" doc:"The index of its first line."`
	End     int    `json:"end"`
	Region  int    `json:"region,omitempty" doc:"The innermost region that holds it, counted from 1."`
	Idom    string `json:"idom,omitempty" doc:"Its immediate dominator."`
	Foreign bool   `json:"foreign,omitempty" doc:"It stands for a block of another function, which is an error."`
	General bool   `json:"general,omitempty" doc:"It runs only after a guard has failed."`
}

// Edge joins two nodes by their names.
type Edge struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Kind  string `json:"kind" enum:"normal,unwind,cleanup,resume,guard"`
	Label string `json:"label,omitempty"`
	Later bool   `json:"later,omitempty" doc:"The function returns at From, and a later call goes on at To."`
}

// Region is a box around nodes.
type Region struct {
	Label  string `json:"label"`
	Parent int    `json:"parent,omitempty" doc:"The region around it, counted from 1."`
}

func graphOf(f *ir.Func, at lineIndex) Graph {
	var g Graph
	if f.Module.Holds(ir.Flat) {
		g = flatGraph(f, at)
	} else {
		g = structuredGraph(f, at)
	}
	g.finish()
	return g
}

// target returns the name of the node for a block that f refers to. A faulty pass can leave a
// reference to another function's block, which is then drawn as a stranger.
func (g *Graph) target(f *ir.Func, b *ir.Block) string {
	if b.Func == f {
		return b.Name
	}
	name := "@" + b.Func.Name + "/" + b.Name
	if !slices.ContainsFunc(g.Nodes, func(n Node) bool { return n.Name == name }) {
		g.Nodes = append(g.Nodes, Node{Name: name, Foreign: true})
	}
	return name
}

// finish drops edges that lead nowhere, joins parallel ones and finds the dominators.
func (g *Graph) finish() {
	index := make(map[string]int, len(g.Nodes))
	for n, node := range g.Nodes {
		index[node.Name] = n
	}
	edges, seen := []Edge{}, map[Edge]int{}
	for _, edge := range g.Edges {
		if _, ok := index[edge.To]; !ok {
			continue
		}
		key := Edge{From: edge.From, To: edge.To, Kind: edge.Kind}
		if n, ok := seen[key]; ok {
			edges[n].Label = joinLabels(edges[n].Label, edge.Label)
			continue
		}
		seen[key] = len(edges)
		edges = append(edges, edge)
	}
	g.Edges = edges
	g.findDominators(index)
	g.markGeneral(index)
}

// markGeneral marks the nodes that can be reached only along the edge of a guard that fails.
func (g *Graph) markGeneral(index map[string]int) {
	if !slices.ContainsFunc(g.Edges, func(edge Edge) bool { return edge.Kind == Guard }) {
		return
	}
	next := make([][]int, len(g.Nodes))
	for _, edge := range g.Edges {
		if edge.Kind != Guard {
			next[index[edge.From]] = append(next[index[edge.From]], index[edge.To])
		}
	}
	usual := map[int]bool{0: true}
	for work := []int{0}; len(work) > 0; work = work[1:] {
		for _, to := range next[work[0]] {
			if !usual[to] {
				usual[to] = true
				work = append(work, to)
			}
		}
	}
	for n, node := range g.Nodes {
		g.Nodes[n].General = !usual[n] && node.Idom != ""
	}
}

func joinLabels(have, more string) string {
	const longest = 40
	switch {
	case have == "":
		return more
	case more == "" || strings.HasSuffix(have, "…") || slices.Contains(strings.Split(have, ", "), more):
		return have
	case len(have) > longest:
		return have + ", …"
	}
	return have + ", " + more
}

// findDominators gives the compiler's own algorithm a function that has only the graph's shape.
func (g *Graph) findDominators(index map[string]int) {
	if len(g.Nodes) == 0 {
		return
	}
	shape := &ir.Func{}
	for _, node := range g.Nodes {
		shape.Blocks = append(shape.Blocks, &ir.Block{Name: node.Name, Func: shape, Instrs: []*ir.Instr{{Op: ir.OpSwitch}}})
	}
	for _, edge := range g.Edges {
		if last := shape.Blocks[index[edge.From]].Last(); !edge.Later {
			last.Targets = append(last.Targets, shape.Blocks[index[edge.To]])
		}
	}
	shape.Renumber()
	tree := ir.NewDomTree(shape)
	for n, b := range shape.Blocks {
		if idom := tree.Idom(b); idom != nil {
			g.Nodes[n].Idom = idom.Name
		}
	}
}

// Dominators returns the graph's dominator tree.
func (g Graph) Dominators() Graph {
	tree := Graph{Nodes: slices.Clone(g.Nodes)}
	for n, node := range g.Nodes {
		tree.Nodes[n].Region = 0
		tree.Nodes[n].End = node.Start
		if node.Idom != "" {
			tree.Edges = append(tree.Edges, Edge{From: node.Idom, To: node.Name, Kind: Normal})
		}
	}
	return tree
}
