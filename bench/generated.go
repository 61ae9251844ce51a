package main

import (
	"path/filepath"

	"unwind/compiler/ir"
)

func (b *bench) throws() {
	if !b.only.MatchString("throw") {
		return
	}
	const what = "200,000 throws caught 10 frames up, "
	p, executable := named("throw.ts"), filepath.Join(b.dir, "throw")
	command(b.clang, "-O2", b.file("throw.cpp", source("throw.cpp")), "-o", executable)
	times := inTurn(b.runs, b.onNode(p), func() sample { return command(executable) },
		b.natively(p.optimised(ir.EHCheck)), b.natively(p.optimised(ir.EHSjLj)), b.natively(p.optimised(ir.EHTable)))
	timeRow(what+"`check`", times[2], "Node", times[0], 0.2)
	timeRow(what+"`sjlj`", times[3], "Node", times[0], 0.2)
	timeRow(what+"`table`", times[4], "clang++", times[1], 1.15)
}

func (b *bench) tryCost() {
	if !b.only.MatchString("try") {
		return
	}
	plain, inTry := named("call.ts"), named("call-in-try.ts")
	times := inTurn(3*b.runs, b.onNode(plain), b.natively(plain.optimised(ir.EHTable)), b.natively(inTry.optimised(ir.EHTable)))
	timeRow("A hot call inside `try`, `table`", times[2], "no `try`", times[1], 1.03)
}

// suite is some programs, and the targets for their times over Node's. A target of 0 is none.
type suite struct {
	group, title string
	files        []string
	mean, worst  float64
	wazero       float64 // the mean over native code. Without a target they do not run there.
}

var kernels = suite{
	group: "kernels", title: "The eight kernels", mean: 0.7, worst: 1.3, wazero: 2.5,
	files: []string{
		"n-body.ts", "spectral-norm.ts", "fannkuch.ts", "binary-trees.ts",
		"map-and-strings.ts", "method-dispatch.ts", "generator-pipeline.ts", "await-loop.ts",
	},
}

var ordinary = suite{
	group: "ordinary", title: "The ten ordinary programs", mean: 1, worst: 2,
	files: []string{
		"array-trees.ts", "scheduler.ts", "json-reader.ts", "puzzles.ts", "ray-tracer.ts",
		"constraint-solver.ts", "balanced-tree.ts", "stack-machine.ts", "route-planner.ts", "spreadsheet.js",
	},
}

var packages = suite{
	group: "npm", title: "The five npm packages", mean: 1.5,
	files: []string{"acorn.js", "marked.js", "js-yaml.js", "pako.js", "immutable.js"},
}

// compare runs a suite beside Node. A part of a suite has no mean and no worst.
func (b *bench) compare(s suite, load func(file string) program) {
	var overNode, overNative []ratios
	for _, file := range s.files {
		if !b.only.MatchString(s.group + " " + file) {
			continue
		}
		p := load(file)
		m := p.optimised(ir.EHCheck)
		contestants := []contestant{b.onNode(p), b.natively(m)}
		if s.wazero > 0 {
			contestants = append(contestants, onWazero(m))
		}
		times := inTurn(b.runs, contestants...)
		overNode = append(overNode, timeRow(p.name()+", "+native(), times[1], "Node", times[0], 0))
		if s.wazero > 0 {
			overNative = append(overNative, timeRow(p.name()+", wazero", times[2], native(), times[1], 0))
		}
	}
	if len(overNode) < len(s.files) {
		return
	}
	row("**"+s.title+", mean**", "", "Node", mean(overNode), s.mean)
	row("**"+s.title+", worst**", "", "Node", worst(overNode), s.worst)
	if s.wazero > 0 {
		row("**"+s.title+" on wazero, mean**", "", native(), mean(overNative), s.wazero)
	}
}
