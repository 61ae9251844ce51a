package llvmsource

import (
	"cmp"
	"regexp"
	"runtime"

	"unwind/compiler/llvm"
	"unwind/internal/llvmopts"
	"unwind/internal/llvmtext"
	"unwind/internal/target"
	"unwind/playground"
)

// engineTriples match the triples whose code each engine runs.
var engineTriples = map[string]*regexp.Regexp{
	target.X86:  regexp.MustCompile(`^(x86_64|amd64)(-(unknown|pc|redhat|conda|suse)?)?(-linux(-gnu)?|-unknown|-)?$`),
	target.ARM:  regexp.MustCompile(`^(aarch64|arm64)(-(unknown|pc|redhat|conda|suse)?)?(-linux(-gnu)?|-unknown|-)?$`),
	target.Wasm: regexp.MustCompile(`^wasm32(-|$)`),
}

// machineOf returns what a program is compiled for: its own triple, or else the target that was
// asked for, or else this processor.
func machineOf(program playground.Program, asked string) playground.Machine {
	triple := llvmopts.ValueOf(program.Options.ClangFlags, "--target")
	if program.Language() == llvmopts.IR {
		triple = llvmtext.Triple(program.Source)
	}
	if triple == "" {
		name := cmp.Or(asked, hostTarget())
		return playground.Machine{Triple: llvm.Triple(name), Target: name}
	}
	machine := playground.Machine{Triple: triple, Fixed: true}
	for name, pattern := range engineTriples {
		if pattern.MatchString(triple) {
			machine.Target = name
		}
	}
	return machine
}

func hostTarget() string {
	if runtime.GOARCH == "arm64" {
		return target.ARM
	}
	return target.X86
}

// DefaultTarget returns the engine for a run of LLVM IR, C or C++ that names none, and nothing for
// any other language.
func DefaultTarget(program playground.Program) string {
	if program.Language() == "" {
		return ""
	}
	return cmp.Or(machineOf(program, "").Target, hostTarget())
}

// insistOn refuses a target that is not the unit's own.
func (u *unit) insistOn(asked string) error {
	const advice = "Without its `target triple` line, it would be compiled for whichever target is chosen."
	switch {
	case asked == "" || asked == u.machine.Target:
		return nil
	case u.language == llvmopts.IR && u.strategy == "":
		return playground.Refuse("this LLVM IR is for %s, and not for %s. %s", u.machine.Triple, asked, advice)
	}
	return playground.Refuse("this program is for %s, and not for %s", u.machine.Triple, asked)
}
