/** A read-only editor over a side's rows. CodeMirror draws only what is in view, however long it is. */

import { standardKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type StateEffect } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { effect } from "@preact/signals";
import { select } from "../model/actions.ts";
import type { Row } from "../model/diff.ts";
import { mainSide, type Side } from "../model/side.ts";
import { anchor, functionAt, nameIn, type Spot, spotOfLine } from "../model/spot.ts";
import { hover, selection } from "../model/state.ts";
import { currentStep } from "../model/trace.ts";
import { commonExtensions, pointing } from "../source/common.ts";
import { explain, tooltipOf } from "./explain.ts";
import { type Paint, paintField, painting, repaint } from "./paint.ts";
import { scrollingTogether } from "./together.ts";
import { hasValues, type Token, tokenize } from "./tokens.ts";

function tokenAt(state: EditorState, offset: number): { index: number; token?: Token; start: number } {
  const { rows, listing } = state.field(paintField);
  const line = state.doc.lineAt(offset);
  const row: Row | undefined = rows[line.number - 1];
  const column = offset - line.from;
  const tokens = row && listing ? tokenize(row.line, listing.language) : [];
  const token = tokens.find(
    (each) => each.kind !== "plain" && column >= each.from && column <= each.from + each.text.length,
  );
  return { index: row?.index ?? -1, token, start: line.from };
}

function spotAt(state: EditorState, offset: number): Spot | undefined {
  const { listing } = state.field(paintField);
  const { index, token } = tokenAt(state, offset);
  const owner = listing && functionAt(listing, index);
  if (!listing || !owner) return undefined;
  // A point past the end of a line stands for the line, whatever its last word is.
  const atEdge = offset === state.doc.lineAt(offset).to;
  if (token?.kind === "value" && hasValues(listing.language) && !atEdge) {
    return anchor({ kind: "value", function: owner.name, name: token.text }, listing);
  }
  return spotOfLine(listing, index);
}

function tooltip(view: EditorView, offset: number): Tooltip | null {
  const { listing } = view.state.field(paintField);
  const { index, token, start } = tokenAt(view.state, offset);
  const explanation = listing && token && explain(listing, index, token);
  if (!explanation || !token) return null;
  const pos = start + token.from;
  return { pos, end: pos + token.text.length, above: true, create: () => ({ dom: tooltipOf(explanation) }) };
}

/** Where the reader is, in terms that outlast a change of stage. */
interface Place {
  function?: string;
  block?: string;
  /** The reader's line, counted from the start of the block or the function. */
  offset: number;
  /** How far below the top of the pane that line is. */
  top: number;
  selected: boolean;
}

function startOf(paint: Paint, name: string | undefined, block: string | undefined): number {
  const owner = paint.listing?.functions.find((each) => each.name === name);
  if (!owner) return -1;
  return paint.rows.findIndex(
    (row) => row.index >= owner.start && row.index < owner.end && (!block || row.line.block === block),
  );
}

function placeIn(view: EditorView): Place {
  const paint = view.state.field(paintField);
  const { scrollTop, clientHeight } = view.scrollDOM;
  const topOf = (row: number): number =>
    view.lineBlockAt(view.state.doc.line(row + 1).from).top + view.documentPadding.top - scrollTop;
  const chosen = paint.rows.findIndex((row) => paint.selected.has(row.index));
  const selected = chosen >= 0 && topOf(chosen) >= 0 && topOf(chosen) < clientHeight;
  const row = selected
    ? chosen
    : view.state.doc.lineAt(view.lineBlockAtHeight(scrollTop + view.defaultLineHeight / 2).from).number - 1;
  const name = paint.listing && functionAt(paint.listing, paint.rows[row]?.index ?? -1)?.name;
  const block = paint.rows[row]?.line.block;
  return { function: name, block, offset: row - startOf(paint, name, block), top: topOf(row), selected };
}

/** The row of a new listing at which a place is, or -1. */
function rowFor(place: Place, paint: Paint): number {
  const chosen = place.selected ? paint.rows.findIndex((row) => paint.selected.has(row.index)) : -1;
  if (chosen >= 0) return chosen;
  const start = startOf(paint, place.function, place.block);
  return start < 0 ? -1 : Math.min(start + place.offset, paint.rows.length - 1);
}

function afterDrawing(then: () => void): void {
  requestAnimationFrame(() => requestAnimationFrame(then));
}

