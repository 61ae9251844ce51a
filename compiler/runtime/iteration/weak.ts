// WeakMap, WeakSet and WeakRef. All three hold a weak table, and a WeakRef's has one entry.

function canBeHeldWeakly(v: value): boolean {
  return isObject(v) || (isSymbol(v) && !isRegistered(v));
}

function checkWeakMapKey(map: value, key: value, method: value): void {
  checkReceiver(map, KIND_WEAK_MAP, method);
  if (!canBeHeldWeakly(key)) throwTypeError("Invalid value used as weak map key");
}

/** Makes WeakMap or WeakSet with the methods that both have, and gives its prototype. */
function defineWeakCollection(kind: i32, name: value, adder: value): value {
  const prototype = newPrototype(objectPrototype);
  defineConstructor(
    name,
    function (iterable: value = undefined): value {
      const collection = newCollection(kind, requiredPrototype(new.target, prototype, name), TABLE_WEAK);
      return fillCollection(collection, iterable, adder);
    },
    prototype,
  );
  defineMethods(prototype, {
    has(key: value): value {
      if (!hasKind(this, kind)) throwIncompatible(this, `${name}.prototype.has`);
      return lookUp(this, key) !== 0;
    },
    delete(key: value): value {
      if (!hasKind(this, kind)) throwIncompatible(this, `${name}.prototype.delete`);
      return deleteEntry(this, key);
    },
  });
  defineTag(prototype, name);
  return prototype;
}

defineMethods(defineWeakCollection(KIND_WEAK_MAP, "WeakMap", "set"), {
  get(key: value): value {
    checkReceiver(this, KIND_WEAK_MAP, "WeakMap.prototype.get");
    return entryValue(lookUp(this, key));
  },
  set(key: value, v: value): value {
    checkWeakMapKey(this, key, "WeakMap.prototype.set");
    putEntry(this, key, v);
    return this;
  },
  getOrInsert(key: value, v: value): value {
    checkWeakMapKey(this, key, "WeakMap.prototype.getOrInsert");
    return getOrInsert(this, key, v);
  },
  getOrInsertComputed(key: value, compute: value): value {
    checkWeakMapKey(this, key, "WeakMap.prototype.getOrInsertComputed");
    return getOrInsertComputed(this, key, compute);
  },
});

defineMethods(defineWeakCollection(KIND_WEAK_SET, "WeakSet", "add"), {
  add(v: value): value {
    checkReceiver(this, KIND_WEAK_SET, "WeakSet.prototype.add");
    if (!canBeHeldWeakly(v)) throwTypeError("Invalid value used in weak set");
    addMember(this, v);
    return this;
  },
});

/** The targets that a WeakRef was given or gave out in this job, which live until it ends. */
let keptObjects: value = hole;

function keepDuringJob(target: value): value {
  if (isHole(keptObjects)) keptObjects = newTable(4, 0);
  if (findEntry(keptObjects, target) === 0) keptObjects = addEntry(keptObjects, target, undefined, 0);
  return target;
}

function releaseKeptObjects(): void {
  keptObjects = hole;
}

function weakRefTarget(ref: value): value {
  const target = loadValue(entryAt(tableOf(ref), 0), ENTRY_KEY);
  return isHole(target) ? undefined : target;
}

const weakRefPrototype = newPrototype(objectPrototype);
defineConstructor(
  "WeakRef",
  function (target: value): value {
    const prototype = requiredPrototype(new.target, weakRefPrototype, "WeakRef");
    if (!canBeHeldWeakly(target)) throwTypeError("WeakRef: invalid target");
    const ref = newCollection(KIND_WEAK_REF, prototype, TABLE_WEAK);
    addMember(ref, keepDuringJob(target));
    return ref;
  },
  weakRefPrototype,
);
defineMethods(weakRefPrototype, {
  deref(): value {
    checkReceiver(this, KIND_WEAK_REF, "WeakRef.prototype.deref");
    const target = weakRefTarget(this);
    return isUndefined(target) ? target : keepDuringJob(target);
  },
});
defineTag(weakRefPrototype, "WeakRef");

/** Whether the program has called `gc()` since the registries were last cleaned up. */
let askedToCollect: boolean = false;

function opCollect(): void {
  askedToCollect = true;
  releaseKeptObjects();
  collect();
}
