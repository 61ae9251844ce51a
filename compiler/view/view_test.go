package view_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/view"
)

func compile(t *testing.T, source string, options compiler.Options) *compiler.Result {
	t.Helper()
	result := compiler.Compile(compiler.Source{Name: "main.js", Text: []byte(source)}, options)
	if result.Refused() || result.Failure != nil && options.Inject == "" {
		t.Fatalf("it does not compile: %v %v", result.Diagnostics, result.Failure)
	}
	return result
}

func edgesOf(f *view.Function) (edges []string) {
	for _, edge := range f.Graph.Edges {
		edges = append(edges, strings.TrimSpace(fmt.Sprintf("%s -> %s %s %s", edge.From, edge.To, edge.Kind, edge.Label)))
	}
	return edges
}

func wantEdges(t *testing.T, listing *view.Listing, function string, wanted ...string) {
	t.Helper()
	f := listing.Function(function)
	if f == nil {
		t.Fatalf("there is no function %s", function)
	}
	edges := edgesOf(f)
	for _, edge := range wanted {
		if !slices.ContainsFunc(edges, func(have string) bool { return strings.HasSuffix(have, edge) }) {
			t.Errorf("no edge %q among:\n%s", edge, strings.Join(edges, "\n"))
		}
	}
}

const exits = `function f(g) {
  for (;;) {
    try {
      if (g()) break;
      if (g()) return 1;
    } finally {
      g();
    }
  }
  return 2;
}
f(console.log);`

const awaits = `async function f(p) { try { await p; } catch { return 1; } } f(0);`

func TestEdgesSayWhyTheyAreTaken(t *testing.T) {
	for _, c := range []struct {
		source, eh, pass, function string
		edges                      []string
	}{
		{exits, "", "build", "f", []string{"try -> finally unwind unwind", "-> finally cleanup break", "-> finally cleanup return", "finally -> entry+1 cleanup break"}},
		{exits, "", "finally", "f", []string{"-> finally.pad unwind unwind", "finally.pad -> finally cleanup cleanup", "finally.dispatch -> then.return cleanup return"}},
		{exits, "", "ssa", "f", []string{"-> finally.pad unwind unwind", "finally.pad -> finally cleanup cleanup", "-> then.return cleanup return"}},
		{exits, "check", "roots", "f", []string{"-> finally.pad unwind unwind", "-> propagate unwind unwind"}},
		{exits, "sjlj", "roots", "f", []string{"-> finally.pad unwind longjmp", "-> finally.pad unwind unwind"}},
		{exits, "table", "roots", "f", []string{"-> finally.pad unwind unwind"}},
		{awaits, "", "build", "f", []string{"resume resume", "resume resume: throw"}},
		{awaits, "", "ssa", "f", []string{"resume resume", "resume resume: throw"}},
		{awaits, "", "coroutines", "f.resume", []string{"resume start", "resume resume #6", "resume throw", "resume suspend"}},
	} {
		t.Run(c.pass+" "+c.eh, func(t *testing.T) {
			result := compile(t, c.source, compiler.Options{EH: c.eh})
			wantEdges(t, view.IR(result.Stage(c.pass).Module), c.function, c.edges...)
		})
	}
}

func TestEveryInstructionIsInOneNodeAndLiveCodeIsReachable(t *testing.T) {
	const source = `function* f(list, open) {
  outer: for (const a of list) {
    using r = open();
    switch (a) { case 1: continue outer; case 2: yield a; default: open(() => a); }
    try { if (a > 3) break; yield* list; } catch (e) { if (e) throw e; } finally { open(); }
  }
}
f([], console.log);`
	for _, style := range []string{"dispatch", "duplicate"} {
		for _, stage := range compile(t, source, compiler.Options{Finally: style}).Stages {
			listing := view.IR(stage.Module)
			holders := make([]int, len(listing.Lines))
			for _, f := range listing.Functions {
				for n, node := range f.Graph.Nodes {
					calls := false
					for line := node.Start; line < node.End; line++ {
						holders[line]++
						calls = calls || listing.Lines[line].Op == "call"
					}
					if n > 0 && calls && node.Idom == "" {
						t.Errorf("%s, after %s: nothing leads to %s of @%s", style, stage.Name, node.Name, f.Name)
					}
				}
			}
			for n, line := range listing.Lines {
				if line.Op != "" && holders[n] != 1 {
					t.Errorf("%s, after %s: %q is in %d nodes", style, stage.Name, line.Text, holders[n])
				}
			}
		}
	}
}

func TestRejectedIRIsDrawnWithItsFinding(t *testing.T) {
	const source = `function a() { try { return 1; } finally { a.x = 1; } } function b() { return 2; } a(); b();`
	failure := compile(t, source, compiler.Options{Inject: "stale-side-table"}).Failure
	listing := view.IR(failure.Module, failure.Problems...)
	wantEdges(t, listing, "b", "entry -> @a/finally normal goto")
	if !slices.ContainsFunc(listing.Findings, func(f view.Finding) bool { return f.Function == "b" && listing.Lines[f.Use].Op == "goto" }) {
		t.Errorf("the findings are %+v", listing.Findings)
	}
}

func TestDOTKeepsTextAsText(t *testing.T) {
	module := compile(t, `console.log('"]; x -> y \\N &lt;');`, compiler.Options{}).Stage("build").Module
	if dot, want := view.DOT(module.Func("module")), `\"\\\"]; x -> y \\\\N &amp;lt;\"`; !strings.Contains(dot, want) {
		t.Errorf("no %s in:\n%s", want, dot)
	}
}
