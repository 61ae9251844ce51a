package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unwind/internal/llvmtext"
)

// noReturn names the callees after which control does not run on. Assembly does not say so.
var noReturn = []string{
	"rt.throwStackOverflow", "unwind.exit", "_Unwind_Resume", "_Unwind_ForcedUnwind", "_Unwind_RaiseException", "_longjmp",
}

// CallSite is a row of a function's call-site table: a throw between two labels goes to the third.
type CallSite struct {
	Begin   string `json:"begin"`
	End     string `json:"end"`
	Pad     string `json:"pad,omitempty" doc:"Absent if unwinding goes on to the caller."`
	Line    int    `json:"line,omitempty"`
	PadLine int    `json:"padLine,omitempty"`
	Catches bool   `json:"catches,omitempty" doc:"The pad has a catch clause. Otherwise it is a cleanup."`
}

// CallSiteTable is what the unwinder knows of one function.
type CallSiteTable struct {
	Function string     `json:"function"`
	Sites    []CallSite `json:"sites"`
}

// CallSiteTables decodes the call-site tables in native assembly. Only the strategy table has any.
func CallSiteTables(assembly string) []CallSiteTable { return new(Origin).CallSiteTables(assembly) }

// CallSiteTables is the function CallSiteTables, with the names that the origin gives functions.
func (o *Origin) CallSiteTables(assembly string) []CallSiteTable {
	var tables []CallSiteTable
	for _, routine := range llvmtext.Routines(assembly) {
		if routine.CallSites == nil {
			continue
		}
		table := CallSiteTable{Function: o.Name(routine.Symbol), Sites: []CallSite{}}
		for _, site := range routine.CallSites {
			table.Sites = append(table.Sites, CallSite(site))
		}
		tables = append(tables, table)
	}
	return tables
}

// Assembly returns the functions in llc's output, without directives. The call-site tables, if
// the strategy has any, give the unwind edges, of which the code itself shows no trace.
func Assembly(text string, tables []CallSiteTable, origin *Origin) *Listing {
	return AssemblyOfMachineCode(text, nil, tables, origin, false)
}

// AssemblyWithCFI is Assembly with the .cfi directives, from which the assembler makes .eh_frame.
func AssemblyWithCFI(text string, tables []CallSiteTable, origin *Origin) *Listing {
	return AssemblyOfMachineCode(text, nil, tables, origin, true)
}

// AssemblyOfMachineCode is Assembly for any target. A function that is among the machine code, which
// is what llc held just before it printed, gets its edges from there. No other source tells which
// calls return, how a target spells its branches, or where Windows unwinds to.
func AssemblyOfMachineCode(text string, code []llvmtext.MachineFunction, tables []CallSiteTable, origin *Origin, withCFI bool) *Listing {
	blocks := map[string][]llvmtext.MachineBlock{}
	for _, f := range code {
		blocks[f.Symbol] = f.Blocks
	}
	sites := map[string][]CallSite{}
	for _, table := range tables {
		sites[table.Function] = table.Sites
	}
	b := newBuilder("asm", origin)
	for _, routine := range llvmtext.Routines(text) {
		name := origin.Name(routine.Symbol)
		b.beginFunction(name, Line{Text: origin.explainedAfter(routine.Symbol+":", "#")})
		r := &routineBuilder{builder: b, sites: sites[name], blocks: map[string]string{}, names: map[string]bool{}}
		if withCFI {
			r.directives(routine.CFI)
		}
		for _, statement := range routine.Statements {
			r.statement(statement)
			if withCFI {
				r.directives(statement.CFI)
			}
		}
		r.end(blocks[routine.Symbol])
	}
	return &b.Listing
}

// routineBuilder makes the listing and the graph of one function.
type routineBuilder struct {
	*builder
	sites  []CallSite
	blocks map[string]string // the node that holds each label
	names  map[string]bool
	order  []int    // the number in machine IR of each node
	scopes []string // Wasm's open scopes, as keys of blocks
	ended  bool     // control does not run on from the last instruction
}

// end turns the edges' labels into nodes, which is possible only now that all have been seen.
func (r *routineBuilder) end(code []llvmtext.MachineBlock) {
	for n, edge := range r.open.Graph.Edges {
		r.open.Graph.Edges[n].To = r.blocks[edge.To]
	}
	if slices.EqualFunc(code, r.order, func(b llvmtext.MachineBlock, number int) bool { return b.Number == number }) {
		r.takeEdges(code)
	}
	if r.origin.isForeign() {
		r.markCleanups()
	}
	r.endFunction()
}

