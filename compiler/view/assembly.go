package view

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The assembly of all three targets is read from llc's own comments, which mark where functions
// and blocks begin, and name each block as the IR did.

var (
	asmBlock     = regexp.MustCompile(`^(?:(\.LBB\d+_\d+)|(?:#|//) %(bb\.\d+)):(?:\s*(?:#|//) %(\S+))?`)
	asmLabel     = regexp.MustCompile(`^(\S+):`)
	asmReference = regexp.MustCompile(`\.L(?:BB|JTI)\d+_\d+`)
	asmComment   = regexp.MustCompile(`\s+(?:# |// ).*`)
	wasmBranch   = regexp.MustCompile(`(?:down|up) to (label\d+)`)
	wasmDepth    = regexp.MustCompile(`\b(\d+)\b`)
	wasmCatch    = regexp.MustCompile(`\(catch[^)]* (\d+)\)`)
	wasmLabel    = regexp.MustCompile(`# (label\d+):`)
	asmNoReturn  = regexp.MustCompile(`\s(rt\.throwStackOverflow|unwind\.exit|_Unwind_(Resume|ForcedUnwind|RaiseException)|_longjmp)\b`)
	asmEnds      = regexp.MustCompile(`^(jmpq?|b|br|br_table|retq?|return|ud2|brk|unreachable|throw|throw_ref)$`)
)

// CallSite is a row of a function's call-site table: a throw between two labels goes to the third.
type CallSite struct {
	Begin   string `json:"begin"`
	End     string `json:"end"`
	Pad     string `json:"pad,omitempty" doc:"Absent if unwinding goes on to the caller."`
	Line    int    `json:"line,omitempty"`
	PadLine int    `json:"padLine,omitempty"`
}

// CallSiteTable is what the unwinder knows of one function.
type CallSiteTable struct {
	Function string     `json:"function"`
	Sites    []CallSite `json:"sites"`
}

type assemblyReader struct {
	*builder
	jumpTables map[string][]string
	sites      []CallSite
	blocks     map[string]string // the node that holds each label
	names      map[string]bool
	scopes     []string // Wasm's open scopes, as keys of blocks
	pos        Range
	op         string // the last instruction
	ended      bool   // control does not run on from it
}

// Assembly returns the functions in llc's output, without directives. The call-site tables, if
// the strategy has any, give the unwind edges, of which the code itself shows no trace.
func Assembly(text string, tables []CallSiteTable, origin *Origin) *Listing {
	r := &assemblyReader{builder: newBuilder("asm", origin), jumpTables: jumpTables(text)}
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\n")
		if _, symbol, ok := strings.Cut(line, "-- Begin function "); ok && r.open == nil {
			r.begin(symbol, tables)
		} else if r.open != nil && strings.HasPrefix(line, ".Lfunc_end") {
			r.end()
		} else if r.open != nil {
			r.read(line)
		}
	}
	return &r.Listing
}

// jumpTables returns the blocks in each table of an indirect jump.
func jumpTables(text string) map[string][]string {
	tables, name := map[string][]string{}, ""
	for line := range strings.Lines(text) {
		if line[0] != '\t' {
			name, _, _ = strings.Cut(line, ":")
		} else if strings.HasPrefix(name, ".LJTI") && strings.Contains(line, ".LBB") {
			tables[name] = append(tables[name], asmReference.FindString(line))
		}
	}
	return tables
}

func (r *assemblyReader) begin(symbol string, tables []CallSiteTable) {
	name := functionName(symbol)
	r.beginFunction(name, Line{Text: symbol + ":"})
	r.blocks, r.names, r.sites, r.pos, r.op = map[string]string{}, map[string]bool{}, nil, Range{}, ""
	for _, table := range tables {
		if table.Function == name {
			r.sites = table.Sites
		}
	}
}

func (r *assemblyReader) end() {
	for n, edge := range r.open.Graph.Edges {
		r.open.Graph.Edges[n].To = r.blocks[edge.To]
	}
	r.endFunction()
}

