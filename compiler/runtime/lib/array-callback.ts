// Array's methods that call a function for each element.

const VISIT_FOR_EACH = 0;
const VISIT_MAP = 1;
const VISIT_FILTER = 2;
const VISIT_SOME = 3;
const VISIT_EVERY = 4;

function visitElements(list: value, callback: value, self: value, visit: i32): value {
  const length = lengthOf(list);
  requireCallable(callback);
  let result: value;
  if (visit === VISIT_MAP) result = speciesArray(list, length);
  else if (visit === VISIT_FILTER) result = speciesArray(list, 0);
  else if (visit !== VISIT_FOR_EACH) result = visit === VISIT_EVERY;
  let kept: f64 = 0;
  for (let index: f64 = 0; index < length; index++) {
    let item = storedElement(list, index);
    if (isHole(item)) item = lookUpElement(list, index);
    if (isHole(item)) continue;
    setArgument(0, item);
    setArgument(1, index);
    setArgument(2, list);
    const answer = invoke(callback, self, 3);
    if (visit === VISIT_MAP && isFastArray(result) && index < arrayLength(result)) {
      setElementAt(result, toI32(index), answer);
    } else if (visit === VISIT_MAP) createElement(result, index, answer);
    else if (visit === VISIT_FILTER && answer) createElement(result, kept++, item);
    else if (visit >= VISIT_SOME && opTruthy(answer) === (visit === VISIT_SOME)) return visit === VISIT_SOME;
  }
  return result;
}

function findElement(list: value, callback: value, self: value, backward: boolean, wantIndex: boolean): value {
  const length = lengthOf(list);
  requireCallable(callback);
  for (let n: f64 = 0; n < length; n++) {
    const index: f64 = backward ? length - 1 - n : n;
    const item = elementOrUndefined(list, index);
    if (call3(callback, self, item, index, list)) return wantIndex ? index : item;
  }
  return wantIndex ? -1 : undefined;
}

/** The initial value is a hole if there is none. */
function reduceElements(list: value, callback: value, initial: value, backward: boolean): value {
  const length = lengthOf(list);
  requireCallable(callback);
  let result = initial;
  for (let n: f64 = 0; n < length; n++) {
    const index: f64 = backward ? length - 1 - n : n;
    const item = elementOrHole(list, index);
    if (!isHole(item)) result = isHole(result) ? item : call4(callback, undefined, result, item, index, list);
  }
  if (isHole(result)) throwTypeError("Reduce of empty array with no initial value");
  return result;
}

/**
 * Adds a list's elements to a result from a position on, and returns the next position.
 * @recursive
 */
function flattenInto(result: value, at: f64, list: value, length: f64, depth: f64, callback: value, self: value): f64 {
  let next: f64 = at;
  for (let index: f64 = 0; index < length; index++) {
    let item = elementOrHole(list, index);
    if (isHole(item)) continue;
    if (!isUndefined(callback)) item = call3(callback, self, item, index, list);
    if (depth > 0 && isArrayOrProxy(item))
      next = flattenInto(result, next, item, lengthOf(item), depth - 1, undefined, self);
    else createElement(result, next++, item);
  }
  return next;
}

defineMethods(arrayPrototype, {
  find(callback: value, self: value = undefined): value {
    return findElement(thisArrayLike(this, "find"), callback, self, false, false);
  },
  findIndex(callback: value, self: value = undefined): value {
    return findElement(thisArrayLike(this, "findIndex"), callback, self, false, true);
  },
  findLast(callback: value, self: value = undefined): value {
    return findElement(thisArrayLike(this, "findLast"), callback, self, true, false);
  },
  findLastIndex(callback: value, self: value = undefined): value {
    return findElement(thisArrayLike(this, "findLastIndex"), callback, self, true, true);
  },
  forEach(callback: value, self: value = undefined): value {
    return visitElements(thisArrayLike(this, "forEach"), callback, self, VISIT_FOR_EACH);
  },
  filter(callback: value, self: value = undefined): value {
    return visitElements(thisArrayLike(this, "filter"), callback, self, VISIT_FILTER);
  },
  map(callback: value, self: value = undefined): value {
    return visitElements(thisArrayLike(this, "map"), callback, self, VISIT_MAP);
  },
  every(callback: value, self: value = undefined): value {
    return visitElements(thisArrayLike(this, "every"), callback, self, VISIT_EVERY);
  },
  some(callback: value, self: value = undefined): value {
    return visitElements(thisArrayLike(this, "some"), callback, self, VISIT_SOME);
  },
  reduce(callback: value, initial: value = undefined): value {
    return reduceElements(thisArrayLike(this, "reduce"), callback, argumentCount() > 1 ? initial : hole, false);
  },
  reduceRight(callback: value, initial: value = undefined): value {
    return reduceElements(thisArrayLike(this, "reduceRight"), callback, argumentCount() > 1 ? initial : hole, true);
  },
  flat(levels: value = 1): value {
    const list = thisArrayLike(this, "flat");
    const length = lengthOf(list);
    const depth = toInteger(levels);
    const result = speciesArray(list, 0);
    flattenInto(result, 0, list, length, depth, undefined, undefined);
    return result;
  },
  flatMap(callback: value, self: value = undefined): value {
    const list = thisArrayLike(this, "flatMap");
    const length = lengthOf(list);
    requireCallable(callback);
    const result = speciesArray(list, 0);
    flattenInto(result, 0, list, length, 1, callback, self);
    return result;
  },
});
