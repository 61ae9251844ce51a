package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"unwind/internal/natstest"
	"unwind/sandbox/internal/remote"
)

var quiet = slog.New(slog.DiscardHandler)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("it never happened that %s", what)
		}
	}
}

// startRunner returns a runner of version "1", and the function that drains it.
func startRunner(t *testing.T, queue NATS, name string, targets ...string) (_ *Runner, drain func()) {
	t.Helper()
	runner, err := NewRunner(RunnerConfig{Queue: queue, Version: "1", Name: name, Targets: targets, Workers: service(2), Log: quiet})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { runner.Serve(ctx) })
	drain = func() {
		stop()
		serving.Wait()
	}
	t.Cleanup(drain)
	return runner, drain
}

// remotePool returns once it has heard from so many runners.
func remotePool(t *testing.T, queue NATS, version string, config Config, runners int) *Pool {
	t.Helper()
	pool, err := NewRemotePool(config, queue, version, quiet)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	awaitRunners(t, pool, runners)
	return pool
}

func awaitRunners(t *testing.T, pool *Pool, want int) {
	t.Helper()
	eventually(t, fmt.Sprint("there were ", want, " runners"), func() bool {
		ready := 0
		for _, runner := range pool.Fleet().Runners {
			if len(runner.Targets) > 0 {
				ready++
			}
		}
		return ready == want
	})
}

