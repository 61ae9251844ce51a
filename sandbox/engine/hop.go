package engine

import (
	"context"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"unwind/compiler/image"
	"unwind/compiler/llvm"
)

// hopsPerStack bounds how long one catch or one deep recursion, which grow a stack for good, can
// slow the tries that come after it.
const hopsPerStack = 32

// stacks runs each try of a program on a small stack, since wazero copies all of it at every try.
// Each api.Function has a stack of its own.
type stacks struct {
	runtime api.Module
	levels  []stack // by how many hops are active
	active  int
	failure error // what ended the innermost hop, and so the run
}

type stack struct {
	enter api.Function
	hops  int
}

type stacksKey struct{}

func withStacks(ctx context.Context, runtime api.Module) context.Context {
	return context.WithValue(ctx, stacksKey{}, &stacks{runtime: runtime})
}

func provideHop(ctx context.Context, r wazero.Runtime) error {
	hop := api.GoFunc(func(ctx context.Context, args []uint64) { ctx.Value(stacksKey{}).(*stacks).hop(ctx, args) })
	module := r.NewHostModuleBuilder(llvm.HopModule)
	module.NewFunctionBuilder().WithGoFunction(hop, []api.ValueType{api.ValueTypeI32}, nil).Export(llvm.HopImport)
	module.NewFunctionBuilder().WithFunc(image.Now).Export(llvm.ClockImport)
	_, err := module.Instantiate(ctx)
	return err
}

func (s *stacks) hop(ctx context.Context, args []uint64) {
	if s.active == len(s.levels) {
		s.levels = append(s.levels, stack{})
	}
	level := &s.levels[s.active]
	if level.hops%hopsPerStack == 0 {
		level.enter = s.runtime.ExportedFunction(llvm.HopExport)
	}
	level.hops++
	s.active++
	err := level.enter.CallWithStack(ctx, []uint64{args[0]})
	s.active--
	if err != nil {
		if s.failure == nil {
			s.failure = err
		}
		panic(s.failure) // This is how a host function passes on an exit or a trap.
	}
}
