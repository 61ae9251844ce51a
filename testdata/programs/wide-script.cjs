// What only a script may do.
const attempt = (f) => {
  try {
    console.log(f());
  } catch (error) {
    console.log(`${error.name}: ${error.message}`);
  }
};
console.log(this === module.exports, exports === this, require.main === module, arguments.length, new.target);
console.log(typeof __filename, typeof __dirname, module.loaded);
Promise.resolve().then(() => console.log("microtask", module.loaded));
process.nextTick(() => console.log("tick"));

undeclared = 010 + 09.5 + "\101".length;
console.log(globalThis.undeclared, delete undeclared, typeof undeclared, delete attempt);
var let = 1, yield = 2, static = 3, await = 4, interface = 5, eval = 6;
console.log(let + yield + static + await + interface + eval);
<!-- an HTML comment

const frozen = Object.freeze({ a: 1, 0: 1, get b() { return 2; } });
for (let i = 0; i < 3; i++) frozen.a = frozen.b = frozen.c = frozen[i] = "text".x = NaN = undefined = 0;
console.log(frozen, delete frozen.a, NaN);
attempt(() => { "use strict"; frozen.a = 2; });
attempt(() => new (class { x = (frozen.c = 2); })());
attempt(function () { "use strict"; stillUndeclared = 1; });
console.log((function own() { own = 1; return typeof own; })());

function receiver() { return this; }
console.log(receiver() === globalThis, receiver.call(1), (function () { "use strict"; return this; })());

function asks() { return asks.caller; }
console.log(receiver.caller, receiver.arguments, (function () { "use strict"; return [asks()]; })());
attempt(() => attempt.caller);

function mapped(a, b, c) {
  a = "a";
  arguments[1] = "b";
  c = "c";
  console.log(arguments, a, b, c, arguments.callee === mapped);
  delete arguments[0];
  arguments[0] = "free";
  Object.defineProperty(arguments, 1, { writable: false });
  b = "later";
  return () => [a, b, ...arguments];
}
console.log(mapped(1, 2)());
console.log((function (a, a) { a = 3; return [...arguments]; })(1, 2), (function (a = 0) { a = 3; return arguments[0]; })(1));
console.log((function () { var arguments; return arguments.length; })(1), (function (arguments) { return arguments; })(7));

console.log(typeof inBlock, typeof afterIf, labelled());
{
  console.log(inBlock());
  function inBlock() { return 1; }
  function inBlock() { return 2; }
}
if (inBlock() === 2) function afterIf() { return 3; }
label: function labelled() { return 4; }
{
  let hidden = 1;
  { function hidden() {} }
}
switch (1) { case 1: function early() { return tooLate; } }
attempt(early);
let tooLate;
console.log(afterIf(), typeof hidden);

var outer = "outer", closures = [];
for (const scope of [{ outer: "own", method() { return this.outer; } }, { method: () => "none" }]) {
  with (scope) {
    var outer = `${outer}!`;
    closures.push(() => [outer, method(), typeof method, typeof nothing]);
  }
}
console.log(closures.map((f) => f()), outer);
with ([1, 2]) with (Math) console.log(max(length, 1), typeof keys, join`-`);
attempt(() => { with (null); });
for (var key = "first" in {});
console.log(key);

return;
console.log("never");
