// Tim Peters's merge sort. It compares the same pairs in the same order as V8's, so a comparison that
// prints, counts or contradicts itself gives Node's result.

const GALLOP_WINS = 7;
const SHORTEST_WITH_RUNS = 8;

interface Sorting {
  items: value;
  comparison: value;
  /** How many wins in a row start a gallop. It adapts to the data. */
  patience: value;
}

function sortsBefore(comparison: value, a: value, b: value): boolean {
  if (isUndefined(comparison)) return compareStrings(flatText(a), flatText(b)) < 0;
  return toNumber(call2(comparison, undefined, a, b)) < 0;
}

/** Finds the end of the run that starts at `low`, and reverses the run if it descends. */
function findSortedRun(items: value, comparison: value, low: i32): i32 {
  let end: i32 = low + 1;
  if (end === denseLength(items)) return end;
  const descends = sortsBefore(comparison, elementAt(items, end), elementAt(items, low));
  end++;
  while (
    end < denseLength(items) &&
    sortsBefore(comparison, elementAt(items, end), elementAt(items, end - 1)) === descends
  ) {
    end++;
  }
  for (let i: i32 = 0; descends && 2 * i < end - low - 1; i++) {
    const item = elementAt(items, low + i);
    setElementAt(items, low + i, elementAt(items, end - 1 - i));
    setElementAt(items, end - 1 - i, item);
  }
  return end;
}

/** Extends the sorted range from `low` to `sorted` up to `end`, by binary insertion. */
function extendRun(items: value, comparison: value, low: i32, sorted: i32, end: i32): void {
  for (let next: i32 = sorted; next < end; next++) {
    const item = elementAt(items, next);
    let left: i32 = low;
    let right: i32 = next;
    while (left < right) {
      const middle = (left + right) >> 1;
      if (sortsBefore(comparison, item, elementAt(items, middle))) right = middle;
      else left = middle + 1;
    }
    memCopy(elementsOf(items) + 8 * left + 8, elementsOf(items) + 8 * left, 8 * (next - left));
    setElementAt(items, left, item);
  }
}

/** Whether an element goes before a key. Equal ones do if they come from the earlier run. */
function precedesKey(comparison: value, item: value, key: value, earlier: boolean): boolean {
  return earlier ? !sortsBefore(comparison, key, item) : sortsBefore(comparison, item, key);
}

/** Counts the elements of a run that go before a key, by doubling steps from one end and then halving. */
function gallop(comparison: value, list: value, base: i32, length: i32, key: value, earlier: boolean, step: i32): i32 {
  const hint: i32 = step > 0 ? 0 : length - 1;
  const rightward = precedesKey(comparison, elementAt(list, base + hint), key, earlier);
  const direction: i32 = rightward ? 1 : -1;
  const limit: i32 = rightward ? length - hint : hint + 1;
  let near: i32 = 0;
  let far: i32 = 1;
  while (
    far < limit &&
    precedesKey(comparison, elementAt(list, base + hint + direction * far), key, earlier) === rightward
  ) {
    near = far;
    far = minI32(2 * far + 1, limit);
  }
  let low: i32 = 1 + hint + (rightward ? near : -far);
  let high: i32 = hint + (rightward ? far : -near);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (precedesKey(comparison, elementAt(list, base + middle), key, earlier)) low = middle + 1;
    else high = middle;
  }
  return high;
}

/** Copies so many elements, going up or down from the two positions. */
function moveRun(to: value, at: i32, from: value, start: i32, count: i32, step: i32): void {
  const back: i32 = step > 0 ? 0 : count - 1;
  memCopy(elementsOf(to) + 8 * (at - back), elementsOf(from) + 8 * (start - back), 8 * count);
}

/**
 * Merges the neighbouring runs A and B. The shorter is set aside, and the merge starts from its end: upward
 * if that is A, downward if it is B. Its far element is known to come last, so it is never compared.
 */
function mergeTrimmed(sorting: Sorting, low: i32, middle: i32, end: i32): void {
  const { items, comparison } = sorting;
  let leftA: i32 = middle - low;
  let leftB: i32 = end - middle;
  const upward = leftA <= leftB;
  const step: i32 = upward ? 1 : -1;
  const aside = newArray(0);
  resizeArray(aside, minI32(leftA, leftB));
  moveRun(aside, 0, items, upward ? low : middle, denseLength(aside), 1);
  const listA = upward ? aside : items;
  const listB = upward ? items : aside;
  let a: i32 = upward ? 0 : middle - 1;
  let b: i32 = upward ? middle : leftB - 1;
  let out: i32 = upward ? low : end - 1;
  let patience: i32 = sorting.patience;
  let winsA: i32 = 0;
  let winsB: i32 = 0;
  // 0 compares one pair. A gallop goes through 1 (many of A), 2 (one of B), 3 (many of B) and 4 (one of A).
  let phase: i32 = 0;
  let fromB = upward;
  let count: i32 = 1;
  for (;;) {
    if (count === 1) setElementAt(items, out, fromB ? elementAt(listB, b) : elementAt(listA, a));
    else moveRun(items, out, fromB ? listB : listA, fromB ? b : a, count, step);
    out += step * count;
    if (fromB) {
      b += step * count;
      leftB -= count;
    } else {
      a += step * count;
      leftA -= count;
    }
    if (leftA <= toI32(upward) || leftB <= toI32(!upward)) break;

    if (phase === 0 && maxI32(winsA, winsB) >= patience) phase = 1;
    else if (phase === 4 && maxI32(winsA, winsB) < GALLOP_WINS) {
      phase = 0;
      patience++;
      winsA = 0;
      winsB = 0;
    } else if (phase === 4) {
      phase = 1;
      patience = maxI32(1, patience - 1);
    } else if (phase > 0) phase++;

    count = 1;
    fromB = phase === 2 || phase === 3;
    if (phase === 0) {
      fromB = sortsBefore(comparison, elementAt(listB, b), elementAt(listA, a)) === upward;
      winsA = fromB ? 0 : winsA + 1;
      winsB = fromB ? winsB + 1 : 0;
    } else if (phase === 1) {
      count = gallop(comparison, listA, upward ? a : a - leftA + 1, leftA, elementAt(listB, b), true, step);
      if (!upward) count = leftA - count;
      winsA = count;
    } else if (phase === 3) {
      count = gallop(comparison, listB, upward ? b : 0, leftB, elementAt(listA, a), false, step);
      if (!upward) count = leftB - count;
      winsB = count;
    }
  }
  sorting.patience = patience;
  const inPlace: i32 = upward ? leftB : leftA;
  moveRun(items, out, items, upward ? b : a, inPlace, step);
  moveRun(items, out + step * inPlace, aside, upward ? a : b, upward ? leftA : leftB, step);
}

