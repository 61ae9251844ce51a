//go:build !js

package llvmsource_test

import (
	"flag"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/view"
	"unwind/internal/llvmopts"
	"unwind/playground"
	"unwind/sandbox"
)

var (
	stressFiles = flag.Int("stress", 2, "how many files of llvm-stress to show")
	withRust    = flag.Bool("rustc", false, "also show the LLVM IR of rustc, which must be on PATH")
)

// shape is what LLVM itself says of a function, in the comments that it prints after labels.
type shape struct {
	blocks, instructions int
	edges                map[[2]int]bool // between blocks by their order; true if into a pad
}

var (
	labelComment = regexp.MustCompile(`^("[^"]*"|[-\w$.]+):(?: +; (?:preds = (.*)|No predecessors!))?$`)
	predecessor  = regexp.MustCompile(`%("[^"]*"|[-\w$.]+)`)
	padLine      = regexp.MustCompile(`^  %\S+ = (landingpad|catchswitch|catchpad|cleanuppad) `)
	startsCode   = regexp.MustCompile(`^  [^ \]]`)
)

func shapesOf(module string) (shapes []shape) {
	for _, text := range strings.Split("\n"+module, "\ndefine ")[1:] {
		text, _, _ = strings.Cut(text, "\n}\n")
		s, index, preds, pads := shape{blocks: 1, edges: map[[2]int]bool{}}, map[string]int{}, map[int]string{}, map[int]bool{}
		for n, line := range strings.Split(text, "\n")[1:] {
			if label := labelComment.FindStringSubmatch(line); label != nil && n > 0 {
				index[label[1]], preds[s.blocks] = s.blocks, label[2]
				s.blocks++
			}
			pads[s.blocks-1] = pads[s.blocks-1] || padLine.MatchString(line)
			if startsCode.MatchString(line) {
				s.instructions++
			}
		}
		for to, list := range preds {
			for _, from := range predecessor.FindAllStringSubmatch(list, -1) {
				s.edges[[2]int{index[from[1]], to}] = pads[to]
			}
		}
		shapes = append(shapes, s)
	}
	return shapes
}

// tally counts what has been compared.
type tally struct{ modules, functions, edges, unwinds, jumps, faults int }

func (c *tally) compareIR(t *testing.T, listing *view.Listing, module string) {
	shapes := shapesOf(module)
	if len(shapes) != len(listing.Functions) {
		t.Fatalf("%d functions, and LLVM has %d", len(listing.Functions), len(shapes))
	}
	names := map[string]bool{}
	for n, f := range listing.Functions {
		index, edges := map[string]int{}, map[[2]int]bool{}
		for at, node := range f.Graph.Nodes {
			index[node.Name] = at
		}
		for _, edge := range f.Graph.Edges {
			unwinds := edge.Kind == view.Unwind || edge.Label == "cleanupret"
			edges[[2]int{index[edge.From], index[edge.To]}] = unwinds
			if unwinds {
				c.unwinds++
			}
		}
		size := (&view.Listing{Lines: listing.Lines[f.Start:f.End]}).Size()
		if want := shapes[n]; len(index) != want.blocks || size != want.instructions || !maps.Equal(edges, want.edges) || names[f.Name] {
			t.Errorf("%s has %d blocks, %d instructions and %v; LLVM says %v", f.Name, len(index), size, edges, want)
		}
		names[f.Name] = true
		c.functions, c.edges = c.functions+1, c.edges+len(edges)
	}
}

var jump = regexp.MustCompile(`^\s+(?:j\w+|b|b\.\w+|[ct]bn?z)\s.*?(\.?LBB\d+_\d+)`)

