package llvmtext

import (
	"iter"
	"strings"
)

// Change is a function after one of opt's passes changed it.
type Change struct {
	Pass string // LLVM's class name for it
	Function
	Dump string // all that was printed after the pass, which with -print-module-scope is a module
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
			_, dump, _ = strings.Cut(dump, "\n")
			dump, _, _ = strings.Cut(dump, "\n*** IR ") // what the wordy mode says of other passes
			for _, f := range Functions(dump) {
				text := f.Bare()
				if text == latest[f.Symbol] {
					continue
				}
				latest[f.Symbol] = text
				if !yield(Change{pass, f, dump}) {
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

// The releases of LLVM that changed what a dump can hold.
const (
	// After a pass over a loop it can print the whole function, and not only the loop.
	llvmWithLoopFunctions = 20
	// It can give the instructions' source locations, which it otherwise only numbers.
	llvmWithDumpLocations = 21
)

// DumpFlags returns the flags that make an opt of a major version print what [Input] and [Changes]
// read. They follow the flag that gives it its pipeline.
func DumpFlags(major int, pipeline string) []string {
	// annotation2metadata is the first pass of each level that looks at the functions. With another
	// pipeline, only the wordy mode prints them at the start.
	flags := []string{"-disable-output", "-print-before=annotation2metadata", "-print-changed=quiet"}
	if strings.HasPrefix(pipeline, "-passes=") {
		flags = []string{"-disable-output", "-print-changed"}
	}
	if major >= llvmWithLoopFunctions {
		flags = append(flags, "-print-loop-func-scope")
	}
	if major >= llvmWithDumpLocations {
		flags = append(flags, "-print-inst-debug-locs")
	}
	return flags
}
