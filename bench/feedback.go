package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// pause is left before each timed request. An edit never follows the last one at once.
const pause = 100 * time.Millisecond

// newSeed returns a number that makes the edited program one that no cache has seen.
func (b *bench) newSeed() int {
	time.Sleep(pause)
	b.edits++
	return 1000 + b.edits
}

func (b *bench) fresh(name string) string {
	return strings.Replace(source(name), "seed = 1000", "seed = "+strconv.Itoa(b.newSeed()), 1)
}

func (b *bench) outputOfEdit() string {
	return command(b.node, b.file("edit.mts", source("edit.ts"))).output
}

// clangEdit returns the peer of every edit: clang++ compiles, links and runs the same program.
func (b *bench) clangEdit() func() sample {
	expected, executable := b.outputOfEdit(), filepath.Join(b.dir, "edit")
	return func() sample {
		built, ran := command(b.clang, "-O2", b.file("edit.cpp", b.fresh("edit.cpp")), "-o", executable), command(executable)
		expect(ran.output, expected)
		return sample{elapsed: built.elapsed + ran.elapsed, output: ran.output}
	}
}

// feedback measures what a person waits for after an edit, against all that clang++ does for one.
func (b *bench) feedback() {
	if !b.only.MatchString("feedback") {
		return
	}
	server := b.serve()
	defer server.stop()
	fresh, expected := b.fresh, b.outputOfEdit()
	contestants := []func() sample{
		b.clangEdit(),
		func() sample {
			text := fresh("edit.ts")
			listings := server.post("compile", map[string]any{"source": text})
			graph := server.post("view", map[string]any{"source": text, "stage": "roots", "graph": "cfg", "function": "settle"})
			return sample{elapsed: listings.elapsed + graph.elapsed, output: expected}
		},
		func() sample { return server.post("run", map[string]any{"source": fresh("edit.ts"), "target": "wasm"}) },
		func() sample { return command(b.unwind, "run", b.file("edit.ts", fresh("edit.ts"))) },
	}
	inTurn(3, contestants...)
	times := inTurn(3*b.runs, contestants...)
	clang := times[0]
	timeRow("Warm server, new program, to every pass's IR and a CFG", times[1], "clang++", clang, 0.05)
	timeRow("Warm server, new program, to output from Wasm", times[2], "clang++", clang, 0.09)
	timeRow("`unwind run` as a new process", times[3], "clang++", clang, 1)

	const idleLimitKiB = 300e6 / 1024
	time.Sleep(3 * time.Second)
	idle := residentKiB(server.process.Process.Pid)
	row("Idle server with its workers", megabytes(idle), "300 MB", exactly(float64(idle)/idleLimitKiB), 1)
}

// server is `unwind serve` on a free port of the loopback interface.
type server struct {
	process *exec.Cmd
	url     string
}

func (b *bench) serve() *server {
	process := exec.Command(b.unwind, "serve", "--addr", "127.0.0.1:0", "--database", filepath.Join(b.dir, "shares.db"))
	stdout := must(process.StdoutPipe())
	check(process.Start())
	greeting := strings.Fields(must(bufio.NewReader(stdout).ReadString('\n')))
	return &server{process, greeting[len(greeting)-1]}
}

func (s *server) stop() {
	check(s.process.Process.Signal(os.Interrupt))
	_ = s.process.Wait() // The figures stand however it ends.
}

// post times one request to its last byte.
func (s *server) post(operation string, request map[string]any) sample {
	start := time.Now()
	response := must(http.Post(s.url+"/api/v1/"+operation, "application/json", bytes.NewReader(must(json.Marshal(request)))))
	defer response.Body.Close()
	body := must(io.ReadAll(response.Body))
	elapsed := time.Since(start)
	var outcome struct{ Status, Stdout string }
	if json.Unmarshal(body, &outcome) != nil || outcome.Status != "ok" && outcome.Status != "exited" {
		check(fmt.Errorf("/%s answered %.500s", operation, body))
	}
	return sample{elapsed: elapsed, output: outcome.Stdout}
}

// residentKiB adds up the memory of a process and its descendants. Pages that several of them
// share, such as the executable's, count once.
func residentKiB(pid int) int64 {
	var total int64
	rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	if _, after, ok := strings.Cut(string(rollup), "\nPss:"); ok {
		total = must(strconv.ParseInt(strings.Fields(after)[0], 10, 64))
	}
	for _, list := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))) {
		children, _ := os.ReadFile(list)
		for _, child := range strings.Fields(string(children)) {
			total += residentKiB(must(strconv.Atoi(child)))
		}
	}
	return total
}
