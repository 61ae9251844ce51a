package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"unwind/internal/natstest"
	"unwind/web/store/storetest"
)

func startRunner(t *testing.T, queue, name string) *exec.Cmd {
	t.Helper()
	cmd := unwind("runner", "--queue", queue, "--name", name, "--target", "vm,wasm")
	cmd.Env = append(cmd.Env, "TMPDIR="+t.TempDir())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
	})
	return cmd
}

func (s server) awaitRunners(t *testing.T, count int) {
	t.Helper()
	eventually(t, fmt.Sprint("there were ", count, " runners"), func() bool {
		return strings.Contains(s.metrics(), fmt.Sprintf("unwind_runners{state=\"ready\"} %d\n", count))
	})
}

func (s server) expectNotReady(t *testing.T, why string) {
	t.Helper()
	response, err := http.Get(s.url + "/readyz")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	status, reply, _ := s.call("/run", map[string]any{"source": "// " + why})
	if response.StatusCode != 503 || status != 503 || !strings.Contains(string(body), "no runner") || !strings.Contains(fmt.Sprint(reply["detail"]), why) {
		t.Errorf("/readyz gives %d %s, and /run %d %v; want %q", response.StatusCode, body, status, reply, why)
	}
}

func TestAServerSaysWhatItLacksAndRecoversUnaided(t *testing.T) {
	t.Parallel()
	nats := natstest.Start(t)
	nats.Kill()
	s := startServer(t, "UNWIND_QUEUE="+nats.URL())
	s.expectNotReady(t, "cannot reach its queue")
	nats.Restart()
	eventually(t, "the server reached NATS", func() bool { return strings.Contains(s.metrics(), "unwind_queue_connected 1") })
	s.expectNotReady(t, "no runner is taking")

	runner := startRunner(t, nats.URL(), "first")
	s.awaitRunners(t, 1)
	s.expectToRun(t, "wasm", 1)
	_, info, _ := s.call("/info", nil)
	status, body := s.readiness(t)
	if !strings.Contains(fmt.Sprint(info["runners"]), "name:first") || status != 200 || !strings.Contains(body, `"name":"first"`) {
		t.Errorf("/info has %v, and /readyz gives %d %s", info["runners"], status, body)
	}
	if family := s.family(); len(family) != 1 {
		t.Errorf("the server has workers of its own: %v", family)
	}
	if sockets := socketsOf(runner.Process.Pid); sockets != 1 {
		t.Errorf("the runner has %d sockets, and needs only the one to NATS", sockets)
	}
	if err := runner.Process.Signal(syscall.SIGTERM); err != nil || runner.Wait() != nil {
		t.Errorf("after SIGTERM the runner ended with %v", runner.ProcessState)
	}
	s.awaitRunners(t, 0)
}

func socketsOf(pid int) (count int) {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	for _, path := range descriptors {
		if link, _ := os.Readlink(path); strings.HasPrefix(link, "socket:") {
			count++
		}
	}
	return count
}

func TestQueueFlags(t *testing.T) {
	finish(t, unwind("runner")).expect(t, 64, "", "needs --queue")
	finish(t, unwind("runner", "--queue", "localhost:4222")).expect(t, 64, "", "must be a URL")
	finish(t, unwind("runner", "--queue", "nats://127.0.0.1:1", "--target", "mips")).expect(t, 64, "", `no target "mips"`)
	finish(t, unwind("runner", "--queue", "nats://127.0.0.1:1", "--queue-credentials", "absent.creds")).expect(t, 64, "", "absent.creds")
	finish(t, unwind("serve", "--queue", "-1")).expect(t, 64, "", "cannot be negative")
	startServer(t, "UNWIND_QUEUE=16").expectToRun(t, "vm", 1)
}

