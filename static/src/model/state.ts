/** Everything that a visitor chooses, which is also everything that a link restores. */

import { batch, computed, effect, signal } from "@preact/signals";
import { ENGINES, type Options, type Program, TARGETS } from "../server/types.ts";
import { type CheckFinding, readFault } from "./finding.ts";
import { llvmLanguageOf } from "./language.ts";
import { flagsOf, givenFor, headerOf, readHeader, readOptions, storedOptions } from "./options.ts";
import { readSpot, type Spot } from "./spot.ts";
import { fieldsOf, oneOf, textOr, textsIn } from "./stored.ts";

export const PANES = ["source", "passes", "ir", "graph", "dock"] as const;
export const DOCK_TABS = ["output", "step", "unwinder", "cost", "check", "build"] as const;
export type PaneName = (typeof PANES)[number];
export type DockTab = (typeof DOCK_TABS)[number];

/** Shares of the room, in percent: of the width, of the rest of the width, and of the height. */
export interface Sizes {
  source: number;
  ir: number;
  editor: number;
}

export const SMALLEST_SHARE = 15;
const DEFAULT_PASS = "ssa";

export const source = signal("");
export const filename = signal("main.ts");
export const options = signal(readOptions({}));

/** The source as it stood at the last pause in typing. */
export const settledSource = signal("");
export const TYPING_PAUSE_MS = 120;
effect(() => {
  const text = source.value;
  const timer = setTimeout(() => settle(text), TYPING_PAUSE_MS);
  return () => clearTimeout(timer);
});

/** Pasting IR, or editing its header, is a choice of options like any other. */
function settle(text: string): void {
  batch(() => {
    const header = headerOf(text);
    if (header !== undefined && header !== headerOf(settledSource.value)) options.value = readHeader(header);
    settledSource.value = text;
  });
}

export function programWith(chosen: Options, text = settledSource.value): Program {
  return { source: text, filename: filename.value, options: givenFor(text, chosen) };
}

export const program = computed(() => programWith(options.value));

/** The program's language, if it is one that goes straight to LLVM. */
export const language = computed(() => llvmLanguageOf({ filename: filename.value, source: settledSource.value }));

export const lastFinding = signal<CheckFinding>();
/** What Check found in the program as it is. It tries every strategy, so a change of those leaves it true. */
export const finding = computed((): CheckFinding | undefined => {
  const found = lastFinding.value;
  const { inject, skip } = readOptions(found?.fault.options);
  const holds = found?.source === source.value && inject === options.value.inject && skip === options.value.skip;
  // A fault of LLVM is that of one pipeline and one version.
  if (found?.fault.tool && flagsOf(found.fault.options, true) !== flagsOf(options.value, true)) return undefined;
  return holds ? found : undefined;
});

export const pass = signal(DEFAULT_PASS);
/** The passes whose steps have rows. */
export const unfolded = signal<string[]>([]);
export const func = signal("");
/** The target whose LLVM IR and code size are shown. */
export const target = signal<(typeof TARGETS)[number]>("x86-64");
/** The empty engine is the server's default. */
export const engine = signal<(typeof ENGINES)[number] | "all" | "browser" | "">("");
export const realClock = signal(false);
/** Shows the bookkeeping in LLVM IR, and the `.cfi` directives in assembly. */
export const details = signal(false);
export const diff = signal(false);
export const dominators = signal(false);
export const namesOnly = signal(false);
export type Text = Pick<Program, "source" | "filename">;
/** The second side of a comparison. Its empty pass follows the first side's, and so does its source unless it has its own. */
export const compare = signal<{ options: Options; pass: string; own?: Text; function?: string }>();
export const compareGraphs = signal(false);
export const dockTab = signal<DockTab>("output");
export const step = signal(0);
export const unwindStep = signal(0);
export const runtimeFrames = signal(false);
export const selection = signal<Spot>();
export const hover = signal<Spot>();
export const sizes = signal(readSizes({}));
/** The pane that is shown where there is room for only one, or that has been enlarged. */
export const pane = signal<PaneName>("source");
export const enlarged = signal(false);
/** What the author of a link says about it. */
export const caption = signal({ title: "", note: "" });

