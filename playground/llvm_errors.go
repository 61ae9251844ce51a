package playground

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"unwind/compiler/llvm"
	"unwind/internal/llvmtext"
)

// RefusalError means that a program cannot go on to what was asked, through no fault of a compiler:
// it lacks a symbol, say, or is for another machine.
type RefusalError struct{ Message string }

func (e *RefusalError) Error() string { return e.Message }

// Refuse returns a RefusalError.
func Refuse(format string, args ...any) error { return &RefusalError{fmt.Sprintf(format, args...)} }

// LLVMFault means that one of LLVM's tools crashed on a program that it had accepted, or that its
// verifier rejected what one of its own passes made.
type LLVMFault struct {
	Tool     string
	Function string // the name of Symbol in listings
	llvmtext.Crash
}

func (f *LLVMFault) Error() string {
	where := PassOfTool(f.Tool, f.Pass)
	if f.Function != "" {
		where += ", function @" + f.Function
	}
	return fmt.Sprintf("LLVM fails in %s: %s", where, f.Message)
}

// PassOfTool spells a place in LLVM. A pass that is not known has the name of its tool.
func PassOfTool(tool, pass string) string {
	if pass == tool {
		return tool
	}
	return fmt.Sprintf("%s's pass %s", tool, pass)
}

var particulars = regexp.MustCompile(`[%@!]\S+|0x[0-9a-f]+|\d+| on \S+ did`)

// Symptom is the message without what changes as a program shrinks: names, numbers and operands.
func (f *LLVMFault) Symptom() string {
	message, _, _ := strings.Cut(f.Message, ",")
	return particulars.ReplaceAllString(message, "")
}

// misuse is how opt, llc and clang begin to complain of their arguments.
var misuse = regexp.MustCompile(`(?m)^\S*(?:opt|llc)\S*: (Unknown command line argument '.*?'|for the .*|` +
	`(?:unknown|invalid|unexpected) .*(?:pass|pipeline|parameter|argument).*|Could not parse .*)|` +
	`^(?:\S*clang\S*: )?error: ((?:unknown|invalid|unsupported) .*)`)

// ToolFailure explains why a tool failed, from its standard error and any signal that ended it. It
// returns a *LLVMFault, a *RequestError for a pipeline or flag that the tool does not take, or else
// a *RefusalError.
func ToolFailure(tool, stderr, signal string) error {
	if crash, found := llvmtext.ReadCrash(stderr); found || signal != "" {
		crash.Pass = cmp.Or(crash.Pass, tool)
		crash.Message = fmt.Sprintf("%.500s", cmp.Or(crash.Message, strings.TrimSuffix("it crashed: "+signal, ": ")))
		function, ours := llvm.FuncName(crash.Symbol)
		if !ours {
			function = crash.Symbol
		}
		return &LLVMFault{tool, function, crash}
	}
	if match := misuse.FindStringSubmatch(stderr); match != nil {
		return BadRequest("%s does not take this: %.500s", tool, match[1]+match[2])
	}
	if missing := llvmtext.Undefined(stderr); len(missing) > 0 {
		return Refuse("the program cannot be linked, because nothing defines %.500s", strings.Join(missing, ", "))
	}
	for _, message := range llvmtext.Messages(stderr) {
		if message.Severity == "error" {
			return Refuse("%s refuses the program: %.500s", tool, message.Text)
		}
	}
	return Refuse("%s refuses the program: %.500s", tool, strings.TrimSpace(stderr))
}