/** Shows a side's listing in an element, and returns what takes it down. */
export function mountListing(parent: HTMLElement, side: Side, label: string): () => void {
  let selecting = false;
  const view = new EditorView({
    parent,
    extensions: [
      commonExtensions(label),
      EditorState.readOnly.of(true),
      // The caret is for reading with the keyboard; a phone should not raise its own.
      EditorView.contentAttributes.of({ inputmode: "none" }),
      painting,
      scrollingTogether,
      EditorView.lineWrapping,
      search({ top: true }),
      keymap.of([...searchKeymap, ...standardKeymap]),
      hoverTooltip(tooltip, { hoverTime: 250, hideOnChange: true }),
      pointing((event) => spotAt(view.state, view.posAtCoords(event, false))),
      EditorView.updateListener.of((update) => {
        if (!update.transactions.some((transaction) => transaction.isUserEvent("select"))) return;
        selecting = true;
        select(spotAt(update.state, update.state.selection.main.head));
        selecting = false;
      }),
    ],
  });

  const scrollTo = (state: EditorState, row: number, y: "start" | "nearest", yMargin: number): StateEffect<unknown> =>
    EditorView.scrollIntoView(state.doc.line(row + 1).from, { y, yMargin });

  let shownFunction: string | undefined;
  let shownSelection: Spot | undefined;
  const stop = effect(() => {
    const old = view.state.field(paintField);
    const spot = hover.value?.kind === "value" ? hover.value : selection.value;
    const paint: Paint = {
      listing: side.listing.value,
      rows: side.rows.value,
      hovered: side.hovered.value,
      selected: side.selected.value,
      value: spot?.kind === "value" && side.listing.value ? nameIn(spot, side.listing.value)?.name : undefined,
      current: side === mainSide ? currentStep.value?.at : undefined,
    };
    const name = side.func.value?.name;
    const place = paint.rows === old.rows ? undefined : placeIn(view);
    const changes = place && {
      from: 0,
      to: view.state.doc.length,
      insert: paint.rows.map((row) => row.line.text).join("\n"),
    };
    view.dispatch({ changes, effects: repaint.of(paint) });

    const owner = side.func.value;
    const inOwner = (row: Row): boolean => owner !== undefined && row.index >= owner.start && row.index < owner.end;
    const newStage = paint.listing?.key !== old.listing?.key || selection.value?.kind === "text";
    const turned = name !== shownFunction;
    // A new stage shows the selection, wherever that has gone.
    const reselected = selection.value !== shownSelection || (place !== undefined && !place.selected && newStage);
    let wanted = -1;
    if (paint.current !== undefined && (paint.current !== old.current || place)) {
      wanted = paint.rows.findIndex((row) => row.index === paint.current);
    } else if (place && paint.listing?.findings) {
      wanted = paint.rows.findIndex((row) => row.index >= 0 && row.index === side.finding.peek()?.use);
    } else if (reselected) {
      wanted = paint.rows.findIndex((row) => paint.selected.has(row.index) && inOwner(row));
    }
    const kept = place && !turned ? rowFor(place, paint) : -1;
    const start = turned || place ? startOf(paint, name, undefined) : -1;
    shownFunction = name;
    if (paint.listing) shownSelection = selection.value;
    if (selecting) return;
    const room = view.scrollDOM.clientHeight;
    const topOf = (row: number): number => view.lineBlockAt(view.state.doc.line(row + 1).from).top;
    const showsAll = (): void => {
      const last = paint.rows.findLastIndex((row) => paint.selected.has(row.index) && inOwner(row));
      const end = view.coordsAtPos(view.state.doc.line(Math.max(wanted, last) + 1).to);
      if (end && end.bottom <= view.scrollDOM.getBoundingClientRect().bottom) return;
      view.dispatch({ effects: scrollTo(view.state, wanted, "start", 2 * view.defaultLineHeight) });
    };
    if (wanted >= 0 && start >= 0 && topOf(wanted) - topOf(start) < room * 0.6) {
      view.dispatch({ effects: scrollTo(view.state, start, "start", 4) });
      // Heights are estimates until lines have been drawn, so only then is it known what is in view.
      afterDrawing(() => view.state.field(paintField).rows === paint.rows && view.dom.isConnected && showsAll());
    } else if (wanted >= 0)
      view.dispatch({ effects: scrollTo(view.state, wanted, place ? "start" : "nearest", room / 4) });
    else if (place && kept >= 0)
      view.dispatch({ effects: scrollTo(view.state, kept, "start", Math.max(0, place.top)) });
    else if (start >= 0) view.dispatch({ effects: scrollTo(view.state, start, "start", 4) });
  });

  return () => {
    stop();
    view.destroy();
  };
}
