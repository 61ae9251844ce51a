package engine

import (
	"context"
	"io"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	wasi "github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"unwind/compiler/abi"
)

// provideWASI gives modules wazero's WASI with an fd_write of our own, as wazero has no way to
// connect a writer to a descriptor beyond the standard three.
func provideWASI(ctx context.Context, host wazero.Runtime) error {
	builder := host.NewHostModuleBuilder(wasi.ModuleName)
	wasi.NewFunctionExporter().ExportFunctions(builder)
	const i32 = api.ValueTypeI32
	write := api.GoModuleFunc(func(ctx context.Context, caller api.Module, stack []uint64) {
		to := ctx.Value(runKey{}).(*run).descriptor(uint32(stack[0]))
		stack[0] = writeVectors(to, caller.Memory(), uint32(stack[1]), uint32(stack[2]), uint32(stack[3]))
	})
	builder.NewFunctionBuilder().WithGoModuleFunction(write, []api.ValueType{i32, i32, i32, i32}, []api.ValueType{i32}).Export("fd_write")
	_, err := builder.Instantiate(ctx)
	return err
}

// runKey finds the run in the context of a call from Wasm.
type runKey struct{}

func (r *run) descriptor(fd uint32) io.Writer {
	switch fd {
	case 1:
		return r.Stdout
	case 2:
		return r.Stderr
	case abi.ReasonDescriptor:
		return &r.reason
	}
	return nil
}

// WASI's error numbers.
const (
	errnoSuccess       = 0
	errnoBadDescriptor = 8
	errnoFault         = 21
	errnoIO            = 29
)

// writeVectors is fd_write. Each vector is an address and a length, and the total goes to result.
func writeVectors(to io.Writer, memory api.Memory, vectors, count, result uint32) (errno uint64) {
	if to == nil {
		return errnoBadDescriptor
	}
	var total uint32
	for n := range count {
		vector, inBounds := memory.ReadUint64Le(vectors + 8*n)
		if !inBounds {
			return errnoFault
		}
		data, inBounds := memory.Read(uint32(vector), uint32(vector>>32))
		if !inBounds {
			return errnoFault
		}
		if _, err := to.Write(data); err != nil {
			return errnoIO
		}
		total += uint32(len(data))
	}
	if !memory.WriteUint32Le(result, total) {
		return errnoFault
	}
	return errnoSuccess
}
