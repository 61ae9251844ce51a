for (const n of [6, 7, 16, 17, 26, 27, 100, 101, 130]) {
  console.log(Array.from({ length: n }, (_, i) => i * i), Array.from({ length: n }, (_, i) => "x".repeat(i % 9)));
}
for (const n of [60, 66, 67, 68, 72, 73, 77, 90]) console.log({ key: "x".repeat(n) }, ["line\n".repeat(n / 5)]);
console.log(Array.from({ length: 9 }, (_, i) => ({ i })), Array.from({ length: 9 }, (_, i) => [i]), Array(8).fill("日本語"), Array(8).fill("😀"), Array(30).fill(null), Object.assign(Array(10).fill(1), { k: 1 }));
console.log({ a: { b: { c: { d: 1 } } }, e: [[[[]]]], f: [[[{}]]] }, [[1, [2]], { a: { b: 1 } }], new Set(Array(103).keys()).add("x").size, new Map(Array.from({ length: 9 }, (_, i) => [i, { i }])));
console.log(["y".repeat(10005)].length, [new Set(Array(103).keys())]);
const deep = { b: [1, "s", null, undefined, { c: { d: { e: [() => {}, Symbol()] } } }], a: true };
for (const options of [{ depth: null }, { depth: 0 }, { depth: 5, colors: true }, { compact: false }, { breakLength: Infinity, depth: 3 }, { maxArrayLength: 2, sorted: true }]) console.dir(deep, options);
console.log("%s|%s|%s|%s|%s|%s", "a", -0, { a: { b: 1 } }, { toString: () => "own" }, Symbol("s"), null, "rest", ["r"]);
console.log("%d|%d|%i|%f|%j|%c|%%|%x|%s", "0x10", {}, "12.9px", "1.5e3x", { a: [1] }, "color: red");
console.log("%%", "100%"); console.log("%%"); console.log("%", 1); console.log(1, "%s", 2); console.log(); console.log("");
console.log("%o", { f: function named(a) {}, list: [1] }, new (class A { get g() { return 1; } })());
console.group("outer", 1); console.log("two\nlines", { a: "x".repeat(80) }); console.groupCollapsed(); console.info("deeper"); console.table([1]); console.groupEnd(); console.groupEnd(); console.groupEnd();
console.count(); console.count("x"); console.count(); console.countReset(); console.count();
console.table([{ a: 1, b: "s" }, { c: { x: 1, y: 2, z: 3 }, 1: [1, 2, 3, 4] }, 5, null]); console.table({ 名前: { v: "😀" } }); console.table([]); console.table("text"); console.table([{ a: 1 }], ["b"]);
console.table(new Map([["k", { v: 1 }]])); console.table(new Set(["x"])); console.table(new Map([[1, 2]]).values());
