package toolchain

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestNothingFoundIsAMissingError(t *testing.T) {
	err := search("none").CanRun(Wasm)
	if _, ok := errors.AsType[*MissingError](err); !ok || !strings.Contains(err.Error(), "llc 18 or later") || strings.Contains(err.Error(), "libc") {
		t.Errorf("got %v", err)
	}
}

func TestACondaPrefix(t *testing.T) {
	prefix := t.TempDir()
	install(t, prefix+"/bin", "", "22.1.0", Opt, LLC, LLD)
	for _, name := range []string{
		"bin/qemu-execve-aarch64",
		"aarch64-conda-linux-gnu/sysroot/usr/lib64/libc.a", "lib/gcc/aarch64-conda-linux-gnu/15.1.0/libgcc_eh.a",
	} {
		path := filepath.Join(prefix, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	tools := search(prefix)
	if err := tools.CanRun(ARM); err != nil || filepath.Base(tools.Sysroot(ARM).Libgcc) != "15.1.0" {
		t.Errorf("aarch64: %v, %+v", err, tools.Sysroot(ARM))
	}
	for target, lacks := range map[string]string{Wasm: "wasm-ld 22", X86: "static libc and libgcc for x86-64"} {
		if missing, ok := errors.AsType[*MissingError](tools.CanBuild(target)); !ok || strings.Join(missing.Missing, ", ") != lacks {
			t.Errorf("%s: %v", target, missing)
		}
	}
}
