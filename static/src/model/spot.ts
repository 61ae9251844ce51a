/**
 * A spot is something pointed at in one pane, described so that every other pane, and every other
 * stage, can find its counterparts.
 */

import { tokenize } from "../listing/tokens.ts";
import type { Func, Line, Listing, Range } from "../server/types.ts";

export type Spot =
  | { kind: "source"; range: Range }
  | { kind: "line"; function: string; block?: string; id?: number; pos?: Range; text: string }
  | { kind: "block"; function: string; block: string }
  | { kind: "value"; function: string; name: string }
  | { kind: "text"; function?: string; any: string[] };

export function readSpot(fields: Record<string, unknown>): Spot | undefined {
  const texts = (...names: string[]): boolean => names.every((name) => typeof fields[name] === "string");
  const isRange = (value: unknown): boolean =>
    Array.isArray(value) && value.length === 4 && value.every(Number.isInteger);
  const valid =
    (fields.kind === "source" && isRange(fields.range)) ||
    (fields.kind === "line" && texts("function", "text") && (fields.pos === undefined || isRange(fields.pos))) ||
    (fields.kind === "block" && texts("function", "block")) ||
    (fields.kind === "value" && texts("function", "name")) ||
    (fields.kind === "text" && Array.isArray(fields.any) && fields.any.every((text) => typeof text === "string"));
  return valid ? (fields as Spot) : undefined;
}

const before = (line: number, column: number, otherLine: number, otherColumn: number): boolean =>
  line < otherLine || (line === otherLine && column < otherColumn);

export function contains(range: Range, line: number, column: number): boolean {
  return !before(line, column, range[0], range[1]) && before(line, column, range[2], range[3]);
}

export function sameRange(a: Range | undefined, b: Range | undefined): boolean {
  return a === b || (a !== undefined && b !== undefined && a.every((value, n) => value === b[n]));
}

export function wholeLine(line: number): Range {
  return [line, 1, line + 1, 1];
}

/** A statement that spans lines counts as standing where it starts. */
function inside(pos: Range, range: Range): boolean {
  return contains(range, pos[0], pos[1]) && (pos[2] > pos[0] || !before(range[2], range[3], pos[2], pos[3]));
}

export function functionAt(listing: Listing, index: number): Func | undefined {
  return listing.functions.find((each) => index >= each.start && index < each.end);
}

/** The spot for a line of a listing: its block if it is a label, and otherwise the line itself. */
export function spotOfLine(listing: Listing, index: number): Spot | undefined {
  const line = listing.lines[index];
  const owner = functionAt(listing, index);
  if (!line || !owner) return undefined;
  if (!line.op && line.block && owner.graph.nodes.some((node) => node.start === index)) {
    return { kind: "block", function: owner.name, block: line.block };
  }
  return { kind: "line", function: owner.name, block: line.block, id: line.id, pos: line.pos, text: line.text };
}

/** The smallest expression at a point of the source that has code of its own, or else the whole line. */
export function rangeAt(listing: Listing, line: number, column: number): Range {
  let best: Range | undefined;
  for (const { pos, op } of listing.lines) {
    if (!op || !pos || pos[0] !== pos[2] || !contains(pos, line, column)) continue;
    if (!best || pos[3] - pos[1] < best[3] - best[1]) best = pos;
  }
  return best ?? wholeLine(line);
}

export function mentions(line: Line, name: string, listing: Listing): boolean {
  return line.text.includes(name) && tokenize(line, listing.language).some((token) => token.text === name);
}

/** The indices of the lines that stand for a spot, in order. */
export function linesOf(spot: Spot | undefined, listing: Listing): number[] {
  if (!spot) return [];
  const name = spot.kind === "source" ? undefined : spot.function;
  // After `coroutines`, most of a function's code has moved to its resume function.
  const owners = listing.functions.filter((each) => !name || each.name === name || each.name === `${name}.resume`);
  const find = (test: (line: Line) => boolean): number[] => {
    for (const group of name ? owners.map((owner) => [owner]) : [owners]) {
      const found = group.flatMap((owner) => span(owner).filter((index) => test(listing.lines[index])));
      if (found.length > 0) return found;
    }
    return [];
  };
  switch (spot.kind) {
    case "source":
      return find((line) => line.pos !== undefined && inside(line.pos, spot.range));
    case "value":
      return find((line) => mentions(line, spot.name, listing));
    case "text":
      return find((line) => spot.any.some((text) => line.text.includes(text)));
    case "block": {
      const nodes = owners.flatMap((owner) => owner.graph.nodes);
      const named = (block: string): (typeof nodes)[number] | undefined => nodes.find((node) => node.name === block);
      const node = named(spot.block) ?? named(spot.block.replace(/\+\d+$/, ""));
      return node ? span(node) : [];
    }
    case "line": {
      const same = spot.id ? find((line) => line.id === spot.id && sameRange(line.pos, spot.pos)) : [];
      if (same.length > 0) return same;
      if (spot.pos) return find((line) => sameRange(line.pos, spot.pos));
      return find((line) => line.block === spot.block && line.text === spot.text);
    }
  }
}

export function span({ start, end }: { start: number; end: number }): number[] {
  return Array.from({ length: end - start }, (_, n) => start + n);
}

/** The parts of the source that stand for a spot. */
export function sourceOf(spot: Spot | undefined, listing: Listing | undefined): Range[] {
  if (spot?.kind === "source") return [spot.range];
  if (spot?.kind === "line") return spot.pos ? [firstLineOf(spot.pos)] : [];
  if (!listing) return [];
  return linesOf(spot, listing).flatMap((index) => {
    const { pos } = listing.lines[index];
    return pos ? [firstLineOf(pos)] : [];
  });
}

export function firstLineOf(pos: Range): Range {
  return pos[2] > pos[0] ? [pos[0], pos[1], pos[0], Number.MAX_SAFE_INTEGER] : pos;
}
