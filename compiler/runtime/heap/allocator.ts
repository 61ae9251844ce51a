// The allocator. The heap is a row of spans, each a whole number of pages: a free span, one page of
// cells of one size, or one large cell. Nothing sweeps: a size class looks through its pages for the
// next run of cells that the last collection did not mark, and then bumps a cursor through it.

const PAGE_SIZE = 0x4000;
/** While marking, how many of its bytes are alive. */
const SPAN_LIVE = 0;
/** The size of the span's cells, or zero if it is free. */
const SPAN_CELL_SIZE = 4;
const SPAN_BYTES = 8;
const SPAN_NEXT = 12;
const SPAN_CELLS = 16;
const PAGE_ROOM = PAGE_SIZE - SPAN_CELLS;

// A size class has 16 bytes in SIZE_CLASSES.
const CLASS_CURSOR = 0;
const CLASS_LIMIT = 4;
/** The first of the pages that may still have unmarked cells, and where in it to go on looking. */
const CLASS_PAGE = 8;
const CLASS_SCAN = 12;

const MAX_SMALL = 256;
const MAX_MEDIUM = 4088;
/** The least that is allocated between two collections. */
const MIN_BUDGET = 0x40_0000;
/** A small heap may grow by five times what is alive, and any heap by what is alive plus this. */
const MAX_EXTRA_BUDGET = 0x180_0000;

/** Cells below this address are immortal. */
let heapStart: ptr = 0;
let heapEnd: ptr = 0;
let usableEnd: ptr = PROGRAM_DATA;
let heapLimit: i32 = 0;
/** Where the next immortal cell goes, or zero once the heap is open. */
let immortalCursor: ptr = STATIC_CELLS;
let freeSpans: ptr = 0;
let budget: i32 = MIN_BUDGET;
/** The bytes that the last collection found alive. */
let liveBytes: i32 = 0;
let stressed: boolean = false;

/** Allocates a multiple of 8 bytes up to MAX_SMALL. The caller writes the header. @inline */
function allocate(size: i32): ptr {
  return hasRoom(size, size) ? takeCell(size) : allocateSlowly(size);
}

/** Whether the run in which cells of a size are being made has so many bytes left. @inline */
function hasRoom(size: i32, bytes: i32): boolean {
  const sizeClass = SIZE_CLASSES + (size << 1);
  return loadI32(sizeClass, CLASS_CURSOR) + bytes <= loadI32(sizeClass, CLASS_LIMIT);
}

/** @inline */
function takeCell(size: i32): ptr {
  const sizeClass = SIZE_CLASSES + (size << 1);
  const cell = loadI32(sizeClass, CLASS_CURSOR);
  storeI32(sizeClass, CLASS_CURSOR, cell + size);
  return cell;
}

/** Allocates any multiple of 8 bytes. @inline */
function allocateAny(size: i32): ptr {
  return size <= MAX_SMALL ? allocate(size) : allocateSlowly(size);
}

/** Above MAX_SMALL there are three classes to each doubling, chosen to fill a page. */
function mediumCellSize(size: i32): i32 {
  let perPage: i32 = 48;
  while (((PAGE_ROOM / perPage) & -8) < size) perPage = (perPage * 4) / 5;
  return (PAGE_ROOM / perPage) & -8;
}

function sizeClassOf(cellSize: i32): ptr {
  if (cellSize <= MAX_SMALL) return SIZE_CLASSES + (cellSize << 1);
  let sizeClass: ptr = SIZE_CLASSES + (MAX_SMALL << 1) + 16;
  for (let perPage: i32 = 48; perPage * cellSize > PAGE_ROOM; perPage = (perPage * 4) / 5) sizeClass += 16;
  return sizeClass;
}

/** @cold */
function allocateSlowly(size: i32): ptr {
  if (immortalCursor !== 0) return allocateImmortal(size);
  if (stressed || budget <= 0) collect();
  let cell = tryToAllocate(size);
  if (cell === 0) {
    collect();
    cell = tryToAllocate(size);
    // A heap that is all but full would spend its time collecting.
    if (cell === 0 || liveBytes > heapLimit - (heapLimit >> 4)) outOfMemory();
  }
  return cell;
}

function allocateImmortal(size: i32): ptr {
  const cell = immortalCursor;
  immortalCursor += size;
  if (!reserve(immortalCursor)) outOfMemory();
  return cell;
}

function tryToAllocate(size: i32): ptr {
  if (size > MAX_MEDIUM) {
    const span = takeSpan((SPAN_CELLS + size + PAGE_SIZE - 1) & -PAGE_SIZE, size);
    if (span === 0) return 0;
    budget -= loadI32(span, SPAN_BYTES);
    return span + SPAN_CELLS;
  }
  const cellSize = size <= MAX_SMALL ? size : mediumCellSize(size);
  const sizeClass = sizeClassOf(cellSize);
  if (loadI32(sizeClass, CLASS_CURSOR) + cellSize > loadI32(sizeClass, CLASS_LIMIT)) {
    if (!findRun(sizeClass, cellSize)) {
      const page = takeSpan(PAGE_SIZE, cellSize);
      if (page === 0) return 0;
      startRun(sizeClass, page + SPAN_CELLS, page + (stressed ? SPAN_CELLS + cellSize : PAGE_SIZE));
    }
  }
  const cell = loadI32(sizeClass, CLASS_CURSOR);
  storeI32(sizeClass, CLASS_CURSOR, cell + cellSize);
  return cell;
}

function startRun(sizeClass: ptr, start: ptr, end: ptr): void {
  storeI32(sizeClass, CLASS_CURSOR, start);
  storeI32(sizeClass, CLASS_LIMIT, end);
  budget -= end - start;
}

