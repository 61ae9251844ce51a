function* permutations(items) {
  if (items.length <= 1) return yield items;
  for (const [i, item] of items.entries()) for (const rest of permutations(items.toSpliced(i, 1))) yield [item, ...rest];
}
const subsets = (items) => items.reduce((all, x) => all.concat(all.map((s) => [...s, x])), [[]]);
const safe = (queens) => queens.every((q, i) => !queens.slice(0, i).some((p, j) => Math.abs(p - q) === i - j));
console.log([...permutations([1, 2, 3])], subsets(["a", "b", "c"]));
console.log(permutations([0, 1, 2, 3, 4]).filter(safe).map((q) => q.join("")).drop(2).toArray());
console.log([1, [2, [3, [4, [5]]]]], [1, [2, [3, [4, [5]]]]].flat(Infinity), permutations([]));
