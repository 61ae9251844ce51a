//go:build load

package main

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"unwind/internal/natstest"
)

// These print their figures as Markdown, and fail only on a wrong answer.

// processorTime is all that the server's processes have used, those that have ended included.
func (s server) processorTime() (total time.Duration) {
	const tick = 10 * time.Millisecond
	for _, p := range s.family() {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.pid))
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 14 {
			for _, ticks := range fields[11:15] { // utime, stime, cutime and cstime
				total += time.Duration(number(ticks)) * tick
			}
		}
	}
	return total
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func TestLoadOfAClass(t *testing.T) {
	const edits = 8
	finish(t, unwind("warm", "--target", "vm,wasm,x86-64,aarch64", "--eh", "check,sjlj,table")).expect(t, 0, "", "")
	s := startServer(t)
	newClassroom(t, s.url).play(20, 0, 0, 1) // This starts the workers.

	fmt.Println("| Load | Runs answered before the next edit | Median | 95th percentile | Longest without an answer | 429 and 503 | Told that it is busy |")
	fmt.Println("|---|---|---|---|---|---|---|")
	var notes []string
	for _, row := range []struct {
		name                      string
		typing, endless, checking int
	}{
		{"50 typing", 50, 0, 0},
		{"100 typing", 100, 0, 0},
		{"40 typing, beside 10 with endless loops", 40, 10, 0},
		{"10 typing, while 10 press Check", 10, 0, 10},
		{"200 typing", 200, 0, 0},
	} {
		t.Run(row.name, func(t *testing.T) {
			c := newClassroom(t, s.url)
			c.play(row.typing, row.endless, row.checking, edits)
			fmt.Printf("| %s | %.1f%% | %v | %v | %.1f s | %d | %d |\n", row.name, 100*float64(len(c.runTimes))/float64(c.edits),
				percentile(c.runTimes, 50).Round(time.Millisecond), percentile(c.runTimes, 95).Round(time.Millisecond),
				c.longestGap.Seconds(), c.turnedAway, len(c.toldBusy))
			if row.checking > 0 {
				notes = append(notes, fmt.Sprintf("The last Check was answered after %.1f s.", percentile(c.checkTimes, 100).Seconds()))
			}
		})
	}
	fmt.Printf("\n%s\n\n", strings.Join(notes, "\n"))
}

// The work is done two requests at a time, so that processors are as busy as on a full server.
func TestLoadOfOneRequest(t *testing.T) {
	s := startServer(t)
	c := newClassroom(t, s.url)
	fmt.Println("| Work | Processor time, with the server's own |\n|---|---|")
	for _, work := range []struct {
		name  string
		times int
		paths []string
	}{
		{"", 5, []string{"/run", "/view/backend", "/check"}}, // This warms the workers.
		{"An edit: `/view` and `/run` on Wasm", 100, []string{"/view", "/run"}},
		{"`/view` alone", 100, []string{"/view"}},
		{"`/view/backend`", 15, []string{"/view/backend"}},
		{"`/check`", 2, []string{"/check"}},
	} {
		before := s.processorTime()
		for range 2 {
			c.pending.Go(func() {
				for student, n := c.newStudent(), 0; n < work.times; n++ {
					source, _ := newProgram(false)
					for _, path := range work.paths {
						student.ask(t.Context(), 0, path, source, fieldsFor(path))
					}
				}
			})
		}
		if c.pending.Wait(); work.name != "" {
			fmt.Printf("| %s | %s |\n", work.name, milliseconds((s.processorTime()-before)/time.Duration(2*work.times)))
		}
	}
	fmt.Println()
}

func fieldsFor(path string) map[string]any {
	if path == "/view" {
		return map[string]any{"stage": "ssa"}
	}
	return map[string]any{}
}

func TestLoadThroughNATS(t *testing.T) {
	nats := natstest.Start(t)
	startRunner(t, nats.URL(), "runner")
	local, remote := startServer(t), startServer(t, "UNWIND_QUEUE="+nats.URL())
	remote.awaitRunners(t, 1)
	students := []*student{newClassroom(t, local.url).newStudent(), newClassroom(t, remote.url).newStudent()}
	fmt.Println("| Job | Local | Through NATS | Ratio |\n|---|---|---|---|")
	for _, path := range []string{"/run", "/view"} {
		var times [2][]time.Duration
		for range 100 {
			for n, student := range students { // They alternate, so that both see the same machine.
				source, _ := newProgram(false)
				start := time.Now()
				student.ask(t.Context(), 0, path, source, fieldsFor(path))
				times[n] = append(times[n], time.Since(start))
			}
		}
		here, there := percentile(times[0], 50), percentile(times[1], 50)
		fmt.Printf("| `%s` | %s | %s | %.2f |\n", path, milliseconds(here), milliseconds(there), there.Seconds()/here.Seconds())
	}
	fmt.Println()
}
