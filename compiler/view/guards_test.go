package view_test

import (
	"testing"

	"unwind/compiler"
	"unwind/compiler/view"
)

func TestTheGeneralVersionIsWhatOnlyAFailedGuardReaches(t *testing.T) {
	source := "function f(p) { return p.x ? p.y : 0; }\nfor (let i = 0; i < 2; i++) f({ x: i, y: 2 });"
	module := compiler.Compile(compiler.Source{Name: "main.js", Text: []byte(source)}, compiler.Options{Opt: 2}).Stage("versions").Module
	f, graph := module.Func("f"), view.IR(module).Function("f").Graph
	usual, general := f.UsualBlocks(), map[string]bool{}
	for n, node := range graph.Nodes {
		general[node.Name] = node.General
		if node.General == usual[f.Blocks[n].Num] {
			t.Errorf("%s is marked general: %v", node.Name, node.General)
		}
	}
	failures := 0
	for _, edge := range graph.Edges {
		if crosses := general[edge.To] && !general[edge.From]; crosses != (edge.Kind == view.Guard) {
			t.Errorf("the edge from %s to %s is of the kind %s", edge.From, edge.To, edge.Kind)
		} else if crosses {
			failures++
		}
	}
	if failures != 2 {
		t.Errorf("%d guards can fail, where there are two reads", failures)
	}
}
