package llvmtext

import (
	"slices"
	"strings"
)

// CallSite says where an exception goes from the calls between two labels of the assembly.
type CallSite struct {
	Begin, End    string
	Pad           string // empty if unwinding goes on to the caller
	Line, PadLine int    // source lines, or 0 where there is no one line
	Catches       bool   // the pad has a catch clause, and is not only a cleanup
}

// callSites decodes the call-site table among the directives that follow a function's code.
func callSites(data string, code []Statement) []CallSite {
	_, table, found := strings.Cut(data, "Lcst_begin")
	if found { // That was the table's length.
		_, table, found = strings.Cut(table, "Lcst_begin")
	}
	if !found {
		return nil
	}
	table, _, _ = strings.Cut(table, "Lcst_end")
	// An entry is four numbers: start - function, end - start, pad - function or 0, and an action.
	var minuends []string
	for line := range strings.Lines(table) {
		if words := strings.Fields(line); len(words) > 1 && strings.HasPrefix(words[0], ".") {
			minuend, _, _ := strings.Cut(words[1], "-")
			minuends = append(minuends, minuend)
		}
	}
	if len(minuends) > 0 && plainNumber.MatchString(minuends[0]) {
		return nil // Wasm and setjmp have tables too, but by the number of a pad and not by address.
	}
	const fields = 4
	sites, lines := []CallSite{}, labelLines(code)
	for entry := range slices.Chunk(minuends[:len(minuends)/fields*fields], fields) {
		site := CallSite{Begin: entry[0], End: entry[1], Catches: entry[3] != "0"}
		if entry[2] != "0" {
			site.Pad, site.Line, site.PadLine = entry[2], lines[entry[0]], lines[entry[2]]
		}
		sites = append(sites, site)
	}
	return sites
}

// labelLines returns, for each label, the source line of the next instruction that has one.
func labelLines(code []Statement) map[string]int {
	lines, next := map[string]int{}, 0
	for _, statement := range slices.Backward(code) {
		if statement.Op == "" {
			lines[statement.Label] = next
		} else if statement.At.Line > 0 {
			next = statement.At.Line
		}
	}
	return lines
}
