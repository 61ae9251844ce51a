// A stand-in takes the place of a missing global. Libraries probe for such things, so `typeof` and a
// test can look at it. It is a proxy with a name for a handler, and ends the run when it is used.

function newStandIn(name: value, isFunction: boolean): value {
  return newProxy(isFunction ? class {} : {}, name);
}

function isCapitalised(key: value): boolean {
  return unitAt(key, 0) < 97;
}

function isMissingFunction(name: value): boolean {
  if (!isCapitalised(name)) return name === "eval" || name === "fetch";
  return name !== "Intl" && name !== "Atomics" && name !== "WebAssembly";
}

/** Whether a stand-in's name is that of a class of which a program can have no instance. */
function isMissingClass(name: value): boolean {
  return isCapitalised(name) && isMissingFunction(name) && name !== "Performance";
}

const hasNoInstances: value = (_candidate: value): value => false;

/** The functions that libraries set aside as they start, by the global that has them. */
const probedFunctions: value = {
  Buffer: ["alloc", "allocUnsafe", "byteLength", "compare", "concat", "from"],
  Intl: ["Collator", "DateTimeFormat", "ListFormat", "NumberFormat", "PluralRules", "RelativeTimeFormat", "Segmenter"],
  crypto: ["getRandomValues", "randomUUID"],
};

function isProbedFunction(holder: value, key: value): boolean {
  const keys = ownData(probedFunctions, holder) ?? [];
  for (let i: i32 = 0; i < denseLength(keys); i++) if (elementAt(keys, i) === key) return true;
  return false;
}

/** What can be read of a stand-in without using it. Any other member ends the run. */
function standInMember(name: value, target: value, key: value): value {
  if (sameBits(key, symHasInstance) && isMissingClass(name)) return hasNoInstances;
  if (name === "Buffer" && key === "isBuffer") return hasNoInstances;
  if (!isProbedFunction(name, key)) refuse(name);
  if (ownFlags(target, key) < 0) defineOwn(target, key, newStandIn(intern(flatten(`${name}.${key}`)), true), HIDDEN);
  return ownValue(target, key);
}
