package sandbox

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestQueueIsFairAmongClients(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(2, 2)
		events := make(chan string, 10)
		finish := make(chan struct{})
		for _, job := range []string{"a1", "a2", "a3", "a4", "a5", "b1"} {
			go func() {
				leave, err := q.enter(WithClient(t.Context(), job[:1]))
				if errors.Is(err, ErrBusy) {
					events <- job + " busy"
					return
				}
				events <- job
				<-finish
				leave()
			}()
			synctest.Wait()
		}
		for range 4 {
			finish <- struct{}{}
			synctest.Wait()
		}
		close(events)
		var got []string
		for event := range events {
			got = append(got, event)
		}
		if want := []string{"a1", "a2", "a5 busy", "a4 busy", "b1", "a3"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		if q.free != 2 || len(q.held) != 0 {
			t.Errorf("afterwards %d turns are free and %v held", q.free, q.held)
		}
	})
}

func TestLeavingTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQueue(0, 1)
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Minute, ErrBusy)
		defer cancel()
		if _, err := q.enter(ctx); !errors.Is(err, ErrBusy) || q.length() != 0 {
			t.Errorf("error = %v, with %d still waiting", err, q.length())
		}
	})
}
