// The matcher's instructions, and the translation of a pattern's tree into them.
//
//   /a|bc*/      SPLIT other; UNIT a; JUMP end; other: UNIT b; RUN [c] 0..∞; end: MATCH

// An instruction has three operands. A target is relative to the instruction, and a register is an offset.
const STEP_OP = 0;
const STEP_SIZE = 4;
const STEP_A = 8;
const STEP_B = 12;
const STEP_C = 16;
const SHORT_STEP = 20;
/** In a split or a run: a bitmap of the units with which the way on can start. See guards.ts. */
const STEP_GUARD = SHORT_STEP;
/** In a set or a run: a bitmap of the set's units, and then its bounds. */
const STEP_BITMAP = 40;
const STEP_BOUNDS = 60;

// A bitmap has a bit for each ASCII unit, and these two.
const BIT_OTHER = 128;
const BIT_END = 129;
const BITMAP_BYTES = 20;

/** Takes the unit A or the unit B. */
const DO_UNIT = 0;
/** Goes on, and if that fails goes to A. */
const DO_SPLIT = 1;
/** Takes one unit of a set. */
const DO_SET = 2;
/** Takes from A to B units of a set, as many as it can. If C is zero, giving some back can be of use. */
const DO_RUN = 3;
/** Writes the position to register A. */
const DO_SAVE = 4;
const DO_JUMP = 5;
const DO_MATCH = 6;
const DO_START = 7;
const DO_END = 8;
/** Notes in register A, and in the next, where a lookaround begins: the stack's height and the position. */
const DO_MARK = 9;
/** Ends that lookaround: goes back to the position, and drops the choices made since. Fails if B says so. */
const DO_CUT = 10;
/** Zeroes the registers from A up to B. */
const DO_CLEAR = 11;
/** Goes to C if counter A has reached B. */
const DO_JUMP_IF_REACHED = 12;
/** Goes to C if counter A is below B. */
const DO_JUMP_IF_BELOW = 13;
const DO_COUNT = 14;
/** Fails if the position is that in register A, unless the counter after it is below B. */
const DO_PROGRESS = 15;
/** As DO_RUN, in any way of reading, which is C. */
const DO_SLOW_RUN = 16;
/** Takes the text of the group whose registers start at A. B is the flags, and C the way of reading. */
const DO_REFERENCE = 17;
const DO_LINE_START = 18;
const DO_LINE_END = 19;
/** A is the flags. */
const DO_BOUNDARY = 20;
const DO_NO_BOUNDARY = 21;

// The ways of reading.
const READ_BACKWARD = 1;
const READ_POINTS = 2;

/** A group has two registers: where it starts and where it ends. */
const GROUP_BYTES = 8;

/** The bytes being written, of which so many are in use. */
let draft: value;
let draftEnd: i32 = 0;
let registersEnd: i32 = 0;

function draftAt(offset: i32): ptr {
  return address(draft) + BYTES_DATA + offset;
}

function emitSized(op: i32, size: i32, a: i32, b: i32, c: i32): i32 {
  const offset = draftEnd;
  draftEnd += size;
  if (draftEnd > loadI32(draft, CELL_COUNT)) {
    if (draftEnd > 0x1000_0000) outOfMemory();
    const larger = newBytes(2 * draftEnd);
    memCopy(address(larger) + BYTES_DATA, draftAt(0), offset);
    draft = larger;
  }
  const step = draftAt(offset);
  storeI32(step, STEP_OP, op);
  storeI32(step, STEP_SIZE, size);
  storeI32(step, STEP_A, a);
  storeI32(step, STEP_B, b);
  storeI32(step, STEP_C, c);
  return offset;
}

/** Appends an instruction, and gives its offset. */
function emitStep(op: i32, a: i32, b: i32, c: i32): i32 {
  return emitSized(op, op === DO_SPLIT ? STEP_BITMAP : SHORT_STEP, a, b, c);
}

/** Makes an operand of an earlier instruction lead to the next one that is written. */
function leadHere(offset: i32, operand: i32): void {
  storeI32(draftAt(offset), operand, draftEnd - offset);
}

function takeRegisters(): i32 {
  registersEnd += GROUP_BYTES;
  return registersEnd - GROUP_BYTES;
}

