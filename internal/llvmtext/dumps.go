package llvmtext

import (
	"iter"
	"strings"
)

// Change is a function after one of opt's passes changed it.
type Change struct {
	Pass string // LLVM's class name for it
	Function
}

const afterPass = "\n*** IR Dump After "

// Input returns what opt printed before any pass had changed anything.
func Input(dumps string) string {
	input, _, _ := strings.Cut(dumps, afterPass)
	return input
}

// Changes reads what `opt -print-changed` prints. A pass over the whole module prints every
// function, so those that read as they did before are left out.
func Changes(dumps string) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		latest := map[string]string{}
		for _, f := range Functions(Input(dumps)) {
			latest[f.Symbol] = f.Bare()
		}
		for _, dump := range strings.Split(dumps, afterPass)[1:] {
			pass, _, _ := strings.Cut(dump, " on ")
			for _, f := range Functions(dump) {
				text := f.Bare()
				if text == latest[f.Symbol] {
					continue
				}
				latest[f.Symbol] = text
				if !yield(Change{pass, f}) {
					return
				}
			}
		}
	}
}

// Bare returns a function's text without metadata.
func (f Function) Bare() string {
	var text strings.Builder
	for _, line := range f.Lines {
		text.WriteString(line.Text)
		text.WriteByte('\n')
	}
	return text.String()
}
