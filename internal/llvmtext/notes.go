package llvmtext

import "regexp"

// StrategyNote returns the line by which Unwind's own LLVM IR says which runtime it needs. Named
// metadata outlasts every pass, and is no part of an object file.
func StrategyNote(eh string) string { return "\n!unwind.eh." + eh + " = !{}\n" }

var strategyNote = regexp.MustCompile(`(?m)^!unwind\.eh\.(check|sjlj|table) = `)

// Strategy returns the strategy in a text's note, or nothing if it has none.
func Strategy(text string) string { return firstGroup(strategyNote, text) }

func firstGroup(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
