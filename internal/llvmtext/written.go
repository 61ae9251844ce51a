package llvmtext

import (
	"regexp"
	"slices"
	"strings"
)

// This file reads LLVM IR as a person may have written it, with any spacing and comments. LLVM has
// the last word on what it means. All that is wanted here is where things are.

// Span is a part of one line, in bytes. Lines count from 1, and offsets from 0.
type Span struct {
	Line, Start, End int
	Text             string
}

// Written is where the parts of one function are.
type Written struct {
	Symbol       string
	Define       Span
	Labels       []Span
	Instructions []Span // the first line of each
}

var opcodes = strings.Fields(`ret br switch indirectbr invoke callbr resume catchswitch catchret cleanupret unreachable
	fneg add fadd sub fsub mul fmul udiv sdiv fdiv urem srem frem shl lshr ashr and or xor
	extractelement insertelement shufflevector extractvalue insertvalue
	alloca load store fence cmpxchg atomicrmw getelementptr
	trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast
	icmp fcmp phi select freeze call va_arg landingpad catchpad cleanuppad`)

var (
	writtenOpcode = regexp.MustCompile(`^(?:%` + name + `\s*=\s*)?(?:(?:must|no)?tail\s+)?([a-z_]+)\b`)
	writtenDefine = regexp.MustCompile(`^define\s[^@]*@` + name)
)

// Locate finds the functions of a text, and their instructions. It misses one that shares its line
// with another, so a caller must count them before it relies on their order.
func Locate(text string) (functions []Written) {
	for n, line := range strings.Split(text, "\n") {
		code, _ := cutComment(line)
		code = strings.TrimRight(code, " \t")
		from := func(start int) Span {
			rest := strings.TrimLeft(code[start:], " \t")
			return Span{n + 1, len(code) - len(rest), len(code), rest}
		}
		span := from(0)
		if symbol := firstGroup(writtenDefine, span.Text); symbol != "" {
			functions = append(functions, Written{Symbol: symbolOf(symbol), Define: span})
			continue
		}
		if len(functions) == 0 {
			continue
		}
		open := &functions[len(functions)-1]
		if label := labelLine.FindString(span.Text); label != "" {
			open.Labels = append(open.Labels, Span{span.Line, span.Start, span.Start + len(label), label})
			span = from(span.Start + len(label))
		}
		match := writtenOpcode.FindStringSubmatch(span.Text)
		if match != nil && slices.Contains(opcodes, match[2]) {
			open.Instructions = append(open.Instructions, span)
		}
	}
	return functions
}

var (
	tripleLine    = regexp.MustCompile(`(?m)^\s*target\s+triple\s*=\s*"([^"\n]*)"`)
	personalityOf = regexp.MustCompile(`\bpersonality\s+ptr\s+@([\w.]+)`)
	// A comment gives the address that Unwind's own LLVM IR has a symbol for.
	fixedSymbol = regexp.MustCompile(`(?m)^(@[-\w$.]+) = external global i64 ; at (0x[0-9a-f]+)$`)
	globalUse   = regexp.MustCompile(`"[^"\n]*"|;.*|@[-\w$.]+`)
)

// Triple returns the target that a text names, or nothing.
func Triple(text string) string { return firstGroup(tripleLine, text) }

// Personalities returns the personality routines that a text names, once each.
func Personalities(text string) (symbols []string) {
	for _, match := range personalityOf.FindAllStringSubmatch(text, -1) {
		symbols = append(symbols, match[1])
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}

// WithAddresses undoes the one change to Unwind's own LLVM IR that is made for readers and that a
// linker cannot follow: it puts each fixed address back in place of its symbol. Lines keep their numbers.
func WithAddresses(text string) string {
	addresses := map[string]string{}
	for _, match := range fixedSymbol.FindAllStringSubmatch(text, -1) {
		addresses[match[1]] = "inttoptr (i64 u" + match[2] + " to ptr)"
	}
	return globalUse.ReplaceAllStringFunc(fixedSymbol.ReplaceAllString(text, ""), func(use string) string {
		if address := addresses[use]; address != "" {
			return address
		}
		return use
	})
}

// Declarations returns the lines of a module, as LLVM prints it, that are neither in a function nor metadata.
func Declarations(text string) (lines []string) {
	inFunction := false
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\n")
		inFunction = inFunction || strings.HasPrefix(line, "define ")
		if !inFunction && line != "" && line[0] != '!' && line[0] != ';' {
			lines = append(lines, line)
		}
		inFunction = inFunction && line != "}"
	}
	return lines
}
