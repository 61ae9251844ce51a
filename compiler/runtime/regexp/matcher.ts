// The matcher: a loop that runs a pattern's instructions, and backtracks. It allocates nothing, so it
// keeps its registers and its stack in the memory after the heap, and no text can overflow the real
// stack. A position is the address of a unit, and a register that is not set is zero.

// An entry of the stack is a choice to come back to, or what a register held before a change.
/** The instruction that made the choice, or zero. */
const TRAIL_STEP = 0;
/** The position, or the register's address. */
const TRAIL_PLACE = 4;
/** The position down to which a run may give back, or the register's old value. */
const TRAIL_EXTRA = 8;
const TRAIL_BYTES = 12;

let subjectStart: ptr = 0;
let subjectEnd: ptr = 0;
/** The case rings, for a reference that ignores case. */
let ringCodes: value;
let ringNext: value;

/** @inline */
function pushTrail(top: ptr, step: ptr, place: ptr, extra: i32): ptr {
  if (top + TRAIL_BYTES > usableEnd) growTrail(top + TRAIL_BYTES);
  storeI32(top, TRAIL_STEP, step);
  storeI32(top, TRAIL_PLACE, place);
  storeI32(top, TRAIL_EXTRA, extra);
  return top + TRAIL_BYTES;
}

/** @cold */
function growTrail(end: ptr): void {
  if (end - heapEnd > heapLimit) outOfMemory();
  growScratch(end);
}

/** @inline */
function changeRegister(top: ptr, register: ptr, to: i32): ptr {
  const higher = pushTrail(top, 0, register, loadI32(register, 0));
  storeI32(register, 0, to);
  return higher;
}

/** @inline */
function hasBit(step: ptr, bitmap: i32, bit: i32): boolean {
  return ((loadU8(step + (bit >> 3), bitmap) >> (bit & 7)) & 1) !== 0;
}

/** @inline */
function guardAllows(step: ptr, at: ptr, end: ptr): boolean {
  return hasBit(step, STEP_GUARD, at === end ? BIT_END : minI32(loadU16(at, 0), BIT_OTHER));
}

/** @inline */
function stepTakes(step: ptr, code: i32): boolean {
  return code < BIT_OTHER ? hasBit(step, STEP_BITMAP, code) : boundsHold(step, code);
}

function boundsHold(step: ptr, code: i32): boolean {
  return ((boundAbove(step, code) - step - STEP_BOUNDS) & 4) !== 0;
}

/** The address of a set's first bound above a character, or of the end of its bounds. */
function boundAbove(step: ptr, code: i32): ptr {
  let low = step + STEP_BOUNDS;
  let high = step + loadI32(step, STEP_SIZE);
  while (low < high) {
    const middle = low + (((high - low) >> 3) << 2);
    if (loadI32(middle, 0) <= code) low = middle + 4;
    else high = middle;
  }
  return low;
}

/** The character that comes next from a position in a way of reading, or -1. @inline */
function characterFrom(at: ptr, reading: i32): i32 {
  const backward = (reading & READ_BACKWARD) !== 0;
  if (at === (backward ? subjectStart : subjectEnd)) return -1;
  const unit = loadU16(backward ? at - 2 : at, 0);
  if ((unit & 0xf800) !== 0xd800 || (reading & READ_POINTS) === 0) return unit;
  const pair: ptr = backward ? at - 4 : at;
  if (pair < subjectStart || pair + 4 > subjectEnd || !isSurrogatePair(loadU16(pair, 0), loadU16(pair, 2))) return unit;
  return 0x1_0000 + ((loadU16(pair, 0) & 0x3ff) << 10) + (loadU16(pair, 2) & 0x3ff);
}

/** @inline */
function beyond(at: ptr, code: i32, reading: i32): ptr {
  const bytes: i32 = code > 0xffff ? 4 : 2;
  return (reading & READ_BACKWARD) !== 0 ? at - bytes : at + bytes;
}

/** Takes up to so many of a slow run's characters. It gives zero if it must take all, and cannot. */
function takeCharacters(step: ptr, from: ptr, count: i32, all: boolean): ptr {
  const reading = loadI32(step, STEP_C);
  let at = from;
  // The range that the last character was found in. The next is likely to be there too.
  let first: i32 = 0;
  let size: i32 = 0;
  for (let left = count; left > 0; left--) {
    const code = characterFrom(at, reading);
    if (!unsignedLess(code - first, size)) {
      if (code < 0 || !stepTakes(step, code)) return all ? 0 : at;
      if (code >= BIT_OTHER) {
        const bound = boundAbove(step, code);
        first = loadI32(bound - 4, 0);
        size = loadI32(bound, 0) - first;
      }
    }
    at = beyond(at, code, reading);
  }
  return at;
}

