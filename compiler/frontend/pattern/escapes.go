package pattern

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	ts "github.com/microsoft/typescript-go/unwindshim"

	"unwind/compiler/runtime"
)

// groupName takes a name and the > after it.
func (c *checker) groupName() string {
	var name []rune
	for len(name) == 0 || !c.eat(">") {
		var r rune
		if c.eat(`\u`) {
			r = c.unicodeEscape(true)
			require(r >= 0, "Invalid Unicode escape")
		} else if r = utf16.DecodeRune(c.ahead(0), c.ahead(1)); r != unicode.ReplacementChar {
			c.at += 2
		} else {
			r = c.take()
		}
		require(r >= 0 && ts.IsNameCharacter(r, len(name) == 0), "Invalid capture group name")
		name = append(name, r)
	}
	return string(name)
}

func (c *checker) atomEscape() {
	start := c.at
	switch {
	case c.comesOneOf("123456789"):
		if group, _ := c.decimal(); group > int64(c.groups) {
			require(!c.unicode, "Invalid escape")
			c.at = start
			c.characterEscape(false)
		}
	case (c.hasNames || c.unicode) && c.eat("k"):
		require(c.eat("<"), "Invalid named reference")
		c.referred = append(c.referred, c.groupName())
	case c.comesClassEscape():
		c.classEscape("Invalid property name")
	default:
		c.characterEscape(false)
	}
}

const hexDigits = "0123456789abcdefABCDEF"

// hex takes so many hexadecimal digits, or nothing, which gives -1.
func (c *checker) hex(count int) (code rune) {
	for n := range count {
		if !isOneOf(c.ahead(n), hexDigits) {
			return -1
		}
		code = code*16 + rune(strings.IndexRune(hexDigits, unicode.ToLower(c.ahead(n))))
	}
	c.at += count
	return code
}

// unicodeEscape takes what follows \u, or gives -1.
func (c *checker) unicodeEscape(points bool) rune {
	if points && c.eat("{") {
		code := c.hex(1)
		for code <= unicode.MaxRune && c.comesOneOf(hexDigits) {
			code = code*16 + c.hex(1)
		}
		if code > unicode.MaxRune || !c.eat("}") {
			return -1
		}
		return code
	}
	code := c.hex(4)
	if after := c.at; points && c.eat(`\u`) {
		if pair := utf16.DecodeRune(code, c.hex(4)); pair != unicode.ReplacementChar {
			return pair
		}
		c.at = after
	}
	return code
}

// characterEscape takes what follows a backslash, where that stands for one character.
func (c *checker) characterEscape(inClass bool) rune {
	r := c.take()
	require(r != endOfText, `\ at end of pattern`)
	switch {
	case isOneOf(r, "tnvfr"):
		return '\t' + rune(strings.IndexRune("tnvfr", r))
	case r == 'b' && inClass:
		return '\b'
	case r == 'c':
		return c.controlEscape(inClass)
	case isOneOf(r, "01234567"):
		require(!c.unicode || r == '0' && !c.comesOneOf(digits), "Invalid decimal escape")
		code := r - '0'
		for n := 1; n < 3 && code < 32 && c.comesOneOf("01234567"); n++ {
			code = code*8 + c.hex(1)
		}
		return code
	case r == 'x':
		if code := c.hex(2); code >= 0 {
			return code
		}
	case r == 'u':
		if code := c.unicodeEscape(c.unicode); code >= 0 {
			return code
		}
		require(!c.unicode, "Invalid Unicode escape")
	}
	if c.unicode {
		isPunctuation := r == '-' || c.sets && isOneOf(r, "&!#%,:;<=>@`~")
		require(isOneOf(r, `^$\.*+?()[]{}|/`) || inClass && isPunctuation, "Invalid escape")
	}
	require(r != 'k' || !c.hasNames, "Invalid escape")
	return r
}

func (c *checker) controlEscape(inClass bool) rune {
	isLetter := c.ahead(0)|32 >= 'a' && c.ahead(0)|32 <= 'z'
	if isLetter || inClass && !c.unicode && c.comesOneOf(digits+"_") {
		return c.take() & 31
	}
	require(!c.unicode, "Invalid Unicode escape")
	c.at-- // the backslash stands for itself, and so will the c
	return '\\'
}

// comesClassEscape reports whether what follows a backslash stands for a set.
func (c *checker) comesClassEscape() bool {
	return c.comesOneOf("dDsSwW") || c.unicode && c.comesOneOf("pP")
}

// propertyKinds says of each name whether it is a category (gc), a script (sc), a property of
// characters (is) or one of strings.
var propertyKinds = sync.OnceValue(func() map[string]string {
	kinds := map[string]string{}
	for line := range strings.Lines(runtime.PropertyNames) {
		words := strings.Fields(line)
		for _, name := range words[1:] {
			kinds[name] = words[0]
		}
	}
	return kinds
})

// valueKinds gives the kind of name that may follow each property and an equals sign.
var valueKinds = map[string]string{
	"gc": "gc", "General_Category": "gc", "sc": "sc", "Script": "sc", "scx": "sc", "Script_Extensions": "sc",
}

// classEscape takes the like of d or p{Letter}, and reports whether it may hold strings.
func (c *checker) classEscape(complaint fault) bool {
	letter := c.take()
	if !isOneOf(letter, "pP") {
		return false
	}
	require(c.eat("{"), complaint)
	length := slices.Index(c.text[c.at:], '}')
	require(length >= 0, complaint)
	name, value, hasValue := strings.Cut(string(c.text[c.at:c.at+length]), "=")
	c.at += length + 1
	if hasValue {
		require(valueKinds[name] != "" && propertyKinds()[value] == valueKinds[name], complaint)
		return false
	}
	kind := propertyKinds()[name]
	require(kind == "gc" || kind == "is" || kind == "strings" && c.sets && letter == 'p', complaint)
	return kind == "strings"
}