// compareAssembly wants an edge for each jump in the text, and for each row of the call-site tables.
func (c *tally) compareAssembly(t *testing.T, response playground.ViewResponse) {
	for _, f := range response.Listing.Functions {
		lines, blocks := response.Listing.Lines[f.Start:f.End], map[string]string{}
		for _, line := range lines {
			if label, _, found := strings.Cut(line.Text, ":"); found && line.Op == "" {
				blocks[label] = line.Block
			}
		}
		want := func(from, to string, unwinds bool) {
			c.jumps++
			if !slices.ContainsFunc(f.Graph.Edges, func(e view.Edge) bool { return e.From == from && e.To == to && (e.Kind == view.Unwind) == unwinds }) {
				t.Errorf("%s has no edge from %q to %q", f.Name, from, to)
			}
		}
		for _, line := range lines {
			if match := jump.FindStringSubmatch(line.Text); match != nil {
				want(line.Block, blocks[match[1]], false)
			}
		}
		for _, table := range response.CallSites {
			for _, site := range table.Sites {
				if table.Function == f.Name && site.Pad != "" {
					want(blocks[site.Begin], blocks[site.Pad], true)
				}
			}
		}
	}
}

// show looks at every stage of a module. LLVM may fail on it, but Unwind may not.
func (c *tally) show(t *testing.T, name, module string, level int) {
	t.Run(name, func(t *testing.T) {
		program := playground.Program{Source: module, Filename: "input.ll", Options: compiler.Options{Opt: level}}
		first := viewOf(t, playground.ViewRequest{Program: program, Stage: "llvm"})
		c.modules++
		rows := must(sandbox.ViewBackend.Call(t.Context(), pool, playground.BackendRequest{Program: program, MachinePasses: true}))
		if rows.Status == playground.StatusLLVMFault {
			t.Log(rows.Message)
			c.faults++
			c.compareIR(t, first.Listing, viewOf(t, playground.ViewRequest{Program: program, Stage: "llvm", File: true}).Text)
			return
		}
		if rows.Status != playground.StatusOK {
			t.Fatal(rows.Status, rows.Message)
		}
		for _, row := range first.Stages {
			if !first.Machine.Fixed && (row.Name == "wat" || strings.HasPrefix(row.Name, "asm/") && row.Name != "asm/"+first.Machine.Target) {
				continue
			}
			shown := viewOf(t, playground.ViewRequest{Program: program, Stage: row.Name})
			switch {
			case len(shown.Listing.Functions) == 0:
				t.Errorf("%s has no functions", row.Name)
			case shown.Listing.Language == "llvm":
				c.compareIR(t, shown.Listing, viewOf(t, playground.ViewRequest{Program: program, Stage: row.Name, File: true}).Text)
			case shown.Listing.Language == "asm":
				c.compareAssembly(t, shown)
				unwinds := slices.ContainsFunc(shown.Listing.Functions, func(f view.Function) bool {
					return slices.ContainsFunc(f.Graph.Edges, func(e view.Edge) bool { return e.Kind == view.Unwind })
				})
				if strings.Contains(module, "invoke void") && !unwinds {
					t.Errorf("%s has no unwind edge", row.Name)
				}
			}
		}
	})
}

func TestOthersIRShowsWholeWithLLVMsOwnEdges(t *testing.T) {
	t.Parallel()
	var clang, rust, stress tally
	for n, triple := range []string{"x86_64-linux-gnu", "wasm32-wasip1", "x86_64-pc-windows-msvc", "aarch64-linux-gnu", "arm64-apple-macos", "x86_64-w64-mingw32"} {
		for m, debug := range []string{"-g0", "-g"} {
			for _, level := range []int{0, 2} {
				if !*withRust && (n > 2 || m != (n+1)%2 || level != n%2*2) { // Only the sweep has them all.
					continue
				}
				args := []string{"-std=c++20", "--target=" + triple, debug, fmt.Sprint("-O", level), "-Xclang", "-disable-llvm-passes"}
				if n == 1 {
					args = append(args, "-fwasm-exceptions")
				}
				module := tool(t, "clang++", append(args, "-S", "-emit-llvm", pathOf("freestanding.cpp"), "-o", "-")...)
				clang.show(t, fmt.Sprint(triple, debug, "-O", level), module, level)
			}
		}
	}
	new(tally).show(t, "oddities", file("oddities.ll", compiler.Options{}).Source, 0)
	for seed := range *stressFiles {
		stress.show(t, fmt.Sprint("stress-", seed), tool(t, "llvm-stress", fmt.Sprint("-seed=", seed), fmt.Sprint("-size=", 50+seed)), seed%2*2)
	}
	for n, flags := range []string{"-Copt-level=0", "-Copt-level=2", "-Copt-level=0 -g", "-Copt-level=2 -g"} {
		if *withRust {
			module := must(exec.Command("rustc", append(strings.Fields(flags), "--emit=llvm-ir=-", pathOf("panics.rs"))...).Output())
			rust.show(t, "rustc"+flags, string(module), n%2*2)
		}
	}
	t.Logf("clang: %+v\nrustc: %+v\nllvm-stress: %+v", clang, rust, stress)
}

