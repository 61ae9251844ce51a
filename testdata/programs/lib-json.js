for (const text of ['{"a":[1,-0,1e2,true,null,"\\u0041\\n\\/"],"1":{},"__proto__":1,"a":2}', " [ ] ", '"x', '"\t"', '"\\x"', '"\\u12g4"', '"\\', "01", "-", "1.", "1e+", "[1,]", "[1 2]", '{"a" 1}', '{"a":1 "b"}', '{"a":}', "{,}", "{", "[", '{"a"', '{"a":1,', "1 1", "tru", "trUe", "t1", 'n"', "undefined", "[object Object]", "'a'",
  '{\n  "a": 1,\r\n  b\n}', "x".repeat(30), `[${"1,".repeat(20)}?${",1".repeat(20)}]`, `[${"1,".repeat(20)}?]`]) {
  try { console.log(JSON.parse(text)); } catch (e) { console.log(`${e}`); }
}
console.log(JSON.parse('{"a":[1.0,{"b":"x"}],"c":2}', function (key, value, context) { console.log([key], context, Array.isArray(this)); return key === "c" ? undefined : value; }));
const sample = { s: "\ud800😀\udc00\x01\x7f\\", n: [NaN, -0, 1e21, , () => {}], w: [Object(1), Object("s"), Object(false)], e: [{}, [], { u: undefined }], [Symbol()]: 1, 2: new Error("x"), t: { toJSON: (key) => key }, r: JSON.rawJSON("1e1000") };
for (const space of [undefined, 1, "--"]) console.log(JSON.stringify(sample, null, space));
console.log(JSON.stringify(sample, ["n", 2, "n"]), JSON.stringify([1, 2], (k, v) => (typeof v === "number" ? k : v)), JSON.stringify(), JSON.stringify(Symbol()), JSON.stringify([1], null, 99));
for (let depth = 0; depth < 5; depth++) {
  const root = new (class Root {})();
  let at = root;
  for (let i = 0; i < depth; i++) at = at[i % 2 ? 0 : "k"] = i % 2 ? {} : [];
  at[depth % 2 ? 0 : "back"] = root;
  try { JSON.stringify({ root }); } catch (e) { console.log(e.message); }
}
