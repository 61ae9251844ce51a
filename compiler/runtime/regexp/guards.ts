// Guards spare the matcher most of its backtracking. A guard is a bitmap of the units at which the
// code after an instruction might succeed. With it, `cat|dog` goes straight to `dog` at a d, and
// `\d+px` never gives a digit back.

/** How many more instructions the walk for one guard may look at, before it allows everything. */
let guardBudget: i32 = 0;

const MAX_GUARD_DEPTH = 24;

function addGuards(code: ptr, end: ptr): void {
  for (let step = code; step < end; step += loadI32(step, STEP_SIZE)) {
    const op = loadI32(step, STEP_OP);
    if (op !== DO_SPLIT && op !== DO_RUN) continue;
    guardBudget = step === code ? 10000 : 100;
    if (!addFirstUnits(step + STEP_GUARD, step + loadI32(step, STEP_SIZE), 0))
      memFill(step + STEP_GUARD, 255, BITMAP_BYTES);
    if (op === DO_RUN) storeI32(step, STEP_C, toI32(!bitmapsMeet(step + STEP_GUARD, step + STEP_BITMAP)));
  }
}

function bitmapsMeet(a: ptr, b: ptr): boolean {
  for (let at: i32 = 0; at < BITMAP_BYTES; at += 4) if ((loadI32(a, at) & loadI32(b, at)) !== 0) return true;
  return false;
}

/** Adds the units that the code from an instruction on can take first. It gives false if that may be any. */
function addFirstUnits(guard: ptr, from: ptr, depth: i32): boolean {
  if (depth > MAX_GUARD_DEPTH) return false;
  for (let step = from; guardBudget > 0; guardBudget--) {
    const op = loadI32(step, STEP_OP);
    const a = loadI32(step, STEP_A);
    let next = step + loadI32(step, STEP_SIZE);
    if (op === DO_UNIT) {
      setBit(guard, minI32(a, BIT_OTHER));
      setBit(guard, minI32(maxI32(a, loadI32(step, STEP_B)), BIT_OTHER));
      return true;
    } else if (op === DO_END) {
      setBit(guard, BIT_END);
      return true;
    } else if (op === DO_SET || op === DO_RUN || (op === DO_SLOW_RUN && loadI32(step, STEP_C) === READ_POINTS)) {
      for (let at: i32 = 0; at < BITMAP_BYTES; at += 4)
        storeI32(guard, at, loadI32(guard, at) | loadI32(step, STEP_BITMAP + at));
      if (a > 0) return true;
    } else if (op === DO_MATCH || op === DO_CUT || op === DO_REFERENCE || op === DO_SLOW_RUN) {
      return false;
    } else if (op === DO_JUMP) {
      next = step + a;
    } else if (op === DO_SPLIT || op === DO_JUMP_IF_REACHED || op === DO_JUMP_IF_BELOW) {
      if (!addFirstUnits(guard, next, depth + 1)) return false;
      next = step + (op === DO_SPLIT ? a : loadI32(step, STEP_C));
    }
    step = next;
  }
  return false;
}
