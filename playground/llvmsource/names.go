package llvmsource

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"unwind/compiler/llvm"
)

// names is the view.Names of one module.
type names struct {
	functions map[string]string // by symbol
	taken     map[string]bool
	brief     map[string]string // what short has returned
}

// longestName keeps a name that templates have blown up to 2^9 bytes.
var longestName = demangle.MaxLength(9)

// newNames gives each function the shortest name that no other has: `close`, or else `close(int)`,
// or else that with its symbol, as for the several destructors that one in the source becomes.
func newNames(symbols []string) *names {
	n := &names{functions: map[string]string{}, taken: map[string]bool{}, brief: map[string]string{}}
	for _, spell := range []func(string) string{n.short, n.Demangle} {
		users := map[string]int{}
		for _, symbol := range symbols {
			users[spell(symbol)]++
		}
		for _, symbol := range symbols {
			if name := spell(symbol); users[name] == 1 && n.functions[symbol] == "" && !n.taken[name] {
				n.functions[symbol], n.taken[name] = name, true
			}
		}
	}
	return n
}

func (n *names) Function(symbol string) string {
	if name := n.functions[symbol]; name != "" {
		return name
	}
	// A pass may have made it, as a coroutine's f.resume. Its name then depends on no other new one.
	if base, suffix, isClone := strings.Cut(symbol, "."); isClone && n.functions[base] != "" {
		if name := n.functions[base] + "." + suffix; !n.taken[name] {
			return name
		}
	}
	if short := n.short(symbol); short != symbol {
		return short + " [" + symbol + "]"
	}
	return symbol
}

func (*names) Demangle(symbol string) string {
	return demangle.Filter(symbol, longestName, demangle.NoABITags)
}

// short returns the name that a function has in the source, with neither parameters nor template arguments.
func (n *names) short(symbol string) string {
	name, known := n.brief[symbol]
	if known {
		return name
	}
	if name, known = llvm.FuncName(symbol); !known {
		name = demangle.Filter(symbol, longestName, demangle.NoABITags, demangle.NoParams, demangle.NoTemplateParams, demangle.NoEnclosingParams)
	}
	if match := microsoft.FindStringSubmatch(symbol); match != nil {
		name = microsoftName(match[1], strings.Split(match[2], "@"))
	}
	n.brief[symbol] = name
	return name
}

// microsoft matches the start of a symbol for Windows whose name has no template or operator in it.
var microsoft = regexp.MustCompile(`^\?(\?[01])?((?:[A-Za-z_]\w*@)*[A-Za-z_]\w*)@@`)

// microsoftName spells such a name, which has its innermost part first.
func microsoftName(special string, parts []string) string {
	own := map[string]string{"?0": "::" + parts[0], "?1": "::~" + parts[0]}[special]
	slices.Reverse(parts)
	return strings.Join(parts, "::") + own
}

// mangled matches a symbol of C++ or Rust, after any underscore that macOS puts before it.
var mangled = regexp.MustCompile(`\b_?(_[ZR][\w$.]+)`)

func (n *names) In(line string) string {
	if !strings.Contains(line, "_Z") && !strings.Contains(line, "_R") {
		return ""
	}
	var found []string
	for _, match := range mangled.FindAllStringSubmatch(line, -1) {
		if name := n.short(match[1]); name != match[1] && !slices.Contains(found, name) {
			found = append(found, name)
		}
	}
	return strings.Join(found, ", ")
}
