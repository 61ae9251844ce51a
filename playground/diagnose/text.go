package diagnose

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/verify"
	"unwind/playground"
)

const (
	// sourceCompiles is how often the frontend, which takes most of a compile, runs again.
	sourceCompiles = 3
	// passCompiles is how often the passes run again. Go walks a map of two entries in the other
	// order only one time in eight, which this many tries miss once in 25 million.
	passCompiles = 128
	// recompileTime cuts those tries short for a large program, whose maps vary far more often.
	recompileTime = 3 * time.Second
)

func compile(program playground.Program) *compiler.Result {
	source := compiler.Source{Name: cmp.Or(program.Filename, playground.DefaultFilename), Text: []byte(program.Source)}
	return compiler.Compile(source, program.Options)
}

// reparseFault finds the first stage whose text does not read back as the same, valid IR.
func reparseFault(result *compiler.Result) *Fault {
	for _, stage := range result.Stages {
		fault := &Fault{Kind: kindReparse, Pass: stage.Name, Options: result.Options}
		text := ir.Print(stage.Module)
		parsed, err := ir.Parse(text)
		if err != nil {
			fault.Message = "its IR does not parse: " + err.Error()
			if syntax, ok := errors.AsType[*ir.SyntaxError](err); ok {
				fault.locate(ir.Lines(stage.Module), syntax.Line-1)
			}
			return fault
		}
		if problems := verify.Module(parsed); len(problems) > 0 {
			fault.Message = "its IR is invalid once it is read back: " + problems[0].Message
			fault.explain(problems[0])
			return fault
		}
		if ir.Print(parsed) != text {
			fault.Message = "its IR reads back as something else"
			fault.compareListings(stage.Module, parsed, "printed", "read back")
			return fault
		}
	}
	return nil
}

// determinismFault compiles again and again, and finds the first stage that ever differs.
// It also returns how many compiles it compared.
func determinismFault(job *playground.Job, program playground.Program, first *compiler.Result) (*Fault, int) {
	fault, compiles := recompile(job, program, first, sourceCompiles)
	if fault != nil || len(first.Stages) == 0 {
		return fault, compiles
	}
	program.Filename, program.Source = "stage.uir", ir.Print(first.Stages[0].Module)
	fault, more := recompile(job, program, compile(program), passCompiles)
	return fault, compiles + more
}

// recompile also counts the compile that it is given.
func recompile(job *playground.Job, program playground.Program, first *compiler.Result, times int) (*Fault, int) {
	texts := make([]string, len(first.Stages))
	for n, stage := range first.Stages {
		texts[n] = ir.Print(stage.Module)
	}
	started, compiles := time.Now(), 1
	for ; compiles <= times && (compiles <= sourceCompiles || time.Since(started) < recompileTime); compiles++ {
		job.Renew()
		again := compile(program)
		for n, stage := range again.Stages[:min(len(again.Stages), len(texts))] {
			if ir.Print(stage.Module) != texts[n] {
				fault := &Fault{Kind: kindDeterminism, Pass: stage.Name, Options: first.Options, Message: "two compiles of one source differ"}
				fault.compareListings(first.Stages[n].Module, stage.Module, "one", "another")
				return fault, compiles + 1
			}
		}
		if fault := compileFault(again); fault != nil {
			fault.Kind, fault.Message = kindDeterminism, "only some compiles fail: "+fault.Message
			return fault, compiles + 1
		}
	}
	return nil, compiles
}

// compareListings shows the first line in which two modules differ, and blames the first
// differing line that belongs to a function.
func (f *Fault) compareListings(a, b *ir.Module, labelA, labelB string) {
	linesA, linesB := ir.Lines(a), ir.Lines(b)
	for n := range min(len(linesA), len(linesB)) {
		if linesA[n].Text == linesB[n].Text && linesA[n].Pos == linesB[n].Pos {
			continue
		}
		if len(f.Details) == 0 {
			f.detail(labelA, strings.TrimSpace(ir.Join(linesA[n:n+1])))
			f.detail(labelB, strings.TrimSpace(ir.Join(linesB[n:n+1])))
		}
		f.locate(linesA, n)
		if f.Function != "" {
			return
		}
	}
	// No function reads differently, so blame the first that uses a layout which does.
	for n, line := range linesA {
		if line.Instr != nil && line.Instr.Layout != nil && !hasLayout(b, line.Instr.Layout) {
			f.locate(linesA, n)
			return
		}
	}
}

// hasLayout reports whether a module has a layout with the same name and the same fields in order.
func hasLayout(m *ir.Module, layout *ir.Layout) bool {
	sameField := func(a, b *ir.Field) bool { return a.Name == b.Name && a.Type == b.Type }
	return slices.ContainsFunc(m.Layouts, func(other *ir.Layout) bool {
		return other.Name == layout.Name && slices.EqualFunc(other.Fields, layout.Fields, sameField)
	})
}

func (f *Fault) locate(lines []ir.Line, n int) {
	if n >= 0 && n < len(lines) && lines[n].Func != nil {
		f.Function, f.Line = lines[n].Func.Name, int(cmp.Or(lines[n].Pos.Line, lines[n].Func.Pos.Line))
	}
}
