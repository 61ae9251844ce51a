package ir

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the instruction tables in docs/ir.md")

func randomGraph(random *rand.Rand) *Func {
	f := NewModule("graph").NewFunc("f")
	for range random.IntN(14) + 1 {
		f.Blocks = append(f.Blocks, f.NewBlock("b"))
	}
	for _, b := range f.Blocks {
		end := (&Builder{Block: b}).Goto(OpUnreachable)
		for _, n := range random.Perm(len(f.Blocks) - 1)[:min(random.IntN(4), len(f.Blocks)-1)] {
			end.Targets = append(end.Targets, f.Blocks[n+1])
		}
	}
	f.Renumber()
	return f
}

func reachesAvoiding(f *Func, goal, avoided *Block) bool {
	seen := map[*Block]bool{avoided: true}
	for work := []*Block{f.Entry()}; len(work) > 0; work = work[1:] {
		if b := work[0]; !seen[b] {
			seen[b], work = true, append(work, b.Succs()...)
		}
	}
	return goal != avoided && seen[goal]
}

func TestDominatorsMeetTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		f := randomGraph(random)
		tree := NewDomTree(f)
		for _, b := range f.ReversePostorder() {
			for _, a := range f.ReversePostorder() {
				if tree.Dominates(a, b) == reachesAvoiding(f, b, a) {
					f.Settle()
					t.Fatalf("%s and %s in\n%s", a.Name, b.Name, PrintFunc(f))
				}
			}
		}
	}
}

func TestConstantsReadBack(t *testing.T) {
	for _, text := range []string{
		"0", "-0", "0.1", "1e+21", "5e-324", "NaN", "-Infinity", "undefined", "hole", "true", "f64 -0", "i32 -1", "i64 -9223372036854775808",
		"ptr 8", "i1 false", "value undef", "value 0xfffffff400000010", `"a;\"b\" !1:1 \xed\xa0\x80 😀\n"`,
	} {
		s := scanner{lines: []string{text}}
		s.nextLine()
		if s.constant().Ref() != text {
			t.Errorf("%s does not read back", text)
		}
	}
	lone := []uint16{0xD800, 'a', 0xDC00, 0xD83D, 0xDE00}
	if got := UTF16(WTF8(lone)); !slices.Equal(got, lone) {
		t.Errorf("got %x", got)
	}
}

func TestSyntaxErrorsAreLocated(t *testing.T) {
	const head = "unwind-ir 1\nfunc @f() -> value {\nentry:\n"
	for text, want := range map[string]string{
		"":                                  "1:1: IR text must open",
		"unwind-ir 2":                       "1:11: this is version 2",
		head + "  frobnicate\n}":            "4:3: there is no instruction",
		head + "  return %x\n}":             "4:10: there is no value %x",
		head + "  %a = this\n  %a = this\n": "5:3: %a is defined twice",
		head + "  return i32 1.5\n}":        "4:10: expected an operand",
		head + "  %a = closure @g\n}":       "4:16: there is no function @g",
		head + "  return 1":                 `4:11: expected "}"`,
	} {
		if _, err := Parse(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestTableRejectsAnotherFunctionsInstruction(t *testing.T) {
	m := NewModule("tables")
	table := NewTable[int]("cleanup", m.NewFunc("f"))
	foreign := (&Builder{Block: m.NewFunc("g").Entry(), Pos: Pos{Line: 7}}).Emit(OpReturn, Undefined())
	defer func() {
		const want = "the cleanup table of @f was asked about `return undefined` (line 7), which belongs to @g"
		if got := fmt.Sprint(recover()); got != want {
			t.Errorf("got %s", got)
		}
	}()
	table.Get(foreign)
}

func FuzzParse(f *testing.F) {
	paths, _ := filepath.Glob("../*/testdata/*.uir")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse(text)
		if syntax := (*SyntaxError)(nil); err != nil {
			if !errors.As(err, &syntax) || syntax.Line < 1 || syntax.Column < 1 {
				t.Fatalf("an error with no place: %v", err)
			}
			return
		}
		printed := Print(m)
		if again, err := Parse(printed); err != nil || Print(again) != printed {
			t.Fatalf("%v\n%s", err, printed)
		}
	})
}

func TestReferenceListsEveryInstruction(t *testing.T) {
	const path, heading = "../../docs/ir.md", "\n## Instructions\n"
	var tables strings.Builder
	for _, group := range opGroups {
		fmt.Fprintf(&tables, "\n### %s\n\n| Instruction | Signature | Effects | Meaning |\n|---|---|---|---|\n", group.title)
		for _, row := range group.rows {
			effects := map[Traits]string{Throws: "throws", Allocates: "collects", calls: "throws, collects"}[row.traits&calls]
			fmt.Fprintf(&tables, "| `%s` | %s | %s | %s |\n", row.name, strings.ReplaceAll(row.signature, "->", "→"), effects, row.doc)
		}
	}
	page, _ := os.ReadFile(path)
	prose, listed, _ := strings.Cut(string(page), heading)
	if *update {
		if err := os.WriteFile(path, []byte(prose+heading+tables.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if listed != tables.String() {
		t.Error("docs/ir.md is not the table of ops: run `go test ./compiler/ir -update`")
	}
}
