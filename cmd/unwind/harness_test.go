package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"unwind/sandbox"
)

// The test binary stands in for unwind, which saves linking a second one.
func TestMain(m *testing.M) {
	sandbox.Main()
	if os.Getenv("UNWIND_TEST_AS_COMMAND") != "" {
		main()
	}
	os.Exit(m.Run())
}

func unwind(args ...string) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), "UNWIND_TEST_AS_COMMAND=1")
	return cmd
}

type result struct {
	status         int
	stdout, stderr string
}

func finish(t *testing.T, cmd *exec.Cmd) result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// expect wants all of standard output, and part of standard error.
func (r result) expect(t *testing.T, status int, stdout, stderr string) {
	t.Helper()
	if r.status != status || r.stdout != stdout || !strings.Contains(r.stderr, stderr) {
		t.Errorf("got %+v; want status %d, stdout %q, and %q in stderr", r, status, stdout, stderr)
	}
}

func writeFile(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

type server struct {
	*exec.Cmd
	url, temp string
}

// startServer configures a server through its environment, and waits until it listens.
func startServer(t *testing.T, environment ...string) server {
	t.Helper()
	return startServerAs(t, unwind("serve"), environment...)
}

func startServerAs(t *testing.T, cmd *exec.Cmd, environment ...string) server {
	t.Helper()
	s := server{Cmd: cmd, temp: t.TempDir()}
	s.Env = append(s.Env, "UNWIND_ADDR=127.0.0.1:0", "UNWIND_DATABASE="+filepath.Join(t.TempDir(), "shares.db"), "TMPDIR="+s.temp)
	s.Env = append(s.Env, environment...)
	stdout, err := s.StdoutPipe()
	if err == nil {
		err = s.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = s.Process.Signal(syscall.SIGTERM)
		_ = s.Wait()
	})
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatalf("the server printed no address: %v", err)
	}
	s.url = strings.TrimSpace(line[strings.Index(line, "http://"):])
	return s
}

// call makes an API request, a POST if it has a body, and returns the status and the decoded reply.
func (s server) call(path string, body map[string]any) (status int, reply map[string]any, err error) {
	var response *http.Response
	if encoded, _ := json.Marshal(body); body != nil {
		response, err = http.Post(s.url+"/api/v1"+path, "application/json", bytes.NewReader(encoded))
	} else {
		response, err = http.Get(s.url + "/api/v1" + path)
	}
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&reply)
	return response.StatusCode, reply, err
}

type process struct{ pid, parent, pages int }

func liveProcesses() (all []process) {
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat, _ := os.ReadFile(path)
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) > 21 && fields[0] != "Z" {
			all = append(all, process{number(filepath.Base(filepath.Dir(path))), number(fields[1]), number(fields[21])})
		}
	}
	return all
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

// family returns the server's process, its workers, and what they started.
func (s server) family() (found []process) {
	all := liveProcesses()
	for pending := []int{s.Process.Pid}; len(pending) > 0; pending = pending[1:] {
		for _, p := range all {
			if p.pid == pending[0] {
				found = append(found, p)
			} else if p.parent == pending[0] {
				pending = append(pending, p.pid)
			}
		}
	}
	return found
}
