package engine_test

import (
	"strings"
	"testing"

	"unwind/compiler"
	"unwind/compiler/abi"
	"unwind/sandbox/engine"
)

const megabyte = 1 << 20

// Each program can finish only if the collector takes back what it has dropped, since the heap
// cannot grow past the limit. Each prints a figure that follows from its text.
func TestProgramsFitTheirHeap(t *testing.T) {
	for _, c := range []struct {
		name, source, want string
		limit              int64
	}{
		{"2 GB of cycles", `
			// An element takes 8 bytes, and the objects around the arrays are not even counted.
			let bytes = 0;
			for (let i = 0; bytes < 2 ** 31; i++) {
				const a = { items: new Array(i % 400), other: null };
				a.other = { back: a, read: () => a };
				bytes += 8 * a.other.read().items.length;
			}
			console.log(bytes >= 2 ** 31);`, "true", 16 * megabyte},
		{"100,000 suspended tasks", `
			import { go, sleep } from "unwind:task";
			let waiting = 0, most = 0, sum = 0;
			function step(n) { sleep(10); return n + 1; }
			function task(n) { most = Math.max(most, ++waiting); const next = step(n); sum += next; waiting--; }
			for (let i = 0; i < 100000; i++) go(task, i);
			setTimeout(() => console.log(most, sum), 20);`, "100000 5000050000", 32 * megabyte},
		{"100,000 suspended async functions", `
			const { promise, resolve } = Promise.withResolvers();
			const all = Array.from({ length: 100000 }, async (_, i) => (await promise) + i);
			resolve(1);
			console.log((await Promise.all(all)).at(-1));`, "100000", 48 * megabyte},
		{"a million tail suspensions", `
			import { go, pause } from "unwind:task";
			function rest() { pause(); }
			function relay() { rest(); }
			go(() => { let n = 0; for (; n < 1000000; n++) relay(); console.log(n); });`, "1000000", megabyte},
		{"a million handled rejections", `
			let caught = 0;
			for (let i = 0; i < 1000000; i++) try { await Promise.reject(i); } catch { caught++; }
			console.log(caught);`, "1000000", megabyte},
		{"keys, shapes and classes that come and go", `
			let sum = 0;
			for (let i = 0; i < 100000; i++) sum += new (class { ["k" + i] = 1 })()["k" + i];
			console.log(sum);`, "100000", 4 * megabyte},
		{"weak keys whose values point back", `
			const map = new WeakMap(), lasting = {};
			map.set(lasting, "kept");
			for (let i = 0; i < 200000; i++) { const key = {}; map.set(key, [key, new Array(100)]); }
			console.log(map.get(lasting));`, "kept", 8 * megabyte},
		{"a queue that is shifted", `
			const queue = Array.from({ length: 200000 }, (_, n) => ({ n }));
			let wrong = 0;
			for (let i = 0; i < 1000000; i++) {
				if (queue.shift().n !== i) wrong++;
				queue.push({ n: i + 200000 });
			}
			console.log(wrong, queue.length);`, "0 200000", 32 * megabyte},
		{"a list and a rope too deep to mark by recursion", `
			import { gc } from "unwind:gc";
			let list = null, text = "", length = 0;
			for (let i = 0; i < 500000; i++) { list = { list }; text = (i % 10) + text; }
			gc();
			for (; list; list = list.list) length++;
			console.log(length, text.slice(0, 3));`, "500000 987", 32 * megabyte},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := compile(t, "heap.js", c.source, compiler.Options{}).Module()
			got := run(t, m, engine.Config{Target: engine.Wasm, MemoryLimit: c.limit})
			if got != (outcome{stdout: c.want + "\n"}) {
				t.Errorf("got %+v, want %s", got, c.want)
			}
		})
	}
}

func TestMemoryLimitEndsTheRun(t *testing.T) {
	m := compile(t, "hog.js", `
		console.log("before");
		try { for (const all = []; ; ) all.push(new Array(1000)); } finally { console.log("never"); }`,
		compiler.Options{}).Module()
	got := run(t, m, engine.Config{Target: engine.VM, MemoryLimit: 8 * megabyte})
	if got.status != abi.ExitLimit || got.stdout != "before\n" || !strings.HasPrefix(got.stderr, "unwind: ") {
		t.Errorf("got %+v", got)
	}
}

func TestWeakReferencesClearOnlyWhatIsUnreachable(t *testing.T) {
	m := compile(t, "weak.js", `
		import { gc } from "unwind:gc";
		const map = new WeakMap();
		let first = {};
		function chain() {
			// The links are added last first, so one pass over the table cannot find them all.
			const keys = [first, {}, {}, {}];
			for (let i = 2; i >= 0; i--) map.set(keys[i], keys[i + 1]);
			return new WeakRef(keys[3]);
		}
		const last = chain();
		gc();
		console.log(last.deref() !== undefined, map.has(first));
		first = null;
		gc();
		console.log(last.deref() !== undefined, map.has(first));`, compiler.Options{}).Module()
	for _, stress := range []bool{false, true} {
		if got := run(t, m, engine.Config{Target: engine.VM, GCStress: stress}); got != (outcome{stdout: "true true\nfalse false\n"}) {
			t.Errorf("with stress %t: got %+v", stress, got)
		}
	}
}
