// Writes compiler/runtime/unicode/sets.txt from what Node 26's regular expressions match:
//
//   node scripts/pattern-tables.mts
//
// unicode/names.txt lists the properties, and regexp/properties.ts explains the rows.

import { readFileSync, writeFileSync } from "node:fs";

const folder = new URL("../compiler/runtime/unicode/", import.meta.url);
const characters: string[] = Array.from({ length: 0x110000 }, (_, code) => String.fromCodePoint(code));
const codeOf = (c: string): number => c.codePointAt(0) ?? 0;
const matching = (pattern: RegExp): string[] => characters.filter((c) => pattern.test(c));
const properties = readFileSync(new URL("names.txt", folder), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split(" "));
const rows: string[] = [];

/** A number in base 46, lowest digit first. The last digit is from "#" up, and the others from "Q". */
function digits(n: number): string {
  return n < 46 ? String.fromCharCode(35 + n) : String.fromCharCode(81 + (n % 46)) + digits(Math.floor(n / 46));
}

const signed = (n: number): string => digits(n < 0 ? -2 * n - 1 : 2 * n);
const ascending = (set: Set<number>): number[] => [...set].sort((a, b) => a - b);

/** The code points at which membership changes. */
function boundsOf(name: string): Set<number> {
  const pattern = new RegExp(`\\p{${name}}`, "v");
  const bounds = new Set<number>();
  for (let code = 0; code <= characters.length; code++) {
    const inside = code < characters.length && pattern.test(characters[code]);
    if (inside !== (bounds.size % 2 === 1)) bounds.add(code);
  }
  return bounds;
}

const written = new Map<string, Set<number>>();

/** Writes a set as its difference from earlier ones, for as long as that makes it much smaller. */
function writeSet(key: string, bounds: Set<number>): void {
  const bases: string[] = [];
  let rest = bounds;
  for (;;) {
    const choices = [...written].map(([name, base]) => ({ name, left: rest.symmetricDifference(base) }));
    const best = choices.sort((a, b) => a.left.size - b.left.size)[0];
    if (!best || best.left.size + best.name.length / 2 >= rest.size) break;
    bases.push(best.name);
    rest = best.left;
  }
  const gaps = ascending(rest).map((code, i, all) => digits(code - (all[i - 1] ?? 0)));
  rows.push([key, ...bases, gaps.join("")].join(" "));
  written.set(key, bounds);
}

function writeSets(): void {
  const named = (kind: string): string[] => properties.filter((row) => row[0] === kind).map((row) => row[1]);
  const smallFirst = (names: string[]): [string, Set<number>][] =>
    names.map((name): [string, Set<number>] => [name, boundsOf(name)]).sort((a, b) => a[1].size - b[1].size);
  let covered = new Set<number>();
  for (const name of named("sc")) {
    const bounds = boundsOf(`sc=${name}`);
    covered = covered.symmetricDifference(bounds);
    writeSet(name, bounds);
  }
  if (covered.size !== 2) throw new Error(`names.txt lacks the script of U+${ascending(covered)[1].toString(16)}`);
  for (const name of named("sc")) writeSet(`+${name}`, boundsOf(`scx=${name}`));
  for (const [name, bounds] of smallFirst([...named("gc"), ...named("is")])) writeSet(name, bounds);
}

/** Writes, for each character that equals others but for case, the way to the next of them in a ring. */
function writeRings(key: string, flags: string): void {
  const cased = matching(/\p{Cased}|\p{Changes_When_Casemapped}|\p{Changes_When_Casefolded}/u).filter(
    (c) => flags === "u" || c.length === 1,
  );
  const text = cased.join("");
  const runs: { first: number; count: number; step: number }[] = [];
  for (const c of cased) {
    const ring = text.match(new RegExp(c, `gi${flags}`)) ?? [c];
    const step = codeOf(ring[(ring.indexOf(c) + 1) % ring.length]) - codeOf(c);
    if (step === 0) continue;
    const run = runs.at(-1);
    const expected = run && Math.abs(run.step) === 1 && run.count % 2 === 1 ? -run.step : run?.step;
    if (run && run.first + run.count === codeOf(c) && step === expected) run.count++;
    else runs.push({ first: codeOf(c), count: 1, step });
  }
  const numbers = runs.map(
    (run, i) => digits(run.first - (runs[i - 1]?.first ?? 0)) + digits(run.count) + signed(run.step),
  );
  rows.push(`${key} ${numbers.join("")}`);
}

/** Node cannot list the sequences of a property, so these are all that have the form of one. */
function emojiCandidates(): string[] {
  const product = (...lists: string[][]): string[] =>
    lists.reduce((all, list) => all.flatMap((a) => list.map((b) => a + b)));
  const emoji = matching(/\p{Emoji}/u);
  const tones = matching(/\p{Emoji_Modifier}/u);
  const letters = matching(/\p{Regional_Indicator}/u);
  const tags = characters.slice(0xe0061, 0xe007b);
  const parts = [...product(emoji, ["", "\ufe0f"]), ...product(matching(/\p{Emoji_Modifier_Base}/u), tones)];
  const people = product([..."👨👩🧑"], ["", ...tones]);
  const isJoined = (text: string): boolean => /^\p{RGI_Emoji_ZWJ_Sequence}$/v.test(text);
  const joined = (a: string[], b: string[]): string[] =>
    a.flatMap((x) => b.map((y) => `${x}\u200d${y}`).filter(isJoined));
  const pairs = joined(parts, parts);
  const middles = [...parts, "❤️\u200d💋"];
  const couples = joined(product(people, ["\u200d"], middles), [...people, ..."👦👧🧒"]);
  const longer = joined([...pairs, ...couples], parts);
  return [
    ...parts,
    ...product(emoji, ["\ufe0f\u20e3"]),
    ...product(letters, letters),
    ...product(["🏴\u{e0067}\u{e0062}"], tags, tags, tags, ["\u{e007f}"]),
    ...new Set([...pairs, ...couples, ...longer, ...joined(longer, parts)]),
  ];
}

function writeSequences(): void {
  const candidates = emojiCandidates().sort();
  const names = properties.filter((row) => row[0] === "strings" && row[1] !== "RGI_Emoji").map((row) => row[1]);
  for (const name of names) {
    const pattern = new RegExp(`^\\p{${name}}$`, "v");
    const previous: number[] = [];
    let numbers = "";
    for (const sequence of candidates.filter((text) => pattern.test(text))) {
      const codes = [...sequence].map(codeOf);
      let shared = 0;
      while (shared < codes.length && codes[shared] === previous[shared]) shared++;
      numbers += digits(shared) + digits(codes.length);
      for (let i = shared; i < codes.length; i++) {
        numbers += signed(codes[i] - (previous[i] ?? 0));
        previous[i] = codes[i];
      }
    }
    rows.push(`${name} ${numbers}`);
  }
  rows.push(`RGI_Emoji ${names.join(" ")} `);
}

writeSets();
writeRings("/i", "");
writeRings("/iu", "u");
writeSequences();
writeFileSync(new URL("sets.txt", folder), `\n${rows.join("\n")}\n`);
