/** The source editor. There is one for the life of the page, so its undo history outlasts a change of layout. */

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintKeymap, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Text } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, lineNumbers, type Tooltip, type ViewUpdate } from "@codemirror/view";
import { computed, effect } from "@preact/signals";
import { tooltipOf } from "../listing/explain.ts";

import { select } from "../model/actions.ts";
import { extensionOf } from "../model/language.ts";
import { isIR } from "../model/options.ts";
import { mainSide } from "../model/side.ts";
import { rangeAt, type Spot, sourceOf, wholeLine } from "../model/spot.ts";
import { filename, hover, selection, settledSource, source } from "../model/state.ts";
import { currentStep } from "../model/trace.ts";
import { call } from "../server/call.ts";
import type { Diagnostic, Range } from "../server/types.ts";
import { colours, commonExtensions, pointing } from "./common.ts";
import { syntaxOf } from "./languages.ts";
import { marking, offsetOf, setMarks } from "./marks.ts";
import { remarking, setRemarks } from "./remarks.ts";

const language = new Compartment();

export const extension = computed(() => extensionOf({ filename: filename.value, source: settledSource.value }));

function pointOf(doc: Text, offset: number): [number, number] {
  const line = doc.lineAt(offset);
  return [line.number, offset - line.from + 1];
}

async function typeTooltip(view: EditorView, offset: number): Promise<Tooltip | null> {
  const word = view.state.wordAt(offset);
  if (!word || !/[jt]s$/.test(extension.value)) return null;
  const [line, column] = pointOf(view.state.doc, word.from);
  const request = { source: source.value, filename: filename.value, line, column };
  const { type } = await call<{ type?: string }>("/type", request).catch(() => ({ type: undefined }));
  if (!type) return null;
  return { pos: word.from, end: word.to, above: true, create: () => ({ dom: tooltipOf({ title: type, text: "" }) }) };
}

function spotUnder(event: MouseEvent, view: EditorView): Spot | undefined {
  const listing = mainSide.listing.value;
  const offset = view.posAtCoords(event);
  if (!listing || offset === null || !inStep.value) return undefined;
  return { kind: "source", range: rangeAt(listing, ...pointOf(view.state.doc, offset)) };
}

function onUpdate(update: ViewUpdate): void {
  const { doc, selection: ranges } = update.state;
  if (update.docChanged) {
    source.value = doc.toString();
    hover.value = undefined;
    // Positions and identities are those of the old text. A lesson's highlight is by content, and stays.
    if (selection.value?.kind !== "text") selection.value = undefined;
  } else if (update.transactions.some((transaction) => transaction.isUserEvent("select"))) {
    const { from, to, empty } = ranges.main;
    const range: Range = empty ? wholeLine(doc.lineAt(from).number) : [...pointOf(doc, from), ...pointOf(doc, to)];
    select({ kind: "source", range });
  }
}

function stateFor(doc: string): EditorState {
  return EditorState.create({
    doc,
    extensions: [
      commonExtensions("Source. Press Escape and then Tab to leave the editor."),
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      indentOnInput(),
      bracketMatching(),
      search({ top: true }),
      language.of(syntaxOf(extension.peek())),
      syntaxHighlighting(colours),
      keymap.of([
        ...defaultKeymap.filter((binding) => binding.key !== "Mod-Enter"),
        ...searchKeymap,
        ...historyKeymap,
        ...lintKeymap,
        indentWithTab,
      ]),
      marking,
      remarking,
      hoverTooltip(typeTooltip, { hoverTime: 350, hideOnChange: true }),
      pointing(spotUnder),
      EditorView.updateListener.of(onUpdate),
    ],
  });
}

/** Whether the listing on display was made from the text in the editor, so that its positions hold. */
const inStep = computed(() => mainSide.shown.value?.request.source === source.value && !isIR(source.value));

export const diagnostics = computed((): Diagnostic[] => mainSide.view.latest.value?.reply.diagnostics ?? []);

export const editor = new EditorView({ state: stateFor(source.peek()) });

/** Puts the caret at a point of the source. */
export function reveal(line: number, column: number): void {
  editor.dispatch({ selection: { anchor: offsetOf(editor.state.doc, line, column) }, scrollIntoView: true });
  editor.focus();
}

// Another document starts another history, so that undoing cannot mix a link into a draft.
effect(() => {
  if (source.value !== editor.state.doc.toString()) editor.setState(stateFor(source.value));
});

effect(() => editor.dispatch({ effects: language.reconfigure(syntaxOf(extension.value)) }));

effect(() => {
  if (mainSide.view.latest.value?.request.source !== source.value) return;
  const { doc } = editor.state;
  const found = diagnostics.value.map(({ severity, message, line, column, endLine, endColumn }) => {
    const from = offsetOf(doc, line, column);
    return { severity, message, from, to: Math.max(from, offsetOf(doc, endLine, endColumn)) };
  });
  editor.dispatch(setDiagnostics(editor.state, found));
});

// While an edit is being compiled, the old remarks move with their lines, so that the text does not jump.
effect(() => {
  const answer = mainSide.view.latest.value;
  if (answer?.request.source !== source.value) return;
  editor.dispatch({ effects: setRemarks.of(isIR(source.value) ? [] : (answer.reply.remarks ?? [])) });
});

let followed: unknown;
effect(() => {
  const listing = inStep.value ? mainSide.listing.value : undefined;
  const now = inStep.value ? currentStep.value : undefined;
  const selected = listing ? sourceOf(selection.value, listing) : [];
  const current = now?.line ?? 0;
  const effects = [setMarks.of({ hovered: listing ? sourceOf(hover.value, listing) : [], selected, current })];
  editor.dispatch({ effects });
  const line = current || selected[0]?.[0];
  if (line && followed !== (now ?? selection.value) && !editor.hasFocus) {
    editor.dispatch({ effects: EditorView.scrollIntoView(offsetOf(editor.state.doc, line, 1), { yMargin: 40 }) });
  }
  if (line) followed = now ?? selection.value;
});