/** Gives the position after a repetition of a group's text, or zero. */
function takeReference(step: ptr, from: ptr, group: ptr): ptr {
  if (loadI32(group, 0) === 0 || loadI32(group, 4) === 0) return from;
  const reading = loadI32(step, STEP_C);
  const backward = toI32((reading & READ_BACKWARD) !== 0);
  let at = from;
  for (let source = loadI32(group, 4 * backward); source !== loadI32(group, 4 - 4 * backward); ) {
    const wanted = characterFrom(source, reading);
    const found = characterFrom(at, reading);
    if (found !== wanted) {
      if (found < 0 || (loadI32(step, STEP_B) & FLAG_IGNORE_CASE) === 0) return 0;
      if (leastInRing(ringCodes, ringNext, found) !== leastInRing(ringCodes, ringNext, wanted)) return 0;
    }
    source = beyond(source, wanted, reading);
    at = beyond(at, found, reading);
  }
  return at;
}

function isWordUnit(unit: i32, flags: i32): boolean {
  if (unit < 128) return unsignedLess((unit | 32) - 97, 26) || unsignedLess(unit - 48, 10) || unit === 95;
  // The long s and the kelvin sign are s and k but for case.
  return (unit === 0x17f || unit === 0x212a) && (flags & FLAG_IGNORE_CASE) !== 0 && (flags & FLAGS_UNICODE) !== 0;
}

function assertionHolds(step: ptr, at: ptr): boolean {
  const op = loadI32(step, STEP_OP);
  const before: i32 = at === subjectStart ? 10 : loadU16(at - 2, 0);
  const after: i32 = at === subjectEnd ? 10 : loadU16(at, 0);
  if (op >= DO_BOUNDARY) {
    const flags = loadI32(step, STEP_A);
    return (isWordUnit(before, flags) !== isWordUnit(after, flags)) === (op === DO_BOUNDARY);
  }
  const unit: i32 = op === DO_LINE_START ? before : after;
  return unit === 10 || unit === 13 || (unit | 1) === 0x2029;
}

/** Drops the choices from a height of the stack on. The changes of registers stay, to be undone later. */
function dropChoices(from: ptr, top: ptr): ptr {
  let kept = from;
  for (let entry = from; entry < top; entry += TRAIL_BYTES) {
    if (loadI32(entry, TRAIL_STEP) !== 0) continue;
    kept = pushTrail(kept, 0, loadI32(entry, TRAIL_PLACE), loadI32(entry, TRAIL_EXTRA));
  }
  return kept;
}

