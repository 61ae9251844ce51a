const edges = [0, -0, 1, -1, 0.1, 0.5, 1.5, 2.5, 0.05, 1.005, 1.45, 9.995, 99.5, 123.456, 1 / 3, 2 / 3, 100 / 3, 1e-6, 1e-7, 1.2345e-7, 0.03125, 0.031250000000000007,
  2 ** 31, 2 ** 53, 2 ** 53 + 2, 2 ** 70, 1e15 + 0.25, 999999999999999.9, 1e21, 1e23, 9.5e20, 5e-324, 2.2250738585072014e-308, 2 ** -44, 1.7976931348623157e308, NaN, -Infinity];
for (const x of edges) console.log(x, `${x}`, x.toFixed(), x.toFixed(2), x.toFixed(20), x.toPrecision(1), x.toPrecision(4), x.toPrecision(25), x.toExponential(), x.toExponential(0), x.toExponential(3), x.toString(16).slice(0, 40), x.toString(3).slice(0, 40), x.toLocaleString("en-US").slice(0, 40));
let seed = 1;
const next = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
let hash = 0;
const mix = (text) => { for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0; };
for (const scale of [1e-320, 1e-30, 1e-5, 0.1, 1, 1000, 1e14, 1e17, 1e300]) {
  for (let i = 0; i < 25; i++) {
    const x = (next() + next() * 1e-9) * scale;
    if (Number(String(x)) !== x) console.log("does not read back", x);
    mix([x, x.toFixed(i), x.toPrecision(i + 1), x.toExponential(i), x.toString(i + 2)].join());
  }
  console.log(scale, hash);
}
for (const options of [{ maximumFractionDigits: 2 }, { minimumFractionDigits: 4 }, { style: "percent" }, { style: "currency", currency: "EUR" }, { style: "currency", currency: "USD", maximumFractionDigits: 0 }, { minimumIntegerDigits: 5, useGrouping: false }]) {
  console.log([1.005, -1234567.891, 0, -0.0001, 0.995].map((x) => x.toLocaleString("en-US", options)).join(" "));
}
for (const f of [() => (1).toFixed(101), () => (1).toPrecision(0), () => (1).toString(1), () => (1).toExponential(-1), () => Number.prototype.valueOf.call("1")]) {
  try { f(); } catch (e) { console.log(`${e}`); }
}
