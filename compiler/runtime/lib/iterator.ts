// Iterator and its helpers.

// A lazy helper is two closures: one gives the next value or a hole, and one closes what it reads from.
const HELPER_STEP = 0;
const HELPER_CLOSE = 1;
const HELPER_RUNNING = 2;

const iteratorHelperPrototype: value = newObject(iteratorPrototype);
const iteratorWrapperPrototype: value = newObject(iteratorPrototype);

function newIteratorHelper(step: value, close: value): value {
  const helper = newInstance(KIND_ITERATOR_HELPER, iteratorHelperPrototype, 3);
  setSlot(helper, HELPER_STEP, step);
  setSlot(helper, HELPER_CLOSE, close);
  return helper;
}

function helperOver(source: value, step: value): value {
  return newIteratorHelper(step, () => opIterClose(source));
}

/** Runs one of a helper's closures. Anything but a value from its step finishes the helper. */
function resumeHelper(helper: value, slot: i32): value {
  checkReceiver(helper, KIND_ITERATOR_HELPER, slot === HELPER_STEP ? "Iterator Helper.next" : "Iterator Helper.return");
  if (slotOf(helper, HELPER_RUNNING)) throwTypeError("Generator is already running");
  if (isUndefined(slotOf(helper, HELPER_STEP))) return iterResult(undefined, true);
  setSlot(helper, HELPER_RUNNING, true);
  let done = true;
  try {
    const item = call0(slotOf(helper, slot), undefined);
    done = slot === HELPER_CLOSE || isHole(item);
    return iterResult(done ? undefined : item, done);
  } finally {
    setSlot(helper, HELPER_RUNNING, false);
    if (done) setSlot(helper, HELPER_STEP, undefined);
  }
}

defineTag(iteratorHelperPrototype, "Iterator Helper");
defineMethods(iteratorHelperPrototype, {
  next(): value {
    return resumeHelper(this, HELPER_STEP);
  },
  return(): value {
    return resumeHelper(this, HELPER_CLOSE);
  },
});

defineMethods(iteratorWrapperPrototype, {
  next(): value {
    checkReceiver(this, KIND_ITERATOR_WRAPPER, "%WrapForValidIteratorPrototype%.next");
    return call0(slotOf(this, 1), slotOf(this, 0));
  },
  return(): value {
    checkReceiver(this, KIND_ITERATOR_WRAPPER, "%WrapForValidIteratorPrototype%.return");
    const method = getMethod(slotOf(this, 0), "return");
    return isUndefined(method) ? iterResult(undefined, true) : call0(method, slotOf(this, 0));
  },
});

function checkIteratorReceiver(self: value, method: value): void {
  if (!isObject(self)) throwTypeError(`Iterator.prototype.${method} called on non-object`);
}

/** A bad argument closes the iterator before its `next` is read. */
function closeAndRethrow(iterator: value, error: value): never {
  try {
    iterator.return?.();
  } catch {
    // The first error wins.
  }
  rethrow(error);
}

function openWithCallback(self: value, callback: value, method: value): value {
  checkIteratorReceiver(self, method);
  try {
    requireCallable(callback);
  } catch (error) {
    closeAndRethrow(self, error);
  }
  return iteratorRecord(self);
}

function checkedCount(self: value, count: value, method: value): f64 {
  checkIteratorReceiver(self, method);
  try {
    const n = toNumber(count);
    if (!(n > -1)) throwRangeError(`${describe(count)} must be positive`);
    return trunc(n);
  } catch (error) {
    closeAndRethrow(self, error);
  }
}

/** Calls a function, and closes an iteration if it throws. */
function callOrClose(source: value, callback: value, a: value, b: value): value {
  try {
    return call2(callback, undefined, a, b);
  } catch (error) {
    opIterAbort(source);
    rethrow(error);
  }
}

/** The first value for which a callback's truth is as wanted, or a hole. */
function searchIterator(self: value, callback: value, wanted: boolean, method: value): value {
  const source = openWithCallback(self, callback, method);
  for (let index: f64 = 0; ; index++) {
    const item = opIterNext(source);
    if (isHole(item)) return item;
    if (opTruthy(callOrClose(source, callback, item, index)) === wanted) {
      opIterClose(source);
      return item;
    }
  }
}

/** The iterator of an iterable, or else the object itself. */
function flattenableIterator(v: value, caller: value): value {
  const method = getMethod(v, symIterator);
  const iterator = isUndefined(method) ? v : call0(method, v);
  if (!isObject(iterator)) throwTypeError(`${caller} called on non-object`);
  return iterator;
}

function flatMapIterator(source: value, callback: value): value {
  let index = 0;
  let inner: value;
  const advance = (): value => (isUndefined(inner) ? hole : opIterNext(inner));
  const open = (item: value): void => {
    const mapped = callback(item, index++);
    if (!isObject(mapped)) throwTypeError("Iterator.prototype.flatMap called on non-object");
    inner = iteratorRecord(flattenableIterator(mapped, "Iterator.prototype.flatMap"));
  };
  const step = (): value => {
    for (;;) {
      const result = callOrClose(source, advance, undefined, undefined);
      if (!isHole(result)) return result;
      const item = opIterNext(source);
      if (isHole(item)) return item;
      callOrClose(source, open, item, undefined);
    }
  };
  return newIteratorHelper(step, (): void => {
    if (!isUndefined(inner)) callOrClose(source, () => opIterClose(inner), undefined, undefined);
    opIterClose(source);
  });
}

