package vm

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"unwind/compiler/abi"
	"unwind/compiler/image"
	"unwind/compiler/ir"
)

// Runtime is the runtime as bytecode, with the memory that its top level left. Runs may share it.
type Runtime struct {
	funcs    []function
	codes    []int32
	byName   map[string]int32
	snapshot []image.Segment
}

// NewRuntime translates a runtime that was lowered with the strategy check, and takes its snapshot.
func NewRuntime(m *ir.Module) (*Runtime, error) {
	im, err := image.New(m, 0, image.Settings{})
	if err != nil {
		return nil, fmt.Errorf("laying out the runtime: %w", err)
	}
	p, err := translate(m, im, nil, false, false)
	if err != nil {
		return nil, err
	}
	rt := &Runtime{funcs: p.funcs, codes: p.codes, byName: p.runtime}
	if err := rt.takeSnapshot(im); err != nil {
		return nil, fmt.Errorf("running the runtime's top level: %w", err)
	}
	return rt, nil
}

func (rt *Runtime) takeSnapshot(im *image.Image) error {
	m, err := newMachine(rt.funcs, rt.codes, abi.ProgramData)
	if err != nil {
		return err
	}
	defer m.free()
	var output bytes.Buffer
	m.stdout, m.stderr = &output, &output
	m.load(im.Base, im.Data)
	var end uint64
	for _, step := range []struct {
		name string
		args []uint64
	}{
		{image.Boot, []uint64{abi.RuntimeData}},
		{ir.MainName, []uint64{abi.Undefined, abi.Undefined, 0}},
		{image.Seal, nil},
	} {
		n, ok := rt.byName[step.name]
		if !ok {
			return fmt.Errorf("the runtime has no function @%s", step.name)
		}
		end, err = m.call(n, m.bottom, abi.ShadowStack, step.args...)
		if err != nil {
			return fmt.Errorf("@%s: %w\n%s", step.name, err, &output)
		}
		if *m.pending() != 0 {
			return fmt.Errorf("@%s threw %s\n%s", step.name, rt.describe(m, m.bottom, *m.word(abi.ExnValue)), &output)
		}
	}
	if end < abi.StaticHeap || end > abi.ProgramData {
		return fmt.Errorf("@%s returned %#x, which is outside the static heap", image.Seal, end)
	}
	memory, _ := m.bytes(abi.RuntimeData, end-abi.RuntimeData)
	rt.snapshot = segments(abi.RuntimeData, memory)
	return nil
}

// segments copies the parts of a range that are not zero.
func segments(address uint32, memory []byte) []image.Segment {
	const chunkSize = 4096
	var all []image.Segment
	open := false
	for chunk := range slices.Chunk(memory, chunkSize) {
		used := bytes.Count(chunk, []byte{0}) < len(chunk)
		if used && !open {
			all = append(all, image.Segment{Address: address})
		}
		open = used
		if open {
			last := &all[len(all)-1]
			last.Data = append(last.Data, chunk...)
		}
		address += chunkSize
	}
	return all
}

// Snapshot returns the memory that every run starts from, on every engine.
func (rt *Runtime) Snapshot() []image.Segment { return rt.snapshot }

// NumCodes returns how many code ids the runtime has. A program's come after them.
func (rt *Runtime) NumCodes() int { return len(rt.codes) }

// stored is a Runtime in the cache. Only the same source of this package ever reads it.
type stored struct {
	Funcs    []storedFunction
	Codes    []int32
	Snapshot []image.Segment
	Compact  bool // the code that follows is as compactCode writes it
}

type storedFunction struct {
	Name                 string
	Length, Size, Params int32
}

// MarshalBinary encodes the runtime for the cache.
func (rt *Runtime) MarshalBinary() ([]byte, error) { return rt.marshal(false) }

func (rt *Runtime) marshal(compact bool) ([]byte, error) {
	head := stored{Compact: compact, Codes: rt.codes, Snapshot: rt.snapshot}
	var out bytes.Buffer
	for _, f := range rt.funcs {
		head.Funcs = append(head.Funcs, storedFunction{f.name, int32(len(f.code)), f.size, f.params})
	}
	if err := gob.NewEncoder(&out).Encode(head); err != nil {
		return nil, err
	}
	for _, f := range rt.funcs {
		if compact {
			out.Write(compactCode(f.code))
		} else {
			out.Write(codeBytes(f.code))
		}
	}
	return out.Bytes(), nil
}

// UnmarshalBinary decodes what MarshalBinary wrote.
func (rt *Runtime) UnmarshalBinary(data []byte) error {
	var head stored
	in := bytes.NewBuffer(data)
	if err := gob.NewDecoder(in).Decode(&head); err != nil {
		return err
	}
	code, err := readCode(in.Bytes(), head.Compact)
	if err != nil {
		return err
	}
	*rt = Runtime{codes: head.Codes, snapshot: head.Snapshot, byName: make(map[string]int32, len(head.Funcs))}
	for n, f := range head.Funcs {
		if int(f.Length) > len(code) {
			return errors.New("the runtime's bytecode is cut short")
		}
		rt.funcs = append(rt.funcs, function{name: f.Name, code: code[:f.Length], size: f.Size, params: f.Params})
		rt.byName[f.Name], code = int32(n), code[f.Length:]
	}
	return nil
}

func readCode(data []byte, compact bool) ([]instr, error) {
	if compact {
		return expandCode(data)
	}
	code := make([]instr, len(data)/instrSize)
	copy(codeBytes(code), data)
	return code, nil
}

func codeBytes(code []instr) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(code))), len(code)*instrSize)
}
