// What the library knows of the running program: its name and its source.

function programFilename(): value {
  // There is no program yet while the runtime is being built.
  return immortalCursor !== 0 ? "" : textToString(loadI32(PROGRAM_DATA, DESC_FILENAME));
}

/** One line of the program without its ending, or the empty string if there is no such line. */
function sourceLine(line: i32): value {
  const text = loadI32(PROGRAM_DATA, DESC_SOURCE);
  const end = text + TEXT_UNITS + (loadI32(text, TEXT_LENGTH) << 1);
  let from = text + TEXT_UNITS;
  for (let passed: i32 = 1; passed < line && from < end; from += 2) if (loadU16(from, 0) === 10) passed++;
  let to = from;
  while (to < end && loadU16(to, 0) !== 10 && loadU16(to, 0) !== 13) to += 2;
  const s = newString((to - from) >> 1);
  memCopy(unitsOf(s), from, to - from);
  return s;
}
