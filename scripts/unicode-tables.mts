// Writes compiler/runtime/unicode/*.txt from what Node 26 does with each character:
//
//   node --expose-internals scripts/unicode-tables.mts
//
// A row is hexadecimal numbers, and rows are sorted by the first. lib/unicode.ts explains each table.

import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const { getStringWidth } = createRequire(import.meta.url)("internal/util/inspect");
const characters: string[] = Array.from({ length: 0x110000 }, (_, code) => String.fromCodePoint(code));
const codes = (text: string): number[] => [...text].map((c) => c.codePointAt(0) ?? 0);

function write(name: string, rows: number[][]): void {
  const lines = rows.map((row) => `${row.map((n) => n.toString(16)).join(" ")}\n`);
  writeFileSync(new URL(`../compiler/runtime/unicode/${name}.txt`, import.meta.url), lines.join(""));
}

function caseRows(convert: (c: string) => string): number[][] {
  const rows = [[0, 0, 1, 0]];
  for (const [code, c] of characters.entries()) {
    if (convert(c) === c) continue;
    const to = codes(convert(c));
    const row = rows[rows.length - 1];
    const step = code - row[1];
    const fits = row[0] === row[1] ? step <= 2 : step === row[2];
    if (fits && to.length === 1 && row.length === 4 && to[0] - code === row[3] - row[0]) row.splice(1, 2, code, step);
    else rows.push([code, code, 1, ...to]);
  }
  return rows;
}

/** Numbers the items from 1 in order, with one number for those that compare equal. */
function ranks(items: string[], compare: (a: string, b: string) => number): Map<string, number> {
  const sorted = items.toSorted(compare);
  let rank = 0;
  return new Map(sorted.map((c, i) => [c, i > 0 && compare(sorted[i - 1], c) === 0 ? rank : ++rank]));
}

const decomposes = (c: string): boolean => c.normalize("NFD") !== c;
const swaps = (a: string, b: string): number => Number(a !== b && (a + b).normalize("NFD") === b + a);
const marks = characters.filter((c) => !decomposes(c) && (swaps(c, "\u0334") || swaps("\u0345", c)));
const combiningClass = ranks(marks, (a, b) => swaps(a, b) - swaps(b, a));
const isHangul = (c: string): boolean => c >= "\uac00" && c <= "\ud7a3";

const pairs = new Map<string, number[]>();
for (const c of characters.filter((c) => decomposes(c) && c.normalize("NFC") === c && !isHangul(c))) {
  const parts = [...c.normalize("NFD")];
  const pair = codes(parts.slice(0, -1).join("").normalize("NFC") + parts.at(-1));
  if (pair.length === 2) pairs.set(c, pair);
}

function propertiesOf(c: string): number {
  const irregular = decomposes(c) && !pairs.has(c) && !isHangul(c);
  const flags = [/\p{Cased}/u.test(c), /\p{Case_Ignorable}/u.test(c), irregular];
  const bits = flags.reduce((sum, flag, i) => sum | (Number(flag) << (2 + i)), 0);
  return Math.min(getStringWidth(c, false), 3) | bits | ((combiningClass.get(c) ?? 0) << 5);
}

function propertyRows(): number[][] {
  const rows: number[][] = [];
  for (const [code, c] of characters.entries()) {
    const properties = propertiesOf(c);
    if (rows.at(-1)?.[1] !== properties) rows.push([code, properties]);
  }
  return rows;
}

function collationRows(): number[][] {
  const order = (sensitivity: "base" | "accent" | "variant"): Intl.Collator["compare"] =>
    new Intl.Collator("en", { sensitivity }).compare;
  const simple = /[\t-\r -~¡-§©«¬®°±¶»¿×÷þÞıŋŊΑ-ΡΣ-Ωα-ρσ-ωА-яЂЄ-ІЈ-ЋЏђє-іј-ћџ‐–—‘’‚“”„†•€←-↓]/u;
  const bases = characters.filter((c) => simple.test(c));
  const accents = characters.filter((c) =>
    /[\u0300-\u0304\u0306-\u030c\u031b\u0323\u0326-\u0328\u0335\u0338]/u.test(c),
  );
  const primary = ranks(bases, order("base"));
  const secondary = ranks(accents, (a, b) => order("accent")(`a${a}`, `a${b}`));
  const weight = (c: string): number =>
    secondary.has(c)
      ? (((secondary.get(c) ?? 0) + 1) << 4) | 1
      : ((primary.get(c) ?? 0) << 12) | (1 << 4) | (c === c.toLowerCase() ? 1 : 3);
  const rows = [...bases, ...accents].map((c) => [...codes(c), weight(c)]);
  for (const [c, base, accent] of ["øo\u0338", "łl\u0335", "đd\u0335", "ħh\u0335"]) {
    rows.push([...codes(c), weight(base), weight(accent)]);
    rows.push([...codes(c.toUpperCase()), weight(base.toUpperCase()), weight(accent)]);
  }
  // A ligature is its two letters, a little heavier, around an accent that comes after all others.
  for (const [c, first, second] of ["æae", "ÆAE", "œoe", "ŒOE"]) {
    rows.push([...codes(c), weight(first) + 1, 0xff2, weight(second) + 1]);
  }
  rows.push([...codes("ß"), weight("s") + 1, 0xff2, weight("s") + 1]);
  return rows.sort((a, b) => a[0] - b[0]);
}

write(
  "upper",
  caseRows((c) => c.toUpperCase()),
);
write(
  "lower",
  caseRows((c) => c.toLowerCase()),
);
write(
  "pairs",
  [...pairs].map(([c, pair]) => [...codes(c), ...pair]),
);
write("properties", propertyRows());
write("collation", collationRows());
