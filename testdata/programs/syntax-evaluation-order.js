const log = [];
const see = (label, value) => (log.push(label), value);
const key = (name) => ({ toString: () => see("key " + name, name) });
function attempt(label, body) {
  log.length = 0;
  try { log.push(JSON.stringify(body())); } catch (e) { log.push(e.name); }
  console.log(label + ":", log.join(", "));
}
const o = { a: 1, m() { return this === o; } };
attempt("assign", () => (see("o", o)[see("k", key("a"))] = see("v", 2)));
attempt("compound", () => (o[key("a")] += see("v", 2)));
attempt("update", () => o[key("a")]++);
attempt("logical", () => (o[key("z")] ??= see("v", 2)));
attempt("null target", () => (null[see("k", key("a"))] = see("v", 2)));
attempt("missing method", () => o.nothing(see("arg")));
attempt("not a constructor", () => new o.m(see("arg")));
attempt("chains", () => [o?.m(), (o?.m)(), o.x?.y.z(see("arg")), o.m?.(), delete o.x?.y]);
attempt("broken chain", () => (o.x?.y).z);
attempt("literal", () => ({ [see("k", key("a"))]: see("v", 1), ...see("spread", { b: 2 }), 2: 0, 1: 0 }));
attempt("template", () => `${see("1", key("a"))}${see("2", key("b"))}`);
attempt("swap", () => { const a = [1, 2]; let i = 0; [a[i++], a[i++]] = [see("r", a[1]), a[0]]; return a; });
attempt("pattern", () => ({ [key("q")]: see("t", o).b = see("d", 5), ...see("rest", o).c } = see("s", { p: 1 })));
attempt("reassigned", () => { let x = 1; return [x + (x = 10), x, x++ + x++, (x += x = 2)]; });
attempt("switch", () => { switch (see("s", 3)) { case see("1", 1): default: see("default"); case see("2", 2): return "fell"; case see("4", 4): } });
attempt("class", () => {
  class A extends see("parent", Object) {
    [key("f")] = see("field");
    static [key("s")] = see("static");
    static { see("block"); }
    [key("m")]() {}
    constructor(a = see("default")) { see("before"); super(); see("after"); }
  }
  class B { x = see("base field"); constructor(a = see("base default")) {} }
  return [new A(), new B()];
});
const tag = (strings) => strings;
const site = () => tag`a\n${1}\unicode`;
attempt("tagged", () => [site() === site(), site(), site().raw, Object.isFrozen(site())]);
attempt("names", () => {
  let a, b, c;
  a = () => {}; (b) = () => {}; c ||= class {};
  const { d = function () {} } = {}, s = Symbol("s"), e = { [s]() {}, 0x10: () => {} };
  return [a.name, b.name, c.name, d.name, e[s].name, e[16].name];
});
