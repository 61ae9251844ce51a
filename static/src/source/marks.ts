/** Marks in the editor for the counterparts of what is pointed at, and for the stepper's line. */

import { type Extension, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Range } from "../server/types.ts";

interface Marks {
  hovered: Range[];
  selected: Range[];
  /** The line that the stepper is at, or 0. */
  current: number;
}

export const setMarks = StateEffect.define<Marks>();

/** The offset of a point, or of the nearest one that the text has. */
export function offsetOf(doc: Text, line: number, column: number): number {
  if (line > doc.lines) return doc.length;
  const { from, to } = doc.line(Math.max(1, line));
  return Math.min(to, from + Math.max(0, column - 1));
}

/** Joins ranges that overlap, since nested expressions would otherwise stack their colours. */
function merged(doc: Text, ranges: Range[]): [number, number][] {
  const spans = ranges.map((r): [number, number] => [offsetOf(doc, r[0], r[1]), offsetOf(doc, r[2], r[3])]);
  const joined: [number, number][] = [];
  for (const [from, to] of spans.sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else if (to > from) joined.push([from, to]);
  }
  return joined;
}

function decorate(doc: Text, { hovered, selected, current }: Marks): DecorationSet {
  const marks = Object.entries({ hovered, selected }).flatMap(([name, ranges]) =>
    merged(doc, ranges).map(([from, to]) => Decoration.mark({ class: `source-${name}` }).range(from, to)),
  );
  if (current > 0 && current <= doc.lines)
    marks.push(Decoration.line({ class: "current" }).range(doc.line(current).from));
  return Decoration.set(marks, true);
}

export const marking: Extension = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, transaction) {
    const change = transaction.effects.findLast((effect) => effect.is(setMarks));
    return change ? decorate(transaction.newDoc, change.value) : marks.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});
