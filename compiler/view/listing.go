// Package view turns the stages of a compile into what people read: listings whose lines know
// their source, and control-flow graphs whose edges know why they are taken.
//
// The IR, LLVM IR and assembly all become a [Listing], so one page and one DOT writer serve them.
package view

import (
	"unwind/compiler/ir"
	"unwind/compiler/verify"
)

// Range is a line, a column, an end line and an end column, counted as in [ir.Pos].
type Range [4]int32

func rangeOf(p ir.Pos) Range { return Range{p.Line, p.Column, p.EndLine, p.EndColumn} }

// Line is one line of a listing.
type Line struct {
	Text  string `json:"text"`
	Pos   Range  `json:"pos,omitzero" doc:"The source that it came from: line, column, end line, end column."`
	ID    int    `json:"id,omitempty" doc:"The instruction's identity, which survives passes."`
	Op    string `json:"op,omitempty" doc:"The opcode, if the line is an instruction."`
	Block string `json:"block,omitempty"`
}

// Function is a run of a listing's lines, and their graph.
type Function struct {
	Name  string `json:"name"`
	Pos   Range  `json:"pos,omitzero"`
	Start int    `json:"start" doc:"The index of its first line."`
	End   int    `json:"end" doc:"The index after its last line."`
	Graph Graph  `json:"graph"`
}

// Listing is a whole program at one stage.
type Listing struct {
	Language  string     `json:"language" enum:"ir,llvm,mir,asm,wat,tables"`
	Lines     []Line     `json:"lines"`
	Functions []Function `json:"functions"`
	Findings  []Finding  `json:"findings,omitempty" doc:"What the verifier found, if it rejected this stage."`
}

// Finding is a verifier's problem, placed in a listing. A line index is -1 where there is none.
type Finding struct {
	Message    string   `json:"message"`
	Function   string   `json:"function"`
	Block      string   `json:"block,omitempty"`
	Use        int      `json:"use"`
	Definition int      `json:"definition"`
	Path       []string `json:"path,omitempty" doc:"Blocks from the entry to the use that avoid the definition."`
}

// Function returns the function with the given name, or nil.
func (l *Listing) Function(name string) *Function {
	for n := range l.Functions {
		if l.Functions[n].Name == name {
			return &l.Functions[n]
		}
	}
	return nil
}

// Size returns the number of instructions.
func (l *Listing) Size() int {
	size := 0
	for _, line := range l.Lines {
		if line.Op != "" {
			size++
		}
	}
	return size
}

// IR returns the listing of a module, which may be one that the verifier rejected for the problems.
func IR(m *ir.Module, problems ...verify.Problem) *Listing {
	lines := ir.Lines(m)
	listing := listingOf(lines)
	if len(problems) > 0 {
		at := indexLines(lines)
		for _, problem := range problems {
			listing.Findings = append(listing.Findings, at.finding(problem))
		}
	}
	return listing
}

func listingOf(lines []ir.Line) *Listing {
	listing := &Listing{Language: "ir", Lines: make([]Line, len(lines)), Functions: []Function{}}
	at := indexLines(lines)
	for n, line := range lines {
		out := Line{Text: line.Text, Pos: rangeOf(line.Pos)}
		if line.Block != nil {
			out.Block = line.Block.Name
		}
		if line.Instr != nil {
			out.ID, out.Op = line.Instr.ID, line.Instr.Op.String()
		}
		listing.Lines[n] = out
		if line.Func == nil {
			continue
		}
		if n == 0 || lines[n-1].Func != line.Func {
			listing.Functions = append(listing.Functions,
				Function{Name: line.Func.Name, Pos: rangeOf(line.Func.Pos), Start: n, Graph: graphOf(line.Func, at)})
		}
		listing.Functions[len(listing.Functions)-1].End = n + 1
	}
	return listing
}

// lineIndex says on which line of a listing each instruction and each label stands.
type lineIndex struct {
	instrs map[*ir.Instr]int
	labels map[*ir.Block]int
}

func indexLines(lines []ir.Line) lineIndex {
	at := lineIndex{make(map[*ir.Instr]int, len(lines)), map[*ir.Block]int{}}
	for n, line := range lines {
		if line.Instr != nil {
			at.instrs[line.Instr] = n
		} else if _, seen := at.labels[line.Block]; line.Block != nil && !seen {
			at.labels[line.Block] = n
		}
	}
	return at
}

func (at lineIndex) line(instr *ir.Instr) int {
	if n, ok := at.instrs[instr]; ok {
		return n
	}
	return -1
}

func (at lineIndex) finding(problem verify.Problem) Finding {
	finding := Finding{Message: problem.Message, Use: at.line(problem.Use), Definition: at.line(problem.Def)}
	if problem.Func != nil {
		finding.Function = problem.Func.Name
	}
	if problem.Block != nil {
		finding.Block = problem.Block.Name
	}
	for _, b := range problem.Path {
		finding.Path = append(finding.Path, b.Name)
	}
	return finding
}
