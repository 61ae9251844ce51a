function attempt(f) {
  try {
    console.log(f());
  } catch (e) {
    console.log(`${e.name}: ${e.message}`);
  }
}

const nothing = undefined;
const o = { n: null, get only() { return 1; } };
attempt(() => nothing.x);
attempt(() => o.n[0]);
attempt(() => { nothing.y = 1; });
attempt(() => o.f());
attempt(() => nothing());
attempt(() => new o.n());
attempt(() => { o.only = 2; });
attempt(() => { for (const v of o); });
attempt(() => "a" in 1);
attempt(() => o instanceof 1);
attempt(() => o instanceof o);
attempt(() => Symbol("s") + "");
attempt(() => +Symbol());
attempt(() => Object.create(null) + 1);
attempt(() => undeclared);
attempt(() => { early; let early; });
attempt(() => { class K {} K(); });
attempt(() => { class K extends o {} });
attempt(() => new (class extends Object { constructor() { this.x = 1; } })());
attempt(() => new (class extends Object { constructor() { super(); super(); } })());
attempt(() => { const f = () => f() + 1; return f(); });
attempt(() => { let s = "x"; for (;;) s += s; });
attempt(() => { function* g() { it.next(); yield; } const it = g(); it.next(); });
attempt(() => [...{ [Symbol.iterator]: () => ({ next: () => 1 }) }]);
attempt(() => new Promise(1));
attempt(() => setTimeout("code"));
console.log(new RangeError("r").stack.split("\n")[0]);
