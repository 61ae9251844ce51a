// Lists Node's globals, and the properties of those that Unwind has, as paths from the global object.
// A test holds compiler/runtime/missing.txt against the list. To renew it, with Node 26:
//
//   node scripts/node-names.mts > compiler/runtime/testdata/node-names.txt

import { readFileSync } from "node:fs";

const missing = new Set(readFileSync(new URL("../compiler/runtime/missing.txt", import.meta.url), "utf8").split("\n"));
const paths = new Set<string>();

/** The names of an object and of its prototypes below the standard ones, without Node's private names. */
function namesOf(holder: object, inherited: boolean): string[] {
  const own = Object.getOwnPropertyNames(holder).filter((name) => !/^_[a-z]/.test(name));
  const parent = Object.getPrototypeOf(holder);
  if (!inherited || parent === null || parent === Object.prototype) return own;
  return [...own, ...namesOf(parent, true)];
}

function list(path: string, holder: object): void {
  const instance = typeof holder !== "function" && !path.endsWith(".prototype");
  for (const name of namesOf(holder, instance)) paths.add(`${path}.${name}`);
}

for (const name of Object.getOwnPropertyNames(globalThis)) {
  paths.add(name);
  const global = missing.has(name) ? undefined : Reflect.get(globalThis, name);
  if (Object(global) !== global || global === globalThis) continue;
  // Node writes some plain functions, such as setTimeout, with the `function` keyword.
  if (typeof global === "function" && /^[a-z]/.test(name)) continue;
  list(name, global);
  if (global.prototype) list(`${name}.prototype`, global.prototype);
}
list("process.stdout", process.stdout);
list("process.stderr", process.stderr);
console.log([...paths].sort().join("\n"));