// takeEdges puts the edges of machine code in place of those that were read from the text, which
// still know the mnemonic of each branch.
func (r *routineBuilder) takeEdges(code []llvmtext.MachineBlock) {
	graph, mnemonics := &r.open.Graph, map[[2]string]string{}
	for _, edge := range graph.Edges {
		if ends := [2]string{edge.From, edge.To}; edge.Kind == Normal {
			mnemonics[ends] = joinLabels(mnemonics[ends], edge.Label)
		}
	}
	graph.Edges = machineEdges(code, graph.Nodes)
	for n, edge := range graph.Edges {
		if edge.Kind == Normal {
			graph.Edges[n].Label = mnemonics[[2]string{edge.From, edge.To}]
		}
	}
}

// markCleanups marks the ways on from each landing pad that catches nothing.
func (r *routineBuilder) markCleanups() {
	cleans := map[string]bool{}
	for _, site := range r.sites {
		if site.Pad != "" && !site.Catches {
			cleans[r.blocks[site.Pad]] = true
		}
	}
	for n, edge := range r.open.Graph.Edges {
		if edge.Kind == Normal && cleans[edge.From] {
			r.open.Graph.Edges[n].Kind, r.open.Graph.Edges[n].Label = Cleanup, cmp.Or(edge.Label, "cleanup")
		}
	}
}

func (r *routineBuilder) statement(s llvmtext.Statement) {
	switch {
	case s.StartsBlock:
		r.startBlock(s.Label, s.BlockName)
		r.order = append(r.order, s.BlockNumber)
	case s.Label != "":
		r.label(s.Label)
	default:
		r.instruction(s)
	}
}

func (r *routineBuilder) directives(lines []string) {
	for _, line := range lines {
		r.add(Line{Text: "  " + line})
	}
}

func (r *routineBuilder) startBlock(label, nameInIR string) {
	name := nameInIR
	if name == "" || r.names[name] {
		name = strings.TrimSpace(name + " " + label)
	}
	if !r.ended {
		r.edge(label, Normal, "")
	}
	r.beginBlock(name)
	r.blocks[label], r.names[name], r.ended = name, true, false
	if nameInIR == "" {
		r.add(Line{Text: label + ":"})
	} else {
		r.add(Line{Text: fmt.Sprintf("%-11s # %s", label+":", nameInIR)})
	}
}

// label keeps the labels that the call-site table names. The rest serve debuggers.
func (r *routineBuilder) label(label string) {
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

func (r *routineBuilder) instruction(s llvmtext.Statement) {
	text := strings.TrimRight(fmt.Sprintf("  %-7s %s", s.Op, s.Operands), " ")
	if s.Note != "" {
		text += " # " + s.Note
	}
	r.add(r.origin.place(Line{Text: r.origin.explainedAfter(text, "#"), Op: s.Op}, s.At))

	r.ended = s.Ends || slices.Contains(noReturn, strings.TrimSuffix(s.Operands, "@PLT"))
	kind, label := Normal, s.Op // A branch that may fall through is labelled with its mnemonic.
	if r.ended {
		label = ""
	}
	if s.Op == "try_table" {
		kind, label = Unwind, "catch"
	}
	for _, target := range s.Targets {
		r.edge(target, kind, label)
	}
	for _, depth := range s.Depths {
		if at := len(r.scopes) - 1 - depth; at >= 0 {
			r.edge(r.scopes[at], kind, label)
		}
	}
	r.followScopes(s.Op)
}

// followScopes keeps Wasm's nested scopes, which its branches name by their depth. A branch to a
// loop goes to its start, and one to any other scope to its end.
func (r *routineBuilder) followScopes(op string) {
	switch op {
	case "block", "loop", "try_table":
		scope := fmt.Sprint("scope ", len(r.Lines))
		r.scopes = append(r.scopes, scope)
		r.blocks[scope] = r.block()
	case "end_block", "end_loop", "end_try_table":
		last := len(r.scopes) - 1
		if last < 0 {
			return
		}
		if op != "end_loop" {
			r.blocks[r.scopes[last]] = r.block()
		}
		r.scopes = r.scopes[:last]
	}
}
