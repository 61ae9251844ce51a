package ir

import (
	"strconv"
	"strings"
	"unicode"
)

// namer hands out names that are unique in one scope: total, total.1, total.2, and 1, 2, 3 for
// what has no name.
type namer struct {
	taken map[string]bool
	next  map[string]int
}

func newNamer(size int) *namer {
	return &namer{taken: make(map[string]bool, size), next: map[string]int{}}
}

// fresh takes a free name that is like the hint.
func (n *namer) fresh(hint string) string {
	stem := Stem(strings.Map(func(r rune) rune {
		if isNameRune(r) {
			return r
		}
		return '_'
	}, hint))
	name := stem
	if stem != "" {
		stem += "."
	}
	for name == "" || n.taken[name] {
		n.next[stem]++
		name = stem + strconv.Itoa(n.next[stem])
	}
	n.taken[name] = true
	return name
}

func isNameRune(r rune) bool {
	return r == '_' || r == '$' || r == '.' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// IsName reports whether text can stand as one name in IR text.
func IsName(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return !isNameRune(r) })
}

// Stem returns a name without the number that makes it unique. It is empty for a bare number.
func Stem(name string) string {
	stem := strings.TrimRight(name, "0123456789")
	if stem == "" {
		return ""
	}
	if cut, ok := strings.CutSuffix(stem, "."); ok && stem != name {
		return cut
	}
	return name
}

func (m *Module) symbol(hint string) string {
	if m.symbols == nil {
		m.symbols = newNamer(len(m.Funcs))
		m.symbols.taken[GlobalsName] = true
		for _, f := range m.Funcs {
			m.symbols.taken[f.Name] = true
		}
		for _, l := range m.Layouts {
			m.symbols.taken[l.Name] = true
		}
	}
	return m.symbols.fresh(hint)
}

// name is a name and the last unique name that its owner was given.
type name struct{ current, settled *string }

// settle makes names unique. What had its name before keeps it, so that two stages compare well.
func settle(names []name) {
	n := newNamer(len(names))
	var rest []name
	for _, each := range names {
		if *each.current == "" || *each.current != *each.settled || n.taken[*each.current] {
			rest = append(rest, each)
		} else {
			n.taken[*each.current] = true
		}
	}
	for _, each := range rest {
		*each.current = n.fresh(*each.current)
		*each.settled = *each.current
	}
}

// Settle renumbers the function and gives its values, blocks and slots unique names.
func (f *Func) Settle() {
	f.Renumber()
	names := make([]name, 0, f.NumInstrs)
	for _, param := range f.Params {
		names = append(names, name{&param.Name, &param.settled})
	}
	for instr := range f.AllInstrs() {
		if instr.Type != Void {
			names = append(names, name{&instr.Name, &instr.settled})
		}
	}
	settle(names)
	names = names[:0]
	for b := range f.AllBlocks() {
		names = append(names, name{&b.Name, &b.settled})
	}
	settle(names)
	names = names[:0]
	for _, slot := range f.Slots {
		names = append(names, name{&slot.Name, &slot.settled})
	}
	settle(names)
}

// Settle settles every function, and gives the fields of each layout their indices and unique names.
func (m *Module) Settle() {
	for _, f := range m.Funcs {
		f.Settle()
	}
	for _, l := range m.AllLayouts() {
		names := make([]name, len(l.Fields))
		for n, field := range l.Fields {
			field.Index = n
			names[n] = name{&field.Name, &field.settled}
		}
		settle(names)
	}
}

// Renumber is Settle without the names, which only a listing needs.
func (m *Module) Renumber() {
	for _, f := range m.Funcs {
		f.Renumber()
	}
	for _, l := range m.AllLayouts() {
		for n, field := range l.Fields {
			field.Index = n
		}
	}
}
