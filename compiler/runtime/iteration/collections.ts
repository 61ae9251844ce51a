// Map and Set. Each has one slot, its table. A set's entries have their key as their value too.

/** @inline */
function tableOf(collection: value): value {
  return slotOf(collection, 0);
}

function newCollection(kind: i32, prototype: value, flags: i32): value {
  const collection = newInstance(kind, prototype, 1);
  const table = newTable(4, flags);
  setSlot(collection, 0, table);
  return collection;
}

/** The entry for any value, or zero. It holds until the collection changes. @inline */
function lookUp(collection: value, v: value): ptr {
  const key = tableKey(v);
  return findEntry(tableOf(collection), key);
}

function putEntry(collection: value, name: value, v: value): void {
  const key = tableKey(name);
  const entry = findEntry(tableOf(collection), key);
  if (entry !== 0) {
    storeValue(entry, ENTRY_VALUE, v);
    return;
  }
  const table = addEntry(tableOf(collection), key, v, 0);
  setSlot(collection, 0, table);
}

function addMember(set: value, v: value): void {
  const key = tableKey(v);
  if (findEntry(tableOf(set), key) !== 0) return;
  const table = addEntry(tableOf(set), key, key, 0);
  setSlot(set, 0, table);
}

/** @inline */
function entryValue(entry: ptr): value {
  return entry === 0 ? undefined : loadValue(entry, ENTRY_VALUE);
}

function deleteEntry(collection: value, key: value): boolean {
  const entry = lookUp(collection, key);
  if (entry === 0) return false;
  removeEntry(tableOf(collection), entry);
  // Iteration steps over removed entries, so a table that is mostly gaps is made afresh.
  const table = tableOf(collection);
  if (loadI32(table, TABLE_USED) > (loadI32(table, TABLE_LIVE) << 2) + 8) {
    const smaller = rebuildTable(table);
    setSlot(collection, 0, smaller);
  }
  return true;
}

/** @inline */
function sizeOf(collection: value): i32 {
  return loadI32(tableOf(collection), TABLE_LIVE);
}

function clearCollection(collection: value): void {
  const table = clearTable(tableOf(collection));
  setSlot(collection, 0, table);
}

/** Passes each item of an iterable to a new collection's `add`, or each pair to its `set`. */
function fillCollection(collection: value, iterable: value, adderName: value): value {
  if (isNullish(iterable)) return collection;
  const adder = getProperty(collection, adderName);
  if (!isCallable(adder)) {
    throwTypeError(
      `'${describe(adder)}' returned for property '${adderName}' of object '${describe(collection)}' is not a function`,
    );
  }
  for (const item of iterable) {
    if (sameBits(adderName, "add")) call1(adder, collection, item);
    else if (isObject(item)) call2(adder, collection, item[0], item[1]);
    else throwTypeError(`Iterator value ${describe(item)} is not an entry object`);
  }
  return collection;
}

const mapIteratorShape = defineCursor(KIND_MAP_ITERATOR, "Map Iterator");
const setIteratorShape = defineCursor(KIND_SET_ITERATOR, "Set Iterator");

function iterateCollection(collection: value, mode: i32): value {
  if (kindOf(collection) === KIND_MAP) return newCursor(mapIteratorShape, KIND_MAP_ITERATOR, tableOf(collection), mode);
  return newCursor(setIteratorShape, KIND_SET_ITERATOR, tableOf(collection), mode);
}

/** Moves an iterator that is not done past its next entry and gives that, or zero at the end. */
function nextEntry(iterator: value): ptr {
  let table = slotOf(iterator, CURSOR_SOURCE);
  let position = toI32(asNumber(slotOf(iterator, CURSOR_POSITION)));
  while (loadI32(table, TABLE_SUCCESSOR) !== 0) {
    position = positionInSuccessor(table, position);
    table = cellAt(table, TABLE_SUCCESSOR);
    setSlot(iterator, CURSOR_SOURCE, table);
  }
  const used = loadI32(table, TABLE_USED);
  const fromFirst = position <= loadI32(table, TABLE_FIRST);
  if (fromFirst) position = loadI32(table, TABLE_FIRST);
  while (position < used && isHole(loadValue(entryAt(table, position), ENTRY_KEY))) position++;
  // A cache that evicts its oldest key would otherwise step over the same gaps each time.
  if (fromFirst) storeI32(table, TABLE_FIRST, position);
  if (position >= used) return 0;
  setSlot(iterator, CURSOR_POSITION, position + 1);
  return entryAt(table, position);
}

function stepTableIterator(iterator: value): value {
  const entry = nextEntry(iterator);
  if (entry === 0) return hole;
  if (iteratorMode(iterator) === ITERATE_KEYS) return loadValue(entry, ENTRY_KEY);
  if (iteratorMode(iterator) === ITERATE_VALUES) return loadValue(entry, ENTRY_VALUE);
  return [loadValue(entry, ENTRY_KEY), loadValue(entry, ENTRY_VALUE)];
}

function forEachEntry(collection: value, callback: value, self: value): void {
  requireCallable(callback);
  const iterator = iterateCollection(collection, ITERATE_ENTRIES);
  for (let entry = nextEntry(iterator); entry !== 0; entry = nextEntry(iterator)) {
    call3(callback, self, loadValue(entry, ENTRY_VALUE), loadValue(entry, ENTRY_KEY), collection);
  }
}

