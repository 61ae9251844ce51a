package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"unwind/compiler"
	"unwind/compiler/backend"
	"unwind/compiler/ir"
	"unwind/compiler/toolchain"
	"unwind/sandbox/engine"
)

// program is a benchmark's source.
type program struct{ file, text string }

func named(file string) program { return program{file, source(file)} }

func (p program) name() string { return strings.TrimSuffix(p.file, filepath.Ext(p.file)) }

func (p program) optimised(eh string) *ir.Module {
	result := compiler.Compile(compiler.Source{Name: p.file, Text: []byte(p.text)}, compiler.Options{EH: eh, Opt: 2})
	if result.Module() == nil {
		check(fmt.Errorf("%s does not compile: %v %w", p.file, result.Diagnostics, result.Failure))
	}
	return result.Module()
}

// native is the target that this machine runs without an emulator.
func native() string {
	if toolchain.IsHost(engine.ARM) {
		return engine.ARM
	}
	return engine.X86
}

// natively builds a program once. Its contestant is timed as a whole process.
func (b *bench) natively(m *ir.Module) contestant {
	built := must(backend.Build(context.Background(), m, backend.Options{Target: native(), Opt: 2, NoLines: true}))
	path := filepath.Join(must(os.MkdirTemp(b.dir, "")), built.Name)
	check(os.WriteFile(path, built.Data, 0o700))
	return func() sample { return command(path) }
}

// onWazero builds a program once. Its contestant is timed from its first instruction.
func onWazero(m *ir.Module) contestant {
	built := must(backend.Split(context.Background(), m, backend.Options{Opt: 2}))
	return func() sample {
		var output strings.Builder
		var start time.Time
		must(engine.ExecuteSplit(context.Background(), built, m.Options.EH, engine.Config{
			Target: engine.Wasm, Stdout: &output, Stderr: &output, Started: func() { start = time.Now() },
		}))
		return sample{elapsed: time.Since(start), output: output.String()}
	}
}

// onNode is timed from the program's first statement, so that starting Node and parsing do not count.
func (b *bench) onNode(p program) contestant {
	const timer = `{ const start = process.hrtime.bigint(); process.on("exit", () => console.log(String(process.hrtime.bigint() - start))); }`
	path := b.file(p.name()+".m"+filepath.Ext(p.file)[1:], timer+"\n"+p.text)
	return func() sample {
		output := command(b.node, path).output
		last := strings.LastIndexByte(output[:len(output)-1], '\n') + 1
		nanoseconds := must(strconv.ParseInt(strings.TrimSpace(output[last:]), 10, 64))
		return sample{elapsed: time.Duration(nanoseconds), output: output[:last]}
	}
}