func (r *assemblyReader) read(line string) {
	words := strings.Fields(line)
	switch {
	case len(words) == 0:
	case asmBlock.MatchString(line):
		r.startBlock(asmBlock.FindStringSubmatch(line))
	case asmLabel.MatchString(line):
		r.label(asmLabel.FindStringSubmatch(line)[1])
	case words[0] == ".loc" && len(words) > 3:
		r.pos = r.origin.rangeAt(atoi(words[2]), atoi(words[3]))
	case words[0][0] != '.' && words[0][0] != '#' && words[0] != "//":
		r.instruction(line, words[0])
	}
}

func (r *assemblyReader) startBlock(match []string) {
	label, name := match[1]+match[2], match[3]
	if name == "" || r.names[name] {
		name = strings.TrimSpace(name + " " + label)
	}
	if !r.ended {
		r.edge(label, Normal, "")
	}
	r.beginBlock(name)
	r.blocks[label], r.names[name], r.ended = name, true, false
	if match[3] == "" {
		r.add(Line{Text: label + ":"})
	} else {
		r.add(Line{Text: fmt.Sprintf("%-11s # %s", label+":", match[3])})
	}
}

// label keeps the labels that the call-site table names. The rest serve debuggers.
func (r *assemblyReader) label(label string) {
	r.blocks[label] = r.block()
	for _, site := range r.sites {
		if site.Begin == label && site.Pad != "" {
			r.edge(site.Pad, Unwind, "unwind")
		}
	}
	if slices.ContainsFunc(r.sites, func(s CallSite) bool { return s.Begin == label || s.End == label || s.Pad == label }) {
		r.add(Line{Text: label + ":"})
	}
}

func (r *assemblyReader) instruction(line, op string) {
	r.op, r.ended = op, asmEnds.MatchString(op) || asmNoReturn.MatchString(line)
	code := asmComment.ReplaceAllString(line, "")
	_, operands, _ := strings.Cut(strings.TrimSpace(code), op)
	text := strings.TrimRight(fmt.Sprintf("  %-7s %s", op, strings.TrimSpace(operands)), " ")
	if label := wasmLabel.FindStringSubmatch(line); label != nil {
		text += " # " + label[1] + ":"
	} else if branch := wasmBranch.FindString(line); branch != "" {
		text += " # " + branch
	}
	r.add(Line{Text: text, Op: op, Pos: r.pos})
	r.wasmControl(operands)
	for _, label := range asmReference.FindAllString(code, -1) {
		for _, entry := range r.jumpTables[label] {
			r.edge(entry, Normal, "")
		}
		if op != "adr" {
			r.edge(label, Normal, r.condition())
		}
	}
}

// wasmControl follows Wasm's nested scopes, which its branches name by their depth. A branch to a
// loop goes to its start, and one to any other scope to its end.
func (r *assemblyReader) wasmControl(operands string) {
	branch := func(pattern *regexp.Regexp, kind, label string) {
		for _, match := range pattern.FindAllStringSubmatch(operands, -1) {
			if at := len(r.scopes) - 1 - atoi(match[1]); at >= 0 {
				r.edge(r.scopes[at], kind, label)
			}
		}
	}
	switch r.op {
	case "br", "br_if", "br_table":
		branch(wasmDepth, Normal, r.condition())
	case "block", "loop", "try_table":
		branch(wasmCatch, Unwind, "catch")
		scope := fmt.Sprint("scope ", len(r.Lines))
		r.scopes, r.blocks[scope] = append(r.scopes, scope), r.block()
	case "end_block", "end_loop", "end_try_table":
		if last := len(r.scopes) - 1; last >= 0 {
			if r.op != "end_loop" {
				r.blocks[r.scopes[last]] = r.block()
			}
			r.scopes = r.scopes[:last]
		}
	}
}

// condition labels a branch that may fall through with its mnemonic.
func (r *assemblyReader) condition() string {
	if r.ended {
		return ""
	}
	return r.op
}
