package main

import (
	"debug/elf"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"unwind/compiler/toolchain"
	"unwind/internal/replay"
	"unwind/internal/target"
	"unwind/playground"
)

const throughUsing = `function thrower(n: number) {
  if (n > 0) throw new Error("no");
  return n;
}
function holder(n: number) {
  using r = { [Symbol.dispose]() { console.log("disposed"); } };
  return thrower(n) + 1;
}
function catcher(n: number) {
  try {
    return holder(n);
  } catch (e) {
    return -1;
  }
}
console.log(catcher(1));
`

func printed(t *testing.T, args ...string) string {
	t.Helper()
	r := finish(t, unwind(args...))
	if r.status != 0 {
		t.Fatalf("%v: %+v", args, r)
	}
	return r.stdout
}

func printedJSON[T any](t *testing.T, args ...string) (reply T) {
	t.Helper()
	if err := json.Unmarshal([]byte(printed(t, append(args, "--json")...)), &reply); err != nil {
		t.Fatal(err)
	}
	return reply
}

func wantStory(t *testing.T, steps []replay.UnwindStep, want ...string) {
	t.Helper()
	var got []string
	for _, step := range steps {
		got = append(got, fmt.Sprint(step.Phase, " ", step.Function, ":", step.Line, " ", step.Verdict))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestTheUnwinderSearchesAndThenCleansUp(t *testing.T) {
	file := writeFile(t, "main.ts", throughUsing)
	for _, machine := range target.Native() {
		t.Run(machine, func(t *testing.T) {
			steps := printedJSON[playground.UnwindingResponse](t, "unwinding", file, "--target", machine).Steps
			wantStory(t, steps,
				"search thrower:2 continue", "search holder:7 continue", "search catcher:11 found",
				"cleanup thrower:2 continue", "cleanup holder:7 land", "cleanup holder:6 continue", "cleanup catcher:11 land")

			executable := filepath.Join(t.TempDir(), "program")
			printed(t, "build", file, "--target", machine, "--eh", "table", "-o", executable)
			dump := frameDump(t, executable)
			tables := printed(t, "ir", file, "--eh", "table", "--target", machine, "--emit", "tables")
			for n, step := range steps {
				if got, want := ruleText(step.CFI), rowOfDump(t, dump, executable, step); got != want {
					t.Errorf("step %d has the rule %q, and llvm-dwarfdump has %q", n, got, want)
				}
				if site := step.Site; site != nil {
					isInside := site.Start < step.Offset && step.Offset <= site.End
					if !isInside || !strings.Contains(tables, fmt.Sprintf("+%#x..+%#x", site.Start, site.End)) {
						t.Errorf("step %d at %#x has the call site %+v, of\n%s", n, step.Offset, site, tables)
					}
				}
			}
			// The return address that one frame's rule gives is where the unwinder was seen next.
			restores := steps[0].CFI.Restores
			if !slices.ContainsFunc(restores, func(r replay.Restored) bool { return r.Value == steps[1].Address }) {
				t.Errorf("%+v does not lead to %s", restores, steps[1].Address)
			}
		})
	}
}

// besideLLC returns the path of another of LLVM's tools.
func besideLLC(t *testing.T, name string) string {
	t.Helper()
	tools := toolchain.Find().Report()
	llc, err := filepath.EvalSymlinks(tools[slices.IndexFunc(tools, func(tool toolchain.Item) bool { return strings.HasPrefix(tool.Name, toolchain.LLC) })].Path)
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(filepath.Dir(llc), name)
}

func frameDump(t *testing.T, executable string) string {
	t.Helper()
	return finish(t, exec.Command(besideLLC(t, "llvm-dwarfdump"), "--eh-frame", executable)).stdout
}

// ruleText spells a rule with its registers in order of name, as rowOfDump does.
func ruleText(rule *replay.FrameRule) string {
	parts := []string{"cfa=" + rule.CFA}
	for _, r := range rule.Restores {
		parts = append(parts, strings.ToLower(r.Register+"="+r.From))
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

var dumpedRow = regexp.MustCompile(`(?m)^  0x([0-9a-f]+): (CFA=.*)$`)

// rowOfDump returns the row that is in force for the call before a step's return address.
func rowOfDump(t *testing.T, dump, executable string, step replay.UnwindStep) string {
	t.Helper()
	call := addressOf(t, executable, step.Symbol) + uint64(step.Offset) - 1
	var row string
	var from uint64
	for _, match := range dumpedRow.FindAllStringSubmatch(dump, -1) {
		if address, _ := strconv.ParseUint(match[1], 16, 64); from <= address && address <= call {
			from, row = address, match[2]
		}
	}
	// LLVM names AArch64's registers by their lower halves.
	parts := strings.Fields(strings.NewReplacer("wsp", "sp", "w", "x", ":", "", ",", "").Replace(strings.ToLower(row)))
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

func addressOf(t *testing.T, executable, name string) uint64 {
	t.Helper()
	file, err := elf.Open(executable)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	symbols, _ := file.Symbols()
	at := slices.IndexFunc(symbols, func(symbol elf.Symbol) bool { return symbol.Name == name })
	if at < 0 {
		t.Fatalf("there is no symbol %s", name)
	}
	return symbols[at].Value
}

func TestTheOtherStrategiesAreRecordedToo(t *testing.T) {
	file := writeFile(t, "main.ts", throughUsing)
	wantStory(t, printedJSON[playground.UnwindingResponse](t, "unwinding", file, "--eh", "check").Steps,
		"return thrower:2 continue", "return holder:7 land", "return holder:6 continue", "return catcher:11 land")

	jumps := printedJSON[playground.UnwindingResponse](t, "unwinding", file, "--eh", "sjlj")
	wantStory(t, jumps.Steps, "jump holder:7 land", "jump catcher:11 land")
	buffers := map[string]string{}
	for _, frame := range jumps.Throws[0].Frames {
		buffers[frame.Function] = frame.Buffer
	}
	if buffers["thrower"] != "" || buffers["holder"] != "armed" || buffers["catcher"] != "outer" {
		t.Errorf("the buffers are %v", buffers)
	}
}

func TestARecordingIsCutWhenItIsFull(t *testing.T) {
	file := writeFile(t, "main.js", "function f() { throw 1; }\nfor (;;) try { f(); } catch {}\n")
	if reply := printedJSON[playground.UnwindingResponse](t, "unwinding", file); !reply.Truncated || len(reply.Throws) < 10 {
		t.Errorf("%d throws, truncated: %v", len(reply.Throws), reply.Truncated)
	}
}

// Each of 100 throws leaves ten frames of f, and is caught in an eleventh.
const hundredThrows = `function f(depth) { if (depth === 0) throw 1; return f(depth - 1) + 1; }
for (let n = 0; n < 100; n++) try { f(9); } catch {}
`

func TestCostCountsEachStrategysOwnWork(t *testing.T) {
	file := writeFile(t, "main.js", hundredThrows)
	for _, machine := range target.Native() {
		reply := printedJSON[playground.CostResponse](t, "cost", file, "--target", machine)
		want := map[string]playground.CostCounts{
			"check": {FlagTests: 1000, FramesUnwound: 1000},
			"sjlj":  {Setjmps: 100, FramesUnwound: 1000},
			"table": {FramesSearched: 1100, FramesUnwound: 1000},
		}
		if len(reply.Strategies) != len(want) {
			t.Fatalf("%s: %+v", machine, reply)
		}
		for _, cost := range reply.Strategies {
			isTimed, hasTables := cost.Nanoseconds > 0, cost.TableBytes > 0
			if cost.EH == "sjlj" && cost.Counts.VolatileStores >= 100 { // at least the loop's counter, each time round
				cost.Counts.VolatileStores = 0
			} else if cost.EH == "sjlj" {
				t.Errorf("%s: too few volatile stores: %+v", machine, cost)
			}
			if cost.Counts != want[cost.EH] || isTimed != toolchain.IsHost(machine) || hasTables != (cost.EH == "table") || cost.CodeBytes == 0 {
				t.Errorf("%s: %+v", machine, cost)
			}
		}
	}
}

func TestTheClockIsVirtualUnlessARealOneIsAskedFor(t *testing.T) {
	// The virtual clock moves 1/128 ms at each read, and no machine does this work in ten times that.
	file := writeFile(t, "main.js", `const start = performance.now();
let text = "";
for (let n = 0; n < 50000; n++) text = String(n);
console.log(performance.now() - start > 0.08);
`)
	for _, engine := range []string{target.VM, target.Wasm, target.X86, target.ARM} {
		finish(t, unwind("run", file, "--target", engine)).expect(t, 0, "false\n", "virtual clock")
		finish(t, unwind("run", file, "--target", engine, "--clock", "real")).expect(t, 0, "true\n", "")
	}
	if r := finish(t, unwind("run", writeFile(t, "main.js", "setTimeout(console.log, 5)"), "--target", "vm")); r.stderr != "" {
		t.Errorf("a program that reads no clock gets %q", r.stderr)
	}
}
