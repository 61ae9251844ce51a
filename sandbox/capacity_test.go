package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"unwind/compiler"
)

// rewindableFunc is a stream that calls a function on each write.
type rewindableFunc struct{ onWrite }

func (rewindableFunc) Reset() {}

// service is the configuration of a pool that keeps its workers, and starts none by itself.
func service(workers int) Config {
	return Config{Workers: workers, Queue: 100, QueueWait: time.Hour, Results: 1 << 20}
}

func mustRun(t *testing.T, pool *Pool, request RunRequest) RunResponse {
	t.Helper()
	response, err := RunCaptured(t.Context(), pool, request)
	if err != nil {
		t.Error(err)
	}
	return response
}

func printing(text, target string) RunRequest {
	return RunRequest{Program: Program{Source: fmt.Sprintf("console.log(%q);", text)}, Target: target}
}

// keepsItsWorker allows a few tries, since on a stalled machine a worker that is slow to stop is killed.
func keepsItsWorker(t *testing.T, pool *Pool, act func()) {
	t.Helper()
	for try := range 4 {
		mustRun(t, pool, printing(fmt.Sprint(t.Name(), try), TargetVM))
		started := pool.Stats().Started
		if act(); pool.Stats().Started == started && pool.Stats().Idle == 1 {
			return
		}
	}
	t.Error("the worker was killed each time")
}

func TestStoppingARunKeepsItsWorker(t *testing.T) {
	config := service(1)
	config.Limits.Output = 100
	pool := newTestPool(t, config)
	const fibonacci = "const f = (n: number): number => n < 2 ? n : f(n - 1) + f(n - 2); f(90);"
	for name, request := range map[string]RunRequest{
		"vm":             {Target: TargetVM, Program: Program{Source: "for (;;);"}},
		"x86-64":         {Target: TargetX86, Program: Program{Source: "for (;;);"}},
		"wasm":           {Target: TargetWasm, Program: Program{Source: "for (;;);"}},
		"wasm recursion": {Target: TargetWasm, Program: Program{Source: fibonacci}},
		"wasm in a try": {Target: TargetWasm, Program: Program{
			Source: "function f() { for (;;); } for (;;) try { f(); } catch {}", Options: compiler.Options{EH: "table", Opt: 2},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			request.Source = "console.log('begun');" + request.Source
			keepsItsWorker(t, pool, func() {
				ctx, leave := context.WithCancel(t.Context())
				defer leave()
				if _, err := Run.Stream(ctx, pool, request, Streams{Stdout: onWrite(leave)}); !errors.Is(err, context.Canceled) {
					t.Errorf("got %v", err)
				}
			})
		})
	}
	t.Run("at a limit", func(t *testing.T) {
		keepsItsWorker(t, pool, func() {
			flood := RunRequest{Program: Program{Source: "for (;;) console.log('flood');"}, Target: TargetWasm}
			if got := mustRun(t, pool, flood); got.Limit != LimitOutput || len(got.Stdout) != 100 {
				t.Errorf("got %+v", got)
			}
		})
	})
}

func TestEndlessRunsGiveWayAndStartAgain(t *testing.T) {
	pool := newTestPool(t, service(2))
	ctx, leave := context.WithCancel(t.Context())
	var endless sync.WaitGroup
	defer endless.Wait()
	defer leave()
	begun := make(chan struct{}, 100)
	for n := range 2 {
		endless.Go(func() {
			request := RunRequest{Program: Program{Source: fmt.Sprintf("console.log(%d); for (;;);", n)}, Target: TargetVM}
			_, _ = Run.Stream(afresh(ctx), pool, request, Streams{Stdout: rewindableFunc{func() { begun <- struct{}{} }}})
		})
		<-begun
	}
	// No limit would ever end them.
	if got := mustRun(t, pool, printing("quick", TargetVM)); got.Stdout != "quick\n" {
		t.Errorf("got %+v", got)
	}
	<-begun
}

func TestARunThatGaveWayPrintsOnce(t *testing.T) {
	pool := newTestPool(t, service(2))
	var class sync.WaitGroup
	for n := range 4 {
		class.Go(func() {
			source := fmt.Sprintf("console.log(%d); let i = 0; while (i < 1e7) i++; console.log(i);", n)
			if got := mustRun(t, pool, RunRequest{Program: Program{Source: source}, Target: TargetVM}); got.Stdout != fmt.Sprintf("%d\n10000000\n", n) {
				t.Errorf("got %+v", got)
			}
		})
	}
	class.Wait()
}

