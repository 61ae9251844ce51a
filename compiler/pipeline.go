package compiler

import (
	"errors"
	"fmt"
	"slices"

	"unwind/compiler/ir"
	"unwind/compiler/passes"
)

// Pass names one pass of the pipeline.
type Pass struct {
	Name     string `json:"name"`
	Purpose  string `json:"purpose"`
	Optional bool   `json:"optional,omitempty"` // it only improves the code, so Options.Skip may name it
	Level    int    `json:"level,omitempty"`    // it runs only if Options.Opt is at least this
}

// Row is a pass with all that the pipeline must know to place it and run it.
type Row struct {
	Pass
	Needs  ir.Facts // what must hold when it starts
	Before ir.Facts // what must not hold yet, as it could not keep that true
	Gives  ir.Facts // what holds once it has run
	Run    func(*passes.Run)
	Steps  []passes.Step // the same work as Run in parts, for a pass that can be opened
	Files  []string      // patterns for its source, beside the files that bear its name
}

// Pipeline is a table of passes in which each has what it needs. Nothing changes one once it is made.
type Pipeline struct{ rows []Row }

// Standard returns the pipeline that Compile uses.
func Standard() *Pipeline { return standard }

// Passes returns the passes of the standard pipeline, in order.
func Passes() []Pass { return standard.Passes() }

// Passes returns the passes in order.
func (p *Pipeline) Passes() []Pass {
	list := make([]Pass, len(p.rows))
	for n, row := range p.rows {
		list[n] = row.Pass
	}
	return list
}

// Insert returns a pipeline that has one more pass, right after the named one.
func (p *Pipeline) Insert(after string, row Row) (*Pipeline, error) {
	n := p.index(after)
	if n < 0 {
		return nil, fmt.Errorf("there is no pass %q", after)
	}
	longer := &Pipeline{slices.Insert(slices.Clone(p.rows), n+1, row)}
	if err := longer.check(); err != nil {
		return nil, err
	}
	return longer, nil
}

func mustBeSound(rows []Row) *Pipeline {
	p := &Pipeline{rows}
	if err := p.check(); err != nil {
		panic("the table of passes is not sound: " + err.Error())
	}
	return p
}

// check holds the table to its own constraints. An optional pass gives no fact, so what is checked
// here stays true whichever of them are skipped.
func (p *Pipeline) check() error {
	var holds ir.Facts
	for n, row := range p.rows {
		switch {
		case !isPassName(row.Name) || p.index(row.Name) != n:
			return fmt.Errorf("the name %q is taken, or is not one word", row.Name)
		case row.Run == nil && n > 0:
			return fmt.Errorf("%s has nothing to run", row.Name)
		case row.Gives != ir.GivenBy(row.Name):
			return fmt.Errorf("%s must give the facts that package ir lists under its name", row.Name)
		case row.Optional != (row.Gives == 0):
			return fmt.Errorf("%s must either be optional or give a fact", row.Name)
		}
		if err := row.canRun(holds); err != nil {
			return err
		}
		holds |= row.Gives
	}
	if !holds.Has(backEndNeeds) {
		return fmt.Errorf("the back end needs %s", backEndNeeds.Pass())
	}
	return nil
}

// isPassName reports whether a name can stand in IR text and in Options.Skip.
func isPassName(name string) bool { return ir.IsName(name) && name != None }

// canRun says why the pass cannot run on a module in which the given facts hold, if it cannot.
func (row Row) canRun(holds ir.Facts) error {
	if missing := row.Needs &^ holds; missing != 0 {
		return fmt.Errorf("%s must come after %s, as it needs that %s", row.Name, missing.Pass(), missing)
	}
	if early := row.Before & holds; early != 0 {
		return fmt.Errorf("%s must come before %s", row.Name, early.Pass())
	}
	return nil
}

// index returns the number of the named pass's row, or -1.
func (p *Pipeline) index(name string) int {
	return slices.IndexFunc(p.rows, func(row Row) bool { return row.Name == name })
}

// firstToNeed names the first pass that cannot do without one of the facts.
func (p *Pipeline) firstToNeed(facts ir.Facts) string {
	for _, row := range p.rows {
		if !row.Optional && row.Needs&facts != 0 {
			return row.Name
		}
	}
	return "the back end"
}

// resumeAt checks the `passes` line of IR text, and returns the first row that is still to run.
// The line need not name every optional pass, so text that was saved before one existed still opens.
func (p *Pipeline) resumeAt(done []string) (next int, err error) {
	if len(done) == 0 {
		return 0, errors.New("the passes that have run must be listed, starting with build")
	}
	for n, name := range done {
		at := p.index(passOf(name))
		isStep := name != passOf(name)
		switch {
		case at < 0 || isStep && p.rows[at].stepIndex(name) < 0:
			return 0, fmt.Errorf("there is no pass %.100q; `unwind passes` lists them", name)
		case isStep && n < len(done)-1:
			return 0, fmt.Errorf("%s is only a step of a pass, so it must come last", name)
		case slices.Contains(done[:n], passOf(name)):
			return 0, fmt.Errorf("%s is listed twice", passOf(name))
		}
		if err := p.rows[at].canRun(ir.GivenBy(done[:n]...)); err != nil {
			return 0, err
		}
		if isStep {
			return at, nil
		}
		next = max(next, at+1)
	}
	// An optional pass may need less than its place in the table gives it. The passes between
	// must run all the same.
	for n, row := range p.rows[:next] {
		if !row.Optional && !slices.Contains(done, row.Name) {
			return n, nil
		}
	}
	return next, nil
}
