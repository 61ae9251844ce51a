package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// SyntaxError is a fault in IR text, at a line and a column that count from 1.
type SyntaxError struct {
	Line, Column int
	Message      string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// scanner reads IR text a line at a time. It reports a fault by panicking with a *SyntaxError.
type scanner struct {
	lines []string
	line  int    // the number of the current line
	rest  string // what is unread of it, from its next token
}

// nextLine moves to the next line that is not blank or a comment, if there is one.
func (s *scanner) nextLine() bool {
	if s.rest != "" {
		s.fail("unexpected %q", s.rest[:min(len(s.rest), 20)])
	}
	for s.rest == "" && s.line < len(s.lines) {
		s.rest = s.lines[s.line]
		s.line++
		s.skip(0)
	}
	return s.rest != ""
}

// skip drops n bytes, and then any space and comment.
func (s *scanner) skip(n int) {
	s.rest = strings.TrimLeft(s.rest[n:], " \t\r")
	if strings.HasPrefix(s.rest, ";") {
		s.rest = ""
	}
}

// place is where the scanner stood, for a message that may come later.
type place struct{ line, unread int }

func (s *scanner) here() place { return place{s.line, len(s.rest)} }

func (s *scanner) fail(format string, args ...any) { s.failAt(s.here(), format, args...) }

func (s *scanner) failAt(at place, format string, args ...any) {
	line := s.lines[at.line-1]
	column := len(UTF16(line[:len(line)-at.unread])) + 1
	panic(&SyntaxError{at.line, column, fmt.Sprintf(format, args...)})
}

func (s *scanner) at(punctuation string) bool { return strings.HasPrefix(s.rest, punctuation) }

func (s *scanner) accept(punctuation string) bool {
	found := s.at(punctuation)
	if found {
		s.skip(len(punctuation))
	}
	return found
}

func (s *scanner) expect(punctuation string) {
	if !s.accept(punctuation) {
		s.fail("expected %q", punctuation)
	}
}

// peek returns the name that comes next, which may be empty.
func (s *scanner) peek() string {
	end := 0
	for end < len(s.rest) {
		r, size := utf8.DecodeRuneInString(s.rest[end:])
		if !isNameRune(r) {
			break
		}
		end += size
	}
	return s.rest[:end]
}

func (s *scanner) name(what string) string {
	name := s.peek()
	if name == "" {
		s.fail("expected %s", what)
	}
	s.skip(len(name))
	return name
}

func (s *scanner) keyword(word string) bool { return s.peek() == word && s.accept(word) }

// oneOf reads one of the words, and returns its index or -1.
func (s *scanner) oneOf(words []string) int {
	n := slices.Index(words, s.peek())
	if n >= 0 {
		s.skip(len(words[n]))
	}
	return n
}

// token reads up to the next space or delimiter.
func (s *scanner) token() string {
	end := strings.IndexAny(s.rest, " \t\r,;]){}!")
	if end < 0 {
		end = len(s.rest)
	}
	token := s.rest[:end]
	s.skip(end)
	return token
}

// count reads a decimal number from 0 to limit.
func (s *scanner) count(limit int) int {
	digits := s.rest[:len(s.rest)-len(strings.TrimLeft(s.rest, "0123456789"))]
	n, err := strconv.Atoi(digits)
	if err != nil || n > limit {
		s.fail("expected a number from 0 to %d", limit)
	}
	s.skip(len(digits))
	return n
}

func (s *scanner) quoted() string {
	literal, err := strconv.QuotedPrefix(s.rest)
	if err != nil || !s.at(`"`) {
		s.fail("expected a string in double quotes")
	}
	text, _ := strconv.Unquote(literal) // QuotedPrefix has checked it
	s.skip(len(literal))
	return text
}

func (s *scanner) typeName() Type {
	n := s.oneOf(typeNames[:])
	if n < 0 {
		s.fail("expected a type: %s", strings.Join(typeNames[:], ", "))
	}
	return Type(n)
}

// position reads a source range, if one comes next.
func (s *scanner) position() Pos {
	var parts [4]int32
	if s.at("!") {
		for n, separator := range []string{"!", ":", "-", ":"} {
			s.expect(separator)
			parts[n] = int32(s.count(1 << 30))
		}
	}
	return Pos{Line: parts[0], Column: parts[1], EndLine: parts[2], EndColumn: parts[3], Inlined: s.inlinings()}
}

// inlinings reads the calls by which a position came to be in its function, innermost first.
func (s *scanner) inlinings() (first *Inlining) {
	for next := &first; s.keyword("in"); next = &(*next).Outer {
		s.expect("@")
		callee := s.name("a function")
		s.expect("from")
		*next = &Inlining{Callee: callee, Line: int32(s.count(1 << 30))}
	}
	return first
}

// constant reads an operand that is written in place.
func (s *scanner) constant() *Instr {
	if s.at(`"`) {
		return String(s.quoted())
	}
	start := s.here()
	t := Value
	typed := s.oneOf(typeNames[:])
	if typed >= 0 {
		t = Type(typed)
	}
	if value := constantNamed(t, typed >= 0, s.token()); value != nil {
		return value
	}
	s.failAt(start, "expected an operand: a %%name or a constant")
	return nil
}

func constantNamed(t Type, typed bool, token string) *Instr {
	switch {
	case t == Void || t == Token:
	case typed && token == "undef":
		return Undef(t)
	case t == I1:
		if token == "true" || token == "false" {
			return Bool(token == "true")
		}
	case t.IsInt():
		if n, err := strconv.ParseInt(token, 0, 64); err == nil && (t == I64 || n >= -1<<31 && n < 1<<32) {
			return Int(t, n)
		}
	case t == Value && typed:
		if bits, err := strconv.ParseUint(token, 0, 64); err == nil {
			return Const(Value, bits)
		}
	default:
		if x, err := strconv.ParseFloat(token, 64); err == nil {
			return Const(t, Float(x).Bits)
		}
		for _, each := range valueNames {
			if each.name == token && t == Value {
				return Const(Value, each.bits)
			}
		}
	}
	return nil
}