/** Tries to match at one position. It gives the end of the match, or zero with the registers as they were. */
function matchAt(first: ptr, from: ptr, registers: ptr, bottom: ptr): ptr {
  const end = subjectEnd;
  let top = bottom;
  let at = from;
  let next = first;
  for (;;) {
    // An instruction that succeeds continues the loop. One that fails falls out of the tests.
    const step = next;
    const op = loadI32(step, STEP_OP);
    const a = loadI32(step, STEP_A);
    next += loadI32(step, STEP_SIZE);
    if (op === DO_UNIT) {
      if (at < end && (loadU16(at, 0) === a || loadU16(at, 0) === loadI32(step, STEP_B))) {
        at += 2;
        continue;
      }
    } else if (op === DO_SPLIT) {
      if (guardAllows(step, at, end)) top = pushTrail(top, step, at, 0);
      else next = step + a;
      continue;
    } else if (op === DO_SET) {
      if (at < end && stepTakes(step, loadU16(at, 0))) {
        at += 2;
        continue;
      }
    } else if (op === DO_RUN) {
      const start = at;
      const limit = at + (minI32((end - at) >> 1, loadI32(step, STEP_B)) << 1);
      while (at < limit && stepTakes(step, loadU16(at, 0))) at += 2;
      if ((at - start) >> 1 >= a) {
        const least = start + (a << 1);
        if (at > least && loadI32(step, STEP_C) === 0) top = pushTrail(top, step, at, least);
        continue;
      }
    } else if (op === DO_SAVE) {
      top = changeRegister(top, registers + a, at);
      continue;
    } else if (op === DO_JUMP) {
      next = step + a;
      continue;
    } else if (op === DO_MATCH) {
      return at;
    } else if (op === DO_START) {
      if (at === subjectStart) continue;
    } else if (op === DO_END) {
      if (at === end) continue;
    } else if (op === DO_MARK) {
      storeI32(registers + a, 0, top);
      storeI32(registers + a, 4, at);
      continue;
    } else if (op === DO_CUT) {
      top = dropChoices(loadI32(registers + a, 0), top);
      at = loadI32(registers + a, 4);
      if (loadI32(step, STEP_B) === 0) continue;
    } else if (op === DO_CLEAR) {
      for (let register = registers + a; register < registers + loadI32(step, STEP_B); register += 4) {
        if (loadI32(register, 0) !== 0) top = changeRegister(top, register, 0);
      }
      continue;
    } else if (op === DO_JUMP_IF_REACHED || op === DO_JUMP_IF_BELOW) {
      const below = loadI32(registers + a, 0) < loadI32(step, STEP_B);
      if (below === (op === DO_JUMP_IF_BELOW)) next = step + loadI32(step, STEP_C);
      continue;
    } else if (op === DO_COUNT) {
      top = changeRegister(top, registers + a, loadI32(registers + a, 0) + 1);
      continue;
    } else if (op === DO_PROGRESS) {
      if (at !== loadI32(registers + a, 0) || loadI32(registers + a, 4) < loadI32(step, STEP_B)) continue;
    } else if (op === DO_SLOW_RUN) {
      const least = takeCharacters(step, at, a, true);
      if (least !== 0) {
        at = takeCharacters(step, least, loadI32(step, STEP_B) - a, false);
        if (at !== least) top = pushTrail(top, step, at, least);
        continue;
      }
    } else if (op === DO_REFERENCE) {
      at = takeReference(step, at, registers + a);
      if (at !== 0) continue;
    } else if (assertionHolds(step, at)) {
      continue;
    }

    // Undo the changes since the last choice, and take that choice the other way.
    let chooser: ptr = 0;
    while (chooser === 0) {
      if (top === bottom) return 0;
      top -= TRAIL_BYTES;
      chooser = loadI32(top, TRAIL_STEP);
      at = loadI32(top, TRAIL_PLACE);
      if (chooser === 0) storeI32(at, 0, loadI32(top, TRAIL_EXTRA));
    }
    if (loadI32(chooser, STEP_OP) === DO_SPLIT) {
      next = chooser + loadI32(chooser, STEP_A);
      continue;
    }
    next = chooser + loadI32(chooser, STEP_SIZE);
    at = giveBack(chooser, at, loadI32(top, TRAIL_EXTRA));
    storeI32(top, TRAIL_PLACE, at);
    if (at !== loadI32(top, TRAIL_EXTRA)) top += TRAIL_BYTES;
  }
}

/** Shortens a run, to the next position at which what follows has a chance. */
function giveBack(step: ptr, from: ptr, least: ptr): ptr {
  if (loadI32(step, STEP_OP) === DO_SLOW_RUN) {
    const reading = loadI32(step, STEP_C) ^ READ_BACKWARD;
    return beyond(from, characterFrom(from, reading), reading);
  }
  let at = from - 2;
  while (at > least && !guardAllows(step, at, 0)) at -= 2;
  return at;
}

/** Whether a position lies between the halves of a pair. */
function splitsPair(at: ptr): boolean {
  return at > subjectStart && at < subjectEnd && isSurrogatePair(loadU16(at - 2, 0), loadU16(at, 0));
}

/** Looks for a match from an index on. It gives the address of its registers, or zero if there is none. */
function searchCode(code: ptr, text: value, index: i32, flags: i32): ptr {
  subjectStart = unitsOf(text);
  subjectEnd = subjectStart + (stringLength(text) << 1);
  const end = subjectEnd;
  const registers = heapEnd;
  const bottom = registers + loadI32(code, STEP_A);
  if (bottom > usableEnd) growTrail(bottom);
  for (let register = registers; register < bottom; register += GROUP_BYTES) storeI64(register, 0, 0);
  const first = code + STEP_BITMAP;
  const unicode = (flags & FLAGS_UNICODE) !== 0;
  let at = subjectStart + (index << 1);
  if (unicode && splitsPair(at)) at -= 2;
  const last: ptr = (flags & FLAG_STICKY) !== 0 || loadI32(first, STEP_OP) === DO_START ? at : end;
  for (; at <= last; at += 2) {
    if (!guardAllows(code, at, end) || (unicode && splitsPair(at))) continue;
    const reached = matchAt(first, at, registers, bottom);
    if (reached === 0) continue;
    storeI32(registers, 0, at);
    storeI32(registers, 4, reached);
    return registers;
  }
  return 0;
}
