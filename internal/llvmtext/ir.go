// Package llvmtext is the one reader of what LLVM's tools print: LLVM IR, the dumps between opt's
// passes and llc's, llc's assembly, and the tools' errors.
//
// It reads a line at a time, and is no parser. llir cannot parse what a current opt prints, and a
// listing needs only functions, labels, branches and source locations.
package llvmtext

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Location is a source position as debug information gives it. Line 0 means none, and column 0
// that LLVM merged several positions of that line.
type Location struct{ Line, Column int }

// Function is a function that LLVM IR defines.
type Function struct {
	Symbol   string
	Borrowed bool   // it is available_externally: a body that is only there to be inlined
	Text     string // as LLVM wrote it
	Lines    []Line // from define to the closing brace, without the blank ones

	lastOp string // while it is being read
}

// Line is one line of a function.
type Line struct {
	Text     string // without metadata and attribute groups
	Label    string // the block that the line opens, if it opens one
	Op       string // the opcode, if an instruction starts on this line
	At       Location
	Branches []Branch
}

// Branch is a place where control can go from a line.
type Branch struct {
	To     string
	When   string // true, false, normal, unwind, catch, default or a case; empty if it always goes there
	Unwind bool
}

const name = `([-\w$.]+|"[^"]*")`

var (
	defineLine = regexp.MustCompile(`^define [^@]*@` + name)
	labelLine  = regexp.MustCompile(`^` + name + `:`)
	opcode     = regexp.MustCompile(`^\s+(?:%` + name + ` = )?(?:(?:must|no)?tail )?([a-z_]+)`)
	labelUse   = regexp.MustCompile(`(\S*),? ?\[?label %` + name)
	debugUse   = regexp.MustCompile(`!dbg (!\d+)`)
	diLocation = regexp.MustCompile(`!DILocation\(line: (\d+)(?:, column: (\d+))?`)
	// A dump has no metadata to look a location up in, so it says it in a comment: ; FILE:LINE:COLUMN,
	// and then any call that it was inlined at.
	dumpedAt    = regexp.MustCompile(`^; .*?:(\d+)(?::(\d+))?(?: @\[.*)?$`)
	attachment  = regexp.MustCompile(`"[^"]*"|,? ![\w.]+ !(?:\d+|DILocation\([^)]*\))| #\d+`)
	escapedByte = regexp.MustCompile(`\\[0-9A-Fa-f]{2}`)
)

// Functions returns the functions that LLVM IR defines.
func Functions(text string) []Function {
	nodes := metadataNodes(text)
	var functions []Function
	var open *Function
	start, end := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		if open == nil {
			open, start = openFunction(line), end-len(line)
			continue
		}
		line = strings.TrimRight(line, "\n")
		open.read(line, nodes)
		if line == "}" {
			open.Text = text[start:end]
			functions = append(functions, *open)
			open = nil
		}
	}
	return functions
}

// metadataNodes returns the text of each numbered node.
func metadataNodes(text string) map[string]string {
	nodes := map[string]string{}
	for line := range strings.Lines(text) {
		if line[0] == '!' {
			number, node, _ := strings.Cut(line, " = ")
			nodes[number] = node
		}
	}
	return nodes
}

// openFunction returns the function that a line opens, or nil.
func openFunction(line string) *Function {
	match := defineLine.FindStringSubmatch(line)
	if match == nil {
		return nil
	}
	return &Function{
		Symbol:   symbolOf(match[1]),
		Borrowed: strings.Contains(match[0], "available_externally"),
		Lines:    []Line{{Text: bare(strings.TrimRight(line, "\n"))}},
	}
}