/** The view as links store it. Fields may be added, but none may change its meaning. */
export function currentView(): Record<string, unknown> {
  return {
    version: 1,
    pass: pass.value,
    unfolded: unfolded.value,
    function: func.value,
    target: target.value,
    engine: engine.value,
    realClock: realClock.value,
    details: details.value,
    diff: diff.value,
    dominators: dominators.value,
    namesOnly: namesOnly.value,
    compare: compare.value,
    compareGraphs: compareGraphs.value,
    tab: dockTab.value,
    step: step.value,
    unwindStep: unwindStep.value,
    runtimeFrames: runtimeFrames.value,
    selection: selection.value,
    finding: finding.value?.fault,
    sizes: sizes.value,
    pane: pane.value,
    enlarged: enlarged.value,
    title: caption.value.title || undefined,
    note: caption.value.note || undefined,
  };
}

/** Restores the view of the program that is open. It may come from anyone, so whatever is missing or wrong takes its default. */
export function restoreView(stored: unknown): void {
  const view = fieldsOf(stored);
  batch(() => {
    pass.value = textOr(view.pass, DEFAULT_PASS) || DEFAULT_PASS;
    unfolded.value = textsIn(view.unfolded);
    func.value = textOr(view.function, "");
    target.value = oneOf(view.target, TARGETS, "x86-64");
    engine.value = oneOf(view.engine, [...ENGINES, "all", "browser", ""] as const, "");
    realClock.value = view.realClock === true;
    details.value = view.details === true;
    diff.value = view.diff === true;
    dominators.value = view.dominators === true;
    namesOnly.value = view.namesOnly === true;
    compare.value = view.compare ? readComparison(fieldsOf(view.compare)) : undefined;
    compareGraphs.value = view.compareGraphs === true;
    dockTab.value = oneOf(view.tab, DOCK_TABS, "output");
    step.value = Number.isInteger(view.step) ? Math.max(0, view.step as number) : 0;
    unwindStep.value = Number.isInteger(view.unwindStep) ? (view.unwindStep as number) : 0;
    runtimeFrames.value = view.runtimeFrames === true;
    selection.value = readSpot(fieldsOf(view.selection));
    hover.value = undefined;
    const fault = readFault(view.finding);
    lastFinding.value = fault && { fault, source: source.value, recorded: true };
    sizes.value = readSizes(view.sizes);
    pane.value = oneOf(view.pane, PANES, "source");
    enlarged.value = view.enlarged === true;
    caption.value = { title: textOr(view.title, ""), note: textOr(view.note, "") };
  });
}

/** Replaces the program at once, without the pause that typing gets. */
export function restoreProgram(stored: unknown): void {
  const fields = fieldsOf(stored);
  batch(() => {
    source.value = textOr(fields.source, "")
      .replace(/^\uFEFF/, "")
      .replace(/\r\n?/g, "\n");
    settledSource.value = source.value;
    filename.value = textOr(fields.filename, "") || "main.ts";
    options.value = storedOptions(source.value, fields.options, fields.optionsGiven === true);
  });
}

function readComparison(other: Record<string, unknown>): typeof compare.value {
  const own = fieldsOf(other.own);
  return {
    options: readOptions(other.options),
    pass: textOr(other.pass, ""),
    own: other.own
      ? { source: textOr(own.source, "").replace(/\r\n?/g, "\n"), filename: textOr(own.filename, "") || "main.ts" }
      : undefined,
    function: textOr(other.function, "") || undefined,
  };
}

function readSizes(stored: unknown): Sizes {
  const fields = fieldsOf(stored);
  const share = (value: unknown, otherwise: number): number =>
    typeof value === "number" && value >= SMALLEST_SHARE && value <= 100 - SMALLEST_SHARE ? value : otherwise;
  return { source: share(fields.source, 39), ir: share(fields.ir, 45), editor: share(fields.editor, 62) };
}