func TestEveryStageLinksBackToTheSource(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]struct {
		function, callee string
		line             int32
	}{"back-edge.ll": {"attempt", "__cxa_throw", 20}, "destructors.cpp": {"holder", "_Z7throweri", 20}} {
		for _, stage := range []string{"llvm", "mir/regallocfast/" + want.function, "mir", "asm/x86-64"} {
			shown := viewOf(t, playground.ViewRequest{Program: file(name, compiler.Options{}), Stage: stage, Target: "x86-64"})
			f := shown.Listing.Function(want.function)
			lines := shown.Listing.Lines[f.Start:f.End]
			call := lines[slices.IndexFunc(lines, func(line view.Line) bool { return strings.Contains(line.Text, want.callee) })]
			if shown.Stage != stage || call.Pos[0] != want.line || name == "destructors.cpp" && !strings.HasSuffix(call.Text, " thrower") {
				t.Errorf("%s at %s: %+v", name, shown.Stage, call)
			}
		}
	}
}

func TestErrorsAreLocated(t *testing.T) {
	t.Parallel()
	const other = "define i32 @g(i32 %b) {\n  %a = add i32 %b, 1\n  ret i32 %a\n}\n"
	for _, each := range []struct{ filename, source, want string }{
		{"a.ll", "define i32 @f() {\n  ret i32 %nope\n}\n", "2:11: use of undefined value '%nope'"},
		{"a.ll", "\uFEFFdefine i32 @f() {\r\n\t%\"é😀\" = frob i32 1\r\n}\r\n", "2:11: expected instruction opcode"},
		{"a.ll", other + "define i32 @f() {\n  %a = add   i32 %b, 1 ; early\n  %b = add i32 1, 1\n  ret i32 %a\n}\n", "6:3: Instruction does not dominate all uses!"},
		{"a.ll", other + "define void @f() {\nstart:\n  br label %start\n}\n", "6:1: Entry block to function must not have predecessors!"},
		{"a.cpp", "int main() {\n  /* é */ return nope;\n}\n", "2:18: use of undeclared identifier 'nope'"},
		{"a.cpp", "#include <utility>\n\nstd::pair<void, int> p;\n", "3:22: in stl_pair.h"},
	} {
		got := must(sandbox.View.Call(t.Context(), pool, playground.ViewRequest{Program: playground.Program{Source: each.source, Filename: each.filename}}))
		contains(t, got.Status+" "+got.Message, "refused "+each.filename+":"+each.want)
	}
}

func TestMachinePassesAreListed(t *testing.T) {
	t.Parallel()
	for want, request := range map[string]playground.EmitRequest{
		"(regallocfast) on main":      {Program: file("back-edge.ll", compiler.Options{}), Target: "x86-64"},
		"(wasm-cfg-stackify) on js.f": {Program: playground.Program{Source: typeScript}, Func: "f"},
		"(wasm-late-eh-prepare) on":   {Program: file("freestanding.cpp", choosing(1, llvmopts.Choices{})), Target: "wasm"},
	} {
		request.Emit = "mir"
		got := must(sandbox.Emit.Call(t.Context(), pool, request))
		contains(t, got.Message+got.Text, want)
	}
}
