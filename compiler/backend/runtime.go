package backend

import (
	"bytes"
	"context"
	"encoding"
	"encoding/gob"
	"fmt"
	"slices"
	"sync"
	"weak"

	"unwind/compiler"
	"unwind/compiler/ir"
	"unwind/compiler/llvm"
	"unwind/compiler/toolchain"
	"unwind/compiler/vm"
)

// memo keeps for the life of the process what it has loaded without an error.
type memo[T any] struct{ entries sync.Map }

type memoEntry[T any] struct {
	sync.Mutex
	value *T
}

// get loads an entry of the cache, whose contents build makes as a value that gob can encode.
func (m *memo[T]) get(ctx context.Context, name string, build func() (*T, error)) (*T, error) {
	found, _ := m.entries.LoadOrStore(name, &memoEntry[T]{})
	entry := found.(*memoEntry[T])
	entry.Lock()
	defer entry.Unlock()
	if entry.value != nil {
		return entry.value, nil
	}
	data, err := Cached(ctx, name, func() ([]byte, error) {
		value, err := build()
		if err != nil {
			return nil, err
		}
		return encodeEntry(value)
	})
	if err != nil {
		return nil, err
	}
	value := new(T)
	if err := decodeEntry(data, value); err != nil {
		return nil, fmt.Errorf("reading %s from the cache in %s: %w", name, CacheDir(), err)
	}
	entry.value = value
	return value, nil
}

// encodeEntry lets a value that can encode itself do so. Inside gob, each run would copy its megabytes once more.
func encodeEntry(value any) ([]byte, error) {
	if own, ok := value.(encoding.BinaryMarshaler); ok {
		return own.MarshalBinary()
	}
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(value)
	return encoded.Bytes(), err
}

func decodeEntry(data []byte, value any) error {
	if own, ok := value.(encoding.BinaryUnmarshaler); ok {
		return own.UnmarshalBinary(data)
	}
	return gob.NewDecoder(bytes.NewReader(data)).Decode(value)
}

var (
	vmRuntimes memo[vm.Runtime]
	interfaces memo[runtimeInterface]
	objects    memo[runtimeObjects]
	modules    memo[[]byte]
)

// VMRuntime returns the runtime as the VM runs it, with the snapshot that every engine starts from.
func VMRuntime(ctx context.Context) (*vm.Runtime, error) {
	return vmRuntimes.get(ctx, compiler.Fingerprint()+"-vm", func() (*vm.Runtime, error) {
		m, err := lowered(ir.EHCheck)
		if err != nil {
			return nil, err
		}
		return vm.NewRuntime(m)
	})
}

// lastLowered holds the runtime's IR until the next collection, which is long enough for one
// compile of it to serve the VM and several targets.
var lastLowered struct {
	sync.Mutex
	module weak.Pointer[ir.Module]
}

func lowered(eh string) (*ir.Module, error) {
	lastLowered.Lock()
	defer lastLowered.Unlock()
	if m := lastLowered.module.Value(); m != nil && m.Options.EH == eh {
		return m, nil
	}
	m, err := compiler.Runtime(eh)
	if err != nil {
		return nil, fmt.Errorf("compiling the runtime: %w", err)
	}
	lastLowered.module = weak.Make(m)
	return m, nil
}

// variant is one build of the runtime.
type variant struct{ target, eh string }

func (v variant) name(key, kind string) string {
	return fmt.Sprintf("%s-%s-%s-%s", key, v.target, v.eh, kind)
}

// runtimeInterface is all that compiling a program needs of the runtime.
type runtimeInterface struct {
	Library *llvm.Library
	Digest  string // of the runtime's LLVM IR
}

// emit returns the runtime's LLVM IR.
func (v variant) emit(ctx context.Context) (string, *llvm.Library, error) {
	m, err := lowered(v.eh)
	if err != nil {
		return "", nil, err
	}
	snapshotted, err := VMRuntime(ctx)
	if err != nil {
		return "", nil, err
	}
	return llvm.Runtime(m, snapshotted.Snapshot(), v.target)
}

func (v variant) runtimeInterface(ctx context.Context) (*runtimeInterface, error) {
	return interfaces.get(ctx, v.name(compiler.Fingerprint(), "interface"), func() (*runtimeInterface, error) {
		text, library, err := v.emit(ctx)
		if err != nil {
			return nil, err
		}
		face := &runtimeInterface{library, digest(text)}
		_, err = Cached(ctx, v.name(face.Digest, "ir"), func() ([]byte, error) { return []byte(text), nil })
		return face, err
	})
}

// runtimeObjects are the object files that every program is linked with.
type runtimeObjects struct {
	Runtime, Support []byte
}

func (v variant) objects(ctx context.Context) (*runtimeObjects, error) {
	tools := toolchain.Find()
	if err := tools.CanBuild(v.target); err != nil {
		return nil, err
	}
	face, err := v.runtimeInterface(ctx)
	if err != nil {
		return nil, err
	}
	support, err := v.support()
	if err != nil {
		return nil, err
	}
	key := digest(slices.Concat([]string{face.Digest, support, tools.Stamp()}, v.runtimeRecipe().opt, v.runtimeRecipe().llc)...)
	return objects.get(ctx, v.name(key, "objects"), func() (*runtimeObjects, error) {
		text, err := Cached(ctx, v.name(face.Digest, "ir"), func() ([]byte, error) {
			text, _, err := v.emit(ctx)
			return []byte(text), err
		})
		if err != nil {
			return nil, err
		}
		built := &runtimeObjects{}
		if built.Support, err = compileAlone(ctx, "support", []byte(support), v.runtimeRecipe()); err != nil {
			return nil, err
		}
		built.Runtime, err = compileAlone(ctx, "runtime", text, v.runtimeRecipe())
		return built, err
	})
}

func compileAlone(ctx context.Context, name string, text []byte, how recipe) ([]byte, error) {
	job, err := toolchain.Find().NewJob()
	if err != nil {
		return nil, err
	}
	defer job.Close()
	if err := how.compile(ctx, job, name, text, objectFile); err != nil {
		return nil, err
	}
	return job.Read(name + objectFile.extension)
}

// Warm builds the runtime for a target and a strategy, unless the cache has it.
func Warm(ctx context.Context, target, eh string) error {
	_, err := variant{target, eh}.objects(ctx)
	return err
}

// WarmInterface prepares only what LLVM IR and assembly need of the runtime, which takes no tools.
func WarmInterface(ctx context.Context, target, eh string) error {
	_, err := variant{target, eh}.runtimeInterface(ctx)
	return err
}
