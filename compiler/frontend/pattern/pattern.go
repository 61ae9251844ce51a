// Package pattern finds the early errors of a regular expression literal. It follows the runtime's
// parser, in compiler/runtime/regexp, and gives V8's messages. TypeScript's own check will not do,
// as it rejects much that Node accepts.
package pattern

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf16"
)

// fault is why a pattern is not valid. The checker panics with it.
type fault string

// checker reads a pattern: code points under the flags u and v, and otherwise code units.
type checker struct {
	text          []rune
	at            int
	unicode, sets bool

	groups   int // in the whole pattern
	hasNames bool
	visible  []string // the names of the groups that can take part in a match together with this place
	referred []string
}

const maxGroups = 32767

// Check returns what is wrong with a literal, which has its slashes and flags, or "" if nothing is.
func Check(literal string) (message string) {
	end := strings.LastIndexByte(literal, '/')
	source, flags := literal[min(1, end):end], literal[end+1:]
	if strings.ContainsAny(source, "\u2028\u2029") {
		return "Invalid regular expression: missing /"
	}
	if !validFlags(flags) {
		return "Invalid regular expression flags"
	}
	c := &checker{text: []rune(source), unicode: strings.ContainsAny(flags, "uv"), sets: strings.Contains(flags, "v")}
	if !c.unicode {
		c.text = unitsOf(c.text)
	}
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case fault:
			message = fmt.Sprintf("Invalid regular expression: %s: %s", literal, reason)
		default:
			panic(reason)
		}
	}()
	c.countGroups()
	c.choice()
	require(!c.comes(")"), "Unmatched ')'")
	for _, name := range c.referred {
		require(slices.Contains(c.visible, name), "Invalid named capture referenced")
	}
	return ""
}

func validFlags(flags string) bool {
	for _, flag := range flags {
		if !strings.ContainsRune("dgimsuvy", flag) || strings.Count(flags, string(flag)) > 1 {
			return false
		}
	}
	return !strings.Contains(flags, "u") || !strings.Contains(flags, "v")
}

func unitsOf(points []rune) (units []rune) {
	for _, unit := range utf16.Encode(points) {
		units = append(units, rune(unit))
	}
	return units
}

func require(holds bool, otherwise fault) {
	if !holds {
		panic(otherwise)
	}
}

const endOfText = -1

func (c *checker) ahead(distance int) rune {
	if c.at+distance >= len(c.text) {
		return endOfText
	}
	return c.text[c.at+distance]
}

func (c *checker) take() rune {
	c.at++
	return c.ahead(-1)
}

func isOneOf(r rune, ascii string) bool { return r >= 0 && r < 128 && strings.ContainsRune(ascii, r) }

func (c *checker) comesOneOf(ascii string) bool { return isOneOf(c.ahead(0), ascii) }

func (c *checker) comes(ascii string) bool {
	for n, r := range ascii {
		if c.ahead(n) != r {
			return false
		}
	}
	return true
}

func (c *checker) eat(ascii string) bool {
	found := c.comes(ascii)
	if found {
		c.at += len(ascii)
	}
	return found
}

func (c *checker) comesLookbehind() bool { return c.comes("(?<=") || c.comes("(?<!") }

// countGroups runs first, because what \1 and \k mean depends on the groups of the whole pattern.
func (c *checker) countGroups() {
	for classes := 0; c.at < len(c.text); c.at++ {
		switch {
		case c.comes(`\`):
			c.at++
		case c.comes("[") && (c.sets || classes == 0):
			classes++
		case c.comes("]") && classes > 0:
			classes--
		case classes > 0:
		case c.comes("(?<") && !c.comesLookbehind():
			c.hasNames = true
			c.groups++
		case c.comes("(") && !c.comes("(?"):
			c.groups++
		}
	}
	require(c.groups <= maxGroups, "Too many captures")
	c.at = 0
}

func (c *checker) choice() {
	outer := len(c.visible)
	var inner []string
	for more := true; more; more = c.eat("|") {
		for c.ahead(0) != endOfText && !c.comesOneOf("|)") {
			c.term()
		}
		// Another alternative may use these names again.
		inner = append(inner, c.visible[outer:]...)
		c.visible = c.visible[:outer]
	}
	c.visible = append(c.visible, inner...)
}

func (c *checker) term() {
	if c.eat("^") || c.eat("$") || c.eat(`\b`) || c.eat(`\B`) {
		return
	}
	isLookahead := c.comes("(?=") || c.comes("(?!")
	repeatable := !c.comesLookbehind() && (!isLookahead || !c.unicode)
	c.atom()
	if c.comes("{") {
		least, most, found := c.counts()
		require(found || !c.unicode, "Incomplete quantifier")
		if !found {
			return
		}
		require(least <= most, "numbers out of order in {} quantifier")
	} else if !c.eat("*") && !c.eat("+") && !c.eat("?") {
		return
	}
	require(repeatable, "Invalid quantifier")
	c.eat("?")
}

const digits = "0123456789"

// decimal takes a number, which stops growing at the greatest int32.
func (c *checker) decimal() (n int64, found bool) {
	for c.comesOneOf(digits) {
		n, found = min(n*10+int64(c.take()-'0'), math.MaxInt32), true
	}
	return n, found
}

// counts takes {2}, {2,} or {2,5}, or nothing if none of them comes.
func (c *checker) counts() (least, most int64, found bool) {
	start := c.at
	c.at++
	least, found = c.decimal()
	most = least
	if c.eat(",") && c.comesOneOf(digits) {
		most, _ = c.decimal()
	}
	if !found || !c.eat("}") {
		c.at = start
		return 0, 0, false
	}
	return least, most, true
}

func (c *checker) atom() {
	switch {
	case c.eat("("):
		c.group()
	case c.eat("["):
		c.class()
	case c.eat(`\`):
		c.atomEscape()
	default:
		require(!c.comesOneOf("*+?"), "Nothing to repeat")
		if c.comes("{") {
			_, _, found := c.counts()
			require(!found, "Nothing to repeat")
		}
		require(!c.unicode || !c.comesOneOf("{}]"), "Lone quantifier brackets")
		c.at++
	}
}

func (c *checker) group() {
	switch {
	case c.eat("?="), c.eat("?!"), c.eat("?<="), c.eat("?<!"):
	case c.eat("?<"):
		name := c.groupName()
		require(!slices.Contains(c.visible, name), "Duplicate capture group name")
		c.visible = append(c.visible, name)
	case c.eat("?"):
		c.modifiers()
	}
	c.choice()
	require(c.eat(")"), "Unterminated group")
}

// modifiers takes what lies between (? and a group's body, such as "i-m:" or only the colon.
func (c *checker) modifiers() {
	seen := ""
	for !c.eat(":") {
		require(c.comesOneOf("ims-"), "Invalid group")
		require(!c.comes("-") || !c.comesOneOf(seen), "Multiple dashes in flag group")
		require(!c.comesOneOf(seen), "Repeated flag in flag group")
		seen += string(c.take())
	}
	require(seen != "-", "Invalid flag group")
}