function runBound(bounds: value, n: i32): i32 {
  return toI32(asNumber(elementAt(bounds, n)));
}

/** The length of run n, or more than any sum of lengths if there is no such run. */
function runLength(bounds: value, n: i32): i32 {
  return n < 0 ? 0x7fffffff : runBound(bounds, n + 1) - runBound(bounds, n);
}

/** Merges run n with the next, without the elements at each end that are already in place. */
function mergeRuns(sorting: Sorting, bounds: value, n: i32): void {
  const { items, comparison } = sorting;
  const start = runBound(bounds, n);
  const middle = runBound(bounds, n + 1);
  const lengthB = runLength(bounds, n + 1);
  moveRun(bounds, n + 1, bounds, n + 2, denseLength(bounds) - n - 2, 1);
  dropLastElement(bounds);
  const low = start + gallop(comparison, items, start, middle - start, elementAt(items, middle), true, 1);
  if (low === middle) return;
  const end = middle + gallop(comparison, items, middle, lengthB, elementAt(items, middle - 1), false, -1);
  if (end > middle) mergeTrimmed(sorting, low, middle, end);
}

/** Merges until the lengths of the waiting runs fall as fast as Fibonacci's numbers, or with `all` to one run. */
function collapseRuns(sorting: Sorting, bounds: value, all: boolean): void {
  while (denseLength(bounds) > 2) {
    const n = denseLength(bounds) - 3;
    const last = runLength(bounds, n + 1);
    const here = runLength(bounds, n);
    const before = runLength(bounds, n - 1);
    if (all || before <= here + last || (n > 1 && runLength(bounds, n - 2) <= before + here)) {
      mergeRuns(sorting, bounds, before < last ? n - 1 : n);
    } else if (here <= last) mergeRuns(sorting, bounds, n);
    else break;
  }
}

/** Sorts a dense array that no program can reach. */
function sortList(items: value, comparison: value): void {
  const length = denseLength(items);
  const sorting: Sorting = { items, comparison, patience: GALLOP_WINS };
  let shortest: i32 = length;
  let odd: i32 = 0;
  for (; shortest >= 64; shortest >>= 1) odd |= shortest & 1;
  const bounds = [0];
  for (let low: i32 = 0; low < length; low = lastElement(bounds)) {
    const sorted: i32 = length < SHORTEST_WITH_RUNS ? 1 : findSortedRun(items, comparison, low);
    const end = maxI32(sorted, minI32(low + shortest + odd, length));
    extendRun(items, comparison, low, sorted, end);
    arrayPush(bounds, end);
    collapseRuns(sorting, bounds, false);
  }
  collapseRuns(sorting, bounds, true);
}

/** The elements that are present, in order and with undefined last. */
function sortedElements(list: value, length: f64, comparison: value): value {
  const items = newArray(0);
  let blanks: i32 = 0;
  for (let index: f64 = 0; index < length; index++) {
    const item = elementOrHole(list, index);
    if (isUndefined(item)) blanks++;
    else if (!isHole(item)) arrayPush(items, item);
  }
  sortList(items, comparison);
  for (; blanks > 0; blanks--) arrayPush(items, undefined);
  return items;
}

function checkComparison(comparison: value): void {
  if (isUndefined(comparison) || isCallable(comparison)) return;
  throwTypeError(`The comparison function must be either a function or undefined: ${describe(comparison)}`);
}

defineMethods(arrayPrototype, {
  sort(comparison: value): value {
    checkComparison(comparison);
    const list = thisArrayLike(this, "sort");
    const length = lengthOf(list);
    if (length < 2) return list;
    const items = sortedElements(list, length, comparison);
    for (let i: i32 = 0; toF64(i) < length; i++)
      writeElement(list, i, i < denseLength(items) ? elementAt(items, i) : hole);
    return list;
  },
  toSorted(comparison: value): value {
    checkComparison(comparison);
    const list = thisArrayLike(this, "toSorted");
    const length = lengthOf(list);
    if (length > 4294967295) throwRangeError("Invalid array length");
    const items = sortedElements(list, length, comparison);
    while (toF64(denseLength(items)) < length) arrayPush(items, undefined);
    return items;
  },
});
