//go:build linux

package toolchain

import (
	"bytes"
	"context"
	"errors"
	"os"
	"strings"
	"testing"
)

func TestAForkedToolMakesTheSameBytesAndSurvivesItsServer(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir()+`/a "b": c`)
	if err := os.Mkdir(os.TempDir(), 0o700); err != nil {
		t.Fatal(err)
	}
	tools := search(os.Getenv("UNWIND_TOOLCHAIN"))
	args := []string{"-filetype=obj", "-o", "-"}
	var first []byte
	assemble := func() (last *server) {
		t.Helper()
		object, err := tools.Pipe(t.Context(), LLC, args, []byte("define void @name() {\n ret void\n}"))
		if first == nil {
			first = object
		}
		if err != nil || !bytes.Contains(object, []byte("name")) || !bytes.Equal(object, first) {
			t.Fatalf("got %q, %v", object, err)
		}
		for _, idle := range tools.servers.idle[forkServerFor(LLC)] {
			last = idle
		}
		return last
	}
	if assemble() != nil {
		t.Error("one use left a server")
	}
	server := assemble()
	if server == nil || assemble() != server {
		t.Fatal("no server was kept")
	}
	if err := server.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	assemble()
	if next := assemble(); next == nil || next == server {
		t.Error("the dead server was not replaced")
	}
	if _, err := tools.Pipe(t.Context(), LLC, args, []byte("nonsense")); err == nil || !strings.Contains(err.Error(), "nonsense") {
		t.Errorf("bad input gave %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := tools.Pipe(ended, LLC, args, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("after the context ended: %v", err)
	}

	job, err := tools.NewJob()
	if err != nil {
		t.Fatal(err)
	}
	defer job.Close()
	const name = `a "b" \c.s`
	server = assemble()
	if _, err := server.fork(t.Context(), job, []string{os.DevNull, "-o", name}); err != nil {
		t.Fatal(err)
	}
	if _, err := job.Read(name); err != nil {
		t.Errorf("an argument was changed on its way: %v", err)
	}
}
