// A FinalizationRegistry calls back after a collection, in a task of its own.
import { gc } from "unwind:gc";

const attempt = (f) => { try { console.log(f()); } catch (e) { console.log(e.name, e.message); } };
const heard = [];
const registry = new FinalizationRegistry((held) => heard.push(held));
const token = {};
globalThis.kept = {};
(() => {
  registry.register({}, "dropped");
  registry.register({}, "taken back", token);
  registry.register(globalThis.kept, "kept");
  registry.register(Symbol(), "symbol");
})();
console.log(registry, registry.unregister(token), registry.unregister(token));
attempt(() => new FinalizationRegistry());
attempt(() => registry.register(1));
attempt(() => registry.register(token, token));
attempt(() => registry.unregister("token"));
setTimeout(() => {
  gc();
  console.log("at once:", heard);
  setTimeout(() => console.log("later:", heard.sort(), registry), 100);
});
