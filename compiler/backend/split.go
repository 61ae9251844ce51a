package backend

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"

	"unwind/compiler"
	"unwind/compiler/image"
	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
)

// A Wasm object file is already a module: it imports its memory, table, stack pointer and callees
// from "env", and has its own few constants at address 0 and its functions from table index 1. So
// a runtime that is linked clear of those can stand in as "env", and an edit needs no linker.

// splitTableBase is the runtime's first table index.
const splitTableBase = 4096

// RuntimeModuleName is the name by which a SplitProgram imports the runtime's module.
const RuntimeModuleName = "env"

// SplitProgram is a program's own Wasm, to be instantiated against RuntimeModule.
type SplitProgram struct {
	Module []byte
	Entry  string        // the export that runs it
	Data   image.Segment // what the host must put in memory first
}

// CanSplit reports whether a program's part of the function table ends before the runtime's starts,
// and it can share the runtime's exception tags, as Split needs. With a user's own choices for LLVM,
// an object file may need more of a linker than that.
func CanSplit(m *ir.Module) bool {
	isUsual := m.Options.Passes == "" && m.Options.LLCFlags == "" && m.Options.LLVM == 0
	return isUsual && !variant{toolchain.Wasm, m.Options.EH}.hasOwnTags() && 1+llvm.TableEntries(m) <= splitTableBase
}

// Split compiles a program to Wasm without the runtime.
func Split(ctx context.Context, m *ir.Module, o Options) (*SplitProgram, error) {
	o.Target, o.NoLines = toolchain.Wasm, true
	if err := toolchain.Find().CanBuild(o.Target); err != nil {
		return nil, err
	}
	u, err := newUnit(ctx, m, o, true)
	if err != nil {
		return nil, err
	}
	module, err := u.recipe().pipe(ctx, u.text)
	return &SplitProgram{module, llvm.EntrySymbol, image.Segment{Address: u.image.Base, Data: u.image.Data}}, err
}

// RuntimeModule returns the runtime for a strategy as a Wasm module of its own.
func RuntimeModule(ctx context.Context, eh string) ([]byte, error) {
	v := variant{toolchain.Wasm, eh}
	face, err := v.runtimeInterface(ctx)
	if err != nil {
		return nil, err
	}
	module, err := modules.get(ctx, v.name(digest(compiler.Fingerprint(), toolchain.Find().Stamp(), fmt.Sprint(runtimeLevel())), "module"), func() (*[]byte, error) {
		objects, err := v.objects(ctx)
		if err != nil {
			return nil, err
		}
		job, err := toolchain.Find().NewJob()
		if err != nil {
			return nil, err
		}
		defer job.Close()
		if err := objects.writeTo(job); err != nil {
			return nil, err
		}
		args := []string{"--no-entry", "--export-memory=__linear_memory", "--export-table", fmt.Sprintf("--table-base=%d", splitTableBase)}
		for _, symbol := range slices.Concat(face.Library.Exports, llvm.SupportExports(eh)) {
			args = append(args, "--export="+symbol)
		}
		if err := linkWasm(ctx, job, "runtime.wasm", args...); err != nil {
			return nil, err
		}
		module, err := job.Read("runtime.wasm")
		return &module, err
	})
	if err != nil {
		return nil, err
	}
	return *module, nil
}

// The ids of two sections of a Wasm module.
const (
	wasmCode = 10
	wasmData = 11
)

func wasmSectionSize(module []byte, id byte) int {
	const header = 8
	for rest := module[min(header, len(module)):]; len(rest) > 0; {
		size, width := binary.Uvarint(rest[1:])
		if rest[0] == id {
			return int(size)
		}
		rest = rest[min(1+max(width, 1)+int(size), len(rest)):]
	}
	return 0
}

// CodeSize returns the bytes of code in an object file of any target.
func CodeSize(object []byte) int {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return wasmSectionSize(object, wasmCode)
	}
	size := 0
	for _, section := range file.Sections {
		if section.Flags&elf.SHF_EXECINSTR != 0 {
			size += int(section.Size)
		}
	}
	return size
}
