/**
 * A spot is something pointed at in one pane, described so that every other pane, and every other
 * stage, can find its counterparts.
 *
 * A name such as %5 or ok.2 means something only in the listing that it stands in. Anywhere else, a
 * spot is found by the instructions that it was made of, whose identities outlast the passes.
 */

import { defines, tokenize } from "../listing/tokens.ts";
import type { Func, Line, Listing, Range } from "../server/types.ts";

type Instruction = Pick<Line, "id" | "pos">;

/** Where a name was pointed at. A lesson's or an old link's spot gets this once its listing has come. */
interface Anchor {
  key?: string;
  madeOf?: Instruction[];
}

export type Spot =
  | { kind: "source"; range: Range }
  | ({ kind: "line"; function: string; block?: string; text: string; key?: string } & Instruction)
  | ({ kind: "block"; function: string; block: string } & Anchor)
  | ({ kind: "value"; function: string; name: string } & Anchor)
  | { kind: "text"; function?: string; any: string[]; lines?: number[] };

export function readSpot(fields: Record<string, unknown>): Spot | undefined {
  const texts = (...names: string[]): boolean => names.every((name) => typeof fields[name] === "string");
  const isRange = (value: unknown): boolean =>
    Array.isArray(value) && value.length === 4 && value.every(Number.isInteger);
  const isInstruction = (value: Instruction | null): boolean =>
    typeof value === "object" && value !== null && (value.pos === undefined || isRange(value.pos));
  const anchored = fields.madeOf === undefined || (Array.isArray(fields.madeOf) && fields.madeOf.every(isInstruction));
  const valid =
    (fields.kind === "source" && isRange(fields.range)) ||
    (fields.kind === "line" && texts("function", "text") && isInstruction(fields)) ||
    (fields.kind === "block" && texts("function", "block") && anchored) ||
    (fields.kind === "value" && texts("function", "name") && anchored) ||
    (fields.kind === "text" && Array.isArray(fields.any) && fields.any.every((text) => typeof text === "string"));
  return valid && (fields.key === undefined || texts("key")) ? (fields as Spot) : undefined;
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
    return anchor({ kind: "block", function: owner.name, block: line.block }, listing);
  }
  const { block, id, pos, text } = line;
  return { kind: "line", function: owner.name, block, id, pos, text, key: listing.key };
}

/** A link has room for so many of a block's instructions, which is plenty to find it by. */
const MOST_ANCHORS = 200;

