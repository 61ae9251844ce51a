package llvmtext

import (
	"fmt"
	"regexp"
	"strings"
)

// Debug locations are the one thing that LLVM carries from an instruction to all that it makes of
// it. So to link its stages to a source, each instruction is given a location of our choosing.

// Instruction is one that [Relocate] asks about.
type Instruction struct {
	Symbol string   // of its function
	Index  int      // among that function's
	At     Location // by its own debug information
	File   string   // likewise
}

var (
	nodeNumber   = regexp.MustCompile(`(?m)^!(\d+) = `)
	scopeField   = regexp.MustCompile(`\bscope: (!\d+)`)
	fileField    = regexp.MustCompile(`\bfile: (!\d+)`)
	fileName     = regexp.MustCompile(`\bfilename: ("[^"]*")`)
	inlinedField = regexp.MustCompile(`, inlinedAt: !\d+`)
	ownLines     = regexp.MustCompile(`, (?:line|scopeLine): \d+`)
	ownLocation  = regexp.MustCompile(`, !dbg !\d+`)
)

// relocator holds a module while its locations are replaced.
type relocator struct {
	nodes map[string]string
	place func(Instruction) Location
	out   strings.Builder
	added strings.Builder // metadata
	unit  int             // the number of our compile unit. Our file's is next, and then our functions'.
	next  int
}

// Relocate returns LLVM IR, which must be as LLVM prints it, with the location that place gives each
// instruction. The rest of its debug information stays, and a function that has none gets some.
func Relocate(text string, place func(Instruction) Location) string {
	r := &relocator{nodes: metadataNodes(text), place: place}
	for _, number := range numbers(nodeNumber, text) {
		r.unit = max(r.unit, number+1)
	}
	r.next = r.unit + 2
	lines := strings.Split(text, "\n")
	var at Instruction
	scope := "" // the subprogram of the open function
	for n, line := range lines {
		switch {
		case scope == "" && defineLine.MatchString(line):
			at = Instruction{Symbol: symbolOf(firstGroup(defineLine, line))}
			line, scope = r.withSubprogram(line)
		case scope == "" && strings.Contains(line, " = distinct !DISubprogram("):
			line = ownLines.ReplaceAllString(line, "") // They would become the locations of its prologue.
		case line == "}":
			scope = ""
		case scope != "" && endsInstruction(lines[n:]):
			line = r.relocated(line, at, scope)
			at.Index++
		}
		r.out.WriteString(line + "\n")
	}
	r.finish(strings.Contains(text, `!"Debug Info Version"`))
	return r.out.String()
}

// endsInstruction reports whether the first of some lines is the last of an instruction.
func endsInstruction(lines []string) bool {
	isCode := func(line string) bool { return strings.HasPrefix(line, "  ") && !isDebugRecord(line) }
	goesOn := len(lines) > 1 && isCode(lines[1]) && (strings.HasPrefix(lines[1], "    ") || strings.HasPrefix(lines[1], "  ]"))
	return isCode(lines[0]) && !goesOn
}

func (r *relocator) withSubprogram(define string) (line, scope string) {
	if own := firstGroup(debugUse, define); own != "" {
		return define, own
	}
	scope = fmt.Sprint("!", r.next)
	r.next++
	fmt.Fprintf(&r.added, "%s = distinct !DISubprogram(name: \"f\", file: !%d, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !%d)\n",
		scope, r.unit+1, r.unit)
	return strings.TrimSuffix(define, "{") + "!dbg " + scope + " {", scope
}

func (r *relocator) relocated(line string, at Instruction, scope string) string {
	code, _ := cutComment(line)
	inlined := ""
	if own := r.nodes[firstGroup(debugUse, code)]; own != "" {
		scope, inlined = firstGroup(scopeField, own), inlinedField.FindString(own)
		at.At = locate(own, nil)
		at.File = unquote(firstGroup(fileName, r.nodes[firstGroup(fileField, r.nodes[scope])]))
	}
	to := r.place(at)
	code = ownLocation.ReplaceAllString(strings.TrimRight(code, " "), "")
	return fmt.Sprintf("%s, !dbg !DILocation(line: %d, column: %d, scope: %s%s)", code, to.Line, to.Column, scope, inlined)
}

// finish adds the metadata. A second definition of named metadata adds to the first.
func (r *relocator) finish(hasVersion bool) {
	if r.added.Len() == 0 {
		return
	}
	r.out.WriteString(r.added.String())
	fmt.Fprintf(&r.out, "!%d = distinct !DICompileUnit(language: DW_LANG_C, file: !%d, emissionKind: LineTablesOnly)\n", r.unit, r.unit+1)
	fmt.Fprintf(&r.out, "!%d = !DIFile(filename: \"source\", directory: \"\")\n!llvm.dbg.cu = !{!%d}\n", r.unit+1, r.unit)
	if !hasVersion {
		fmt.Fprintf(&r.out, "!%d = !{i32 2, !\"Debug Info Version\", i32 3}\n!llvm.module.flags = !{!%[1]d}\n", r.next)
	}
}