/** The keys and values that an iterator has yet to give, in turn. It does not move the iterator. */
function iteratorEntries(iterator: value): value {
  const flat = newArray(0);
  if (isUndefined(slotOf(iterator, CURSOR_SOURCE))) return flat;
  const copy = newCursor(mapIteratorShape, KIND_MAP_ITERATOR, slotOf(iterator, CURSOR_SOURCE), ITERATE_ENTRIES);
  setSlot(copy, CURSOR_POSITION, slotOf(iterator, CURSOR_POSITION));
  for (let entry = nextEntry(copy); entry !== 0; entry = nextEntry(copy)) {
    arrayPush(flat, loadValue(entry, ENTRY_KEY));
    arrayPush(flat, loadValue(entry, ENTRY_VALUE));
  }
  return flat;
}

function collectionEntries(collection: value): value {
  return iteratorEntries(iterateCollection(collection, ITERATE_ENTRIES));
}

/** Defines the methods that Map and Set have in common. */
function defineCollectionMethods(prototype: value, kind: i32, name: value): void {
  const prefix = `${name}.prototype.`;
  const check = (self: value, method: value): value => {
    if (!hasKind(self, kind)) throwIncompatible(self, prefix + method);
    return self;
  };
  defineMethods(prototype, {
    has(key: value): value {
      return lookUp(hasKind(this, kind) ? this : check(this, "has"), key) !== 0;
    },
    delete(key: value): value {
      return deleteEntry(hasKind(this, kind) ? this : check(this, "delete"), key);
    },
    get size(): value {
      return sizeOf(hasKind(this, kind) ? this : check(this, "size"));
    },
    clear(): void {
      clearCollection(check(this, "clear"));
    },
    forEach(callback: value, self: value = undefined): void {
      forEachEntry(check(this, "forEach"), callback, self);
    },
    entries(): value {
      return iterateCollection(check(this, "entries"), ITERATE_ENTRIES);
    },
    keys(): value {
      return iterateCollection(check(this, "keys"), ITERATE_KEYS);
    },
    values(): value {
      return iterateCollection(check(this, "values"), ITERATE_VALUES);
    },
  });
  defineTag(prototype, name);
}

function getOrInsert(map: value, key: value, v: value): value {
  const entry = lookUp(map, key);
  if (entry !== 0) return entryValue(entry);
  putEntry(map, key, v);
  return v;
}

function getOrInsertComputed(map: value, key: value, compute: value): value {
  requireCallable(compute);
  const entry = lookUp(map, key);
  if (entry !== 0) return entryValue(entry);
  const v = compute(tableKey(key));
  putEntry(map, key, v);
  return v;
}

const mapPrototype = newPrototype(objectPrototype);
const mapConstructor = defineConstructor(
  "Map",
  function (iterable: value = undefined): value {
    return fillCollection(
      newCollection(KIND_MAP, requiredPrototype(new.target, mapPrototype, "Map"), 0),
      iterable,
      "set",
    );
  },
  mapPrototype,
);
defineSpecies(mapConstructor);
defineMethods(mapConstructor, {
  groupBy(items: value, keyOf: value): value {
    if (isNullish(items)) throwTypeError("Map.groupBy called on null or undefined");
    requireCallable(keyOf);
    const groups = newCollection(KIND_MAP, mapPrototype, 0);
    let index: f64 = 0;
    for (const item of items) {
      const key = keyOf(item, index);
      index += 1;
      if (lookUp(groups, key) === 0) putEntry(groups, key, newArray(0));
      arrayPush(entryValue(lookUp(groups, key)), item);
    }
    return groups;
  },
});
defineMethods(mapPrototype, {
  get(key: value): value {
    checkReceiver(this, KIND_MAP, "Map.prototype.get");
    return entryValue(lookUp(this, key));
  },
  set(key: value, v: value): value {
    checkReceiver(this, KIND_MAP, "Map.prototype.set");
    putEntry(this, key, v);
    return this;
  },
  getOrInsert(key: value, v: value): value {
    checkReceiver(this, KIND_MAP, "Map.prototype.getOrInsert");
    return getOrInsert(this, key, v);
  },
  getOrInsertComputed(key: value, compute: value): value {
    checkReceiver(this, KIND_MAP, "Map.prototype.getOrInsertComputed");
    return getOrInsertComputed(this, key, compute);
  },
});
defineCollectionMethods(mapPrototype, KIND_MAP, "Map");
defineOwn(mapPrototype, symIterator, mapPrototype.entries, HIDDEN);

const setPrototypeObject = newPrototype(objectPrototype);
defineSpecies(
  defineConstructor(
    "Set",
    function (iterable: value = undefined): value {
      const prototype = requiredPrototype(new.target, setPrototypeObject, "Set");
      return fillCollection(newCollection(KIND_SET, prototype, 0), iterable, "add");
    },
    setPrototypeObject,
  ),
);
defineMethods(setPrototypeObject, {
  add(v: value): value {
    checkReceiver(this, KIND_SET, "Set.prototype.add");
    addMember(this, v);
    return this;
  },
});
defineCollectionMethods(setPrototypeObject, KIND_SET, "Set");
defineOwn(setPrototypeObject, "keys", setPrototypeObject.values, HIDDEN);
defineOwn(setPrototypeObject, symIterator, setPrototypeObject.values, HIDDEN);
