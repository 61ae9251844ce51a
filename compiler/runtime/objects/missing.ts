// Built-ins that Node has and Unwind lacks. None may look absent, as going on with `undefined` would
// silently differ from Node. To read a missing member ends the run. A missing global reads as a
// stand-in, as stand-ins.ts explains.

/** A record for each name in missing.txt. */
const missingMembers = newArray(0);

/** The object that should have it, or a hole once the program has deleted it. */
const MISSING_HOLDER = RECORD_DATA;
const MISSING_KEY = RECORD_DATA + 8;
/** The dotted name of that object. */
const MISSING_NAME = RECORD_DATA + 16;
const MISSING_STAND_IN = RECORD_DATA + 24;

/** Reads missing.txt. It skips a name whose holder is itself missing. */
function listMissing(text: value): void {
  let start: i32 = 0;
  while (start < stringLength(text)) {
    let end = start;
    while (end < stringLength(text) && unitAt(text, end) !== 10) end++;
    if (end > start && unitAt(text, start) !== 35) listMissingName(text, start, end);
    start = end + 1;
  }
}

function listMissingName(text: value, start: i32, end: i32): void {
  let holder = globalObject;
  let from = start;
  for (let i = start; i < end; i++) {
    if (unitAt(text, i) !== 46) continue;
    holder = ownValue(holder, toKey(substring(text, from, i)));
    if (!isObject(holder)) return;
    from = i + 1;
  }
  const key = toKey(substring(text, from, end));
  if (ownFlags(holder, key) >= 0) throwTypeError(`missing.txt lists ${substring(text, start, end)}, which is there`);
  addMissing(holder, key, intern(substring(text, start, from)));
}

/** Notes that an object lacks a member. `prefix` names the object, and ends in a dot. */
function addMissing(holder: value, key: value, prefix: value): void {
  const member = newRecord(4);
  setFlag(key, STRING_MISSING);
  setFlag(holder, OBJECT_INCOMPLETE);
  storeValue(member, MISSING_HOLDER, holder);
  storeValue(member, MISSING_KEY, key);
  storeValue(member, MISSING_NAME, prefix);
  arrayPush(missingMembers, member);
}

/** The record of a member that an object itself should have, or `undefined`. */
function missingOwn(object: value, key: value): value {
  if (!hasFlag(object, OBJECT_INCOMPLETE) || !isString(key) || !hasFlag(key, STRING_MISSING)) return undefined;
  for (let i: i32 = 0; i < denseLength(missingMembers); i++) {
    const member = elementAt(missingMembers, i);
    if (sameBits(loadValue(member, MISSING_KEY), key) && sameBits(loadValue(member, MISSING_HOLDER), object))
      return member;
  }
  return undefined;
}

/** The same along a prototype chain. To be called when a lookup from `start` has found nothing. */
function missingInherited(start: value, key: value): value {
  if (!isString(key) || !hasFlag(key, STRING_MISSING)) return undefined;
  for (let holder = start; !isNull(holder); holder = prototypeOf(holder)) {
    const member = missingOwn(holder, key);
    if (!isUndefined(member)) return member;
  }
  return undefined;
}

function refuseMember(member: value): never {
  refuse(concat(loadValue(member, MISSING_NAME), loadValue(member, MISSING_KEY)));
}

/** Refuses a question about an own property that an object should have and lacks. */
function refuseIfMissing(object: value, key: value): void {
  const member = missingOwn(object, key);
  if (!isUndefined(member)) refuseMember(member);
}

/** What a read gives once it has found nothing. */
function absentValue(start: value, key: value): value {
  const member = missingInherited(start, key);
  if (isUndefined(member)) return undefined;
  // Without a flag, Node's own localStorage is undefined and warns.
  if (!sameBits(loadValue(member, MISSING_HOLDER), globalObject) || key === "localStorage") refuseMember(member);
  if (isHole(loadValue(member, MISSING_STAND_IN)))
    storeValue(member, MISSING_STAND_IN, newStandIn(key, isMissingFunction(key)));
  return loadValue(member, MISSING_STAND_IN);
}

function forgetMissing(object: value, key: value): void {
  const member = missingOwn(object, key);
  if (!isUndefined(member)) storeValue(member, MISSING_HOLDER, hole);
}

/** Adds the keys that an object should have. In Node, classes and the language's own members are not enumerable. */
function pushMissingKeys(keys: value, object: value, required: i32): void {
  const isStandard = isCallable(object) || ownFlags(object, "constructor") >= 0;
  for (let i: i32 = 0; i < denseLength(missingMembers); i++) {
    const key = loadValue(elementAt(missingMembers, i), MISSING_KEY);
    if (!sameBits(loadValue(elementAt(missingMembers, i), MISSING_HOLDER), object) || ownFlags(object, key) >= 0)
      continue;
    const isHiddenGlobal =
      sameBits(object, globalObject) && (isCapitalised(key) || key === "eval" || key === "localStorage");
    if (required === 0 || !(isStandard || isHiddenGlobal)) arrayPush(keys, key);
  }
}

/** @cold */
function refuse(name: value): never {
  endRun(EXIT_REFUSED, flatten(`${name} is not supported`));
}
