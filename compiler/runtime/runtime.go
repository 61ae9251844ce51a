// Package runtime holds the source of the runtime: values, the collector and the standard library,
// in TypeScript. docs/runtime.md describes it.
package runtime

import (
	"embed"
	"strings"
)

// Files is the runtime's source, from main.ts.
//
//go:embed main.ts missing.txt heap objects iteration async lib regexp bigint binary node optimised run unicode
var Files embed.FS

// PropertyNames lists the Unicode properties of regular expressions: on each line a kind, and the names of one.
// It stands apart from Files, which a browser would otherwise have to download.
//
//go:embed unicode/names.txt
var PropertyNames string

//go:embed missing.txt
var missing string

// Missing returns the dotted names of the built-ins that Node has and the runtime lacks.
func Missing() map[string]bool {
	names := map[string]bool{}
	for line := range strings.Lines(missing) {
		if name := strings.TrimSpace(line); name != "" && name[0] != '#' {
			names[name] = true
		}
	}
	return names
}
