function attempt(f) {
  try {
    console.log(f());
  } catch (e) {
    console.log(`${e.name}: ${e.message}`);
  }
}

const a = [1, , 3];
console.log(a, 1 in a, a[1], a[-1], a[1.5], a["2"], a["02"]);
a[6] = 7;
console.log(a, a.length, Object.keys(a));
a.length = 2;
console.log(a, a[2]);
a.length = 4;
console.log(a, a[2]);
a[-1] = "neg";
a[4294967295] = "no index";
console.log(a.length, Object.keys(a));
a[4294967294] = "last";
console.log(a.length, a[4294967294], Object.keys(a));
a.length = 1;
console.log(a, a[4294967294]);
attempt(() => { a.length = -1; });
attempt(() => { a.length = 1.5; });
attempt(() => new Array(2 ** 32));
a.length = "3";
console.log(a.length);
const down = [];
for (let i = 3000; i >= 0; i -= 1000) down[i] = i;
console.log(Object.keys(down), down.length);
const frozen = Object.freeze([1, 2]);
attempt(() => { frozen[0] = 5; });
attempt(() => { frozen[2] = 5; });
attempt(() => { frozen.length = 0; });
attempt(() => delete frozen[0]);
console.log(frozen, [...frozen], Object.isFrozen(frozen));
const sealed = Object.seal([1, 2]);
sealed[0] = 9;
attempt(() => { sealed.length = 0; });
console.log(sealed, Object.isSealed(sealed), Object.isFrozen(sealed));
const fixed = Object.preventExtensions([1, , 3]);
attempt(() => { fixed[1] = 2; });
Array.prototype[1] = "from the prototype";
console.log([0, , 2][1], [...[0, , 2]]);
Array.prototype.length = 0;
console.log([0, , 2][1]);
const o = { b: 1, 10: 1, a: 1, 2: 1, [Symbol.iterator]: 1, "-1": 1, 1e9: 1, 1.5: 1 };
console.log(Object.keys(o));
delete o.b;
o.b = 2;
for (const k in o) console.log(k, typeof k);
const s = new String("ab");
s[3] = "d";
console.log(Object.keys(s), s.length, s[1], "ab"[2]);
attempt(() => { s[0] = "x"; });
attempt(() => { "ab".x = 1; });
console.log({ get 0() { return "zero"; } }[0], { ...[7, 8], ..."z" });
const filled = [];
const byId = { name: "ids" };
for (let i = 1100; i >= 800; i--) filled[i] = byId[i] = i;
filled.push("end");
console.log(filled.length, filled[800], filled[799], filled.at(-1), Object.keys(byId).slice(-2), byId[900]);
const queue = [{ n: 0 }, , { n: 2 }];
console.log(queue.shift(), queue, queue.shift(), queue.shift(), queue.shift(), queue.push(1, 2, 3), queue);
