package llvmtext

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// WATLine is one line of a module in WebAssembly's text format.
type WATLine struct {
	Text     string
	Function string // the symbol of the function that it is part of, if any
	Op       string
	At       Location
}

var (
	functionType = regexp.MustCompile(`(?m)^\t\.functype\t(\S+) (.*)$`)
	tagType      = regexp.MustCompile(`(?m)^\t\.tagtype\t(\S+) (.*)$`)
	localsLine   = regexp.MustCompile(`(?m)^\t\.local\s+(.*)$`)
	signature    = regexp.MustCompile(`\((.*)\) -> \((.*)\)`)
	catchClause  = regexp.MustCompile(`\((catch\w*)(?: (\S+))? (\d+)\)`)
	plainNumber  = regexp.MustCompile(`^-?\d+$`)
)

// WAT respells llc's assembly for Wasm in the standard text format. It has the code of the object
// file, instruction for instruction, and none of its data.
func WAT(assembly string) []WATLine {
	routines := Routines(assembly)
	lines := []WATLine{
		{Text: ";; Where the linker would fill in an address, this has 0 and the symbol in a comment."},
		{Text: "(module"},
		{Text: `  (import "env" "__linear_memory" (memory 0))`},
		{Text: `  (import "env" "__indirect_function_table" (table 0 funcref))`},
		{Text: `  (import "env" "__stack_pointer" (global $__stack_pointer (mut i32)))`},
	}
	known := map[string]bool{}
	for _, routine := range routines {
		known[routine.Symbol] = true
	}
	imports := func(pattern *regexp.Regexp, kind string, describe func(string) string) {
		for _, match := range pattern.FindAllStringSubmatch(assembly, -1) {
			if !known[match[1]] {
				known[match[1]] = true
				lines = append(lines, WATLine{Text: fmt.Sprintf(`  (import "env" "%s" (%s $%[1]s%[3]s))`, match[1], kind, describe(match[2]))})
			}
		}
	}
	imports(tagType, "tag", func(types string) string { return typeList("param", types) })
	imports(functionType, "func", typeUse)
	for _, routine := range routines {
		lines = append(lines, watFunction(routine)...)
	}
	return append(lines, WATLine{Text: ")"})
}

func typeList(keyword, types string) string {
	if types = strings.TrimSpace(types); types == "" {
		return ""
	}
	return fmt.Sprintf(" (%s %s)", keyword, strings.ReplaceAll(types, ",", ""))
}

// typeUse respells "(i64) -> (i32)", or the one result type of a block.
func typeUse(text string) string {
	if match := signature.FindStringSubmatch(text); match != nil {
		return typeList("param", match[1]) + typeList("result", match[2])
	}
	return typeList("result", text)
}

// watWriter follows the nesting of one function.
type watWriter struct {
	scopes []string // the labels of the open blocks
	opened int
}

func watFunction(routine Routine) []WATLine {
	heading := "  (func $" + routine.Symbol
	if match := functionType.FindStringSubmatch(routine.Text); match != nil {
		heading += typeUse(match[2])
	}
	lines := []WATLine{{Text: heading}}
	if match := localsLine.FindStringSubmatch(routine.Text); match != nil {
		lines = append(lines, WATLine{Text: "   " + typeList("local", match[1])})
	}
	var w watWriter
	for _, s := range routine.Statements {
		if s.Op == "" || s.Op == "end_function" {
			continue
		}
		depth := len(w.scopes)
		text := w.instruction(s.Op, s.Operands)
		op, _, _ := strings.Cut(text, " ")
		indent := strings.Repeat("  ", 2+min(depth, len(w.scopes), deepestIndent))
		lines = append(lines, WATLine{Text: indent + text, Op: op, At: s.At})
	}
	lines = append(lines, WATLine{Text: "  )"})
	for n := range lines {
		lines[n].Function = routine.Symbol
	}
	return lines
}

// deepestIndent keeps the text linear in size. Blocks nest as deep as a function has branches.
const deepestIndent = 24

func (w *watWriter) instruction(op, operands string) string {
	switch {
	case op == "block" || op == "loop" || op == "try_table":
		return w.open(op, operands)
	case strings.HasPrefix(op, "end_"):
		label := w.label(0)
		w.scopes = w.scopes[:max(len(w.scopes)-1, 0)]
		return "end " + label
	case op == "br" || op == "br_if" || op == "br_table":
		for _, depth := range numbers(wasmDepth, operands) {
			op += " " + w.label(depth)
		}
		return op
	case op == "call_indirect":
		return op + typeUse(operands)
	case slices.Contains([]string{"call", "throw", "global.get", "global.set"}, op):
		return op + " $" + operands
	case strings.HasSuffix(op, ".select"):
		return "select"
	case strings.HasPrefix(op, "memory.") || operands == "":
		return op
	case strings.Contains(op, ".load") || strings.Contains(op, ".store"):
		return op + memoryArgument(operands)
	case strings.HasPrefix(op, "i") && strings.HasSuffix(op, ".const"):
		return op + " " + numberOrSymbol(operands)
	}
	return op + " " + strings.Replace(operands, "infinity", "inf", 1)
}

func (w *watWriter) open(op, operands string) string {
	// A catch names its target from outside its own try_table.
	var catches string
	for _, clause := range catchClause.FindAllStringSubmatch(operands, -1) {
		tag := ""
		if clause[2] != "" {
			tag = " $" + clause[2]
		}
		catches += fmt.Sprintf(" (%s%s %s)", clause[1], tag, w.label(atoi(clause[3])))
	}
	w.opened++
	w.scopes = append(w.scopes, fmt.Sprint("$L", w.opened))
	return op + " " + w.label(0) + typeUse(catchClause.ReplaceAllString(operands, "")) + catches
}

// label names the scope that is so far out. The function's own has only its number.
func (w *watWriter) label(depth int) string {
	if depth >= len(w.scopes) {
		return fmt.Sprint(depth)
	}
	return w.scopes[len(w.scopes)-1-depth]
}

func numberOrSymbol(operand string) string {
	if plainNumber.MatchString(operand) {
		return operand
	}
	return "0 (;" + operand + ";)"
}

// memoryArgument respells "8:p2align=0".
func memoryArgument(operands string) (text string) {
	offset, alignment, isUnusual := strings.Cut(operands, ":p2align=")
	if offset != "0" {
		text = " offset=" + numberOrSymbol(offset)
	}
	if isUnusual {
		text += fmt.Sprint(" align=", 1<<atoi(alignment))
	}
	return text
}
