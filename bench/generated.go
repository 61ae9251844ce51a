package main

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/toolchain"
	"unwind/sandbox/engine"
)

// native is the target that this machine runs without an emulator.
func native() string {
	if toolchain.IsHost(engine.ARM) {
		return engine.ARM
	}
	return engine.X86
}

// ours returns a contestant that runs a program at -O2, timed from its first instruction.
func ours(name, target, eh string) func() sample {
	result := compiler.Compile(compiler.Source{Name: name, Text: []byte(source(name))}, compiler.Options{EH: eh, Opt: 2})
	module := result.Module()
	if module == nil {
		check(fmt.Errorf("%s does not compile: %v %w", name, result.Diagnostics, result.Failure))
	}
	return func() sample {
		var output strings.Builder
		var start time.Time
		must(engine.Run(context.Background(), module, engine.Config{
			Target: target, Opt: 2, Stdout: &output, Stderr: &output, Started: func() { start = time.Now() },
		}))
		return sample{elapsed: time.Since(start), output: output.String()}
	}
}

// nodes returns a contestant that runs a program in Node. It too is timed from its first statement,
// so that starting Node and stripping the types do not count.
func (b *bench) nodes(name string) func() sample {
	const timer = `{ const start = process.hrtime.bigint(); process.on("exit", () => console.log(String(process.hrtime.bigint() - start))); }`
	path := b.file(strings.TrimSuffix(name, ".ts")+".mts", timer+"\n"+source(name))
	return func() sample {
		output := command(b.node, path).output
		last := strings.LastIndexByte(output[:len(output)-1], '\n') + 1
		nanoseconds := must(strconv.ParseInt(strings.TrimSpace(output[last:]), 10, 64))
		return sample{elapsed: time.Duration(nanoseconds), output: output[:last]}
	}
}

func (b *bench) throws() {
	if !b.only.MatchString("throw") {
		return
	}
	const name, what = "throw.ts", "200,000 throws caught 10 frames up, "
	executable := filepath.Join(b.dir, "throw")
	command(b.clang, "-O2", b.file("throw.cpp", source("throw.cpp")), "-o", executable)
	times := inTurn(b.runs, b.nodes(name), func() sample { return command(executable) },
		ours(name, native(), ir.EHCheck), ours(name, native(), ir.EHSjLj), ours(name, native(), ir.EHTable))
	timeRow(what+"`check`", best(times[2]), "Node", best(times[0]), 0.2)
	timeRow(what+"`sjlj`", best(times[3]), "Node", best(times[0]), 0.2)
	timeRow(what+"`table`", best(times[4]), "clang++", best(times[1]), 1.15)
}

func (b *bench) tryCost() {
	if !b.only.MatchString("try") {
		return
	}
	times := inTurn(3*b.runs, b.nodes("call.ts"), ours("call.ts", native(), ir.EHTable), ours("call-in-try.ts", native(), ir.EHTable))
	timeRow("A hot call inside `try`, `table`", best(times[2]), "no `try`", best(times[1]), 1.03)
}

// programs compares eight programs with Node, and on wazero with native code.
func (b *bench) programs() {
	var againstNode, againstNative []float64
	for n, name := range []string{
		"n-body", "spectral-norm", "fannkuch",
		"binary-trees", "map-and-strings", "method-dispatch", "generator-pipeline", "await-loop",
	} {
		if !b.only.MatchString(name) {
			continue
		}
		file, target := name+".ts", 0.0
		if n < 3 {
			target = 1.3
		}
		times := inTurn(b.runs, b.nodes(file), ours(file, native(), ir.EHCheck), ours(file, engine.Wasm, ir.EHCheck))
		node, machine, wasm := best(times[0]), best(times[1]), best(times[2])
		timeRow(name+", "+native(), machine, "Node", node, target)
		timeRow(name+", wazero", wasm, native(), machine, 0)
		againstNode, againstNative = append(againstNode, ratio(machine, node)), append(againstNative, ratio(wasm, machine))
	}
	if len(againstNode) > 0 {
		row("Geometric mean, "+native(), "", "Node", geometricMean(againstNode), 2)
		row("Geometric mean, wazero", "", native(), geometricMean(againstNative), 3)
	}
}

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, r := range ratios {
		sum += math.Log(r)
	}
	return math.Exp(sum / float64(len(ratios)))
}
