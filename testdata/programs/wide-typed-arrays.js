// ArrayBuffer, the typed arrays and DataView.
const show = (...values) => console.log(...values);
const attempt = (f) => {
  try {
    show(f());
  } catch (error) {
    show(`${error.name}: ${error.message}`);
  }
};

const samples = [0, -0, 1.5, 2.5, -1, 255.5, 65504, 70000, 2 ** 31, 1e-7, 1e-40, 1e39, NaN, -Infinity];
const types = [Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
for (const Type of [...types, Float16Array, Float32Array, Float64Array]) {
  const array = new Type(samples.length);
  for (let i = 0; i < array.length; i++) array[i] = samples[i];
  show(Type.name, array.join(), "|", array.toSorted().join());
}
show(BigInt64Array.of(2n ** 63n, -1n, 5n).sort(), new BigUint64Array([-1n]), new Float64Array([0, -0]).sort());

const bytes = Uint8Array.from("123456", (digit) => digit * 10);
show(bytes.subarray(1, 3), bytes.slice(-2), bytes.map((x) => x * 5), bytes.filter((x) => x > 30), bytes.with(0, 1).at(0));
show(bytes.reduce((a, b) => a + b), bytes.findLastIndex((x) => x < 30), bytes.includes(20), [...bytes.entries()][1]);
bytes.set(new Uint16Array(bytes.buffer, 0, 2), 3);
show(bytes.copyWithin(0, 4).fill(7, 2, 3).reverse(), bytes.sort((a, b) => b - a), Object.keys(bytes), JSON.stringify(bytes));
bytes[9] = bytes[-1] = bytes[1.5] = 1;
bytes.note = "kept";
show(bytes, bytes[9], "1.5" in bytes, Object.getOwnPropertyDescriptor(bytes, 0), Object.create(bytes)[1]);

const view = new DataView(new ArrayBuffer(12), 2);
view.setUint32(0, 0x01020304);
view.setFloat16(4, 1.5, true);
show(view, view.getUint16(1, true), view.getBigInt64(0), view.getFloat32(1));

const buffer = new ArrayBuffer(4, { maxByteLength: 16 });
const tracking = new Uint16Array(buffer).fill(9);
const fixed = new Uint8Array(buffer, 1, 3);
buffer.resize(3);
show(tracking, fixed.length, fixed[0], fixed.byteOffset);
buffer.resize(8);
show(tracking, fixed, buffer.transfer(2), buffer, tracking.length);

// A loop must notice a buffer that goes away under it, and a getter that is replaced.
const doomed = new Int32Array([1, 2, 3, 4]);
let sum = 0;
for (let i = 0; i < doomed.length; i++) {
  sum += doomed[i];
  if (i === 1) doomed.buffer.transfer();
}
const lengthOf = (array) => array.length;
const typedPrototype = Object.getPrototypeOf(Int8Array.prototype);
const original = Object.getOwnPropertyDescriptor(typedPrototype, "length");
const lengths = [lengthOf(bytes), lengthOf(bytes)];
Object.defineProperty(typedPrototype, "length", { get: () => 99 });
lengths.push(lengthOf(bytes));
Object.defineProperty(typedPrototype, "length", original);
show(sum, doomed[0], lengths);

class Pixels extends Uint8ClampedArray {}
show(new Pixels(2).map(() => 300), new Int16Array(120), [[[new Uint8Array(1), new ArrayBuffer(1)]]], new ArrayBuffer(101));
console.log("%o", new Float32Array(1));
const shared = new Uint8Array([1, 2]);
const [first, second] = structuredClone([shared, new DataView(shared.buffer)], { transfer: [shared.buffer] });
show(first, first.buffer === second.buffer, shared.length);
show(Uint8Array.fromBase64("SGk h\n/w==").toHex(), Uint8Array.fromHex("fbFF").toBase64({ alphabet: "base64url" }));
show(new Uint8Array(4).setFromBase64("Zm9vYmFy"), Uint8Array.fromBase64("Zm9vYg", { lastChunkHandling: "stop-before-partial" }));

attempt(() => Uint8Array(1));
attempt(() => new Uint8Array(-1));
attempt(() => new ArrayBuffer(2 ** 53));
attempt(() => new Uint32Array(new ArrayBuffer(8), 1));
attempt(() => new Uint32Array(new ArrayBuffer(7)));
attempt(() => new Uint32Array(new ArrayBuffer(8), 4, 2));
attempt(() => new BigInt64Array([1]));
attempt(() => new Uint8Array(1).set([1, 2]));
attempt(() => doomed.fill(0));
attempt(() => view.getFloat64(4));
attempt(() => Object.freeze(new Uint8Array(1)));
attempt(() => Uint8Array.fromHex("abc"));
attempt(() => Uint8Array.fromBase64("a*"));
