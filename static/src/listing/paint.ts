/** The CodeMirror extensions that colour a listing and mark its lines. */

import { type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  GutterMarker,
  gutter,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import type { Row } from "../model/diff.ts";
import type { Listing } from "../server/types.ts";
import { defines, tokenize } from "./tokens.ts";

export interface Paint {
  listing?: Listing;
  rows: Row[];
  hovered: Set<number>;
  selected: Set<number>;
  /** The name of a value whose definition and uses are marked on the lit lines. */
  value?: string;
  /** The line that the stepper is at. */
  current?: number;
}

export const repaint = StateEffect.define<Paint>();

export const paintField = StateField.define<Paint>({
  create: () => ({ rows: [], hovered: new Set(), selected: new Set() }),
  update: (paint, transaction) => transaction.effects.findLast((effect) => effect.is(repaint))?.value ?? paint,
});

/** What the verifier says about a line, if anything. */
export function blame(listing: Listing | undefined, index: number): "use" | "definition" | undefined {
  if (index < 0) return undefined;
  if (listing?.findings?.some((finding) => finding.use === index)) return "use";
  return listing?.findings?.some((finding) => finding.definition === index) ? "definition" : undefined;
}

function decorate(view: EditorView): DecorationSet {
  const paint = view.state.field(paintField);
  const { doc } = view.state;
  const marks: Range<Decoration>[] = [];
  for (let number = doc.lineAt(view.viewport.from).number; number <= doc.lineAt(view.viewport.to).number; number++) {
    const row = paint.rows[number - 1];
    if (!row || !paint.listing) break;
    const { from } = doc.line(number);
    const lit = paint.hovered.has(row.index) || paint.selected.has(row.index);
    const blamed = blame(paint.listing, row.index);
    const classes = [
      row.change,
      paint.hovered.has(row.index) && "hovered",
      paint.selected.has(row.index) && "selected",
      paint.current === row.index && "current",
      blamed && `blamed-${blamed}`,
    ].filter(Boolean);
    // A line that wraps goes on a little to the right of where it started.
    const attributes = { style: `--hang: ${Math.min(row.line.text.search(/\S|$/), 24) + 4}ch` };
    marks.push(Decoration.line({ class: classes.join(" "), attributes }).range(from));
    let first = true;
    for (const token of tokenize(row.line, paint.listing.language)) {
      if (token.kind === "plain") continue;
      let name = `t-${token.kind}`;
      if (lit && token.text === paint.value) {
        name += first && defines(row.line, token.text) ? " value-definition" : " value-use";
        first = false;
      }
      marks.push(Decoration.mark({ class: name }).range(from + token.from, from + token.from + token.text.length));
    }
  }
  return Decoration.set(marks, true);
}

export class TextMarker extends GutterMarker {
  readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  override eq(other: TextMarker): boolean {
    return other.text === this.text;
  }

  override toDOM(): Node {
    return document.createTextNode(this.text);
  }
}

function textGutter(name: string, textOf: (row: Row, paint: Paint) => string): Extension {
  return gutter({
    class: name,
    lineMarker(view, block) {
      const paint = view.state.field(paintField);
      const row = paint.rows[view.state.doc.lineAt(block.from).number - 1];
      const text = row && textOf(row, paint);
      return text ? new TextMarker(text) : null;
    },
    lineMarkerChange: (update) => update.startState.field(paintField) !== update.state.field(paintField),
  });
}

function sign(row: Row, paint: Paint): string {
  if (paint.current === row.index) return "▶";
  if (blame(paint.listing, row.index)) return "!";
  return row.change ? { added: "+", removed: "−" }[row.change] : "";
}

class Painter {
  decorations: DecorationSet;

  constructor(view: EditorView) {
    this.decorations = decorate(view);
  }

  update(update: ViewUpdate): void {
    if (update.viewportChanged || update.startState.field(paintField) !== update.state.field(paintField)) {
      this.decorations = decorate(update.view);
    }
  }
}

export const painting: Extension = [
  paintField,
  ViewPlugin.fromClass(Painter, { decorations: (painter) => painter.decorations }),
  textGutter("gutter-source", (row) => String(row.line.pos?.[0] ?? "")),
  textGutter("gutter-sign", sign),
  EditorView.editorAttributes.of({ class: "listing" }),
];
