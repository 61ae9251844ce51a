// The marking half of the collector. It is precise, moves nothing and keeps its own stack.
//
// Immortal cells are never marked. Those that can come to point into the heap are listed in
// REMEMBERED and scanned as roots. That leaves out strings, shapes and untouched functions, which
// are most of the static heap.

/** What the mark byte of a live cell is. New cells have zero, and each collection takes the next. */
let markColour: i32 = 1;
let collections: i32 = 0;
let markTop: ptr = 0;
/** The weak tables that marking has reached, chained through TABLE_NEXT_WEAK. */
let weakTables: ptr = 0;
let rememberedEnd: ptr = REMEMBERED;
/** How many words of the argument buffer are roots. */
let heldArguments: i32 = 0;

/** Makes the first arguments in the buffer roots, until it is called with zero. @inline */
function holdArguments(count: i32): void {
  heldArguments = count;
}

/** @collects @cold */
function collect(): void {
  collections++;
  forgetExcerpt();
  startMarking();
  markFromRoots(RUNTIME_DATA);
  markFromRoots(PROGRAM_DATA);
  markWords(SHADOW_STACK, stackTop());
  markWords(EXN_VALUE, EXN_VALUE + 8);
  markWords(OPEN_ITERATIONS, OPEN_ITERATIONS + 8);
  markWords(ARGS, ARGS + (heldArguments << 3));
  for (let at: ptr = REMEMBERED; at < rememberedEnd; at += 4) markChildren(loadI32(at, 0));
  drainMarkStack();
  settleWeakTables();
  sweepCaches();
  sweepInternTable();
  releaseSpans();
}

function startMarking(): void {
  markColour = (markColour % 255) + 1;
  markTop = heapEnd;
  weakTables = 0;
}

/** Marks a module's globals. Its string constants are immortal. */
function markFromRoots(descriptor: ptr): void {
  const start = loadI32(descriptor, DESC_ROOTS_START);
  const end = loadI32(descriptor, DESC_ROOTS_END);
  const strings = loadI32(descriptor, DESC_STRING_SLOTS);
  markWords(start, minI32(strings, end));
  markWords(maxI32(start, strings + (loadI32(descriptor, DESC_STRING_COUNT) << 3)), end);
}

/** @inline */
function isLive(cell: ptr): boolean {
  return cell < heapStart || loadU8(cell, CELL_MARK) === markColour;
}

/** @inline */
function markCell(cell: ptr): void {
  if (isLive(cell)) return;
  storeU8(cell, CELL_MARK, markColour);
  markTop = pushScratch(markTop, cell);
}

/** @inline */
function markWords(start: ptr, end: ptr): void {
  for (let at = start; at < end; at += 8) {
    // The high half of a value that carries an address is one of the twelve highest numbers.
    if (unsignedLess(TAG_STRING - 17, loadI32(at, 4))) markCell(loadI32(at, 0));
  }
}

function drainMarkStack(): void {
  while (markTop > heapEnd) {
    markTop -= 4;
    const cell = loadI32(markTop, 0);
    const span = cell & -PAGE_SIZE;
    storeI32(span, SPAN_LIVE, loadI32(span, SPAN_LIVE) + loadI32(span, SPAN_CELL_SIZE));
    markChildren(cell);
  }
}

