package web

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"unwind/sandbox"
)

// typeBlowUp makes the checker compare two unions of 65,536 object types, member by member.
func typeBlowUp() string {
	text := "type D = '0'|'1'|'2'|'3'|'4'|'5'|'6'|'7'|'8'|'9'|'a'|'b'|'c'|'d'|'e'|'f';\n" +
		"type Wide = `${D}${D}${D}${D}`;\n"
	for i := range 40 {
		text += fmt.Sprintf("type A%d<T> = T extends unknown ? [() => T] : never;\n"+
			"type B%[1]d<T> = T extends unknown ? [() => T, 0?] : never;\n"+
			"declare const a%[1]d: A%[1]d<Wide>;\nfunction f%[1]d(): B%[1]d<Wide> { return a%[1]d; }\n", i)
	}
	return text
}

// keepCompiling is another client, all of whose requests must succeed until the test ends.
func keepCompiling(t *testing.T, s *site) (stop func()) {
	var bystander sync.WaitGroup
	done := make(chan struct{})
	bystander.Go(func() {
		for {
			s.do(t, "POST /api/v1/run", object{"source": "console.log(6 * 7)", "target": "vm"}).expect(t, 200, `"stdout":"42\n"`)
			select {
			case <-done:
				return
			case <-time.After(250 * time.Millisecond):
			}
		}
	})
	return func() { close(done); bystander.Wait() }
}

func TestHostileProgramsOnEveryEngine(t *testing.T) {
	sizes := newSite(t, func(config *Config) {
		config.Workers.Limits.RunTime, config.Workers.Limits.CompileTime = time.Minute, time.Minute
		config.Workers.Limits.Memory, config.Workers.Limits.Output = 32<<20, 16<<10
	})
	clock := newSite(t, func(config *Config) { config.Workers.Limits.RunTime = time.Second })
	defer keepCompiling(t, sizes)()
	defer keepCompiling(t, clock)()
	for _, c := range []struct {
		name, source, limit, stderr string
		site                        *site
	}{
		{"endless loop", "while (true) {}", "run-time", "run time limit", clock},
		{"memory hog", "const all = []; while (true) all.push(new Array(10000).fill(0));", "memory", "memory", sizes},
		{"output flood", "while (true) console.log('flood');", "output", "output limit", sizes},
		{"endless recursion", "function f(): number { return f() + 1; } f();", "", "RangeError", sizes},
	} {
		for _, target := range sandbox.Targets() {
			t.Run(c.name+"/"+target, func(t *testing.T) {
				request := object{"source": "console.log('so far');" + c.source, "target": target}
				got := as[sandbox.RunResponse](t, c.site.do(t, "POST /api/v1/run", request).expect(t, 200, ""))
				if got.Limit != c.limit || !strings.Contains(got.Stderr, c.stderr) || !strings.HasPrefix(got.Stdout, "so far\n") {
					t.Errorf("got %s (%s), stdout %.30q, stderr %.200q", got.Status, got.Limit, got.Stdout, got.Stderr)
				}
			})
		}
	}
}

// These end before an engine is chosen.
func TestHostileSources(t *testing.T) {
	s := newSite(t, func(config *Config) { config.Workers.Limits.CompileTime = 3 * time.Second })
	defer keepCompiling(t, s)()
	for limit, source := range map[string]string{
		"nesting":      strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000),
		"compile-time": typeBlowUp(),
	} {
		got := as[sandbox.RunResponse](t, s.do(t, "POST /api/v1/run", object{"source": source}).expect(t, 200, ""))
		if got.Status != "limit" || got.Limit != limit || got.ExitCode != 124 {
			t.Errorf("got %s (%s): %.200s; want the limit %s", got.Status, got.Limit, got.Stderr, limit)
		}
	}
}

func TestTheStagesThatFitAreStillSent(t *testing.T) {
	s := newSite(t, func(config *Config) { config.Workers.Limits.Dump = 8 << 10 })
	got := as[sandbox.CompileResponse](t, s.do(t, "POST /api/v1/compile", object{"source": returnThroughFinally}))
	if got.Limit != "dump" || len(got.Stages) == 0 || got.Stages[0].IR == "" || got.Stages[len(got.Stages)-1].IR != "" {
		t.Errorf("got %+v", got)
	}
}
