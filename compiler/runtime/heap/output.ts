// Output. Nothing stays in the buffer between writes, so a run that is killed has lost nothing.

function writeText(fd: i32, s: value): void {
  writeFlat(fd, flatten(s));
}

/** Writes UTF-8, with a replacement character for half a surrogate pair. It allocates nothing. */
function writeFlat(fd: i32, flat: value): void {
  const length = stringLength(flat);
  let to: ptr = OUTPUT_BUFFER;
  for (let i: i32 = 0; i < length; i++) {
    if (to > OUTPUT_BUFFER + OUTPUT_BUFFER_BYTES - 4) {
      hostWrite(fd, OUTPUT_BUFFER, to - OUTPUT_BUFFER);
      to = OUTPUT_BUFFER;
    }
    let point = unitAt(flat, i);
    if (point < 0x80) {
      storeU8(to, 0, point);
      to++;
      continue;
    }
    if (i + 1 < length && isSurrogatePair(point, unitAt(flat, i + 1))) {
      i++;
      point = 0x1_0000 + ((point & 0x3ff) << 10) + (unitAt(flat, i) & 0x3ff);
    }
    to = encodePoint(to, point);
  }
  if (to !== OUTPUT_BUFFER) hostWrite(fd, OUTPUT_BUFFER, to - OUTPUT_BUFFER);
}

/** Writes one code point as UTF-8, and gives the address after it. */
function encodePoint(to: ptr, given: i32): ptr {
  const point: i32 = (given & ~0x7ff) === 0xd800 ? 0xfffd : given;
  const trailing = toI32(point >= 0x80) + toI32(point >= 0x800) + toI32(point >= 0x1_0000);
  storeU8(to, 0, trailing === 0 ? point : (0xff80 >> trailing) | (point >> (6 * trailing)));
  for (let i: i32 = 1; i <= trailing; i++) storeU8(to, i, 0x80 | ((point >> (6 * (trailing - i))) & 0x3f));
  return to + trailing + 1;
}

/**
 * Ends the run for a reason that is not the program's choice. It allocates nothing, because the
 * reason may be that memory has run out.
 * @cold
 */
function endRun(status: i32, reason: value): never {
  const fd = loadI32(PROGRAM_DATA, DESC_REASONS);
  writeFlat(fd, "unwind: ");
  writeFlat(fd, reason);
  const line = writtenLine(currentLine());
  if (line > 0) {
    writeFlat(fd, " (line ");
    writeDigits(fd, line);
    writeFlat(fd, ")");
  }
  writeFlat(fd, "\n");
  hostExit(status);
}

/** Writes a positive integer, filling the buffer from the last digit to the first. */
function writeDigits(fd: i32, n: i32): void {
  const end: ptr = OUTPUT_BUFFER + OUTPUT_BUFFER_BYTES;
  let start: ptr = end;
  for (let rest: i32 = n; rest > 0; rest = unsignedDiv(rest, 10)) {
    start--;
    storeU8(start, 0, 0x30 + unsignedRem(rest, 10));
  }
  hostWrite(fd, start, end - start);
}

/** The entry of a line of a function that was inlined, or zero for any other line. */
function inlinedEntry(line: i32): ptr {
  const index: i32 = line === 0 ? -1 : line - loadI32(PROGRAM_DATA, DESC_LAST_LINE) - 1;
  return index < 0 ? 0 : loadI32(PROGRAM_DATA, DESC_INLINED) + index * INLINED_SIZE;
}

/** The line of the source that a line from the stack word stands for. */
function writtenLine(line: i32): i32 {
  return inlinedEntry(line) === 0 ? line : loadI32(inlinedEntry(line), INLINED_LINE);
}