const iteratorConstructor: value = defineConstructor(
  "Iterator",
  function (): value {
    if (isUndefined(new.target)) throwTypeError("Constructor Iterator requires 'new'");
    if (new.target === iteratorConstructor) throwTypeError("Abstract class Iterator not directly constructable");
    return newObject(prototypeFor(new.target, iteratorPrototype));
  },
  iteratorPrototype,
);

defineMethods(iteratorConstructor, {
  from(v: value): value {
    if (!isObject(v) && !isString(v)) throwTypeError("Iterator.from called on non-object");
    const iterator = flattenableIterator(v, "Iterator.from");
    const next = iterator.next;
    if (inheritsFrom(iterator, iteratorPrototype)) return iterator;
    const wrapper = newInstance(KIND_ITERATOR_WRAPPER, iteratorWrapperPrototype, 2);
    setSlot(wrapper, 0, iterator);
    setSlot(wrapper, 1, next);
    return wrapper;
  },
  concat(...iterables: value[]): value {
    const methods = newArray(0);
    for (let i: i32 = 0; i < denseLength(iterables); i++) {
      if (!isObject(iterables[i])) throwTypeError("Iterator.concat called on non-object");
      arrayPush(methods, getMethod(iterables[i], symIterator));
      if (isUndefined(methods[i])) throwTypeError(`${describe(iterables[i])} is not iterable`);
    }
    let opened = 0;
    let source: value;
    const step = (): value => {
      for (;;) {
        const item = isUndefined(source) ? hole : opIterNext(source);
        if (!isHole(item) || opened === denseLength(methods)) return item;
        const iterator = call0(methods[opened], iterables[opened++]);
        if (!isObject(iterator)) throwTypeError("Result of the Symbol.iterator method is not an object");
        source = iteratorRecord(iterator);
      }
    };
    return newIteratorHelper(step, (): void => {
      if (!isUndefined(source)) opIterClose(source);
    });
  },
});

/** Assigning to an inherited `constructor` or tag makes an own property, as if the accessor were not there. */
function setOverIteratorPrototype(self: value, key: value, v: value): void {
  if (!isObject(self) || self === iteratorPrototype) {
    throwTypeError(`Cannot assign to read only property '${describe(key)}' of object '${describe(self)}'`);
  }
  if (hasOwnKey(self, key)) setProperty(self, key, v);
  else createDataProperty(self, key, v);
}

defineMethods(iteratorPrototype, {
  get constructor(): value {
    return iteratorConstructor;
  },
  set constructor(v: value) {
    setOverIteratorPrototype(this, "constructor", v);
  },
  get [symToStringTag](): value {
    return "Iterator";
  },
  set [symToStringTag](v: value) {
    setOverIteratorPrototype(this, symToStringTag, v);
  },
  reduce(callback: value, initial: value = undefined): value {
    const seeded = argumentCount() > 1;
    const source = openWithCallback(this, callback, "reduce");
    let result = seeded ? initial : opIterNext(source);
    if (isHole(result)) throwTypeError("Reduce of a done iterator with no initial value");
    let index = seeded ? 0 : 1;
    const combine = (sum: value, item: value): value => callback(sum, item, index++);
    for (let item = opIterNext(source); !isHole(item); item = opIterNext(source)) {
      result = callOrClose(source, combine, result, item);
    }
    return result;
  },
  toArray(): value {
    checkIteratorReceiver(this, "toArray");
    return opIterRest(iteratorRecord(this));
  },
  forEach(callback: value): void {
    const source = openWithCallback(this, callback, "forEach");
    let index: f64 = 0;
    for (let item = opIterNext(source); !isHole(item); item = opIterNext(source)) {
      callOrClose(source, callback, item, index++);
    }
  },
  some(callback: value): value {
    return !isHole(searchIterator(this, callback, true, "some"));
  },
  every(callback: value): value {
    return isHole(searchIterator(this, callback, false, "every"));
  },
  find(callback: value): value {
    const item = searchIterator(this, callback, true, "find");
    return isHole(item) ? undefined : item;
  },
  map(callback: value): value {
    const source = openWithCallback(this, callback, "map");
    let index = 0;
    return helperOver(source, (): value => {
      const item = opIterNext(source);
      return isHole(item) ? item : callOrClose(source, callback, item, index++);
    });
  },
  filter(callback: value): value {
    const source = openWithCallback(this, callback, "filter");
    let index = 0;
    return helperOver(source, (): value => {
      for (;;) {
        const item = opIterNext(source);
        if (isHole(item) || callOrClose(source, callback, item, index++)) return item;
      }
    });
  },
  take(count: value): value {
    let remaining: value = checkedCount(this, count, "take");
    const source = iteratorRecord(this);
    return helperOver(source, (): value => {
      if (remaining-- > 0) return opIterNext(source);
      opIterClose(source);
      return hole;
    });
  },
  drop(count: value): value {
    let remaining: value = checkedCount(this, count, "drop");
    const source = iteratorRecord(this);
    return helperOver(source, (): value => {
      for (; remaining > 0; remaining--) if (isHole(stepIteration(source, false))) return hole;
      return opIterNext(source);
    });
  },
  flatMap(callback: value): value {
    return flatMapIterator(openWithCallback(this, callback, "flatMap"), callback);
  },
});