// pretendRunner is a runner of version "1" that has no workers.
func pretendRunner(t *testing.T, queue NATS, name, route string, do func(self *remote.Runner, reply io.Writer)) {
	var self atomic.Pointer[remote.Runner]
	runner, err := remote.Listen(remote.Access(queue), remote.Service{
		Name: name, Build: buildName("1"), Room: func() int { return 1 }, Describe: func(*remote.Presence) {},
		Do: func(_ context.Context, _ []byte, reply io.Writer) { do(self.Load(), reply) },
	}, quiet)
	if err == nil {
		self.Store(runner)
		err = runner.Take([]string{route})
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(runner.Close)
}

func TestARunnerDoesAJobAsAWorkerDoes(t *testing.T) {
	t.Parallel()
	queue := NATS{URL: natstest.Start(t, "max_payload: 4096").URL()}
	runner, _ := startRunner(t, queue, "one", TargetVM, TargetX86, TargetAArch64)
	limits := Limits{Source: 1 << 20, Dump: 4 << 20, Output: 100_000, RunTime: time.Minute}
	pool := remotePool(t, queue, "1", Config{Limits: limits, Unconfined: true}, 1)

	t.Run("with a source, output and reply of many messages", func(t *testing.T) {
		text := strings.Repeat("\xff\x00é", 100_000)
		if got, stdout := mustMisbehave(t, pool, "echo "+text); got.Text != fmt.Sprintf("%x", text) || stdout != "so far" {
			t.Errorf("got %d bytes and %q", len(got.Text), stdout)
		}
		if got, stdout := mustMisbehave(t, pool, "flood"); got.Limit != LimitOutput || len(stdout) != 100_000 {
			t.Errorf("got %+v and %d bytes", got, len(stdout))
		}
	})
	t.Run("with its checkpoint after a limit or a crash", func(t *testing.T) {
		hasty := remotePool(t, queue, "1", Config{Limits: Limits{RunTime: time.Second / 10}}, 1)
		if got, _ := mustMisbehave(t, hasty, "loop-running"); got.Limit != LimitRunTime || got.PID == 0 {
			t.Errorf("got %+v", got)
		}
		if got, _ := mustMisbehave(t, pool, "panic"); got.Status != StatusInternalError || !strings.Contains(got.Message, "a bug") || got.PID == 0 {
			t.Errorf("got %+v", got)
		}
	})
	t.Run("with typed errors", func(t *testing.T) {
		if _, err := Emit.Call(t.Context(), pool, EmitRequest{Func: "nowhere"}); !errors.As(err, new(*RequestError)) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("saying how it ran", func(t *testing.T) {
		native := map[string]string{"amd64": TargetX86, "arm64": TargetAArch64}[runtime.GOARCH]
		for _, target := range []string{TargetX86, TargetAArch64} {
			want := map[bool]string{true: "native", false: "emulated"}[target == native]
			if got := mustRun(t, pool, printing("hi", target)); got.Stdout != "hi\n" || got.Execution != want || got.Runner != "one" {
				t.Errorf("got %+v, want %s", got, want)
			}
		}
	})
	t.Run("with output as it comes, until it is cancelled", func(t *testing.T) {
		ctx, leave := context.WithCancel(t.Context())
		defer leave()
		if _, err := misbehave.Stream(ctx, pool, Program{Source: "loop-in-tool"}, Streams{Stdout: onWrite(leave)}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		eventually(t, "the runner rested", func() bool { return runner.workers.stats().Busy == 0 })
	})
	t.Run("only for its targets, and its own build", func(t *testing.T) {
		if _, err := RunCaptured(t.Context(), pool, printing("hi", TargetWasm)); !errors.Is(err, ErrNoRunner) || pool.DefaultTarget() != TargetVM {
			t.Errorf("got %v", err)
		}
		newer := remotePool(t, queue, "2", Config{}, 1)
		_, err := RunCaptured(t.Context(), newer, printing("hi", TargetVM))
		if !errors.Is(err, ErrNoRunner) || !strings.Contains(err.Error(), "another build") || newer.Fleet().Runners[0].State != "other-build" {
			t.Errorf("got %v, with %+v", err, newer.Fleet())
		}
	})
}

func TestNoServerCanLiftARunnersConfinement(t *testing.T) {
	encoded, err := encodeTask(newTask(order{Unconfined: true}, nil, Streams{}))
	if err != nil {
		t.Fatal(err)
	}
	if job, err := decodeTask(encoded, io.Discard); err != nil || job.Unconfined {
		t.Errorf("got %+v, %v", job, err)
	}
}

func TestANativeRunnerIsPreferred(t *testing.T) {
	t.Parallel()
	queue := NATS{URL: natstest.Start(t).URL()}
	answerAs := func(execution string) func(*remote.Runner, io.Writer) {
		return func(_ *remote.Runner, reply io.Writer) {
			encodeEnding(reply, ending{response: []byte(`{"status":"exited"}`), execution: execution}, nil)
		}
	}
	pretendRunner(t, queue, "x86", "aarch64.emulated", answerAs("emulated"))
	pool := remotePool(t, queue, "1", Config{}, 1)
	if got := mustRun(t, pool, printing("", TargetAArch64)); got.Runner != "x86" || got.Execution != "emulated" {
		t.Errorf("got %+v", got)
	}
	pretendRunner(t, queue, "arm", "aarch64.native", answerAs("native"))
	awaitRunners(t, pool, 2)
	for range 20 {
		if got := mustRun(t, pool, printing("", TargetAArch64)); got.Runner != "arm" || got.Execution != "native" {
			t.Fatalf("got %+v", got)
		}
	}
}

func TestAJobIsTriedOnceMoreAndNeverPassedRound(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		deadlyFor int64
		want      error
	}{"bad luck": {1, nil}, "a killer": {4, ErrDeadly}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			queue := NATS{URL: natstest.Start(t).URL()}
			var tries atomic.Int64
			for n := range 4 {
				pretendRunner(t, queue, fmt.Sprint(n), TargetVM, func(self *remote.Runner, reply io.Writer) {
					fmt.Fprint(replyStream{reply, frameStdout}, "once")
					if tries.Add(1) <= c.deadlyFor {
						time.Sleep(100 * time.Millisecond)
						self.Close()
						return
					}
					encodeEnding(reply, ending{response: []byte(`{"status":"exited"}`)}, nil)
				})
			}
			pool := remotePool(t, queue, "1", Config{}, 4)
			got, err := RunCaptured(t.Context(), pool, printing("", TargetVM))
			if !errors.Is(err, c.want) || tries.Load() != 2 || err == nil && got.Stdout != "once" {
				t.Fatalf("after %d tries: %+v, %v", tries.Load(), got, err)
			}
			if _, err := RunCaptured(t.Context(), pool, printing("", TargetVM)); c.want != nil && (!errors.Is(err, ErrDeadly) || tries.Load() != 2) {
				t.Errorf("asked again, after %d tries: %v", tries.Load(), err)
			}
		})
	}
}

func TestARunnerDrains(t *testing.T) {
	t.Parallel()
	queue := NATS{URL: natstest.Start(t).URL()}
	_, drain := startRunner(t, queue, "one", TargetVM)
	pool := remotePool(t, queue, "1", Config{Limits: Limits{RunTime: time.Second}}, 1)
	var draining sync.WaitGroup
	got, err := misbehave.Stream(t.Context(), pool, Program{Source: "loop-running"}, Streams{Stdout: onWrite(func() { draining.Go(drain) })})
	if draining.Wait(); err != nil || got.Limit != LimitRunTime {
		t.Errorf("the job under way gave %+v, %v", got, err)
	}
	if _, err := misbehave.Call(t.Context(), pool, Program{}); !errors.Is(err, ErrNoRunner) || len(pool.Fleet().Runners) != 0 {
		t.Errorf("afterwards: %v, with %+v", err, pool.Fleet())
	}
}
