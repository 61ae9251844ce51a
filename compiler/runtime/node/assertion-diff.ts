// The difference between two printed values, by Myers' method: follow each diagonal of the edit graph as
// far as one more edit takes it, until one reaches the end.

/** The last property of an object has no comma, and is no different for that. */
function isSameLine(a: value, b: value, commas: boolean): boolean {
  return a === b || (commas && (`${a},` === b || a === `${b},`));
}

/** Whether the best path to a diagonal comes from the one above, which is to drop an expected line. */
function comesFromAbove(earlier: value, edits: i32, diagonal: i32): boolean {
  if (diagonal === -edits || diagonal === edits) return diagonal === -edits;
  return reachOf(earlier, diagonal - 1) < reachOf(earlier, diagonal + 1);
}

/** A row lists, for every other diagonal, how many actual lines its best path has passed. */
function reachOf(row: value, diagonal: i32): i32 {
  return toI32(asNumber(elementAt(row, (diagonal + denseLength(row) - 1) / 2)));
}

function searchEdits(actual: value, expected: value, commas: boolean): value {
  const rows = newArray(0);
  for (let edits: i32 = 0; ; edits++) {
    const row = newArray(edits + 1);
    for (let diagonal: i32 = -edits; diagonal <= edits; diagonal += 2) {
      let x: i32 = 0;
      if (edits > 0) {
        const earlier = lastElement(rows);
        x = comesFromAbove(earlier, edits, diagonal)
          ? reachOf(earlier, diagonal + 1)
          : reachOf(earlier, diagonal - 1) + 1;
      }
      while (x < denseLength(actual) && x - diagonal < denseLength(expected)) {
        if (!isSameLine(elementAt(actual, x), elementAt(expected, x - diagonal), commas)) break;
        x++;
      }
      if (x >= denseLength(actual) && x - diagonal >= denseLength(expected)) return rows;
      arrayPush(row, x);
    }
    arrayPush(rows, row);
  }
}

/** The lines of the difference, last first. Each starts with `+`, `-` or a space. */
function editScript(actual: value, expected: value, commas: boolean): value {
  const rows = searchEdits(actual, expected, commas);
  const lines = newArray(0);
  let x = denseLength(actual);
  let y = denseLength(expected);
  for (let edits = denseLength(rows); edits >= 0; edits--) {
    const dropped = edits > 0 && comesFromAbove(elementAt(rows, edits - 1), edits, x - y);
    const from: i32 =
      edits === 0 ? 0 : reachOf(elementAt(rows, edits - 1), x - y + (dropped ? 1 : -1)) + toI32(!dropped);
    for (; x > from; x--, y--) {
      const own = elementAt(actual, x - 1);
      const hasComma = charCodeAt(own, maxI32(stringLength(own) - 1, 0)) === 44;
      arrayPush(lines, `  ${commas && !hasComma ? elementAt(expected, y - 1) : own}`);
    }
    if (edits > 0) arrayPush(lines, dropped ? `- ${elementAt(expected, --y)}` : `+ ${elementAt(actual, --x)}`);
  }
  return lines;
}

/** So many lines of a run that has no change are shown. One more comes before the next change. */
const CONTEXT_LINES = 5;

/** The difference as Node prints it, from the line after `+ actual - expected`. */
function differenceText(actual: value, expected: value, commas: boolean): value {
  const script = editScript(actual, expected, commas);
  const shown = newArray(0);
  let skipped = false;
  let unchanged: i32 = 0;
  for (let at = denseLength(script) - 1; at >= 0; at--) {
    const line = elementAt(script, at);
    if (charCodeAt(line, 0) === 32) {
      unchanged++;
      if (unchanged <= CONTEXT_LINES) arrayPush(shown, line);
      continue;
    }
    const hidden = unchanged - CONTEXT_LINES;
    skipped ||= hidden > 2;
    if (hidden >= 2) arrayPush(shown, hidden > 2 ? "..." : elementAt(script, at + 2));
    if (hidden >= 1) arrayPush(shown, elementAt(script, at + 1));
    arrayPush(shown, line);
    unchanged = 0;
  }
  return `${skipped ? "\n... Skipped lines" : ""}\n\n${joinTexts(shown, "\n")}`;
}
