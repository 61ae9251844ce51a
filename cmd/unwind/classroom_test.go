//go:build load

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// This file plays students, all from one address. The requests and their timing are the page's:
// see static/src/server/resource.ts, and side.ts and runs.ts in static/src/model.
const (
	editPeriod   = 3 * time.Second
	runDelay     = 60 * time.Millisecond
	backendDelay = 1200 * time.Millisecond
	graceTime    = 400 * time.Millisecond // from when a request is replaced until it is dropped
	busyTime     = 8 * time.Second
)

const lesson = `class Resource {
  name: string;
  constructor(name: string) { this.name = name; }
  [Symbol.dispose]() { console.log("close " + this.name); }
}
function risky(n: number): number {
  if (n %% 3 === 0) throw new Error("bad " + n);
  return n * %[1]d;
}
function* numbers(limit: number) {
  for (let i = 1; i <= limit; i++) yield i;
}
function total(limit: number): number {
  using r = new Resource("r%[1]d");
  let sum = 0;
  for (const n of numbers(limit)) {
    try {
      sum += risky(n);
    } catch (e) {
      sum -= 1;
    } finally {
      sum += 2;
    }
  }
  return sum;
}
async function main() {
  console.log(await total(10));%[2]s
}
main();
`

var programSerial atomic.Int64

// newProgram is unlike every other, so that no cache can answer for it.
func newProgram(endless bool) (source, output string) {
	k, loop := programSerial.Add(1), ""
	if endless {
		loop = " while (true) {}"
	}
	return fmt.Sprintf(lesson, k, loop), fmt.Sprintf("close r%d\n%d\n", k, 37*k+17)
}

// classroom counts what happens to the students who do not write endless loops.
type classroom struct {
	t       *testing.T
	url     string
	client  *http.Client
	pending sync.WaitGroup

	mu         sync.Mutex
	edits      int
	runTimes   []time.Duration // of the runs that were answered before the next edit
	longestGap time.Duration   // that a student went without such an answer
	turnedAway int
	toldBusy   map[string]bool
	checkTimes []time.Duration
}

func newClassroom(t *testing.T, url string) *classroom {
	transport := &http.Transport{MaxIdleConnsPerHost: 1000}
	t.Cleanup(transport.CloseIdleConnections)
	return &classroom{t: t, url: url, client: &http.Client{Transport: transport}, toldBusy: map[string]bool{}}
}

func (c *classroom) note(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

type student struct {
	*classroom
	tab       string
	busyUntil atomic.Int64 // in Unix nanoseconds
}

func (c *classroom) newStudent() *student { return &student{classroom: c, tab: fmt.Sprint(rand.Int())} }

// ask returns the reply's body, or nil if the request was replaced first.
func (s *student) ask(wanted context.Context, delay time.Duration, path, source string, fields map[string]any) []byte {
	fields["source"], fields["filename"] = source, "main.ts"
	fields["options"] = map[string]any{"eh": "check", "finally": "dispatch", "opt": 0}
	encoded, _ := json.Marshal(fields)
	ctx, drop := context.WithCancel(context.Background())
	defer drop()
	defer context.AfterFunc(wanted, func() { time.AfterFunc(graceTime, drop) })()
	for {
		select {
		case <-time.After(delay):
		case <-wanted.Done():
			return nil
		}
		response, body := s.post(ctx, path, encoded)
		if wanted.Err() != nil || response == nil {
			return nil
		}
		if response.StatusCode == http.StatusOK {
			return body
		}
		seconds, err := strconv.Atoi(response.Header.Get("Retry-After"))
		if err != nil {
			s.t.Errorf("%s gave %d %s", path, response.StatusCode, body)
			return nil
		}
		s.note(func() { s.turnedAway++ })
		delay = time.Duration(seconds) * time.Second
	}
}

func (s *student) post(ctx context.Context, path string, encoded []byte) (*http.Response, []byte) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.url+"/api/v1"+path, bytes.NewReader(encoded))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Unwind-Tab": {s.tab}}
	response, err := s.client.Do(request)
	var body []byte
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(response.Body)
	}
	if err != nil {
		if ctx.Err() == nil {
			s.t.Errorf("%s: %v", path, err)
		}
		return nil, nil
	}
	if response.Header.Get("Unwind-Busy") != "" {
		s.busyUntil.Store(time.Now().Add(busyTime).UnixNano())
		s.note(func() { s.toldBusy[s.tab] = true })
	}
	return response, body
}

// expectOK reads no more than the status, so that the students take little of the server's processors.
func (s *student) expectOK(path string, body []byte) {
	if body != nil && !bytes.HasPrefix(body, []byte(`{"status":"ok"`)) {
		s.t.Errorf("%s gave %.300s", path, body)
	}
}

func (s *student) keepTyping(edits int, endless bool) {
	time.Sleep(rand.N(editPeriod))
	lastAnswer := time.Now()
	noteGap := func() { s.longestGap, lastAnswer = max(s.longestGap, time.Since(lastAnswer)), time.Now() }
	for range edits {
		current, replace := context.WithTimeout(context.Background(), editPeriod)
		source, want := newProgram(endless)
		s.pending.Go(func() { s.view(current, source) })
		s.pending.Go(func() {
			start := time.Now()
			body := s.ask(current, runDelay, "/run", source, map[string]any{"target": "wasm"})
			if body == nil || endless {
				return
			}
			var run struct{ Status, Stdout string }
			if err := json.Unmarshal(body, &run); err != nil || run.Status != "exited" || run.Stdout != want {
				s.t.Errorf("a wrong answer: %.300s", body)
			}
			s.note(func() {
				s.runTimes = append(s.runTimes, time.Since(start)-runDelay)
				noteGap()
			})
		})
		<-current.Done()
		replace()
	}
	if !endless {
		s.note(func() {
			s.edits += edits
			noteGap()
		})
	}
}

func (s *student) view(current context.Context, source string) {
	body := s.ask(current, 0, "/view", source, map[string]any{"stage": "ssa"})
	s.expectOK("/view", body)
	if body != nil && time.Now().UnixNano() > s.busyUntil.Load() {
		s.expectOK("/view/backend", s.ask(current, backendDelay, "/view/backend", source, map[string]any{"target": "wasm", "sizes": false}))
	}
}

func (s *student) pressCheck() {
	time.Sleep(editPeriod)
	start := time.Now()
	source, _ := newProgram(false)
	s.expectOK("/check", s.ask(context.Background(), 0, "/check", source, map[string]any{}))
	s.note(func() { s.checkTimes = append(s.checkTimes, time.Since(start)) })
}

// play returns when every request has ended.
func (c *classroom) play(typing, endless, checking, edits int) {
	for n := range typing + endless {
		c.pending.Go(func() { c.newStudent().keepTyping(edits, n >= typing) })
	}
	for range checking {
		c.pending.Go(c.newStudent().pressCheck)
	}
	c.pending.Wait()
}

func percentile(times []time.Duration, percent int) time.Duration {
	if len(times) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(times))[(len(times)-1)*percent/100]
}
