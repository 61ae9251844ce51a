// Array's methods that change their receiver.

/** Removes the first or last element. */
function removeEnd(list: value, first: boolean): value {
  const length = lengthOf(list);
  if (length === 0) {
    writeLength(list, 0);
    return undefined;
  }
  const index: f64 = first ? 0 : length - 1;
  const item = elementOrUndefined(list, index);
  replaceElements(list, length, index, 1, undefined);
  return item;
}

defineMethods(arrayPrototype, {
  copyWithin(target: value, start: value, end: value = undefined): value {
    const list = thisArrayLike(this, "copyWithin");
    const length = lengthOf(list);
    const to = relativeIndex(target, length, 0);
    const from = relativeIndex(start, length, 0);
    const count = clampTo(relativeIndex(end, length, length) - from, length - to);
    moveElements(list, from, to, count, from < to && to < from + count);
    return list;
  },
  fill(item: value, start: value = undefined, end: value = undefined): value {
    const list = thisArrayLike(this, "fill");
    const length = lengthOf(list);
    const from = relativeIndex(start, length, 0);
    const to = relativeIndex(end, length, length);
    if (isMovableArray(list) && to <= arrayLength(list)) {
      for (let i: i32 = toI32(from); i < toI32(to); i++) setElementAt(list, i, item);
    } else {
      for (let index: f64 = from; index < to; index++) list[index] = item;
    }
    return list;
  },
  pop(): value {
    if (isFastArray(this) && denseLength(this) > 0 && !isHole(lastElement(this))) {
      const item = lastElement(this);
      dropLastElement(this);
      return item;
    }
    return removeEnd(thisArrayLike(this, "pop"), false);
  },
  push(item: value): value {
    if (argumentCount() === 1 && isFastArray(this) && !inheritsElements()) {
      arrayPush(this, item);
      return denseLength(this);
    }
    const items = opRest(0, argumentCount());
    const list = thisArrayLike(this, "push");
    const length = lengthOf(list);
    return replaceElements(list, length, length, 0, items);
  },
  reverse(): value {
    const list = thisArrayLike(this, "reverse");
    let high: f64 = lengthOf(list) - 1;
    for (let low: f64 = 0; low < high; low++) {
      const first = elementOrHole(list, low);
      const last = elementOrHole(list, high);
      if (!isHole(first) || !isHole(last)) {
        writeElement(list, low, last);
        writeElement(list, high, first);
      }
      high--;
    }
    return list;
  },
  shift(): value {
    // Moving a hole down would have to ask the prototypes for it.
    if (isFastArray(this) && denseLength(this) > 0 && !isHole(elementAt(this, 0)) && !inheritsElements()) {
      const item = elementAt(this, 0);
      dropFirstElement(this);
      return item;
    }
    return removeEnd(thisArrayLike(this, "shift"), true);
  },
  unshift(_first: value): value {
    const items = opRest(0, argumentCount());
    const list = thisArrayLike(this, "unshift");
    return replaceElements(list, lengthOf(list), 0, 0, items);
  },
  splice(start: value, count: value, ...items: value[]): value {
    const list = thisArrayLike(this, "splice");
    const length = lengthOf(list);
    const from = relativeIndex(start, length, 0);
    const removed = removedCount(argumentCount(), count, length - from);
    checkGrownLength(length - removed + toF64(denseLength(items)));
    const result = speciesArray(list, removed);
    copyElements(result, 0, list, from, from + removed, false);
    writeLength(result, removed);
    replaceElements(list, length, from, removed, items);
    return result;
  },
});