function setBit(bitmap: ptr, bit: i32): void {
  storeU8(bitmap, bit >> 3, loadU8(bitmap, bit >> 3) | (1 << (bit & 7)));
}

/** Emits a run of a set's characters, in the quickest instruction that can do it. */
function emitSet(set: value, min: i32, max: i32, reading: i32): void {
  const count = denseLength(set);
  const first = boundAt(set, 0);
  const last: i32 = count === 0 ? 0 : integerAt(set, count - 1) - 1;
  // Units will do for code points, if no half of a pair can be taken for a member.
  const pairless = last <= 0xffff && countUpTo(set, 0xd7ff) === countUpTo(set, 0xdfff) && !setHas(set, 0xd800);
  const byUnits = reading === 0 || (reading === READ_POINTS && pairless);
  const once = min === 1 && max === 1;
  const single = count === 2 && first === last;
  const twins = count === 4 && integerAt(set, 1) === first + 1 && integerAt(set, 2) === last;
  if (once && byUnits && (single || twins)) {
    emitStep(DO_UNIT, first, last, 0);
  } else if (once && single && first > 0xffff && reading === READ_POINTS) {
    emitStep(DO_UNIT, 0xd7c0 + (first >> 10), -1, 0);
    emitStep(DO_UNIT, 0xdc00 + (first & 0x3ff), -1, 0);
  } else {
    const op: i32 = !byUnits ? DO_SLOW_RUN : once ? DO_SET : DO_RUN;
    const step = draftAt(emitSized(op, STEP_BOUNDS + 4 * count, min, max, byUnits ? 0 : reading));
    for (let i: i32 = 0; i < count; i++) storeI32(step, STEP_BOUNDS + 4 * i, integerAt(set, i));
    for (let i: i32 = 0; i < count; i += 2) {
      const end = minI32(integerAt(set, i + 1), BIT_OTHER);
      for (let unit = integerAt(set, i); unit < end; unit++) setBit(step + STEP_BITMAP, unit);
    }
    if (last >= BIT_OTHER) setBit(step + STEP_BITMAP, BIT_OTHER);
  }
}

/** @recursive */
function emitNode(node: PatternNode, reading: i32): void {
  const kind: i32 = node.kind;
  const { body, detail } = node;
  const backward = (reading & READ_BACKWARD) !== 0;
  if (kind === NODE_SET) emitSet(body, 1, 1, reading);
  else if (kind === NODE_CHOICE) emitChoice(body, reading);
  else if (kind === NODE_REPEAT) emitRepeat(body, detail, reading);
  else if (kind === NODE_LOOK) emitLook(body, detail, reading);
  else if (kind === NODE_ASSERTION) emitStep(body, detail, 0, 0);
  else if (kind === NODE_SEQUENCE) {
    const count = denseLength(body);
    for (let i: i32 = 0; i < count; i++) emitNode(elementAt(body, backward ? count - 1 - i : i), reading);
  } else if (kind === NODE_GROUP) {
    const group: i32 = detail;
    emitStep(DO_SAVE, group * GROUP_BYTES + 4 * toI32(backward), 0, 0);
    emitNode(body, reading);
    emitStep(DO_SAVE, group * GROUP_BYTES + 4 * toI32(!backward), 0, 0);
  } else {
    // Of the groups that share a name at most one has matched, and the others stand for nothing.
    for (let group: i32 = 1; group < denseLength(groupNames); group++) {
      if (body === group || body === elementAt(groupNames, group))
        emitStep(DO_REFERENCE, group * GROUP_BYTES, detail, reading);
    }
  }
}

function emitChoice(choices: value, reading: i32): void {
  const exits = newArray(0);
  for (let i: i32 = 0; i < denseLength(choices) - 1; i++) {
    const split = emitStep(DO_SPLIT, 0, 0, 0);
    emitNode(elementAt(choices, i), reading);
    arrayPush(exits, emitStep(DO_JUMP, 0, 0, 0));
    leadHere(split, STEP_A);
  }
  emitNode(lastElement(choices), reading);
  for (let i: i32 = 0; i < denseLength(exits); i++) leadHere(integerAt(exits, i), STEP_A);
}

