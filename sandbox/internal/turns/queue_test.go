package turns

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// play is a queue under a pretended clock. A job named a1x is from address a and tab 1.
type play struct {
	*Queue
	t       *testing.T
	mu      sync.Mutex
	events  []string
	holders map[string]*Turn
}

func inPlay(t *testing.T, turns, capacity int, script func(*play)) {
	synctest.Test(t, func(t *testing.T) {
		script(&play{Queue: New(turns, capacity), t: t, holders: map[string]*Turn{}})
	})
}

func (p *play) arrive(class Class, names string) {
	for name := range strings.FieldsSeq(names) {
		go func() {
			turn, err := p.Enter(p.t.Context(), Who{name[:1], name[1:2]}, class)
			p.mu.Lock()
			defer p.mu.Unlock()
			p.holders[name] = turn
			if errors.Is(err, ErrFull) {
				name += "-dropped"
			}
			p.events = append(p.events, name)
		}()
		synctest.Wait()
	}
}

func (p *play) holder(name string) *Turn {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.holders[name] == nil {
		p.t.Fatalf("%s has no turn", name)
	}
	return p.holders[name]
}

func (p *play) finish(names string) {
	for name := range strings.FieldsSeq(names) {
		p.holder(name).Leave()
		synctest.Wait()
	}
}

// expect wants these jobs to have started, or been dropped, since it was last called.
func (p *play) expect(want string) {
	p.t.Helper()
	synctest.Wait()
	p.mu.Lock()
	defer p.mu.Unlock()
	if got := strings.Join(p.events, " "); got != want {
		p.t.Errorf("got %q, want %q", got, want)
	}
	p.events = nil
}

func (p *play) isEvicted(name string) bool {
	select {
	case <-p.holder(name).Evicted():
		return true
	default:
		return false
	}
}

func TestAFloodDelaysAnotherAddressByOneJobAndLosesItsOwn(t *testing.T) {
	inPlay(t, 2, 2, func(p *play) {
		p.arrive(Interactive, "a11 a12 a13 a14 a15 b11")
		p.finish("a11 a12 b11 a13")
		p.expect("a11 a12 a15-dropped a14-dropped b11 a13")
		if p.free() != 2 || len(p.addresses)+len(p.tabs) != 0 {
			t.Errorf("afterwards %d turns are free, and it remembers %v and %v", p.free(), p.addresses, p.tabs)
		}
	})
}

func TestTabsTakeTurnsWithinTheirAddress(t *testing.T) {
	inPlay(t, 1, 100, func(p *play) {
		p.arrive(Interactive, "z11 a11 a12 a13 a21 a31")
		p.finish("z11 a11 a21 a31 a12")
		p.expect("z11 a11 a21 a31 a12 a13")
	})
}

func TestInventingTabsGainsNothing(t *testing.T) {
	inPlay(t, 1, 100, func(p *play) {
		p.arrive(Interactive, "z11 a11 a21 a31 a41 b11 b12 b13")
		p.finish("z11 a11 b11 a21 b12 a31 b13")
		p.expect("z11 a11 b11 a21 b12 a31 b13 a41")
	})
}

func TestBackgroundWorkHasAShareAndNoMore(t *testing.T) {
	inPlay(t, 4, 100, func(p *play) {
		p.arrive(Background, "a6c a7c a8c a9c")
		p.expect("a6c a7c")
		p.arrive(Interactive, "a1v a2v a3v a4v a5v")
		p.finish("a6c")
		p.expect("a1v a2v a3v")
		p.finish("a7c")
		p.expect("a8c") // It is never starved,
		p.finish("a1v a2v a3v a4v a5v")
		p.expect("a4v a5v") // and gets its second turn back only when the crowd has gone.
		time.Sleep(memory)
		p.expect("a9c")
	})
}

func TestIdleWorkWaitsForAFreeProcessorAndIsDroppedFirst(t *testing.T) {
	inPlay(t, 4, 1, func(p *play) {
		p.arrive(Interactive, "a1v a2v")
		p.arrive(Idle, "a1i")
		p.expect("a1v a2v")
		p.finish("a1v")
		p.expect("a1i")
		p.arrive(Idle, "a2i")
		p.arrive(Interactive, "a3v a4v a5v")
		p.expect("a3v a4v a2i-dropped")
	})
}

func TestLongJobsGiveWayButForOne(t *testing.T) {
	inPlay(t, 3, 100, func(p *play) {
		p.arrive(Interactive, "a1r a2r a3r")
		for _, name := range []string{"a1r", "a2r", "a3r"} {
			p.holder(name).Linger()
		}
		for n, want := range []string{"false false false", "false false true", "false true true", "false true true"} {
			if got := fmt.Sprint(p.isEvicted("a1r"), p.isEvicted("a2r"), p.isEvicted("a3r")); got != want {
				t.Errorf("with %d waiting, the evicted are %s, want %s", n, got, want)
			}
			p.arrive(Interactive, fmt.Sprintf("b%dv", n))
		}
	})
}

// typists is twice as many as one worker can serve. Each edits every 3 s, which asks for a view and
// a run, and gives those up soon after the next edit. It returns which runs were answered in time.
func typists(t *testing.T, q *Queue, tabOf func(int) string) (answered [100][40]bool) {
	const period, grace = 3 * time.Second, 400 * time.Millisecond
	var class sync.WaitGroup
	ask := func(n int, delay time.Duration) bool {
		asked := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), period+grace)
		defer cancel()
		time.Sleep(delay)
		turn, err := q.Enter(ctx, Who{"school", tabOf(n)}, Interactive)
		if err == nil {
			time.Sleep(period / time.Duration(len(answered)))
			turn.Leave()
		}
		return err == nil && time.Since(asked) < period
	}
	for n := range answered {
		class.Go(func() {
			time.Sleep(period * time.Duration(n) / time.Duration(len(answered)))
			for edit := range answered[n] {
				class.Go(func() { ask(n, 0) })
				class.Go(func() { answered[n][edit] = ask(n, 60*time.Millisecond) })
				time.Sleep(period)
			}
		})
	}
	time.Sleep(5 * period)
	if !q.State().Late {
		t.Error("the queue does not say that it is late")
	}
	class.Wait()
	return answered
}

func TestUnderOverloadEveryoneGetsRecentAnswers(t *testing.T) {
	for name, c := range map[string]struct {
		tabOf       func(int) string
		longestMiss int
	}{
		"with tabs": {func(n int) string { return fmt.Sprint(n) }, 3},
		"without":   {func(int) string { return "" }, 39},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				q, total := New(1, 1000), 0
				for n, edits := range typists(t, q, c.tabOf) {
					missed := 0
					for _, answered := range edits {
						missed++
						if answered {
							missed, total = 0, total+1
						}
						if missed > c.longestMiss {
							t.Fatalf("typist %d got %v", n, edits)
						}
					}
				}
				if time.Sleep(memory); total < 1600 || q.State().Late {
					t.Errorf("%d runs were answered in time, of 2000 that could; late = %v", total, q.State().Late)
				}
			})
		})
	}
}
