package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	Main()
	os.Exit(m.Run())
}

type misbehaviour struct {
	Outcome
	PID     int    `json:"pid"`
	Text    string `json:"text"`
	Numbers []int  `json:"numbers"`
}

// misbehave stands for a compiler or engine that has gone wrong in the way that the source names.
var misbehave = Define("misbehave", func(job *Job, request Program) (misbehaviour, error) {
	verb, argument, _ := strings.Cut(request.Source, " ")
	response := misbehaviour{Outcome: Outcome{Status: StatusOK}, PID: os.Getpid()}
	job.Checkpoint(response)
	fmt.Fprint(job.Stdout(), "so far")
	switch verb {
	case "echo":
		response.Text = fmt.Sprintf("%x", argument)
	case "loop-running":
		job.Host.(*localHost).enter(phaseRun)
		time.Sleep(time.Hour)
	case "loop-in-tool":
		_ = os.WriteFile(filepath.Join(os.TempDir(), "litter"), nil, 0o600)
		return response, exec.Command("sleep", "3600").Run()
	case "slow-prepare":
		job.Host.(*localHost).enter(phasePrepare)
		time.Sleep(2 * job.Limits().CompileTime)
	case "hog":
		for hoard := [][]byte{}; ; {
			hoard = append(hoard, bytes.Repeat([]byte{1}, 1<<20))
			response.Numbers = []int{len(hoard)}
		}
	case "hog-in-program":
		job.Host.(*localHost).enter(phaseRun)
		return response, exec.Command("dd", "if=/dev/urandom", "of=/dev/null", "bs=1G").Run()
	case "flood":
		for {
			fmt.Fprint(job.Stdout(), "0123456789")
		}
	case "dump":
		response.Text = strings.Repeat("x", int(job.Limits().Dump))
	case "recurse":
		response.PID = recurse([1000]int{})
	case "panic":
		panic("a bug")
	case "read":
		_, err := os.ReadFile(argument)
		response.Text = fmt.Sprint(err)
	case "socket":
		_, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
		response.Text = fmt.Sprint(err)
	case "environment":
		response.Text = strings.Join(os.Environ(), "\n")
	}
	return response, nil
})

func recurse(frame [1000]int) int {
	if frame[0]++; frame[0] < 0 {
		return 0
	}
	return recurse(frame) + 1
}

