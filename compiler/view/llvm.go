package view

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"unwind/compiler/llvm"
)

// llir cannot parse what opt prints, and a listing needs only lines, labels and locations.

const llvmName = `([-\w$.]+|"[^"]*")`

var (
	llvmDefine     = regexp.MustCompile(`^define [^@]*@` + llvmName)
	llvmLabel      = regexp.MustCompile(`^` + llvmName + `:`)
	llvmTarget     = regexp.MustCompile(`(\S*),? ?\[?label %` + llvmName)
	llvmOpcode     = regexp.MustCompile(`^\s+(?:%` + llvmName + ` = )?(?:(?:must|no)?tail )?([a-z_]+)`)
	llvmLocation   = regexp.MustCompile(`!DILocation\(line: (\d+)(?:, column: (\d+))?`)
	llvmDebug      = regexp.MustCompile(`!dbg (!\d+)`)
	llvmAttachment = regexp.MustCompile(`,? ![a-z.]+ !(?:\d+|DILocation\([^)]*\))| #\d+`)
)

// LLVM returns the functions that LLVM IR defines, without the runtime's and without metadata.
func LLVM(text string, origin *Origin) *Listing {
	metadata := map[string]string{}
	for line := range strings.Lines(text) {
		if name, node, ok := strings.Cut(line, " = "); ok && line[0] == '!' {
			metadata[name] = node
		}
	}
	b := newBuilder("llvm", origin)
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\n")
		switch {
		case b.open == nil:
			if name, ok := definedFunction(line); ok {
				b.beginFunction(name, Line{Text: llvmAttachment.ReplaceAllString(line, "")})
			}
		case line == "}":
			b.Lines = append(b.Lines, Line{Text: line})
			b.endFunction()
		case llvmLabel.MatchString(line):
			label := llvmLabel.FindStringSubmatch(line)
			b.beginBlock(unquote(label[1]))
			b.add(Line{Text: label[0]})
		case strings.TrimSpace(line) != "":
			b.llvmInstruction(line, metadata)
		}
	}
	return &b.Listing
}

// definedFunction returns the name for the function that a line opens. The program's own have
// their names in the IR, and helpers such as Wasm's wrappers have their symbols.
func definedFunction(line string) (string, bool) {
	match := llvmDefine.FindStringSubmatch(line)
	if match == nil {
		return "", false
	}
	return functionName(unquote(match[1])), !strings.Contains(line, "available_externally")
}

func functionName(symbol string) string {
	if name, ok := llvm.FuncName(symbol); ok {
		return name
	}
	return symbol
}

var llvmEscape = regexp.MustCompile(`\\[0-9A-Fa-f]{2}`)

func unquote(name string) string {
	return llvmEscape.ReplaceAllStringFunc(strings.Trim(name, `"`), func(escape string) string {
		code, _ := strconv.ParseUint(escape[1:], 16, 8)
		return string([]byte{byte(code)})
	})
}

func (b *builder) llvmInstruction(text string, metadata map[string]string) {
	if b.block() == "" {
		b.beginBlock("entry")
	}
	line := Line{Text: strings.ReplaceAll(llvmAttachment.ReplaceAllString(text, ""), "\t", "  ")}
	if match := llvmOpcode.FindStringSubmatch(text); match != nil && !continuesInstruction(line.Text, match[2]) {
		line.Op = match[2]
	}
	if reference := llvmDebug.FindStringSubmatch(text); reference != nil {
		text = metadata[reference[1]]
	}
	if location := llvmLocation.FindStringSubmatch(text); location != nil {
		line.Pos = b.origin.rangeAt(atoi(location[1]), atoi(location[2]))
	}
	b.add(line)
	// An instruction of several lines has its location on the last.
	for n := len(b.Lines) - 1; line.Pos[0] > 0 && b.Lines[n].Op == "" && n > b.open.Start; n-- {
		b.Lines[n-1].Pos = line.Pos
	}
	targets := llvmTarget.FindAllStringSubmatch(line.Text, -1)
	for n, target := range targets {
		kind, label := Normal, ""
		switch before := strings.TrimSuffix(target[1], ","); {
		case before == "unwind":
			kind, label = Unwind, "unwind"
		case before == "to" && line.Op != "catchret":
			label = "normal"
		case line.Op == "br" && len(targets) == 2:
			label = strconv.FormatBool(n == 0)
		case line.Op == "switch":
			label = "default"
		case line.Op == "":
			label = "case " + before
		}
		b.edge(unquote(target[2]), kind, label)
	}
}

// continuesInstruction reports whether a line goes on with a switch, an invoke or a landing pad.
func continuesInstruction(text, word string) bool {
	return strings.HasPrefix(text, "    ") || word == "to"
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// BorrowPositions gives LLVM IR that has lost its metadata the source positions of an earlier
// listing, where an instruction makes a value of the same name or has the same text.
func (l *Listing) BorrowPositions(earlier *Listing) {
	key := func(line Line) string {
		name, _, _ := strings.Cut(line.Text, " = ")
		return name
	}
	for _, f := range l.Functions {
		source := cmp.Or(earlier.Function(f.Name), &Function{})
		positions := map[string]Range{}
		for _, line := range earlier.Lines[source.Start:source.End] {
			if name := key(line); !numbered.MatchString(name) {
				positions[name] = line.Pos
			}
		}
		for n := f.Start; n < f.End; n++ {
			l.Lines[n].Pos = positions[key(l.Lines[n])]
		}
	}
}

// LLVM gives unnamed values new numbers after every pass.
var numbered = regexp.MustCompile(`^\s*%\d+$`)
