//go:build load

package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"unwind/sandbox"
)

// Fifty clients run distinct programs on every engine, while a worker is killed every second.
// A client may be told to come back; it may never get a wrong answer or none.
func TestLoadWhileWorkersAreKilled(t *testing.T) {
	const clients, workers, duration = 50, 4, 24 * time.Second
	http.DefaultClient.Timeout = time.Minute
	s := startServer(t, fmt.Sprint("UNWIND_WORKERS=", workers))
	for _, target := range sandbox.Targets() {
		finish(t, unwind("warm", "--target", target)).expect(t, 0, "", "")
	}

	end := time.Now().Add(duration)
	var right, turnedAway atomic.Int64
	var running sync.WaitGroup
	for client := range clients {
		running.Go(func() {
			for n := client * 1_000_000; time.Now().Before(end); n++ {
				source := fmt.Sprintf("try { throw %d; } catch (e) { console.log(e); } finally { console.log('done'); }", n)
				status, reply, err := s.call("/run", map[string]any{"source": source, "target": sandbox.Targets()[rand.IntN(4)]})
				switch {
				case status == 200 && reply["status"] == "exited" && reply["stdout"] == fmt.Sprintf("%d\ndone\n", n):
					right.Add(1)
				case status == 429 || status == 503:
					turnedAway.Add(1)
					time.Sleep(time.Second)
				default:
					t.Errorf("client %d got %d %v, %v", client, status, reply, err)
				}
			}
		})
	}

	var megabytes, counts []int
	kills := 0
	for ; time.Now().Before(end); time.Sleep(time.Second) {
		family, pages := s.family(), 0
		for _, p := range family {
			pages += p.pages
		}
		megabytes, counts = append(megabytes, pages*os.Getpagesize()>>20), append(counts, len(family))
		victims := slices.DeleteFunc(family, func(p process) bool { return p.parent != s.Process.Pid })
		if len(victims) > 0 && syscall.Kill(victims[rand.IntN(len(victims))].pid, syscall.SIGKILL) == nil {
			kills++
		}
	}
	running.Wait()

	third := len(megabytes) / 3
	early, late := slices.Max(megabytes[:third]), slices.Max(megabytes[2*third:])
	fmt.Printf("%d right, %d turned away, %d workers killed; peak memory %d MiB early and %d MiB late; peak processes %d early and %d late\n",
		right.Load(), turnedAway.Load(), kills, early, late, slices.Max(counts[:third]), slices.Max(counts[2*third:]))
	if right.Load() < clients || kills == 0 {
		t.Error("too little happened to show anything")
	}
	if late > early*3/2 {
		t.Errorf("memory grew: %v", megabytes)
	}
	const perWorker = 7 // itself, a fork server for each of four tools, and a tool or program and its launcher
	if slices.Max(counts) > 1+workers*perWorker {
		t.Errorf("processes piled up: %v", counts)
	}
	if left, _ := os.ReadDir(s.temp); len(left) > workers {
		t.Errorf("directories piled up: %v", left)
	}
}
