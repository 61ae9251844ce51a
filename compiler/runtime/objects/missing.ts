// Built-ins that Node has and Unwind lacks. Looking for one ends the run, where going on with
// `undefined` would silently differ from Node.

/** For each name in missing.txt: the object that should have it, its key, and the name of that object. */
const missingMembers = newArray(0);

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
  setFlag(key, STRING_MISSING);
  arrayPush(missingMembers, holder);
  arrayPush(missingMembers, key);
  arrayPush(missingMembers, intern(substring(text, start, from)));
}

/** To be called when a lookup from `start` has found nothing. */
function refuseIfMissing(start: value, key: value): void {
  if (!isString(key) || !hasFlag(key, STRING_MISSING)) return;
  for (let i: i32 = 0; i < denseLength(missingMembers); i += 3) {
    if (!sameBits(elementAt(missingMembers, i + 1), key)) continue;
    for (let holder = start; !isNull(holder); holder = prototypeOf(holder)) {
      if (sameBits(elementAt(missingMembers, i), holder)) refuse(concat(elementAt(missingMembers, i + 2), key));
    }
  }
}

/** @cold */
function refuse(name: value): never {
  endRun(EXIT_REFUSED, flatten(`${name} is not supported`));
}