// visitors run distinct programs and share them, on whichever of two servers there is.
type visitors struct {
	servers [2]atomic.Pointer[server]
	serial  atomic.Int64
	right   [2]atomic.Int64 // programs that were both run and shared, by server
	shares  sync.Map        // sources, by acknowledged id
}

func (v *visitors) visit(t *testing.T, side int) {
	n := v.serial.Add(1)
	source := fmt.Sprintf("try { throw %d; } catch (e) { console.log(e); } finally { console.log('done'); }", n)
	request, want := map[string]any{"source": source, "target": []string{"vm", "wasm"}[n%2]}, fmt.Sprintf("%d\ndone\n", n)
	s := v.servers[side].Load()
	// A visitor may be turned away, or cut off. Anything else must be right.
	ran, reply, err := s.call("/run", request)
	if err == nil && ran != 503 && (reply["status"] != "exited" || reply["stdout"] != want) {
		t.Errorf("program %d gave %d %v", n, ran, reply)
	}
	shared, reply, err := s.call("/shares", request)
	if err == nil && shared == 201 {
		v.shares.Store(reply["id"], [2]string{source, want})
	} else if err == nil && shared != 503 {
		t.Errorf("sharing %d gave %d %v", n, shared, reply)
	}
	if ran == 200 && shared == 201 {
		v.right[side].Add(1)
	}
}

func (v *visitors) awaitService(t *testing.T, when string, sides ...int) {
	t.Helper()
	for _, side := range sides {
		enough := v.right[side].Load() + 4
		eventually(t, fmt.Sprint("server ", side, " worked ", when), func() bool { return v.right[side].Load() >= enough })
	}
}

func TestEachPartIsKilledInTurnUnderLoad(t *testing.T) {
	t.Parallel()
	nats, postgres := natstest.Start(t), storetest.StartPostgres(t)
	v := new(visitors)
	startSide := func(side int) {
		s := startServer(t, "UNWIND_QUEUE="+nats.URL(), "UNWIND_DATABASE="+postgres.URL, "UNWIND_SHARE_RATE=0")
		v.servers[side].Store(&s)
	}
	runners := []*exec.Cmd{startRunner(t, nats.URL(), "a"), startRunner(t, nats.URL(), "b")}
	startSide(0)
	startSide(1)

	var crowd sync.WaitGroup
	var over atomic.Bool
	stop := func() {
		over.Store(true)
		crowd.Wait()
	}
	defer stop()
	for n := range 6 {
		crowd.Go(func() {
			for ; !over.Load(); time.Sleep(20 * time.Millisecond) {
				v.visit(t, n%2)
			}
		})
	}
	v.awaitService(t, "at first", 0, 1)
	for n, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGTERM} {
		_ = runners[n%2].Process.Signal(signal)
		_ = runners[n%2].Wait()
		v.awaitService(t, "with one runner", 0, 1)
		runners[n%2] = startRunner(t, nats.URL(), fmt.Sprint("again", n))
		v.servers[0].Load().awaitRunners(t, 2)
	}
	nats.Kill()
	time.Sleep(time.Second)
	nats.Restart()
	v.awaitService(t, "after NATS returned", 0, 1)
	postgres.Stop()
	postgres.Start()
	v.awaitService(t, "after PostgreSQL returned", 0, 1)
	for side := range v.servers {
		_ = v.servers[side].Load().Process.Kill()
		v.awaitService(t, "without the other", 1-side)
		startSide(side)
		v.awaitService(t, "after its restart", side)
	}
	stop()

	count := 0
	for id, kept := range v.shares.Range {
		count++
		status, share, err := v.servers[count%2].Load().call(fmt.Sprint("/shares/", id), nil)
		result, recorded := share["result"].(map[string]any)
		if want := kept.([2]string); status != 200 || share["source"] != want[0] || recorded && result["stdout"] != want[1] {
			t.Errorf("share %s is %d %v, %v", id, status, share, err)
		}
	}
	t.Logf("%d visits, and %d shares kept", v.serial.Load(), count)
}