func TestIdenticalWorkIsDoneOnceButLimitsAndMeasurementsEachTime(t *testing.T) {
	var done atomic.Int64
	config := service(2)
	config.Limits.Output = 100
	config.Observe = func(operation string, _ Outcome) {
		if operation != Whereabouts.name {
			done.Add(1)
		}
	}
	pool := newTestPool(t, config)
	expectJobs := func(what string, want int64, ask func()) {
		t.Helper()
		done.Store(0)
		var class sync.WaitGroup
		for range 5 {
			class.Go(ask)
		}
		class.Wait()
		if ask(); done.Load() != want {
			t.Errorf("%s, asked six times, took %d jobs, want %d", what, done.Load(), want)
		}
	}
	lesson := RunRequest{Program: Program{Source: "console.log('out'); console.error('err'); process.exit(3);"}, Target: TargetVM}
	askLesson := func() {
		if got := mustRun(t, pool, lesson); got.Stdout != "out\n" || got.Stderr != "err\n" || got.ExitCode != 3 {
			t.Errorf("got %+v", got)
		}
	}
	expectJobs("a lesson", 1, askLesson)
	lesson.Options.EH = "sjlj"
	expectJobs("the lesson with another option", 1, askLesson)
	lesson.Options.Inject = "map-order"
	expectJobs("the lesson with a fault", 6, askLesson)
	expectJobs("a limit", 6, func() { mustRun(t, pool, printing(strings.Repeat("x", 200), TargetVM)) })
	expectJobs("an operation that is not repeatable", 6, func() { mustMisbehave(t, pool, "echo") })
	expectJobs("a probe", 6, func() { _ = pool.Probe(t.Context(), TargetVM) })
}

func TestTheResultCacheIsBoundedAndSurvivesItsLeaders(t *testing.T) {
	r := newResults(64 << 10)
	ask := func(ctx context.Context, source string, do func(context.Context, *task) (ending, error)) (ending, error) {
		job := newTask(order{}, []byte(source), Streams{Stdout: new(bytes.Buffer)})
		job.repeatable = true
		return r.answer(ctx, job, do)
	}
	answerOf := func(size int) func(context.Context, *task) (ending, error) {
		return func(context.Context, *task) (ending, error) {
			return ending{response: make([]byte, size), repeatable: true}, nil
		}
	}
	for n := range 1000 {
		if _, err := ask(t.Context(), fmt.Sprint(n), answerOf(n*10)); err != nil || r.bytes() > r.capacity {
			t.Fatalf("after %d answers it holds %v (%v)", n, r.bytes(), err)
		}
	}
	for source, want := range map[string]bool{"0": false, "350": true, "999": false} {
		if end, _ := ask(t.Context(), source, answerOf(0)); end.remembered != want {
			t.Errorf("answer %s: remembered = %v", source, end.remembered)
		}
	}

	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	var follower sync.WaitGroup
	_, _ = ask(ctx, "shared", func(ctx context.Context, _ *task) (ending, error) {
		follower.Go(func() {
			if end, err := ask(t.Context(), "shared", answerOf(7)); err != nil || len(end.response) != 7 {
				t.Errorf("after its twin's client left: %+v, %v", end, err)
			}
		})
		time.Sleep(10 * time.Millisecond)
		leave()
		return ending{}, ctx.Err()
	})
	follower.Wait()
}

func TestAJobGoesToTheWorkerThatCompiledItsProgram(t *testing.T) {
	synctest.Test(t, checkChoiceOfWorker)
}

func checkChoiceOfWorker(t *testing.T) {
	w := &workers{config: Config{Workers: 4}, ctx: t.Context(), heirs: map[*process]chan *process{}}
	job := func(source string) *task { return newTask(order{}, []byte(source), Streams{}) }
	var all []*process
	for _, source := range []string{"a", "b", "c", "d"} {
		worker := &process{cmd: &exec.Cmd{Process: &os.Process{}}}
		all = append(all, worker)
		_, _ = w.take(job(source), false)
		w.entrust(worker, job(source))
	}
	w.release(all[0])
	w.release(all[1])
	expect := func(source string, want int) {
		if got, _ := w.take(job(source), true); got != all[want] {
			t.Errorf("%s went to worker %d, want %d", source, slices.Index(all, got), want)
		}
	}
	expect("a", 0)
	time.AfterFunc(heirPatience/2, func() { w.release(all[2]) })
	expect("c", 2) // It is worth a short wait,
	w.entrust(all[2], job("c"))
	expect("d", 1) // but not a long one.
}
