package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"unwind/compiler/backend"
	"unwind/sandbox"
)

// readiness waits until the server has a verdict on every engine.
func (s server) readiness(t *testing.T) (status int, body string) {
	t.Helper()
	eventually(t, "every engine was tried", func() bool {
		response, err := http.Get(s.url + "/readyz")
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		status, body = response.StatusCode, string(text)
		return !strings.Contains(body, "starting")
	})
	return status, body
}

func (s server) expectToRun(t *testing.T, target string, n int) {
	t.Helper()
	status, reply, err := s.call("/run", map[string]any{"source": fmt.Sprintf("console.log(%d)", n), "target": target})
	if status != 200 || reply["stdout"] != fmt.Sprintln(n) {
		t.Errorf("on %s: %d %v, %v", target, status, reply, err)
	}
}

func TestAServerWorksWithoutItsHomeAndAfterLosingItsFolders(t *testing.T) {
	// Not even root can enter this home. The cache's own fallback has a test beside it.
	s := startServer(t, "HOME="+filepath.Join(os.DevNull, "home"), "XDG_DATA_HOME=", "UNWIND_CACHE="+backend.CacheDir())
	if status, body := s.readiness(t); status != 200 || strings.Count(body, `"ok"`) != 2+len(sandbox.Targets()) {
		t.Fatalf("%d %s", status, body)
	}
	for n, target := range sandbox.Targets() {
		eventually(t, "the folders were removed", func() bool { return os.RemoveAll(s.temp) == nil })
		s.expectToRun(t, target, n)
	}
}

// withNoexecFolder gives a command a temporary folder from which nothing can be executed.
func withNoexecFolder(t *testing.T, cmd *exec.Cmd) *exec.Cmd {
	if output, err := exec.Command("unshare", "--map-root-user", "--mount", "true").CombinedOutput(); err != nil {
		t.Skipf("this host gives a test no mounts of its own: %v: %s", err, output)
	}
	const script = `mount -t tmpfs -o noexec tmpfs "$0" && TMPDIR=$0 exec "$@"`
	wrapped := exec.Command("unshare", append([]string{"--map-root-user", "--mount", "sh", "-c", script, t.TempDir()}, cmd.Args...)...)
	wrapped.Env = cmd.Env
	return wrapped
}

func TestANoexecFolderIsFoundAndNeverBlamedOnTheProgram(t *testing.T) {
	host := map[string]string{"amd64": sandbox.TargetX86, "arm64": sandbox.TargetAArch64}[runtime.GOARCH]
	doctor := finish(t, withNoexecFolder(t, unwind("doctor")))
	if doctor.status != 69 || !strings.Contains(doctor.stdout, "mounted noexec") || !strings.Contains(doctor.stdout, "wasm     ready") {
		t.Errorf("doctor: %+v", doctor)
	}

	s := startServerAs(t, withNoexecFolder(t, unwind("serve")))
	if status, body := s.readiness(t); status != 503 || !strings.Contains(body, "mounted noexec") {
		t.Errorf("/readyz: %d %s", status, body)
	}
	request := map[string]any{"source": "console.log(1)", "target": host}
	if status, reply, _ := s.call("/run", request); status != 422 || !strings.Contains(fmt.Sprint(reply["detail"]), "mounted noexec") {
		t.Errorf("/run: %d %v", status, reply)
	}
	_, created, _ := s.call("/shares", request)
	if status, share, _ := s.call(fmt.Sprint("/shares/", created["id"]), nil); status != 200 || share["result"] != nil {
		text, _ := json.Marshal(share)
		t.Errorf("the share: %d %s", status, text)
	}
}
