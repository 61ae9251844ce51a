const subjects = [() => [], () => [3, 1, 2, 1], () => [1, , undefined, NaN, , "b"], () => ({ length: 3, 0: "x", 2: "z" }), () => Object.freeze([2, 1]), () => "hey"];
const add = (a, b) => `${a}${b}`;
const calls = [["at", -1], ["concat", [1, , 2], 3], ["copyWithin", 1, 0], ["copyWithin", 0, -2], ["fill", 0, 1, -1], ["find", (x) => !x], ["findIndex", (x) => !x], ["findLast", (x) => x], ["findLastIndex", (x) => !x],
  ["lastIndexOf", 1], ["lastIndexOf", 1, -2], ["lastIndexOf", 3, undefined], ["pop"], ["push", 8, 9], ["reverse"], ["shift"], ["unshift", 8, 9], ["slice", 1, -1], ["sort"], ["splice"], ["splice", 1], ["splice", -2, 1, "p", "q"], ["splice", 0, 2, "p"],
  ["includes", undefined], ["includes", NaN], ["indexOf", undefined], ["indexOf", 1, 2], ["join", "-"], ["filter", (x) => x !== 1], ["flat"], ["flatMap", (x, i) => [i, [x]]], ["map", add], ["every", (x) => x], ["some", (x) => x === undefined],
  ["reduce", add], ["reduce", add, undefined], ["reduceRight", add], ["toReversed"], ["toSorted"], ["toSpliced", 1, 1, "p"], ["with", -1, "p"], ["toString"], ["toLocaleString"]];
for (const [name, ...rest] of calls) {
  for (const make of subjects) {
    const subject = make();
    try { console.log(name, Array.prototype[name].apply(subject, rest), subject); } catch (e) { console.log(name, e.name); }
  }
}
console.log(Array(3), Array("3"), Array(1, 2), Array.of(3), Array.from("a😀"), Array.from({ length: 2, 0: 1 }, (x, i) => [x, i]), Array.from(5));
const growing = [1, 2, 3];
growing.forEach((x, i) => { console.log(x); if (i === 0) growing.length = 2; growing.push(9); });
const cyclic = [1];
cyclic.push(cyclic, [cyclic, 2]);
console.log(`${cyclic}`, [].concat({ length: 1, 0: "s", [Symbol.isConcatSpreadable]: true }));
for (const f of [() => [].with(0, 1), () => [1].map(), () => [1].sort(1), () => Array(1.5), () => Array.from(null), () => [].flatMap(1), () => Array.prototype.map.call(null), () => Object.freeze([1]).push(2), () => Object.freeze([1]).pop(), () => Object.freeze([2, 1]).sort()]) {
  try { f(); } catch (e) { console.log(`${e}`); }
}
