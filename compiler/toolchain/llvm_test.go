package toolchain

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// install makes scripts that answer --version as LLVM's tools do.
func install(t *testing.T, dir, suffix, version string, tools ...string) {
	t.Helper()
	for _, name := range tools {
		answer := fmt.Sprintf("LLVM (http://llvm.org/):\n  LLVM version %s\n  Optimized build.", version)
		if name == LLD || name == WasmLD {
			answer = fmt.Sprintf("Homebrew LLD %s (compatible with GNU linkers)", version)
		}
		script := fmt.Sprintf("#!/bin/sh\necho '%s'\n", answer)
		if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, name+suffix), []byte(script), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheNewestWholeLLVMIsChosen(t *testing.T) {
	t.Setenv("UNWIND_CACHE", t.TempDir())
	root := t.TempDir()
	t.Setenv("PATH", root+"/bin")
	for _, step := range []struct {
		dir, suffix, version string
		tools                []string
		want                 string // wasm-ld's path
	}{
		{"/usr/lib/llvm-14/bin", "", "14.0.6", llvmTools, ""},
		{"/bin", "-22", "14.0.6", llvmTools, ""},
		{"/usr/lib/llvm-18/bin", "", "18.1.3", llvmTools, "/usr/lib/llvm-18/bin/wasm-ld"},
		{"/bin", "", "19.1.7", llvmTools, "/bin/wasm-ld"},
		{"/bin", "-20", "20.1.2", llvmTools, "/bin/wasm-ld-20"},
		{"/opt/homebrew/opt/llvm/bin", "", "21.1.0", []string{Opt, LLC}, "/bin/wasm-ld-20"},
		{"/opt/homebrew/opt/lld/bin", "", "21.1.0", []string{LLD, WasmLD}, "/opt/homebrew/opt/lld/bin/wasm-ld"},
	} {
		install(t, root+step.dir, step.suffix, step.version, step.tools...)
		if got := strings.TrimPrefix(newest(examineAll(systemPlaces(root))).usable(WasmLD), root); got != step.want {
			t.Errorf("with %s in %s, chose %q, want %q", step.version, step.dir, got, step.want)
		}
	}
}

func TestAVersionIsWhatTheToolSays(t *testing.T) {
	t.Setenv("UNWIND_CACHE", t.TempDir())
	prefix := t.TempDir()
	install(t, prefix+"/bin", "", "14.0.6", llvmTools...)
	if err := search(prefix).CanBuild(Wasm); err == nil || !strings.Contains(err.Error(), "llc 18 or later ("+prefix+"/bin/llc is 14.0.6)") {
		t.Errorf("LLVM 14 gives %v", err)
	}

	install(t, prefix+"/bin", "", "18.1.10", llvmTools...)
	tools := search(prefix)
	if name := tools.Report()[1].Name; name != "llc 18.1.10" || tools.CanBuild(Wasm) != nil || !strings.Contains(tools.Stamp(), "18.1.10") {
		t.Errorf("LLVM 18 is %q, with the stamp %q", name, tools.Stamp())
	}
	err := tools.Require(Wasm, 20, "the new thing")
	if _, ok := errors.AsType[*MissingError](err); !ok || !strings.Contains(err.Error(), "LLVM 20 or later (not 18.1.10) for the new thing") {
		t.Errorf("got %v", err)
	}

	install(t, prefix+"/bin", "", "17.0.1", WasmLD)
	if err := search(prefix).CanBuild(Wasm); err == nil || !strings.Contains(err.Error(), "wasm-ld 18 (") {
		t.Errorf("an older linker gives %v", err)
	}
}
