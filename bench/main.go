// Command bench measures Unwind beside clang++ and Node in one run, and prints ratios.
// docs/performance.md gives the method. Run it with `make bench`.
package main

import (
	"cmp"
	"embed"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
)

//go:embed testdata
var testdata embed.FS

// bench is one run of the benchmarks.
type bench struct {
	unwind, node, clang string
	runs, edits         int
	only                *regexp.Regexp
	dir                 string
}

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == measureArgument {
		printSample(command(os.Args[2], os.Args[3:]...))
		return
	}
	b := &bench{}
	flag.StringVar(&b.unwind, "unwind", "bin/unwind", "the `binary` to measure")
	flag.StringVar(&b.node, "node", cmp.Or(os.Getenv("UNWIND_NODE"), "node"), "Node 26")
	flag.StringVar(&b.clang, "clang", "clang++-22", "clang++ 22")
	flag.IntVar(&b.runs, "runs", 5, "how many times to run each program")
	only := flag.String("only", "", "a `pattern` for the groups to run: feedback, tab, throw, try, kernels, ordinary, npm, growth, or a program's name")
	flag.Parse()
	if err := b.run(*only); err != nil {
		log.Fatal("bench: ", err)
	}
}

// failure is how must stops the run.
type failure struct{ error }

// must ends the run on an error. A benchmark that cannot run, or prints the wrong thing, has no figure.
func must[T any](value T, err error) T {
	if err != nil {
		panic(failure{err})
	}
	return value
}

func check(err error) { must(0, err) }

func (b *bench) run(only string) (err error) {
	defer func() {
		if r := recover(); r != nil {
			f, ok := r.(failure)
			if !ok {
				panic(r)
			}
			err = f.error
		}
	}()
	b.only, b.dir = must(regexp.Compile(only)), must(os.MkdirTemp("", "unwind-bench-"))
	defer os.RemoveAll(b.dir)
	fmt.Printf("%s/%s, %d cores\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Println(tableHead)
	b.feedback()
	b.tab()
	b.throws()
	b.tryCost()
	b.compare(kernels, named)
	b.compare(ordinary, named)
	b.compare(packages, b.bundled)
	b.growth()
	return nil
}

func source(name string) string { return string(must(testdata.ReadFile("testdata/" + name))) }

// file writes a file in the run's directory, and returns its path.
func (b *bench) file(name, text string) string {
	path := filepath.Join(b.dir, name)
	check(os.WriteFile(path, []byte(text), 0o600))
	return path
}
