package backend

import (
	"context"
	"regexp"
	"strings"

	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
)

// Pass is one of the program's functions after one of LLVM's passes changed it.
type Pass struct {
	Name string // LLVM's name for the pass
	Func string // the function's name in Unwind's IR
	Text string // without metadata
}

// maxPassBytes bounds the text that Passes returns. The passes after that much are left out.
const maxPassBytes = 16 << 20

// Passes runs opt -O2, whatever the options say, and returns each change that it made to one of
// the program's functions, in order.
func Passes(ctx context.Context, m *ir.Module, o Options) ([]Pass, error) {
	o.Opt = 2
	var symbols []string
	for _, f := range m.Funcs {
		symbols = append(symbols, llvm.Symbol(f.Name))
	}
	var dumps []byte
	_, err := produce(ctx, m, o, "program.ll", func(u *unit, job *toolchain.Job) error {
		// There may be more names than a command line holds.
		if err := job.Write("functions", []byte("-filter-print-funcs="+strings.Join(symbols, ","))); err != nil {
			return err
		}
		var err error
		dumps, err = u.optimize(ctx, job, "-disable-output", "-print-changed=quiet", "@functions")
		return err
	})
	if err != nil {
		return nil, err
	}
	return splitDumps(string(dumps)), nil
}

var (
	definition = regexp.MustCompile(`(?s)\ndefine [^@\n]*@"?([^"(]+)"?\(.*?\n}\n`)
	// Numbers of metadata and of attribute groups shift whenever another function changes.
	numbering = regexp.MustCompile(`(,? ![a-z.]+ !\d+| #\d+)`)
)

func splitDumps(dumps string) []Pass {
	var passes []Pass
	latest, size := map[string]string{}, 0
	for _, dump := range strings.Split(dumps, "*** IR Dump After ")[1:] {
		pass, _, _ := strings.Cut(dump, " on ")
		for _, match := range definition.FindAllStringSubmatch(dump, -1) {
			name, ours := llvm.FuncName(match[1])
			text := numbering.ReplaceAllString(match[0][1:], "")
			if !ours || text == latest[name] {
				continue
			}
			if size += len(text); size > maxPassBytes {
				return passes
			}
			latest[name], passes = text, append(passes, Pass{pass, name, text})
		}
	}
	return passes
}
