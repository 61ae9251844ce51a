package main

import (
	"fmt"
	"time"

	"unwind/sandbox/engine"
)

const (
	mostGrowth   = 12               // for ten times the input
	compileLimit = 10 * time.Second // a server's default
)

// growing is a kind of program, and a command of Unwind's whose cost must keep in step with its size.
type growing struct {
	what      string
	size      int // of the larger program
	program   func(size int) string
	arguments []string
}

func growthCases() []growing {
	run := []string{"run"}
	cases := []growing{
		{"lines as many functions", 3000, manyFunctions, run},
		{"lines as one function", 3000, oneFunction, run},
		{"variables across as many awaits", 1000, variablesAcrossAwaits, run},
		{"characters, by `s = s.slice(1)`", 400000, slicing, run},
	}
	for _, target := range []string{engine.Wasm, native()} {
		optimised, where := []string{"run", "-O2", "--target", target}, ", `-O2` on "+target
		cases = append(cases,
			growing{"lines as one function" + where, 2000, oneFunction, optimised},
			growing{"records in a literal" + where, 3000, records, optimised},
			growing{"awaits" + where, 1000, awaits, optimised})
	}
	return append(cases, growing{"numbers in a literal, to `-O2` assembly", 30000, numbers, []string{"ir", "-O2", "--emit", "asm"}})
}

// growth compares the cost of each kind of program with that of a tenth of it, as a new process.
func (b *bench) growth() {
	var longest []ratios
	for _, c := range growthCases() {
		if !b.only.MatchString("growth " + c.what) {
			continue
		}
		command(b.unwind, "warm", "--target", engine.Wasm+","+native()) // or the first run would build the runtime
		samples := rounds((b.runs+1)/2, b.grown(c, c.size/10), b.grown(c, c.size))
		small, large, what := samples[0], samples[1], fmt.Sprint(c.size, " ", c.what)
		timeRow(what+": time", large, "a tenth", small, mostGrowth)
		row(what+": memory", megabytes(large.peak()), "a tenth "+megabytes(small.peak()), large.over(small, sample.memory).spread(), mostGrowth)
		longest = append(longest, large.each(func(s sample) float64 { return s.seconds() / compileLimit.Seconds() }))
	}
	if len(longest) > 0 {
		row("The longest of those, with its run", "", "the compile limit, 10 s", worst(longest), 1)
	}
}

// grown returns a contestant for one size. It checks what a run prints.
func (b *bench) grown(c growing, size int) contestant {
	text := c.program(size)
	expected := command(b.node, b.file("growth.mts", text)).output
	path := b.file(fmt.Sprint("growth-", size, ".ts"), text)
	return func() sample {
		s := commandAlone(append([]string{b.unwind, c.arguments[0], path}, c.arguments[1:]...)...)
		if c.arguments[0] == "run" {
			expect(s.output, expected)
		}
		return s
	}
}
