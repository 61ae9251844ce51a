package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// tab measures the compiler in an exported site: what it downloads, and what an edit then waits for.
func (b *bench) tab() {
	if !b.only.MatchString("tab") {
		return
	}
	site := filepath.Join(b.dir, "site")
	command(b.unwind, "export", b.file("edit.md", "# Edit\n```ts\n"+source("edit.ts")+"```\n## Edit\n"), "-o", site)
	var bytes int64
	for _, file := range must(os.ReadDir(filepath.Join(site, "compiler"))) {
		bytes += must(file.Info()).Size()
	}
	const limit = 8e6
	row("The tab's compiler and runtime, compressed", fmt.Sprintf("%.1f MB", float64(bytes)/1e6), "8 MB", exactly(float64(bytes)/limit), 1)

	files := httptest.NewServer(http.FileServer(http.Dir(site)))
	defer files.Close()
	browser := exec.Command(b.node, "bench/tab.ts", files.URL, source("edit.ts"))
	browser.Env = append(os.Environ(), "CHROMIUM="+must(exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))))
	browser.Stderr = os.Stderr
	seeds, replies := must(browser.StdinPipe()), json.NewDecoder(must(browser.StdoutPipe()))
	check(browser.Start())
	defer func() { check(cmp.Or(seeds.Close(), browser.Wait())) }()

	edit := func() sample {
		var reply struct {
			Milliseconds float64
			Output       string
		}
		must(fmt.Fprintln(seeds, b.newSeed()))
		check(replies.Decode(&reply))
		return sample{elapsed: time.Duration(reply.Milliseconds * float64(time.Millisecond)), output: reply.Output}
	}
	clang := b.clangEdit()
	inTurn(5, clang, edit) // The first loads the compiler, and the browser then optimises what runs.
	times := inTurn(3*b.runs, clang, edit)
	timeRow("In the tab, from a keystroke to output", times[1], "clang++", times[0], 1)
}
