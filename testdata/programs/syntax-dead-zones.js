function attempt(label, body) {
  try {
    console.log(label, body());
  } catch (e) {
    console.log(label, e.name);
  }
}
function readsLate() { return late; }
function callsReader() { return readsLate(); }
attempt("through two declarations", callsReader);
attempt("typeof", () => typeof late);
attempt("assignment", () => (late = 1));
let late = 2;
attempt("afterwards", callsReader);
attempt("own initialiser", () => { const x = x + 1; });
attempt("called initialiser", () => { const x = (() => x)(); });
attempt("later parameter", () => ((a = b, b = 1) => a)());
attempt("pattern", () => { const { a = b, b } = { b: 1 }; });
attempt("loop head", () => { for (const x of [x]); });
attempt("closure in a loop head", () => {
  let probe;
  for (const x of ((probe = () => x), [1]));
  return probe();
});
attempt("switch", () => {
  switch (1) {
    case 0: let x = 1;
    case 1: return x;
  }
});
attempt("second iteration", () => {
  for (let i = 0; i < 2; i++) {
    if (i === 1) return x;
    let x = i;
  }
});
attempt("heritage", () => class A extends A {});
attempt("computed key", () => class A { [A.name]() {} });
attempt("static field", () => class A { static self = A.name; }.self);
attempt("outer name in a static field", () => {
  const peek = () => B;
  class B { static x = peek(); }
});
attempt("this before super", () => new (class extends Object { constructor() { const f = () => this; f(); super(); } })());
attempt("super twice", () => new (class extends Object { constructor() { super(); super(); } })());
attempt("no super", () => new (class extends Object { constructor() {} })());
attempt("super in finally", () => new (class K extends Object { constructor() { try { return; } finally { super(); } } })());
attempt("const", () => { const c = 1; c++; });
attempt("function name", function own() { own = 1; });
attempt("var", () => { const before = v; var v = 1; return [before, v]; });
attempt("var beside a parameter", () => ((a, read = () => a) => { var a; const was = a; a = 2; return [was, a, read()]; })(1));
