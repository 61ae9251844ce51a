// node:util, TextEncoder and TextDecoder.
import util, { format, inspect, promisify, types } from "node:util";

const attempt = (f) => { try { console.log(f()); } catch (e) { console.log(e.name, e.code, e.message); } };
const deep = { a: { b: { c: { d: [1, "two"] } } }, get g() { return { x: 1 }; }, get n() { return 2; } };
console.log(inspect(deep, { depth: null, breakLength: 30 }), inspect("text"), inspect(deep, false, 0), inspect(deep, { getters: true }));
console.log(JSON.stringify([inspect([1, "a", null, new Date(0)], { colors: true }), util.formatWithOptions({ colors: true }, "%O", 1, 2)]));
console.log(format("%s=%d %j", "a", 1.5, { b: 1 }, [2]), format(), format(1, "%s"));
console.log({ boxed: { [inspect.custom]: (depth, options, own) => `Box<${depth} ${options.stylize("s", "special")} ${own([1])}>` } });
console.log(util.isDeepStrictEqual([1], [1]), util.isDeepStrictEqual([1], ["1"]), types.isPromise(Promise.resolve()), types.isDate({}));
const halve = promisify(function halve(n, done) { n % 2 ? done("odd") : done(null, n / 2); });
console.log(halve.name, await halve(4), await halve(3).catch(String), await promisify(setTimeout)(1, "slept"));

const encoder = new TextEncoder();
const bytes = encoder.encode("\ufeffaé€😀\ud800");
console.log(encoder, new TextDecoder(), bytes, encoder.encode(), encoder.encodeInto("é😀", new Uint8Array(5)));
console.log(escape(new TextDecoder().decode(bytes)), escape(new TextDecoder("UTF8", { ignoreBOM: true }).decode(bytes.buffer)));
const stream = new TextDecoder();
console.log([...bytes].map((byte) => escape(stream.decode(Uint8Array.of(byte), { stream: true }))).join("|"), stream.decode());
for (const bad of [[0xc0, 0x80], [0xe0, 0x80, 0x41], [0xed, 0xa0, 0x80], [0xf4, 0x90, 0x80, 0x80], [0xf0, 0x9f, 0x41], [0xe2, 0x82]]) {
  console.log(escape(new TextDecoder().decode(new Uint8Array(bad))));
}
console.log(escape(new TextDecoder("utf-16le").decode(new Uint8Array([0xff, 0xfe, 0x3d, 0xd8, 0, 0xde, 0x3d, 0xd8, 65, 0, 66]))));
attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(new Uint8Array([255])));
attempt(() => new TextDecoder().decode("text"));
