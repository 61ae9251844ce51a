package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

func (s server) metrics() string {
	response, err := http.Get(s.url + "/metrics")
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return string(text)
}

func awaitGone(t *testing.T, family []process) {
	t.Helper()
	eventually(t, "the server's processes ended", func() bool {
		return !slices.ContainsFunc(liveProcesses(), func(live process) bool {
			return slices.ContainsFunc(family, func(p process) bool { return p.pid == live.pid })
		})
	})
}

func TestAShareSurvivesAKillAndNoProcessDoes(t *testing.T) {
	database := "UNWIND_DATABASE=" + filepath.Join(t.TempDir(), "shares.db")
	s := startServer(t, database, "UNWIND_TIMEOUT=1h", "UNWIND_SPARE_WORKERS=0")
	go func() { _, _, _ = s.call("/run", map[string]any{"source": "for (;;);", "target": "aarch64"}) }()
	eventually(t, "the native program started", func() bool {
		return slices.ContainsFunc(s.family(), func(p process) bool { return p.confined() })
	})
	status, created, err := s.call("/shares", map[string]any{"source": "// kept"})
	if status != 201 {
		t.Fatalf("%d %v, %v", status, created, err)
	}
	family := s.family()
	if err := s.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	awaitGone(t, family)
	if _, share, err := startServer(t, database).call("/shares/"+created["id"].(string), nil); share["source"] != "// kept" {
		t.Errorf("after the restart: %v, %v", share, err)
	}
}

// confined reports whether the process is a native program, which adds a filter to its worker's.
func (p process) confined() bool {
	dir := "/proc/" + strconv.Itoa(p.pid)
	status, _ := os.ReadFile(dir + "/status")
	return strings.Contains(string(status), "Seccomp_filters:\t"+strconv.Itoa(ownFilters()+2))
}

func ownFilters() int {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "Seccomp_filters:\t")
	count, _, _ := strings.Cut(rest, "\n")
	return number(count)
}

func TestShutdownFinishesWhatIsInFlight(t *testing.T) {
	s := startServer(t, "UNWIND_TIMEOUT=1s", "UNWIND_SPARE_WORKERS=0")
	replies := make(chan map[string]any)
	go func() {
		_, reply, _ := s.call("/run", map[string]any{"source": "for (;;);", "target": "vm"})
		replies <- reply
	}()
	eventually(t, "the job began", func() bool { return strings.Contains(s.metrics(), "unwind_workers_busy 1") })
	family := s.family()
	if err := s.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if reply := <-replies; reply["limit"] != "run-time" {
		t.Errorf("the reply is %v", reply)
	}
	if err := s.Wait(); err != nil {
		t.Errorf("the server ended with %v", err)
	}
	awaitGone(t, family)
	if left, _ := os.ReadDir(s.temp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
