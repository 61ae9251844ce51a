// Sealing and freezing typed arrays, in every order of two, as V8 does it.
const steps = {
  seal: Object.seal,
  freeze: Object.freeze,
  prevent: Object.preventExtensions,
  proxySeal: (array) => Object.seal(new Proxy(array, {})),
};
const named = (array, attributes) => Object.defineProperty(array, "p", { value: 1, ...attributes });
const resizable = (bytes) => new ArrayBuffer(bytes, { maxByteLength: 8 });
const detached = (array) => (array.buffer.transfer(), array);
const makers = {
  full: () => new Uint8Array(2),
  empty: () => new Uint8Array(0),
  detached: () => detached(new Uint8Array(2)),
  named: () => named(new Uint8Array(2), { writable: true, configurable: true }),
  namedFixed: () => named(new Uint8Array(2), { writable: true }),
  getter: () => Object.defineProperty(new Uint8Array(2), "p", { get() {}, configurable: true }),
  emptyNamed: () => named(new Uint8Array(0), { writable: true, configurable: true }),
  tracking: () => new Uint8Array(resizable(2)),
  emptyTracking: () => new Uint8Array(resizable(0)),
  overResizable: () => new Uint8Array(resizable(2), 0, 1),
};
const tests = [Object.isExtensible, Object.isSealed, Object.isFrozen, (array) => Object.isSealed(new Proxy(array, {}))];
function attempt(step, array) {
  try {
    return step(array) ? "ok" : "false";
  } catch (error) {
    return `${error.name}: ${error.message}`;
  }
}
const attributes = (array, key) => Object.values(Object.getOwnPropertyDescriptor(array, key) ?? {}).slice(1).map(Number).join("");
for (const [kind, make] of Object.entries(makers)) {
  for (const first of Object.keys(steps)) {
    for (const second of ["seal", "freeze"]) {
      const array = make();
      const results = [first, second].map((name) => attempt(steps[name], array));
      const state = tests.map((test) => Number(test(array))).join("");
      console.log(kind, first, second, state, attributes(array, 0), attributes(array, "p"), results.join(" / "));
    }
  }
}
