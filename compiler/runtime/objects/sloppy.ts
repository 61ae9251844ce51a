// The operations of sloppy code, where an assignment or a deletion that fails does so without an error.

/** @inline */
function opSetSloppy(target: value, key: value, v: value, site: ptr): void {
  if (siteMatches(site, target)) writeThroughSite(target, v, site);
  else writeThroughOlder(target, key, v, site, ACCESS_SLOPPY);
}

/** @inline */
function opSetIndexSloppy(target: value, index: i32, v: value): void {
  assignIndex(target, index, v, false);
}

/** @inline */
function opSetKeySloppy(target: value, key: value, v: value): void {
  const x = asNumber(key);
  const index = toI32(x);
  if (toF64(index) === x) assignIndex(target, index, v, false);
  else setKeySlowly(target, key, v, false);
}

function opSuperSetSloppy(home: value, key: value, receiver: value, v: value): void {
  assignThroughSuper(home, key, receiver, v, false);
}

function opDeleteSloppy(target: value, name: value): boolean {
  return tryDelete(toObject(target), toKey(name), false);
}

/** @inline */
function opSloppyThis(v: value): value {
  if (isObject(v)) return v;
  return isNullish(v) ? globalObject : toObject(v);
}

function opToObject(v: value): value {
  return toObject(v);
}

const symUnscopables = newSymbol("Symbol.unscopables");

function opWithHas(object: value, name: value): boolean {
  if (!hasProperty(object, name)) return false;
  const hidden = getProperty(object, symUnscopables);
  return !isObject(hidden) || !getProperty(hidden, name);
}
