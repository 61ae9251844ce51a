// The iterators of arrays and strings, and what all iterators inherit.

const ITERATE_KEYS = 0;
const ITERATE_VALUES = 1;
const ITERATE_ENTRIES = 2;

// The slots of a built-in iterator. Its mode is its CELL_STATE.
/** `undefined` once the iterator is done. */
const CURSOR_SOURCE = 0;
const CURSOR_POSITION = 1;

function newCursor(root: value, kind: i32, source: value, mode: i32): value {
  const iterator = objectWithShape(root, kind, OBJECT_SLOTS + 16);
  storeU8(iterator, CELL_STATE, mode);
  setSlot(iterator, CURSOR_SOURCE, source);
  setSlot(iterator, CURSOR_POSITION, 0);
  return iterator;
}

function iteratorMode(iterator: value): i32 {
  return loadU8(iterator, CELL_STATE);
}

/** Makes the prototype for a kind of built-in iterator, and gives the root shape of its instances. */
function defineCursor(kind: i32, tag: value): value {
  const prototype = newPrototype(iteratorPrototype);
  const method = `${tag}.prototype.next`;
  defineMethods(prototype, {
    next(): value {
      checkReceiver(this, kind, method);
      return stepResult(stepBuiltinIterator(this));
    },
  });
  defineTag(prototype, tag);
  markBuiltinNext(prototype, kind);
  return instanceShape(kind, prototype, 2);
}

/** The next value, or a hole at the end. */
function stepBuiltinIterator(iterator: value): value {
  const source = slotOf(iterator, CURSOR_SOURCE);
  if (isUndefined(source)) return hole;
  let v = hole;
  if (kindOf(iterator) === KIND_ARRAY_ITERATOR) v = stepArrayIterator(iterator, source);
  else if (kindOf(iterator) === KIND_STRING_ITERATOR) v = stepStringIterator(iterator, source);
  else v = stepTableIterator(iterator);
  if (isHole(v)) setSlot(iterator, CURSOR_SOURCE, undefined);
  return v;
}

function stepArrayIterator(iterator: value, array: value): value {
  const index = asNumber(slotOf(iterator, CURSOR_POSITION));
  const length: f64 =
    kindOf(array) === KIND_TYPED_ARRAY ? usableLength(array, "Array Iterator.prototype.next") : lengthOf(array);
  if (index >= length) return hole;
  setSlot(iterator, CURSOR_POSITION, index + 1);
  if (iteratorMode(iterator) === ITERATE_KEYS) return index;
  const element = opGetKey(array, index);
  return iteratorMode(iterator) === ITERATE_VALUES ? element : [index, element];
}

function stepStringIterator(iterator: value, flat: value): value {
  const index = toI32(asNumber(slotOf(iterator, CURSOR_POSITION)));
  if (index >= stringLength(flat)) return hole;
  const paired = index + 1 < stringLength(flat) && isSurrogatePair(unitAt(flat, index), unitAt(flat, index + 1));
  const end = index + 1 + toI32(paired);
  setSlot(iterator, CURSOR_POSITION, end);
  return substring(flat, index, end);
}

const arrayIteratorShape = defineCursor(KIND_ARRAY_ITERATOR, "Array Iterator");
const arrayIteratorPrototype = loadValue(arrayIteratorShape, SHAPE_PROTOTYPE);
const arrayIteratorNext = arrayIteratorPrototype.next;
const stringIteratorShape = defineCursor(KIND_STRING_ITERATOR, "String Iterator");

function newArrayIterator(arrayLike: value, mode: i32): value {
  return newCursor(arrayIteratorShape, KIND_ARRAY_ITERATOR, toObject(arrayLike), mode);
}

defineMethods(arrayPrototype, {
  keys(): value {
    return newArrayIterator(this, ITERATE_KEYS);
  },
  values(): value {
    return newArrayIterator(this, ITERATE_VALUES);
  },
  entries(): value {
    return newArrayIterator(this, ITERATE_ENTRIES);
  },
});
const arrayValues = arrayPrototype.values;
defineOwn(arrayPrototype, symIterator, arrayValues, HIDDEN);

defineMethods(stringPrototype, {
  [symIterator](): value {
    if (isNullish(this)) throwTypeError("String.prototype[Symbol.iterator] called on null or undefined");
    return newCursor(stringIteratorShape, KIND_STRING_ITERATOR, flatten(toStringValue(this)), ITERATE_VALUES);
  },
});

defineMethods(iteratorPrototype, {
  [symIterator](): value {
    return this;
  },
  [symDispose](): void {
    const method = getMethod(this, "return");
    if (!isUndefined(method)) call0(method, this);
  },
});

defineMethods(asyncIteratorPrototype, {
  [symAsyncIterator](): value {
    return this;
  },
  async [symAsyncDispose](): Promise<void> {
    const method = getMethod(this, "return");
    if (!isUndefined(method)) await call0(method, this);
  },
});