func (f *Function) read(text string, nodes map[string]string) {
	if strings.TrimSpace(text) == "" || isDebugRecord(text) {
		return
	}
	if label := labelLine.FindStringSubmatch(text); label != nil {
		f.Lines = append(f.Lines, Line{Text: label[0], Label: unquote(label[1])})
		return
	}
	code, comment := cutComment(text)
	line := Line{Text: bare(text), At: locate(code, nodes)}
	if match := dumpedAt.FindStringSubmatch(comment); match != nil {
		line = Line{Text: bare(strings.TrimRight(code, " ")), At: Location{atoi(match[1]), atoi(match[2])}}
	}
	if match := opcode.FindStringSubmatch(text); match != nil && !continuesInstruction(line.Text, match[2]) {
		line.Op = match[2]
	}
	line.Branches = branches(line, cmp.Or(line.Op, f.lastOp))
	f.lastOp = cmp.Or(line.Op, f.lastOp)
	f.Lines = append(f.Lines, line)
	// An instruction of several lines has its location on the last.
	for n := len(f.Lines) - 1; line.At.Line > 0 && f.Lines[n].Op == "" && n > 1; n-- {
		f.Lines[n-1].At = line.At
	}
}

// bare removes what is numbered across the module, and so changes whenever another function does.
func bare(text string) string {
	text = attachment.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' { // A name or inline assembly may hold anything.
			return match
		}
		return ""
	})
	return strings.ReplaceAll(text, "\t", "  ")
}

// isDebugRecord reports whether a line only tells a debugger where a variable is.
func isDebugRecord(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " "), "#dbg_") }

// cutComment splits a line at the first semicolon that is outside quotes.
func cutComment(line string) (code, comment string) {
	quoted := false
	for n := range len(line) {
		switch {
		case line[n] == '"':
			quoted = !quoted
		case line[n] == ';' && !quoted:
			return line[:n], line[n:]
		}
	}
	return line, ""
}

// continuesInstruction reports whether a line goes on with a switch, an invoke or a landing pad.
func continuesInstruction(text, word string) bool {
	return strings.HasPrefix(text, "    ") || word == "to"
}

func locate(text string, nodes map[string]string) Location {
	if use := debugUse.FindStringSubmatch(text); use != nil {
		text = nodes[use[1]]
	}
	match := diLocation.FindStringSubmatch(text)
	if match == nil {
		return Location{}
	}
	return Location{atoi(match[1]), atoi(match[2])}
}

// branching has the opcodes that name blocks to go to.
var branching = []string{"br", "switch", "indirectbr", "invoke", "callbr", "catchswitch", "catchret", "cleanupret"}

// branches reads one line of an instruction with the given opcode.
func branches(line Line, op string) (found []Branch) {
	if !slices.Contains(branching, op) || !strings.Contains(line.Text, "label %") {
		return nil
	}
	uses := labelUse.FindAllStringSubmatch(line.Text, -1)
	for n, use := range uses {
		branch := Branch{To: unquote(use[2])}
		before := strings.TrimSuffix(use[1], ",")
		switch {
		case before == "unwind":
			branch.When, branch.Unwind = "unwind", true
		case op == "catchret":
			branch.When = op
		case before == "to":
			branch.When = "normal"
		case op == "catchswitch":
			branch.When, branch.Unwind = "catch", true
		case op == "callbr":
			branch.When = "asm goto"
		case line.Op == "br" && len(uses) == 2:
			branch.When = strconv.FormatBool(n == 0)
		case line.Op == "switch":
			branch.When = "default"
		case op == "switch":
			branch.When = "case " + before
		}
		found = append(found, branch)
	}
	return found
}

// symbolOf drops the byte that tells llc not to put the target's prefix before a name, as llc does.
func symbolOf(name string) string { return strings.TrimPrefix(unquote(name), "\x01") }

func unquote(name string) string {
	return escapedByte.ReplaceAllStringFunc(strings.Trim(name, `"`), func(escape string) string {
		code, _ := strconv.ParseUint(escape[1:], 16, 8) // The pattern admits only hexadecimal digits.
		return string([]byte{byte(code)})
	})
}

// atoi reads digits that a pattern has matched. A group that matched nothing gives 0.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
