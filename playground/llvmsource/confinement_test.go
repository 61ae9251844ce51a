//go:build !js

package llvmsource_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"unwind/compiler/backend"
	"unwind/playground"
	"unwind/sandbox"
)

// The marker is in the runtime's cache, which a worker may read, so only the tools' own confinement
// keeps it from them. Its text is a name, which every way of reading it would show.
func TestToolsCannotReadAMarkerFile(t *testing.T) {
	t.Parallel()
	const secret = "marker_5f3a91"
	must(0, os.MkdirAll(backend.CacheDir(), 0o700))
	folder := must(os.MkdirTemp(backend.CacheDir(), "marker-"))
	defer os.RemoveAll(folder)
	marker := filepath.Join(folder, "marker.txt")
	must(0, os.WriteFile(marker, []byte(secret), 0o600))
	unconfined := sandbox.NewPool(sandbox.Config{Limits: pool.Limits(), Unconfined: true})
	defer unconfined.Close()

	const main = "\ndefine i32 @main() {\n  ret i32 0\n}\n"
	programs := map[string]playground.Program{
		"#include": {Filename: "a.c", Source: "int\n#include \"" + marker + "\"\n= 1; int main() {}"},
		".incbin":  {Filename: "a.ll", Source: `module asm ".incbin \22` + marker + `\22"` + main},
		".include": {Filename: "a.ll", Source: `module asm ".include \22` + marker + `\22"` + main},
		"asm":      {Filename: "a.cpp", Source: `asm(".incbin \"` + marker + `\""); int main() {}`},
	}
	if pool.LLVM()[0].Major >= 19 { // No earlier clang has it.
		programs["#embed"] = playground.Program{Filename: "a.c", Source: "char text[] = {\n#embed \"" + marker + "\"\n}; int main() {}"}
	}
	for name, program := range programs {
		shown := func(p *sandbox.Pool) string {
			text := must(sandbox.Emit.Call(t.Context(), p, playground.EmitRequest{Program: program, Emit: "asm"}))
			built := must(sandbox.Build.Call(t.Context(), p, playground.BuildRequest{Program: program, Target: "x86-64"}))
			return fmt.Sprint(text.Status, built.Status, text, built.Outcome, string(built.Executable))
		}
		if !strings.Contains(shown(unconfined), secret) {
			t.Errorf("%s does not read the marker even without confinement, so this shows nothing", name)
		}
		if got := shown(pool); strings.Contains(got, secret) || !strings.HasPrefix(got, "refusedrefused") {
			t.Errorf("%s: %.500s", name, got)
		}
	}
}

func TestRunawaySourceEndsAtANamedLimit(t *testing.T) {
	t.Parallel()
	limits := sandbox.DefaultLimits()
	limits.CompileTime, limits.RunTime = 2*time.Second, 300*time.Millisecond
	strict := sandbox.NewPool(sandbox.Config{Limits: limits})
	defer strict.Close()
	macros := "#define A0 1+\n"
	for n := range 40 {
		macros += fmt.Sprintf("#define A%d A%d A%[2]d\n", n+1, n)
	}
	for _, each := range []struct {
		pool                     *sandbox.Pool
		filename, source, limits string
	}{
		{strict, "a.c", macros + "#if A40 1\n#endif", "compile-time compile-memory"},
		{pool, "a.cpp", "template <int N> struct T : T<N + 1> {}; T<0> t;", "nesting"},
		{pool, "a.c", "#include __FILE__", "nesting"},
		{strict, "a.ll", "define i32 @main() {\n  br label %l\nl:\n  br label %l\n}", "run-time"},
	} {
		got := must(sandbox.RunCaptured(t.Context(), each.pool, playground.RunRequest{Program: playground.Program{Source: each.source, Filename: each.filename}}))
		if got.Status != playground.StatusLimit || !strings.Contains(each.limits, got.Limit) || got.ExitCode != playground.ExitLimit {
			t.Errorf("%.40q: %s, %s: %s", each.source, got.Status, got.Limit, got.Message)
		}
	}
}
