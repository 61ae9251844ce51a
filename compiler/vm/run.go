package vm

import (
	"cmp"
	"context"
	"errors"
	"io"

	"unwind/compiler/abi"
	"unwind/compiler/image"
	"unwind/compiler/ir"
)

// Config is the surroundings of one run.
type Config struct {
	image.Settings
	Observer
	Stdout, Stderr io.Writer // nil discards
	Reasons        io.Writer // why the runtime ends a supervised run; nil for Stderr
	Started        func()    // if set, called just before the first instruction
}

// Observer watches a run. Either function may be nil.
type Observer struct {
	OnStep     func(*ir.Instr) // called before each of the program's own instructions but phis
	OnOverflow func()          // called when calls get too deep, before the RangeError is thrown
}

// Run runs a verified module of any stage and returns its exit status. The error is a *Trap if
// the program faulted, and the context's if that ended first.
func (rt *Runtime) Run(ctx context.Context, module *ir.Module, config Config) (int, error) {
	return rt.run(ctx, module, config, nil)
}

func (rt *Runtime) run(ctx context.Context, module *ir.Module, config Config, tracer *tracer) (int, error) {
	im, err := image.New(module, len(rt.codes), config.Settings)
	if err != nil {
		return 0, err
	}
	p, err := translate(module, im, rt, tracer != nil || config.OnStep != nil, tracer != nil)
	if err != nil {
		return 0, err
	}
	start, ok := rt.byName[image.Start]
	if !ok {
		return 0, errors.New("the runtime has no function @" + image.Start)
	}
	m, err := newMachine(p.funcs, p.codes, im.End)
	if err != nil {
		return 0, err
	}
	defer m.free()
	m.lists, m.sites, m.observer = p.lists, p.sites, config.Observer
	if config.Stdout != nil {
		m.stdout = config.Stdout
	}
	if config.Stderr != nil {
		m.stderr = config.Stderr
	}
	m.reasons = cmp.Or(config.Reasons, m.stderr)
	if tracer != nil {
		m.tracer, tracer.machine, tracer.program = tracer, m, p
	}
	for _, segment := range rt.snapshot {
		m.load(segment.Address, segment.Data)
	}
	m.load(im.Base, im.Data)
	defer context.AfterFunc(ctx, func() { m.cancelled.Store(true) })()
	if config.Started != nil {
		config.Started()
	}
	status, err := m.call(start, m.bottom, abi.ShadowStack, abi.ProgramData)
	if exit, ok := errors.AsType[exitStatus](err); ok {
		status, err = uint64(exit), nil
	}
	if errors.Is(err, errCancelled) {
		err = ctx.Err()
	}
	return int(uint8(status)), err
}