function emitLook(body: PatternNode, look: i32, reading: i32): void {
  const negated = (look & LOOK_NEGATED) !== 0;
  const mark = takeRegisters();
  emitStep(DO_MARK, mark, 0, 0);
  const split: i32 = negated ? emitStep(DO_SPLIT, 0, 0, 0) : 0;
  emitNode(body, (reading & READ_POINTS) | ((look & LOOK_BEHIND) !== 0 ? READ_BACKWARD : 0));
  emitStep(DO_CUT, mark, toI32(negated), 0);
  if (negated) leadHere(split, STEP_A);
}

/** @recursive */
function canBeEmpty(node: PatternNode): boolean {
  const kind: i32 = node.kind;
  if (kind === NODE_GROUP) return canBeEmpty(node.body);
  if (kind === NODE_REPEAT) return node.detail.min === 0 || canBeEmpty(node.body);
  if (kind !== NODE_SEQUENCE && kind !== NODE_CHOICE) return kind !== NODE_SET;
  const isChoice = kind === NODE_CHOICE;
  for (let i: i32 = 0; i < denseLength(node.body); i++)
    if (canBeEmpty(elementAt(node.body, i)) === isChoice) return isChoice;
  return !isChoice;
}

function emitRepeat(body: PatternNode, repetition: Repetition, reading: i32): void {
  const min: i32 = repetition.min;
  const max: i32 = repetition.max;
  if (max === 0) return;
  if (body.kind === NODE_SET && (repetition.greedy || min === max)) {
    emitSet(body.body, min, max, reading);
    return;
  }
  // A round beyond the minimum must take something, or the loop would never end.
  const checked = canBeEmpty(body);
  const counted = min > 1 || (max > 1 && max !== NO_MAXIMUM) || (min === 1 && checked);
  const start = takeRegisters();
  const counter = start + 4;

  // First the choice between another round and the exit.
  let toRound: i32 = -1;
  if (counted) emitStep(DO_CLEAR, counter, counter + 4, 0);
  else if (min === 1) toRound = emitStep(DO_JUMP, 0, 0, 0);
  const head = draftEnd;
  if (counted) {
    emitStep(DO_JUMP_IF_REACHED, counter, max, 0);
    toRound = emitStep(DO_JUMP_IF_BELOW, counter, min, 0);
  }
  let toExit = emitStep(DO_SPLIT, 0, 0, 0);
  if (!repetition.greedy) {
    const split = toExit;
    toExit = emitStep(DO_JUMP, 0, 0, 0);
    leadHere(split, STEP_A);
  }

  // Then the round.
  if (toRound >= 0) leadHere(toRound, counted ? STEP_C : STEP_A);
  if (checked) emitStep(DO_SAVE, start, 0, 0);
  const firstGroup: i32 = repetition.firstGroup;
  const endGroup: i32 = repetition.endGroup;
  if (max > 1 && firstGroup < endGroup) emitStep(DO_CLEAR, firstGroup * GROUP_BYTES, endGroup * GROUP_BYTES, 0);
  emitNode(body, reading);
  if (checked) emitStep(DO_PROGRESS, start, min, 0);
  if (counted) emitStep(DO_COUNT, counter, 0, 0);
  if (counted || max > 1) emitStep(DO_JUMP, head - draftEnd, 0, 0);
  leadHere(toExit, STEP_A);
  if (counted) leadHere(head, STEP_C);
}

/**
 * Gives the code of a tree. It opens with a split that is never run: its guard says where a match
 * can start, and its A how many bytes the registers take.
 */
function translatePattern(tree: PatternNode, names: value, flags: i32): value {
  draft = newBytes(256);
  draftEnd = 0;
  groupNames = names;
  registersEnd = denseLength(names) * GROUP_BYTES;
  emitStep(DO_SPLIT, 0, 0, 0);
  emitNode(tree, (flags & FLAGS_UNICODE) !== 0 ? READ_POINTS : 0);
  emitStep(DO_MATCH, 0, 0, 0);
  storeI32(draftAt(0), STEP_A, registersEnd);
  addGuards(draftAt(0), draftAt(draftEnd));
  return draft;
}