// newTestPool also checks that the pool leaves no file behind.
func newTestPool(t *testing.T, config Config) *Pool {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	pool := NewPool(config)
	t.Cleanup(func() {
		pool.Close()
		if left, _ := filepath.Glob(filepath.Join(dir, workspacePattern)); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
	return pool
}

func mustMisbehave(t *testing.T, pool *Pool, source string) (misbehaviour, string) {
	t.Helper()
	var stdout bytes.Buffer
	response, err := misbehave.Stream(t.Context(), pool, Program{Source: source}, Streams{Stdout: &stdout})
	if err != nil {
		t.Fatal(err)
	}
	return response, stdout.String()
}

func groupIsGone(leader int) bool { return errors.Is(syscall.Kill(-leader, 0), syscall.ESRCH) }

func TestEachLimitEndsAJobByName(t *testing.T) {
	const short = time.Second
	for _, c := range []struct {
		source, limit string
		limits        Limits
	}{
		{"loop-running", LimitRunTime, Limits{RunTime: short / 10}},
		{"loop-in-tool", LimitCompileTime, Limits{CompileTime: short}},
		{"hog", LimitCompileMemory, Limits{CompileMemory: 128 << 20}},
		{"hog-in-program", LimitMemory, Limits{Memory: 1 << 20}},
		{"flood", LimitOutput, Limits{Output: 1000}},
		{"recurse", LimitNesting, Limits{}},
	} {
		t.Run(c.source, func(t *testing.T) {
			pool := newTestPool(t, Config{Limits: c.limits})
			response, stdout := mustMisbehave(t, pool, c.source)
			if response.Status != StatusLimit || response.Limit != c.limit || !strings.Contains(response.Message, "limit") {
				t.Errorf("got %+v, want the limit %s", response, c.limit)
			}
			if !strings.HasPrefix(stdout, "so far") || c.limit == LimitOutput && len(stdout) != 1000 {
				t.Errorf("the output so far is %q", stdout)
			}
			if !groupIsGone(response.PID) {
				t.Error("a process outlived its job")
			}
			if next, _ := mustMisbehave(t, pool, "echo"); next.Status != StatusOK {
				t.Errorf("the next job: %+v", next)
			}
		})
	}
}

func TestSourceAndDumpLimits(t *testing.T) {
	pool := newTestPool(t, Config{Limits: Limits{Source: 4, Dump: 1000}})
	if response, _ := mustMisbehave(t, pool, "dump"); response.Limit != LimitDump || response.Text != "" || response.Numbers == nil {
		t.Errorf("got %+v", response)
	}
	_, err := misbehave.Call(t.Context(), pool, Program{Source: "12345"})
	if limit, ok := errors.AsType[*LimitError](err); !ok || limit.Limit != LimitSource {
		t.Errorf("got %v", err)
	}
}

func TestPreparingTheRuntimeIsNotCharged(t *testing.T) {
	pool := newTestPool(t, Config{Limits: Limits{CompileTime: time.Second}})
	if response, _ := mustMisbehave(t, pool, "slow-prepare"); response.Status != StatusOK {
		t.Errorf("got %+v", response)
	}
}

func TestACrashIsAnInternalError(t *testing.T) {
	response, _ := mustMisbehave(t, newTestPool(t, Config{}), "panic")
	if response.Status != StatusInternalError || !strings.Contains(response.Message, "a bug") {
		t.Errorf("got %+v", response)
	}
}

func TestWorkersAreReusedAndReplaced(t *testing.T) {
	pool := newTestPool(t, Config{})
	first, _ := mustMisbehave(t, pool, "echo \xff\xfe\x00")
	if first.Text != "fffe00" {
		t.Errorf("the source arrived as %s", first.Text)
	}
	if second, _ := mustMisbehave(t, pool, "echo"); second.PID != first.PID {
		t.Error("the worker was not reused")
	}
	if err := syscall.Kill(first.PID, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	if third, stdout := mustMisbehave(t, pool, "echo"); third.Status != StatusOK || third.PID == first.PID || stdout != "so far" {
		t.Errorf("after a kill: %+v, %q", third, stdout)
	}
}

type onWrite func()

func (f onWrite) Write(text []byte) (int, error) { f(); return len(text), nil }

func TestAClientThatLeavesCancelsItsJob(t *testing.T) {
	pool := newTestPool(t, Config{})
	worker, _ := mustMisbehave(t, pool, "echo")
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	_, err := misbehave.Stream(ctx, pool, Program{Source: "loop-in-tool"}, Streams{Stdout: onWrite(leave)})
	if !errors.Is(err, context.Canceled) || !groupIsGone(worker.PID) {
		t.Errorf("error = %v, gone = %v", err, groupIsGone(worker.PID))
	}
}

func TestAServerFinishesARuntimeThatNobodyWaitsFor(t *testing.T) {
	pool := newTestPool(t, Config{Spare: 1, Limits: Limits{CompileTime: time.Second}})
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	response, err := misbehave.Stream(ctx, pool, Program{Source: "slow-prepare"}, Streams{Stdout: onWrite(leave)})
	if err != nil || response.Status != StatusOK {
		t.Errorf("got %+v, %v", response, err)
	}
}

func TestWorkersHaveNoSecrets(t *testing.T) {
	t.Setenv("UNWIND_DATABASE", "postgres://user:password@db")
	secret := filepath.Join(t.TempDir(), "shares.db")
	if err := os.WriteFile(secret, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	pool := newTestPool(t, Config{})
	if response, _ := mustMisbehave(t, pool, "environment"); strings.Contains(response.Text, "password") {
		t.Errorf("the environment holds: %s", response.Text)
	}
	for source, want := range map[string]string{"read " + secret: "permission denied", "socket": "not permitted"} {
		if response, _ := mustMisbehave(t, pool, source); !strings.Contains(response.Text, want) {
			t.Errorf("%s: %s", source, response.Text)
		}
	}
}

func TestOnlyAbandonedWorkspacesAreSwept(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	old := func() *workspace {
		space, err := newWorkspace()
		if err == nil {
			err = os.Chtimes(space.path, time.Time{}, time.Now().Add(-time.Hour))
		}
		if err != nil {
			t.Fatal(err)
		}
		return space
	}
	live, abandoned := old(), old()
	defer live.remove()
	abandoned.lock.Close()
	sweepWorkspaces()
	if left, _ := filepath.Glob(filepath.Join(os.TempDir(), "*")); len(left) != 1 || left[0] != live.path {
		t.Errorf("left: %v, want only %s", left, live.path)
	}
}
