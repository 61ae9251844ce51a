package llvmtext

import (
	"cmp"
	"regexp"
	"strings"
)

// Crash is what a tool said as it gave up on a program that it had accepted.
type Crash struct {
	Message  string // empty if it said nothing, as at a segmentation fault
	Pass     string
	Symbol   string // of the function that the pass was working on
	Verifier bool   // the pass made invalid code, and did not crash itself
}

var (
	fatalLine = regexp.MustCompile(`(?m)^(?:LLVM ERROR: |fatal error: error in backend: )(.*)$|^.*?(Assertion .* failed.*|UNREACHABLE executed.*)$`)
	// opt quotes with " and llc with ', and the innermost pass comes last.
	runningPass    = regexp.MustCompile(`(?m)^\d+\.\tRunning pass ["'](.*?)["'] on (?:function ["']@?(.*)["']|.*)$`)
	badMachineCode = regexp.MustCompile(`(?m)^\*\*\* Bad machine code: (.*) \*\*\*$`)
	afterMachine   = regexp.MustCompile(`(?m)^# After (.*)$`)
	brokenAfter    = regexp.MustCompile(`^Broken \w+ found(?: after pass "(.*)")?`)
	loggedPass     = regexp.MustCompile(`(?m)^\s*Running pass: (\S+) on (.*?)(?: \(\d+ \w+\))?$|Executing Pass '(.*)' on \w+ '(.*)'\.\.\.$`)
)

// ReadCrash reads a failed tool's standard error. It reports whether that tells of a crash, as
// opposed to an error in the input.
func ReadCrash(stderr string) (c Crash, found bool) {
	if match := fatalLine.FindStringSubmatch(stderr); match != nil {
		c.Message = match[1] + match[2]
	}
	for _, match := range runningPass.FindAllStringSubmatch(stderr, -1) {
		c.Pass, _, _ = strings.Cut(match[1], "<") // Its parameters follow.
		c.Symbol = cmp.Or(symbolOf(match[2]), c.Symbol)
	}
	if bad := firstGroup(badMachineCode, stderr); bad != "" {
		c.Verifier, c.Message, c.Pass = true, "Bad machine code: "+bad, cmp.Or(firstGroup(afterMachine, stderr), c.Pass)
	}
	if match := brokenAfter.FindStringSubmatch(c.Message); match != nil {
		c.Verifier, c.Pass = true, cmp.Or(c.Pass, match[1])
		if problems := Problems(stderr); len(problems) > 0 && !strings.Contains(stderr, "*** IR Dump") {
			c.Message = problems[0].Message
		}
	}
	return c, c.Message != "" || strings.Contains(stderr, "\nStack dump:\n")
}

// LogFlag returns the flag that makes opt or llc say each pass as it starts it, for [LastPass].
func LogFlag(tool string) string {
	if tool == "opt" {
		return "-debug-pass-manager"
	}
	return "-debug-pass=Executions"
}

// LastPass returns the last pass that a tool said it was starting, and on what.
func LastPass(log string) (pass, unit string) {
	for _, match := range loggedPass.FindAllStringSubmatch(log, -1) {
		pass, unit = match[1]+match[3], match[2]+match[4]
	}
	return pass, unit
}

// Message is one of a tool's diagnostics. Its column is in bytes, from 1.
type Message struct {
	File         string
	Line, Column int
	Severity     string // error, warning or note
	Text         string
}

var (
	messageLine  = regexp.MustCompile(`^(?:\S*opt\S*: |\S*llc\S*: (?:error: )?)*(?:(.+?):(\d+):(\d+): |.*?)(?:fatal )?(error|warning|note): (.*)$`)
	includedFrom = regexp.MustCompile(`^In file included from (.+?):(\d+):$`)
)

// Messages reads the diagnostics of clang, of LLVM's parser or of its assembler. A line that says
// where a header was included is a message of the severity "included".
func Messages(stderr string) (messages []Message) {
	for line := range strings.Lines(stderr) {
		line = strings.TrimRight(line, "\n")
		if match := includedFrom.FindStringSubmatch(line); match != nil {
			messages = append(messages, Message{File: match[1], Line: atoi(match[2]), Column: 1, Severity: "included"})
		} else if match := messageLine.FindStringSubmatch(line); match != nil {
			messages = append(messages, Message{match[1], atoi(match[2]), atoi(match[3]), match[4], match[5]})
		}
	}
	return messages
}

// Problem is a complaint of the verifier, and the things that it printed after it.
type Problem struct {
	Message string
	About   []string // instructions, or such as "label %entry" and "ptr @main"
}

var printedValue = regexp.MustCompile(`^(?:\s|!|label %|\S+ [%@]\S+$|i\d+ -?\d+$|ptr null$)`)

// Problems reads what the verifier prints, up to the line in which the tool gives up.
func Problems(stderr string) (problems []Problem) {
	for line := range strings.Lines(stderr) {
		line = strings.TrimRight(line, "\n")
		switch {
		case strings.Contains(line, "input module is broken"), strings.HasPrefix(line, "LLVM ERROR: "):
			return problems
		case line == "" || strings.Contains(line, "warning: "):
		case len(problems) > 0 && printedValue.MatchString(line):
			last := &problems[len(problems)-1]
			last.About = append(last.About, strings.TrimSpace(bare(line)))
		default:
			problems = append(problems, Problem{Message: line})
		}
	}
	return problems
}

// Bisected is one run of a pass, as -opt-bisect-limit numbers them.
type Bisected struct {
	Pass   string
	Symbol string // or such as [module], if it is not over one function
}

var (
	bisectLine = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.*?) on (.*)$`)
	bisectUnit = regexp.MustCompile(`^(?:function )?\((.*)\)$| in function (.*)$`)
)

// Bisection returns the runs that a tool listed, in order. The first has the number 1.
func Bisection(stderr string) (runs []Bisected) {
	for _, match := range bisectLine.FindAllStringSubmatch(stderr, -1) {
		run := Bisected{match[1], match[2]}
		if unit := bisectUnit.FindStringSubmatch(run.Symbol); unit != nil {
			run.Symbol = unit[1] + unit[2]
		}
		runs = append(runs, run)
	}
	return runs
}

var undefinedSymbol = regexp.MustCompile(`(?m)undefined (?:hidden )?symbol: (.*)$`)

// Undefined returns the symbols that a linker could not find.
func Undefined(stderr string) (symbols []string) {
	seen := map[string]bool{}
	for _, match := range undefinedSymbol.FindAllStringSubmatch(stderr, -1) {
		if !seen[match[1]] {
			symbols, seen[match[1]] = append(symbols, match[1]), true
		}
	}
	return symbols
}
