package playground

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"unwind/compiler"
	"unwind/internal/llvmopts"
)

// Program is what every request starts with.
type Program struct {
	Source   string           `json:"source"`
	Filename string           `json:"filename,omitempty" doc:"Its extension chooses the language: .ts (the default) or .js for a module, .cts or .cjs for a script, .uir, .ll, .c or .cpp."`
	Options  compiler.Options `json:"options,omitzero"`
}

const (
	// DefaultFilename is the name of a program that was given none.
	DefaultFilename = "main.ts"
	maxFilename     = 4096
)

// Validate reports a request that no compile could satisfy. A request with more fields
// to check overrides it, and calls it.
func (p Program) Validate() error {
	if len(p.Filename) > maxFilename || strings.ContainsFunc(p.Filename, unicode.IsControl) {
		return fmt.Errorf("filename must have at most %d bytes and no control characters", maxFilename)
	}
	_, err := p.Options.Normalize()
	return err
}

// Language returns the program's language if it goes straight to LLVM's tools, and otherwise nothing.
func (p Program) Language() llvmopts.Language { return llvmopts.LanguageOf(p.Filename, p.Source) }

func (p *Program) program() *Program { return p }

// Request is a struct that embeds [Program].
type Request interface{ Validate() error }

// ProgramOf returns the program in a pointer to a request.
func ProgramOf(request any) *Program { return request.(interface{ program() *Program }).program() }

// The fates of a program.
const (
	StatusOK            = "ok" // it compiled, and was not asked to run
	StatusExited        = "exited"
	StatusRefused       = "refused"
	StatusLimit         = "limit"
	StatusInternalError = "internal-error"
	StatusLLVMFault     = "llvm-fault" // one of LLVM's tools crashed, or made wrong code
)

// The exit statuses that stand for a fate other than the program's own.
const (
	ExitUsage       = 64
	ExitRefused     = 65
	ExitUnavailable = 69
	ExitInternal    = 70
	ExitLimit       = 124
)

// Outcome is what every response starts with. If the host loses the job before its first
// checkpoint, it is all that the response holds.
type Outcome struct {
	Status      string                `json:"status" enum:"ok,exited,refused,limit,internal-error,llvm-fault"`
	Message     string                `json:"message,omitempty" doc:"Why the program was refused, stopped or lost."`
	Limit       string                `json:"limit,omitempty" doc:"The name of the limit that was hit."`
	Diagnostics []compiler.Diagnostic `json:"diagnostics"`
	Options     *compiler.Options     `json:"options,omitempty" doc:"The options that the compile used, which IR text may have chosen."`
	Failure     *Failure              `json:"failure,omitempty" doc:"Where a pass crashed or made invalid IR, or where IR text is invalid."`
}

// Failure locates an internal error, or a fault of LLVM.
type Failure struct {
	Tool     string `json:"tool,omitempty" doc:"The tool of LLVM that the pass is in, if it is not Unwind's."`
	Pass     string `json:"pass"`
	Function string `json:"function,omitempty"`
	Line     int    `json:"line,omitempty"`
}

// ExitStatus returns the status that stands for the outcome, or 0 if nothing went wrong.
func (o Outcome) ExitStatus() int {
	return map[string]int{StatusRefused: ExitRefused, StatusLimit: ExitLimit, StatusInternalError: ExitInternal, StatusLLVMFault: ExitInternal}[o.Status]
}

// Fail records an error as the program's fate: a limit, a refusal or a fault of LLVM if it is one,
// and otherwise an internal error.
func (o *Outcome) Fail(err error) {
	o.Status, o.Message = StatusInternalError, err.Error()
	if limit, ok := errors.AsType[*LimitError](err); ok {
		o.Status, o.Limit = StatusLimit, limit.Limit
	}
	if errors.As(err, new(*RefusalError)) {
		o.Status = StatusRefused
	}
	if fault, ok := errors.AsType[*LLVMFault](err); ok {
		o.Status, o.Failure = StatusLLVMFault, &Failure{Tool: fault.Tool, Pass: fault.Pass, Function: fault.Function}
	}
}

// messagePrefix starts a line of standard error that is Unwind's and not the program's.
const messagePrefix = "unwind: "

// Explain writes the line that says what went wrong, unless nothing did or the diagnostics say it.
func (o Outcome) Explain(w io.Writer) {
	if o.ExitStatus() != 0 && !o.HasErrors() {
		fmt.Fprintln(w, messagePrefix+o.Message)
	}
}

// HasErrors reports whether a diagnostic refuses the program.
func (o Outcome) HasErrors() bool {
	return slices.ContainsFunc(o.Diagnostics, func(d compiler.Diagnostic) bool { return d.Severity == compiler.SeverityError })
}

func (o *Outcome) outcome() *Outcome { return o }

// Response is a struct that embeds [Outcome].
type Response interface{ ExitStatus() int }

// OutcomeOf returns the outcome in a pointer to a response.
func OutcomeOf(response any) *Outcome { return response.(interface{ outcome() *Outcome }).outcome() }

// FillLists gives each nil list in a pointer to a response an empty one, which spares clients a null.
func FillLists(response any) { fillNilSlices(reflect.ValueOf(response).Elem()) }

func fillNilSlices(response reflect.Value) {
	for field, value := range response.Fields() {
		switch {
		case field.Anonymous && value.Kind() == reflect.Struct:
			fillNilSlices(value)
		case value.Kind() == reflect.Slice && value.IsNil() && value.CanSet() && field.Type.Elem().Kind() != reflect.Uint8:
			value.Set(reflect.MakeSlice(field.Type, 0, 0))
		}
	}
}

func compileOutcome(result *compiler.Result) Outcome {
	outcome := Outcome{Status: StatusOK, Diagnostics: result.Diagnostics, Options: &result.Options}
	for _, d := range result.Diagnostics {
		if d.Severity != compiler.SeverityError {
			continue
		}
		outcome.Status = StatusRefused
		outcome.Message = fmt.Sprintf("%s:%d:%d: %s", result.Filename, d.Line, d.Column, d.Message)
		if d.Limit {
			outcome.Status, outcome.Limit = StatusLimit, LimitNesting
		}
		outcome.Failure = located(result.Invalid)
		return outcome
	}
	if result.Failure != nil {
		outcome.failIn(result.Failure)
	}
	return outcome
}

// failIn records that a pass crashed or made invalid IR.
func (o *Outcome) failIn(f *compiler.Failure) {
	o.Fail(f)
	o.Failure = located(f)
}

func located(f *compiler.Failure) *Failure {
	if f == nil {
		return nil
	}
	return &Failure{Pass: f.Pass, Function: f.Func, Line: f.Line}
}

// RequestError is a request's own fault, such as the name of a pass that does not exist.
type RequestError struct{ Message string }

func (e *RequestError) Error() string { return e.Message }

// BadRequest returns a RequestError.
func BadRequest(format string, args ...any) error {
	return &RequestError{fmt.Sprintf(format, args...)}
}

// UnavailableError means that this host lacks what a request needs: a tool, or confinement.
type UnavailableError struct{ Message string }

func (e *UnavailableError) Error() string { return e.Message }
