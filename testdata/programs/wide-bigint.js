// BigInt: arithmetic, conversions, errors, and code that inference must not take for numbers.
const show = (...values) => console.log(...values);
const attempt = (f) => {
  try {
    show(f());
  } catch (error) {
    show(`${error.name}: ${error.message}`);
  }
};

const samples = [0n, 1n, -1n, 7n, -0xffff_ffffn, 2n ** 32n, -(2n ** 64n), 0x8000_0000_0000_0000_ffff_fffen, -(3n ** 70n)];
let digest = 0n;
for (const a of samples) {
  for (const b of samples) {
    const results = [a + b, a - b, a * b, a & b, a | b, a ^ b, a << (b % 70n), a >> (b % 70n), BigInt(a < b), ~a];
    if (b) results.push(a / b, a % b);
    for (const result of results) digest = (digest * 1000003n + result) % (10n ** 40n + 121n);
  }
}
show(digest, samples, samples.map((n) => n.toString(36)), (-255n).toString(2));

let factorial = 1n;
for (let i = 1n; i <= 30n; i++) factorial *= i;
show(factorial, factorial.toLocaleString(), Number(factorial), BigInt(1e30), Number(2n ** 53n + 1n), Number(2n ** 1024n));
show(BigInt(" 0x1F "), BigInt(""), BigInt(true), BigInt.asIntN(8, 200n), BigInt.asUintN(64, -1n), BigInt.asIntN(64, 2n ** 63n));
show(2n ** 53n + 1n > 2 ** 53, 1n == 1, 1n === 1, 1n == "1", 1n < "x", 1n < 1.5, -1n > -Infinity, 0n || "zero", typeof 1n);
show(new Set([2n ** 70n, 2n ** 70n, 1n, 1]), new Map([[10n, "ten"]]).get(5n * 2n), [5n].includes(5n), Object.is(-0n, 0n));
show({ 0x10n: "key" }, Object(3n), `${4n}`, 1n + "2", structuredClone([1n, Object(2n)]), [3n, 10n, 2].sort());
console.log("%d %s %i %f", 1n, 2n, 3n, 4n);

// Each of these is called with numbers and with BigInts.
function twice(x) {
  return x + x;
}
function countDown(n) {
  const before = n--;
  return [before, n, -n, ~n];
}
function product(a, b) {
  return a * b;
}
function lowByte(x) {
  return x & 255;
}
const boxed = { valueOf: () => 6n };
show(twice(2), twice(2n), countDown(1), countDown(1n), countDown(boxed), product(2, 3), product(boxed, 7n), lowByte(258));
switch (product(2n ** 40n, 2n)) {
  case 2n ** 41n:
    show("matched");
}

attempt(() => lowByte(1n));
attempt(() => 1n + 1);
attempt(() => +1n);
attempt(() => Math.sqrt(4n));
attempt(() => 1n >>> 0n);
attempt(() => 1n / 0n);
attempt(() => 2n ** -1n);
attempt(() => 1n << (2n ** 40n));
attempt(() => BigInt(1.5));
attempt(() => BigInt("1n"));
attempt(() => BigInt(undefined));
attempt(() => new BigInt(1));
attempt(() => BigInt.asIntN(-1, 1n));
attempt(() => JSON.stringify({ n: 1n }));
BigInt.prototype.toJSON = function () {
  return `${this}`;
};
show(JSON.stringify({ n: 1n }), typeof process.hrtime.bigint());
