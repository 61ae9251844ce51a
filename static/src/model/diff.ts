import { diffArrays } from "diff";
import type { Line, Listing } from "../server/types.ts";

/** A line on display. A removed one has no index, since it belongs to the other listing. */
export interface Row {
  line: Line;
  index: number;
  change?: "added" | "removed";
}

const DIFF_TIME_MS = 150;

export function plainRows(listing: Listing): Row[] {
  return listing.lines.map((line, index) => ({ line, index }));
}

/** The lines of `after` with those that it lost put back in place. Functions are matched by name. */
export function diffRows(before: Listing, after: Listing): Row[] {
  const rows = plainRows(after);
  const earlier = new Map(before.functions.map((each) => [each.name, before.lines.slice(each.start, each.end)]));
  const deadline = performance.now() + 4 * DIFF_TIME_MS;
  const compared = (old: Line[], start: number, end: number): Row[] =>
    compareLines(
      old,
      rows.slice(start, end),
      Math.min(DIFF_TIME_MS, Math.max(1, deadline - performance.now())),
      after.language,
    );

  let done = after.functions[0]?.start ?? rows.length;
  const head =
    after.language === "ir"
      ? compared(before.lines.slice(0, before.functions[0]?.start), 0, done)
      : rows.slice(0, done);
  const parts = [head];
  for (const each of after.functions) {
    parts.push(rows.slice(done, each.start), compared(earlier.get(each.name) ?? [], each.start, each.end));
    earlier.delete(each.name);
    done = each.end;
  }
  parts.push(rows.slice(done));
  // One of LLVM's passes is listed with only the function that it changed.
  if (after.language !== "llvm" || after.functions.length > 1) parts.push([...earlier.values()].flat().map(removed));
  return parts.flat();
}

function removed(line: Line): Row {
  return { line, index: -1, change: "removed" };
}

function added(row: Row): Row {
  return { ...row, change: "added" };
}

/** Indentation is ignored, and so is the list of passes done, which always differs. */
function essence(line: Line): string {
  return line.text.startsWith("passes ") ? "passes" : line.text.trim();
}

/** LLVM numbers its unnamed values again after every pass. */
function essenceOfLLVM(line: Line): string {
  return line.text.trim().replace(/%\d+\b|, align \d+/g, "");
}

function compareLines(old: Line[], rows: Row[], timeout: number, language: Listing["language"]): Row[] {
  const keyOf = language === "llvm" ? essenceOfLLVM : essence;
  const changes = diffArrays(
    old.map(keyOf),
    rows.map((row) => keyOf(row.line)),
    { timeout },
  );
  if (!changes) return [...old.map(removed), ...rows.map(added)];
  let from = 0;
  let to = 0;
  return changes.flatMap((change) => {
    if (!change.added) from += change.count;
    if (change.removed) return old.slice(from - change.count, from).map(removed);
    to += change.count;
    const kept = rows.slice(to - change.count, to);
    return change.added ? kept.map(added) : kept;
  });
}
