package sandbox

import (
	"unwind/sandbox/confine"
	"unwind/sandbox/engine"
)

// Available says why programs cannot run on a target here, or returns nil if they can.
func (p *Pool) Available(target string) error { return available(target, p.config.Unconfined) }

// DefaultTarget is Wasm, or the VM on a host without LLVM.
func (p *Pool) DefaultTarget() string {
	if p.Available(TargetWasm) != nil {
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
