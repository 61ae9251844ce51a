package backend

import (
	"strconv"
	"strings"

	"unwind/compiler/llvm"
)

// CallSiteTable is a function's part of .gcc_except_table, which the personality routine searches.
type CallSiteTable struct {
	Func  string
	Sites []CallSite
}

// CallSite says where an exception goes from the calls between two labels of the assembly.
type CallSite struct {
	Begin, End    string
	Pad           string // empty if unwinding goes on to the caller
	Line, PadLine int    // source lines, or 0 where there is no one line
}

// CallSites decodes the call-site tables in native assembly. Only the strategy table has any.
func CallSites(assembly []byte) []CallSiteTable {
	var tables []CallSiteTable
	var function string
	var fields []string // of the entry being read, or nil outside a table
	lines := labelLines(string(assembly))
	for line := range strings.Lines(string(assembly)) {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		label, isLabel := strings.CutSuffix(words[0], ":")
		name, isFunc := llvm.FuncName(strings.Trim(label, `"`))
		switch {
		case isLabel && isFunc && !strings.HasSuffix(label, "$local"):
			function = name
		case isLabel && strings.HasPrefix(label, ".Lcst_begin"):
			tables, fields = append(tables, CallSiteTable{Func: function}), []string{}
		case isLabel && strings.HasPrefix(label, ".Lcst_end"):
			fields = nil
		case fields != nil && len(words) > 1 && strings.HasPrefix(words[0], "."):
			// An entry is start - function, end - start, pad - function or 0, and an action.
			minuend, _, _ := strings.Cut(words[1], "-")
			if fields = append(fields, minuend); len(fields) < 4 {
				continue
			}
			site := CallSite{Begin: fields[0], End: fields[1]}
			if fields[2] != "0" {
				site.Pad, site.Line, site.PadLine = fields[2], lines[fields[0]], lines[fields[2]]
			}
			table := &tables[len(tables)-1]
			table.Sites, fields = append(table.Sites, site), fields[:0]
		}
	}
	return tables
}

// labelLines returns the source line of the first instruction after each label that has one.
func labelLines(assembly string) map[string]int {
	lines, current := map[string]int{}, 0
	var waiting []string
	for line := range strings.Lines(assembly) {
		switch words := strings.Fields(line); {
		case len(words) == 0 || words[0][0] == '#' || words[0][0] == '/':
		case strings.HasSuffix(words[0], ":"):
			waiting = append(waiting, strings.TrimSuffix(words[0], ":"))
		case words[0] == ".loc" && len(words) > 2:
			current, _ = strconv.Atoi(words[2])
		case words[0][0] != '.' && current > 0:
			for _, label := range waiting {
				lines[label] = current
			}
			waiting = waiting[:0]
		}
	}
	return lines
}
