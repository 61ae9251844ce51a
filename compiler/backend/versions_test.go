package backend

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"unwind/compiler/ir"
	"unwind/compiler/toolchain"
)

// A process finds its toolchain once, so each version is tried in a child, with pretended tools.
func TestOlderLLVMs(t *testing.T) {
	if os.Getenv("UNWIND_TEST_OLD_LLVM") != "" {
		checkOlderLLVM(t, toolchain.Find().Major())
		return
	}
	for _, version := range []string{"18.1.8", "21.1.0"} {
		prefix := t.TempDir()
		err := os.Mkdir(prefix+"/bin", 0o700)
		for _, tool := range []string{toolchain.Opt, toolchain.LLC, toolchain.WasmLD} {
			err = errors.Join(err, os.WriteFile(filepath.Join(prefix, "bin", tool), []byte("#!/bin/sh\necho LLVM version "+version), 0o700))
		}
		if err != nil {
			t.Fatal(err)
		}
		child := exec.Command(os.Args[0], "-test.run=^TestOlderLLVMs$")
		child.Env = append(os.Environ(), "UNWIND_TEST_OLD_LLVM=1", "UNWIND_TOOLCHAIN="+prefix, "UNWIND_CACHE="+prefix)
		if output, err := child.CombinedOutput(); err != nil {
			t.Errorf("LLVM %s: %s", version, output)
		}
	}
}

func checkOlderLLVM(t *testing.T, major int) {
	table := variant{toolchain.Wasm, ir.EHTable}
	if err := errors.Join(variant{toolchain.Wasm, ir.EHCheck}.byDefault().supported(), variant{toolchain.X86, ir.EHTable}.byDefault().supported()); err != nil {
		t.Errorf("more than one thing is refused: %v", err)
	}
	if flags := dataFirstFlags(); flags != nil {
		t.Errorf("wasm-ld would be given %v", flags)
	}
	if major == 18 {
		_, err := table.runtimeRecipe().pipe(t.Context(), nil)
		if _, ok := errors.AsType[*toolchain.MissingError](err); !ok || !strings.Contains(err.Error(), "LLVM 20 or later (not 18.1.8) for the table strategy") {
			t.Errorf("got %v", err)
		}
		if flags := table.byDefault().machineFlags(); !slices.Contains(flags, "-mattr=+bulk-memory,+nontrapping-fptoint") {
			t.Errorf("llc would call memcpy, with %v", flags)
		}
		return
	}
	support, err := table.support()
	if err := errors.Join(err, table.byDefault().supported()); err != nil || strings.Contains(support, "__cpp_exception:") {
		t.Errorf("the tag would be defined twice (%v)", err)
	}
	if m := (&ir.Module{Options: ir.Options{EH: ir.EHTable}}); CanSplit(m) {
		t.Error("a program would not share the runtime's tag")
	}
}