/** Ties a block's or a value's name to the instructions that it has in a listing. */
export function anchor(spot: Spot, listing: Listing): Spot {
  if (spot.kind !== "block" && spot.kind !== "value") return spot;
  const lines = linesOf(spot, listing).map((index) => listing.lines[index]);
  const own = lines.filter((line) => line.op && (spot.kind === "block" || defines(line, spot.name)));
  return { ...spot, key: listing.key, madeOf: own.slice(0, MOST_ANCHORS).map(({ id, pos }) => ({ id, pos })) };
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

function mentions(line: Line, name: string, listing: Listing): boolean {
  return line.text.includes(name) && tokenize(line, listing.language).some((token) => token.text === name);
}

function linesWhere(listing: Listing, owners: Func[], test: (line: Line) => boolean): number[] {
  return owners.flatMap((owner) => span(owner).filter((index) => test(listing.lines[index])));
}

function firstFound(...searches: (() => number[])[]): number[] {
  for (const search of searches) {
    const found = search();
    if (found.length > 0) return found;
  }
  return [];
}

/** After `coroutines` a function is two: one that starts it, and one that resumes it. */
function ownersOf(name: string | undefined, listing: Listing): Func[] {
  const stem = (text: string): string => text.replace(/\.resume$/, "");
  const found = listing.functions.filter((each) => !name || stem(each.name) === stem(name));
  return found.sort((a, b) => Number(b.name === name) - Number(a.name === name));
}

/** The lines that came from some instructions: the same ones if they are still there, or else what replaced them. */
function counterparts(instructions: Instruction[], name: string, listing: Listing): number[] {
  const identities = new Set(instructions.flatMap(({ id, pos }) => (id ? [`${id} ${pos}`] : [])));
  const places = new Set(instructions.flatMap(({ pos }) => (pos ? [String(pos)] : [])));
  const isSame = (line: Line): boolean => identities.has(`${line.id} ${line.pos}`);
  const owners = ownersOf(name, listing);
  return firstFound(
    () => linesWhere(listing, owners, isSame),
    () => linesWhere(listing, listing.functions, isSame), // LLVM has inlined the function.
    () => linesWhere(listing, owners, (line) => places.has(String(line.pos))),
  );
}

function isAtHome(spot: { key?: string }, listing: Listing): boolean {
  return spot.key === undefined || spot.key === listing.key;
}

function linesOfBlock(spot: Spot & { kind: "block" }, listing: Listing): number[] {
  const nodes = ownersOf(spot.function, listing).flatMap((owner) => owner.graph.nodes);
  const namesake = nodes.find((node) => node.name === spot.block);
  const named = namesake ? span(namesake) : [];
  if (isAtHome(spot, listing)) return named;
  const found = counterparts(spot.madeOf ?? [], spot.function, listing);
  // A block that was merged into another is the part of that one which its instructions make up.
  return named.some((index) => found.includes(index)) ? named : found;
}

/** What a value is called in a listing, and in which function, if it has a name there. */
export function nameIn(spot: Spot & { kind: "value" }, listing: Listing): { name: string; owner: Func } | undefined {
  const [owner] = ownersOf(spot.function, listing);
  if (isAtHome(spot, listing)) return owner && { name: spot.name, owner };
  if (listing.language !== "ir" && listing.language !== "llvm") return undefined;
  // No instruction makes a parameter or a slot, and their names come from the source.
  if (!spot.madeOf?.length) return owner && !/^%\d+$/.test(spot.name) ? { name: spot.name, owner } : undefined;
  // LLVM may take several instructions for one of ours, so which of them is the value is not known.
  if (listing.language !== "ir") return undefined;
  const [{ id, pos }] = spot.madeOf;
  const index = listing.lines.findIndex((line) => id && line.id === id && sameRange(line.pos, pos));
  const name = /^\s*(%[^\s:]+)/.exec(listing.lines[index]?.text ?? "")?.[1];
  const definer = functionAt(listing, index);
  return name && definer ? { name, owner: definer } : undefined;
}

function linesOfValue(spot: Spot & { kind: "value" }, listing: Listing): number[] {
  const named = nameIn(spot, listing);
  if (!named) return counterparts(spot.madeOf ?? [], spot.function, listing);
  return linesWhere(listing, [named.owner], (line) => mentions(line, named.name, listing));
}

/** The indices of the lines that stand for a spot. */
export function linesOf(spot: Spot | undefined, listing: Listing): number[] {
  switch (spot?.kind) {
    case undefined:
      return [];
    case "source":
      return linesWhere(listing, listing.functions, (line) => line.pos !== undefined && inside(line.pos, spot.range));
    case "text": {
      const isFrom = (line: Line): boolean => !Array.isArray(spot.lines) || spot.lines.includes(line.pos?.[0] ?? 0);
      const has = (line: Line): boolean => isFrom(line) && spot.any.some((text) => line.text.includes(text));
      const owners = ownersOf(spot.function, listing);
      const groups = spot.function ? owners.map((owner) => [owner]) : [owners];
      return firstFound(...groups.map((group) => () => linesWhere(listing, group, has)));
    }
    case "block":
      return linesOfBlock(spot, listing);
    case "value":
      return linesOfValue(spot, listing);
    case "line": {
      if (spot.id || spot.pos) return counterparts([spot], spot.function, listing);
      const isIt = (line: Line): boolean => line.block === spot.block && line.text === spot.text;
      return isAtHome(spot, listing) ? linesWhere(listing, ownersOf(spot.function, listing).slice(0, 1), isIt) : [];
    }
  }
}

/** Says why a spot has no lines in a listing, which is of a `later` stage than the spot's own or not. */
export function whyAbsent(spot: Spot, listing: Listing, later: boolean): string {
  if (spot.kind === "text") return "Nothing at this stage matches the selection.";
  if (!listing.lines.some((line) => line.pos))
    return "This listing has no source positions, so what came from the selection is not known.";
  if (spot.kind === "source") return "No code at this stage comes from the selected source.";
  if (listing.functions.length === 1 && ownersOf(spot.function, listing).length === 0) {
    return `The selection is in @${spot.function}, and this listing has only @${listing.functions[0].name}.`;
  }
  const instructions = spot.kind === "line" ? [spot] : (spot.madeOf ?? []);
  if (!instructions.some(({ pos }) => pos))
    return "The selection has no source position, so its counterpart here is not known.";
  if (!later) return "Nothing at this stage stands for the selection.";
  return "The selection was optimised away, or merged into other code: nothing here comes from it alone.";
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
