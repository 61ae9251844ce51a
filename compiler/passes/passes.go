// Package passes holds the compiler's passes after build, each in the files that bear its name.
// Package compiler has the table that orders them.
//
// A pass opens with a comment that shows the IR before and after it. The bugs that can be put into a
// pass on purpose are all in faults.go, and a reader of the pass can take orFault to do nothing.
package passes

import (
	"fmt"
	"slices"

	"unwind/compiler/ir"
)

// Run is one run of one pass over a module, which it changes in place.
type Run struct {
	Module *ir.Module
	Notes  []Note
	Func   *ir.Func // the function being worked on, so that a crash can name it

	Explains bool // someone will read this stage, so an analysis should leave its findings as remarks

	remarks []Remark
	kinds   *inference // what the step types/infer hands to types/unbox
}

// Step is one part of a pass, after which the module is sound, so that it can be shown and run.
// To run a pass's steps in order is to run the pass.
type Step struct {
	Name    string
	Purpose string
	File    string // the file of this package that has its code
	Run     func(*Run)
}

// Note is something that a pass has to tell the user.
type Note struct {
	Pos     ir.Pos
	Message string
	Refusal bool
}

func (r *Run) note(pos ir.Pos, format string, args ...any) {
	r.Notes = append(r.Notes, Note{Pos: pos, Message: fmt.Sprintf(format, args...)})
}

func (r *Run) refuse(pos ir.Pos, format string, args ...any) {
	r.Notes = append(r.Notes, Note{pos, fmt.Sprintf(format, args...), true})
}

// each calls pass for each function that the module has now.
func (r *Run) each(pass func(*ir.Func)) { r.eachOf(r.Module.Funcs, pass) }

// eachOf calls pass for each of the functions, in order.
func (r *Run) eachOf(funcs []*ir.Func, pass func(*ir.Func)) {
	for _, f := range funcs {
		r.Func = f
		pass(f)
	}
	r.Func = nil
}

// refused reports whether the pass has refused the program.
func (r *Run) refused() bool {
	return slices.ContainsFunc(r.Notes, func(note Note) bool { return note.Refusal })
}