/** Under stress a run is one cell, so that every allocation comes back to collect. */
function findRun(sizeClass: ptr, cellSize: i32): boolean {
  const live = markColour;
  let page = loadI32(sizeClass, CLASS_PAGE);
  let start = loadI32(sizeClass, CLASS_SCAN);
  while (page !== 0) {
    const last = page + PAGE_SIZE - cellSize;
    while (start <= last && loadU8(start, CELL_MARK) === live) start += cellSize;
    if (start <= last) {
      let end = start + cellSize;
      if (!stressed) while (end <= last && loadU8(end, CELL_MARK) !== live) end += cellSize;
      storeI32(sizeClass, CLASS_PAGE, page);
      storeI32(sizeClass, CLASS_SCAN, end);
      startRun(sizeClass, start, end);
      return true;
    }
    page = loadI32(page, SPAN_NEXT);
    start = page + SPAN_CELLS;
  }
  storeI32(sizeClass, CLASS_PAGE, 0);
  return false;
}

/** Takes the first free span that is long enough, or grows the heap. Gives zero at the limit. */
function takeSpan(bytes: i32, cellSize: i32): ptr {
  let previous: ptr = 0;
  let span = freeSpans;
  while (span !== 0 && loadI32(span, SPAN_BYTES) < bytes) {
    previous = span;
    span = loadI32(span, SPAN_NEXT);
  }
  if (span === 0) {
    if (bytes > heapLimit - (heapEnd - heapStart) || !reserve(heapEnd + bytes)) return 0;
    span = heapEnd;
    heapEnd += bytes;
  } else {
    let next = loadI32(span, SPAN_NEXT);
    const spare = loadI32(span, SPAN_BYTES) - bytes;
    if (spare !== 0) {
      writeSpan(span + bytes, 0, spare, next);
      next = span + bytes;
    }
    if (previous === 0) freeSpans = next;
    else storeI32(previous, SPAN_NEXT, next);
  }
  writeSpan(span, cellSize, bytes, 0);
  return span;
}

function writeSpan(span: ptr, cellSize: i32, bytes: i32, next: ptr): void {
  storeI32(span, SPAN_LIVE, 0);
  storeI32(span, SPAN_CELL_SIZE, cellSize);
  storeI32(span, SPAN_BYTES, bytes);
  storeI32(span, SPAN_NEXT, next);
}

/** After marking: frees each span with nothing live in it, and gives the other pages to their classes. */
function releaseSpans(): void {
  memFill(SIZE_CLASSES, 0, SIZE_CLASSES_BYTES);
  freeSpans = 0;
  liveBytes = 0;
  let lastFree: ptr = 0;
  let gap: ptr = 0;
  for (let span = heapStart; span < heapEnd; span += loadI32(span, SPAN_BYTES)) {
    if (loadI32(span, SPAN_LIVE) === 0) {
      if (gap === 0) gap = span;
      continue;
    }
    if (gap !== 0) {
      writeSpan(gap, 0, span - gap, 0);
      if (lastFree === 0) freeSpans = gap;
      else storeI32(lastFree, SPAN_NEXT, gap);
      lastFree = gap;
      gap = 0;
    }
    const cellSize = loadI32(span, SPAN_CELL_SIZE);
    if (cellSize <= MAX_MEDIUM && loadI32(span, SPAN_LIVE) + cellSize <= PAGE_ROOM) {
      const sizeClass = sizeClassOf(cellSize);
      storeI32(span, SPAN_NEXT, loadI32(sizeClass, CLASS_PAGE));
      storeI32(sizeClass, CLASS_PAGE, span);
      storeI32(sizeClass, CLASS_SCAN, span + SPAN_CELLS);
    }
    liveBytes += loadI32(span, SPAN_LIVE);
    storeI32(span, SPAN_LIVE, 0);
  }
  if (gap !== 0) heapEnd = gap;
  budget = maxI32(MIN_BUDGET, liveBytes + (minI32(liveBytes, MAX_EXTRA_BUDGET >> 2) << 2));
}

/** Makes memory usable up to an address. */
function reserve(end: ptr): boolean {
  if (end < 0 || end > 0x7ff0_0000) return false;
  if (end <= usableEnd) return true;
  const rounded = (end + 0x3_ffff) & -0x4_0000;
  if (!hostGrow(rounded)) return false;
  usableEnd = rounded;
  return true;
}

/**
 * The memory after the heap is a stack for walks that allocate nothing. This pushes an address on
 * it, and gives the new top.
 * @inline
 */
function pushScratch(top: ptr, cell: ptr): ptr {
  if (top + 4 > usableEnd) growScratch(top + 4);
  storeI32(top, 0, cell);
  return top + 4;
}

/** @cold */
function growScratch(end: ptr): void {
  if (!reserve(end)) outOfMemory();
}

/** While the runtime is built there is no heap, and the shadow stack's far end serves as scratch. */
function prepareStaticHeap(): void {
  heapStart = STATIC_CELLS;
  heapEnd = RUNTIME_DATA - 0x10_0000;
}

/** Lets the program's string constants be immortal too, just after its data. */
function placeConstantsAt(end: ptr): void {
  usableEnd = end;
  immortalCursor = (end + 7) & -8;
}

function openHeap(limit: i32, stress: boolean): void {
  heapStart = (immortalCursor + PAGE_SIZE - 1) & -PAGE_SIZE;
  heapEnd = heapStart;
  immortalCursor = 0;
  heapLimit = limit;
  stressed = stress;
}

/** The most memory that the heap has taken so far, with the collector's own stack. */
function heapSize(): i32 {
  return maxI32(0, usableEnd - heapStart);
}

/** @cold */
function outOfMemory(): never {
  endRun(EXIT_LIMIT, "the program reached its memory limit");
}
