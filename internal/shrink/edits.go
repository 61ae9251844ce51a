package shrink

import (
	"regexp"
	"strings"

	"unwind/compiler/frontend"
)

// deletions removes all the given ranges, then each half, each quarter and so on down to each one.
func deletions(ranges []edit) (edits []edit) {
	for size := len(ranges); size > 0; size = (size + 1) / 2 {
		for first := 0; first < len(ranges); first += size {
			edits = append(edits, edit{start: ranges[first].start, end: ranges[min(first+size, len(ranges))-1].end})
		}
		if size == 1 {
			break
		}
	}
	return edits
}

var (
	irFunction = regexp.MustCompile(`(?ms)^\S[^\n]*\{[^\n]*\n.*?^\}$`)
	irLine     = regexp.MustCompile(`(?m)^.+$`)
	// A match inside a template or a string is only one more edit for the test to reject.
	commentOrGap = regexp.MustCompile(`(?m)(?:^[ \t]*//.*\n)+|//.*$|/\*(?s:.*?)\*/|^[ \t]*\n`)
	// introducer is what goes with the node that follows it.
	introducer = regexp.MustCompile(`\s*(?:\belse|\bfinally|\bextends|[:=,])\s*$`)
	separator  = regexp.MustCompile(`^\s*, *`)
)

func matches(pattern *regexp.Regexp, source string) (ranges []edit) {
	for _, match := range pattern.FindAllStringIndex(source, -1) {
		ranges = append(ranges, edit{start: match[0], end: match[1]})
	}
	return ranges
}

// lineEdits shrinks IR text, whose syntax is its lines.
func lineEdits(source string) []edit {
	return append(deletions(matches(irFunction, source)), deletions(matches(irLine, source))...)
}

func syntaxEdits(source string, tree *frontend.Syntax) []edit {
	var edits []edit
	for _, gap := range matches(commentOrGap, source) {
		if source[gap.end-1] == '\n' {
			gap.end-- // apply takes the last line break.
			if gap.start == gap.end && gap.start > 0 {
				gap.start--
			}
		}
		edits = append(edits, gap)
	}
	var visit func(node *frontend.Syntax)
	visit = func(node *frontend.Syntax) {
		edits = append(edits, childDeletions(source, node)...)
		edits = append(edits, replacements(source, node)...)
		for _, child := range node.Children {
			visit(child)
		}
	}
	visit(tree)
	return edits
}

// childDeletions removes runs of a node's children, and each child with the word or sign that introduces it.
func childDeletions(source string, node *frontend.Syntax) []edit {
	var ranges, introduced []edit
	previous := node.Start
	for _, child := range node.Children {
		ranges = append(ranges, edit{start: child.Start, end: child.End + len(separator.FindString(source[child.End:]))})
		if lead := introducer.FindString(source[min(previous, child.Start):child.Start]); lead != "" {
			introduced = append(introduced, edit{start: child.Start - len(lead), end: child.End})
		}
		previous = child.End
	}
	return append(deletions(ranges), introduced...)
}

// replacements puts in a node's place something of its own kind from inside it, or a zero for an expression.
func replacements(source string, node *frontend.Syntax) (edits []edit) {
	replace := func(start, end int) {
		edits = append(edits, edit{node.Start, node.End, reindent(source[start:end], indentAt(source, start), indentAt(source, node.Start))})
	}
	if node.Role == frontend.RoleExpression {
		edits = append(edits, edit{node.Start, node.End, "0"})
	}
	var search func(parent *frontend.Syntax)
	search = func(parent *frontend.Syntax) {
		for _, inner := range parent.Children {
			switch {
			case node.Role == frontend.RoleStatement && inner.Role == frontend.RoleBlock && len(inner.Children) > 0:
				replace(inner.Children[0].Start, inner.Children[len(inner.Children)-1].End)
			case inner.Role == node.Role:
				replace(inner.Start, inner.End)
			default:
				search(inner)
			}
		}
	}
	switch node.Role {
	case frontend.RoleStatement, frontend.RoleExpression:
		search(node)
	case frontend.RoleBlock:
		if len(node.Children) > 0 {
			replace(node.Children[0].Start, node.Children[len(node.Children)-1].End)
		} else {
			edits = append(edits, edit{node.Start, node.End, "{}"})
		}
	case frontend.RoleOther:
	}
	return edits
}

func indentAt(source string, offset int) string {
	line := source[strings.LastIndexByte(source[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func reindent(text, from, to string) string { return strings.ReplaceAll(text, "\n"+from, "\n"+to) }
