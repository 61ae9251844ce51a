package backend

import (
	"context"

	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
)

// probeArguments compiles the unit's probe, if it has one, and returns what the linker needs for it.
func (u *unit) probeArguments(ctx context.Context, job *toolchain.Job) ([]string, error) {
	if u.probe == "" {
		return nil, nil
	}
	text, wrapped, err := llvm.Probe(u.target, u.eh, u.probe)
	if err != nil {
		return nil, err
	}
	return u.compileProbe(ctx, job, text, wrapped)
}

func (v variant) compileProbe(ctx context.Context, job *toolchain.Job, text string, wrapped []string) ([]string, error) {
	args := []string{"probe.o"}
	for _, symbol := range wrapped {
		args = append(args, "--wrap="+symbol)
	}
	return args, v.byDefault().plainly().compile(ctx, job, "probe", []byte(text), objectFile)
}