function markChildren(cell: ptr): void {
  const kind = loadU8(cell, CELL_KIND);
  if (kind >= KIND_OBJECT) {
    const shape = loadI32(cell, OBJECT_SHAPE);
    markCell(shape);
    markCell(loadI32(cell, OBJECT_OVERFLOW));
    const elements = loadI32(cell, OBJECT_ELEMENTS);
    markCell(elements - (loadU16(elements, ELEMENTS_SHIFTED) << 3));
    if (kind === KIND_FUNCTION) {
      markCell(loadI32(cell, FUNCTION_ENV));
      markCell(loadI32(cell, FUNCTION_INSTANCE_SHAPE));
    } else if (kind !== KIND_ARRAY) {
      markWords(cell + OBJECT_SLOTS, cell + loadI32(shape, SHAPE_END));
    }
  } else if (kind === CELL_VECTOR) {
    markWords(cell + VECTOR_DATA, cell + VECTOR_DATA + (loadI32(cell, CELL_COUNT) << 3));
  } else if (kind === CELL_RECORD) {
    markWords(cell + RECORD_DATA, cell + RECORD_DATA + (loadI32(cell, CELL_COUNT) << 3));
  } else if (kind === CELL_FLAT) {
    if ((loadU8(cell, CELL_FLAGS) & STRING_INTERNED) === 0) markCell(loadI32(cell, STRING_TWIN));
    if ((loadU8(cell, CELL_FLAGS) & STRING_SLICE) !== 0) markCell(loadI32(cell, SLICE_OWNER));
  } else if (kind === CELL_ROPE) {
    markCell(loadI32(cell, ROPE_LEFT));
    markCell(loadI32(cell, ROPE_RIGHT));
  } else if (kind === CELL_SHAPE) {
    markCell(loadI32(cell, SHAPE_PARENT));
    markWords(cell + SHAPE_KEY, cell + SHAPE_KEY + 8);
  } else if (kind === CELL_TABLE) {
    markTable(cell);
  }
}

function markTable(table: ptr): void {
  const successor = loadI32(table, TABLE_SUCCESSOR);
  if (successor !== 0) {
    markCell(successor);
  } else if ((loadU8(table, CELL_FLAGS) & TABLE_WEAK) !== 0) {
    storeI32(table, TABLE_NEXT_WEAK, weakTables);
    weakTables = table;
  } else {
    const end = entriesEnd(table);
    for (let entry = table + TABLE_ENTRIES; entry < end; entry += ENTRY_SIZE) markWords(entry, entry + ENTRY_NEXT);
  }
}

/** A weak table's value lives only if its key does, and may in turn keep other keys alive. */
function settleWeakTables(): void {
  let again = weakTables !== 0;
  while (again) {
    again = false;
    for (let table = weakTables; table !== 0; table = loadI32(table, TABLE_NEXT_WEAK)) {
      const end = entriesEnd(table);
      for (let entry = table + TABLE_ENTRIES; entry < end; entry += ENTRY_SIZE) {
        if (!isLive(loadI32(entry, ENTRY_KEY))) continue;
        markWords(entry + ENTRY_VALUE, entry + ENTRY_NEXT);
        if (markTop === heapEnd) continue;
        drainMarkStack();
        again = true;
      }
    }
  }
  for (let table = weakTables; table !== 0; table = loadI32(table, TABLE_NEXT_WEAK)) {
    const end = entriesEnd(table);
    for (let entry = table + TABLE_ENTRIES; entry < end; entry += ENTRY_SIZE) {
      if (!isLive(loadI32(entry, ENTRY_KEY))) removeEntry(makeValue(TAG_CELL, table), entry);
    }
  }
}

/** Makes an immortal cell a root, because it may come to point into the heap. */
function remember(cell: ptr): void {
  if (rememberedEnd === REMEMBERED + REMEMBERED_BYTES) outOfMemory();
  storeI32(rememberedEnd, 0, cell);
  rememberedEnd += 4;
}

/** Walks the static heap once, to remember each cell in it that is reachable and can change. */
function rememberStaticCells(): void {
  startMarking();
  markFromRoots(RUNTIME_DATA);
  while (markTop > heapEnd) {
    markTop -= 4;
    const cell = loadI32(markTop, 0);
    const kind = loadU8(cell, CELL_KIND);
    const untouched = kind === KIND_FUNCTION && (loadU8(cell, CELL_FLAGS) & OBJECT_LAZY) !== 0;
    if (!untouched && kind !== CELL_FLAT && kind !== CELL_BYTES && kind !== CELL_SHAPE) remember(cell);
    markChildren(cell);
  }
}
