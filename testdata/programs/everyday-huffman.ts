type Tree = { weight: number } & ({ symbol: string } | { left: Tree; right: Tree });
const text = "abracadabra alakazam";
const weights = [...text].reduce((m, c) => m.set(c, (m.get(c) ?? 0) + 1), new Map<string, number>());
const forest: Tree[] = Array.from(weights, ([symbol, weight]) => ({ symbol, weight }));
while (forest.length > 1) {
  const [left, right] = forest.sort((a, b) => a.weight - b.weight).splice(0, 2);
  forest.push({ weight: left.weight + right.weight, left, right });
}
const codes: { [symbol: string]: string } = {};
(function walk(tree: Tree, code: string) {
  "symbol" in tree ? (codes[tree.symbol] = code) : (walk(tree.left, code + 0), walk(tree.right, code + 1));
})(forest[0], "");
const bits = text.split("").map((c) => codes[c]).join("");
const entropy = -[...weights.values()].reduce((h, n) => h + (n / text.length) * Math.log2(n / text.length), 0);
console.log(codes, { bits, ratio: bits.length / (8 * text.length), entropy: entropy.toFixed(4) }, forest);
