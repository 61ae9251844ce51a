package sandbox

import (
	"slices"

	"unwind/compiler/toolchain"
	"unwind/internal/target"
	"unwind/sandbox/confine"
	"unwind/sandbox/engine"
)

// Available says why programs cannot run on a target, or returns nil if they can.
func (p *Pool) Available(target string) error { return p.executor.available(target) }

// DefaultTarget is Wasm, or the VM on a host without LLVM.
func (p *Pool) DefaultTarget() string {
	if p.Available(TargetWasm) != nil && p.Available(TargetVM) == nil {
		return TargetVM
	}
	return TargetWasm
}

func available(target string, unconfined bool) error {
	if err := engine.Available(target); err != nil {
		return classify(err)
	}
	if target == TargetVM || target == TargetWasm || unconfined {
		return nil
	}
	if err := confine.Available(); err != nil {
		return &UnavailableError{Message: "native programs are not run, because they cannot be confined: " + err.Error()}
	}
	return nil
}

// How a native target's code is run.
const (
	executionNative   = "native"
	executionEmulated = "emulated"
)

// executionOf says how this machine runs a target, or gives "" for the VM and Wasm.
func executionOf(name string) string {
	switch {
	case !slices.Contains(target.Native(), name):
		return ""
	case toolchain.IsHost(name):
		return executionNative
	}
	return executionEmulated
}
