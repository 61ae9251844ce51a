package llvmtext

import (
	"regexp"
	"strings"
)

// The assembly of any target is read with the help of llc's own comments, which mark where
// functions and blocks begin, and name each block as the IR did.

// Routine is a function in assembly.
type Routine struct {
	Symbol     string
	Text       string      // as llc wrote it, with its directives and tables
	Statements []Statement // its code, without the directives
	CallSites  []CallSite  // nil unless it has a table in .gcc_except_table
	CFI        []string    // the .cfi directives before its first statement
}

// Statement is a label or an instruction.
type Statement struct {
	Label       string
	StartsBlock bool   // the label is a basic block's
	BlockNumber int    // that block's number in machine IR
	BlockName   string // that block's name in LLVM IR, if llc gives it

	Op, Operands string
	Note         string // llc's comment on a Wasm scope or branch, which names its label
	At           Location
	Targets      []string // the labels of blocks that it may jump to, through a table too
	Depths       []int    // the Wasm scopes that it may branch to, by how far out they are
	Ends         bool     // it is a jump or a return, so control does not run on

	CFI []string // the .cfi directives that follow it
}

var (
	blockLine    = regexp.MustCompile(`^(?:([.$L]*BB\d+_(\d+))|(?:##?|//|[;@!]) %(bb\.(\d+))):(?:\s*(?:##?|//|[;@!]) %(\S+))?`)
	asmLabelLine = regexp.MustCompile(`^(\S+):`)
	reference    = regexp.MustCompile(`\.L(?:BB|JTI)\d+_\d+`)
	asmComment   = regexp.MustCompile(`\s+(?:##?|//|[;@]) .*`)
	functionEnd  = regexp.MustCompile(`\n[.$]?L?func_end`)
	wasmNote     = regexp.MustCompile(`label\d+:|(?:down|up) to label\d+`)
	wasmDepth    = regexp.MustCompile(`\b(\d+)\b`)
	wasmCatch    = regexp.MustCompile(`\(catch[^)]* (\d+)\)`)
	endsBlock    = regexp.MustCompile(`^(jmpq?|b|br|br_table|retq?|return|ud2|brk|unreachable|throw|throw_ref)$`)
)

// Routines returns the functions in llc's output.
func Routines(text string) []Routine {
	tables := jumpTables(text)
	var routines []Routine
	const begins, ends = "-- Begin function ", "-- End function\n"
	for {
		before, after, found := strings.Cut(text, begins)
		if !found {
			break
		}
		symbol, _, _ := strings.Cut(after, "\n")
		start, end := strings.LastIndexByte(before, '\n')+1, len(text)
		if at := strings.Index(after, ends); at >= 0 {
			end = len(before) + len(begins) + at + len(ends)
		}
		routines = append(routines, readRoutine(symbol, text[start:end], tables))
		text = text[end:]
	}
	return routines
}

// jumpTables returns the blocks in each table of an indirect jump.
func jumpTables(text string) map[string][]string {
	tables, name := map[string][]string{}, ""
	for line := range strings.Lines(text) {
		if line[0] != '\t' {
			name, _, _ = strings.Cut(line, ":")
		} else if strings.HasPrefix(name, ".LJTI") && strings.Contains(line, ".LBB") {
			tables[name] = append(tables[name], reference.FindString(line))
		}
	}
	return tables
}

func readRoutine(symbol, text string, tables map[string][]string) Routine {
	routine := Routine{Symbol: symbol, Text: text}
	code, data := text, ""
	if end := functionEnd.FindStringIndex(text); end != nil {
		code, data = text[:end[0]], text[end[1]:]
	}
	var at Location
	for line := range strings.Lines(code) {
		line = strings.TrimRight(line, " \t\n")
		words := strings.Fields(line)
		switch {
		case len(words) == 0:
		case blockLine.MatchString(line):
			match := blockLine.FindStringSubmatch(line)
			routine.add(Statement{Label: match[1] + match[3], StartsBlock: true, BlockNumber: atoi(match[2] + match[4]), BlockName: match[5]})
		case line[0] != '#' && asmLabelLine.MatchString(line):
			routine.add(Statement{Label: asmLabelLine.FindStringSubmatch(line)[1]})
		case words[0] == ".loc" && len(words) > 3:
			at = Location{atoi(words[2]), atoi(words[3])}
		case words[0] == ".cv_loc" && len(words) > 4: // Windows has the number of the function first.
			at = Location{atoi(words[3]), atoi(words[4])}
		case strings.HasPrefix(words[0], ".cfi_"), strings.HasPrefix(words[0], ".seh_"):
			routine.addCFI(strings.Join(words, " "))
		case !strings.ContainsAny(words[0][:1], ".#/;@!"):
			routine.add(readInstruction(line, words[0], at, tables))
		}
	}
	routine.CallSites = callSites(data, routine.Statements)
	return routine
}

func (r *Routine) add(statement Statement) { r.Statements = append(r.Statements, statement) }

func (r *Routine) addCFI(directive string) {
	if last := len(r.Statements) - 1; last >= 0 {
		r.Statements[last].CFI = append(r.Statements[last].CFI, directive)
	} else {
		r.CFI = append(r.CFI, directive)
	}
}

// LastBefore returns the location of the last instruction before a label.
func (r Routine) LastBefore(label string) (at Location) {
	for _, s := range r.Statements {
		if s.Label == label {
			break
		}
		if s.Op != "" {
			at = s.At
		}
	}
	return at
}

func readInstruction(line, op string, at Location, tables map[string][]string) Statement {
	code := asmComment.ReplaceAllString(line, "")
	_, operands, _ := strings.Cut(strings.TrimSpace(code), op)
	s := Statement{
		Op: op, Operands: strings.TrimSpace(operands), At: at,
		Note: wasmNote.FindString(line[len(code):]), Ends: endsBlock.MatchString(op),
	}
	for _, label := range reference.FindAllString(code, -1) {
		s.Targets = append(s.Targets, tables[label]...)
		if strings.HasPrefix(label, ".LBB") && op != "adr" { // AArch64's adr takes the base of a table.
			s.Targets = append(s.Targets, label)
		}
	}
	switch op {
	case "br", "br_if", "br_table":
		s.Depths = numbers(wasmDepth, operands)
	case "try_table":
		s.Depths = numbers(wasmCatch, operands)
	}
	return s
}

func numbers(pattern *regexp.Regexp, text string) (found []int) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, atoi(match[1]))
	}
	return found
}
