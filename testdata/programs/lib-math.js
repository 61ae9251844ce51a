const points = [0, -0, 1, -1, 0.5, -0.5, 2, 10, 1000, 0.1, 1e-10, 0.7, 0.99, 1.5, -2.5, 3, 25, 100, 709.9, -745, 1e6, 1e22, 1e300, 5e-324, Math.PI, Math.PI / 2, Math.PI / 4, Math.E, 0.49999999999999994, 65519, Infinity, -Infinity, NaN];
for (const name of "abs ceil floor round trunc sign sqrt fround f16round clz32".split(" ")) console.log(name, ...points.map((x) => Math[name](x)));
// The last bit of these may differ between builds of Node.
const near = (x) => (x === 0 ? x : +x.toPrecision(14));
for (const name of "exp expm1 log log2 log10 log1p cbrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh".split(" ")) console.log(name, ...points.map((x) => near(Math[name](x))));
const pairs = [0, -0, 1, -1, 0.5, 2, -3, 7.25, 1e300, Infinity, -Infinity, NaN];
for (const x of pairs) {
  console.log("pow", ...pairs.map((y) => x ** y));
  console.log("rem", ...pairs.map((y) => x % y));
  console.log("atan2", ...pairs.map((y) => near(Math.atan2(x, y))));
  console.log("extremes", ...pairs.flatMap((y) => [Math.max(x, y), Math.min(x, y, 5), Math.hypot(x, y)]));
}
console.log(Array.from({ length: 61 }, (_, n) => 10 ** (n - 30)).join());
console.log([1, 10, 100, 1e3, 1e9, 1e15, 1e22, 0.001].map(Math.log10), [8, 0.25, 2 ** 1000].map(Math.log2), [27, -64, 1e9].map(Math.cbrt), 2 ** 1023, 2 ** -1074, 1.05 ** 30, 8 ** (1 / 3), Math.exp(1));
console.log(Math.max(), Math.min(), Math.hypot(), Math.hypot(1, 2, 2), Math.max("3", [4]), Math.imul(0xffffffff, 5), Array.from({ length: 99 }, Math.random).every((x) => x >= 0 && x < 1));
