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
