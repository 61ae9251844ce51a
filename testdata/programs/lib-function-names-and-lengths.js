const lacking = " anchor big blink bold fixed fontcolor fontsize italics link match matchAll search small strike sub sup prepareStackTrace setPrototypeOf ";
const skipped = (name) => lacking.includes(` ${name} `) || name.startsWith("__") || name.includes("definePropert") || name.includes("Descriptor");
const accessors = ["size", "disposed", "description", "caller", "arguments"];
const classes = { Object, Array, String, Number, Boolean, Symbol, Error, TypeError, AggregateError, SuppressedError, DisposableStack, AsyncDisposableStack, Iterator, Map, Set, WeakMap, WeakSet, WeakRef, Promise };
function list(title, holder) {
  const names = Object.getOwnPropertyNames(holder).filter((name) => !skipped(name)).sort();
  const show = (name, f) => (typeof f === "function" ? `${f.name === name ? name : `${name}=${f.name}`}/${f.length}` : name);
  console.log(title, Object.keys(holder), names.map((name) => (accessors.includes(name) ? name : show(name, holder[name]))).join(" "));
  console.log(" ", Object.getOwnPropertySymbols(holder).map((s) => s.description).sort().join(" "));
}
for (const [name, maker] of Object.entries(classes)) {
  list(`${maker.name}/${maker.length}`, maker);
  list(`${name}.prototype`, maker.prototype);
}
list("Math", Math);
list("JSON", JSON);
list("Function.prototype", Object.getPrototypeOf(list));
console.log([parseInt, parseFloat, isNaN, isFinite, encodeURI, decodeURIComponent, escape, Date.now, console.log, console.table].map((f) => `${f.name}/${f.length}`).join(" "));
