import { storedOptions } from "../model/options.ts";
import type { Spot } from "../model/spot.ts";
import { options, PANES, type PaneName, restoreView, sizes, source } from "../model/state.ts";
import { seek } from "../model/trace.ts";
import type { Options, StepEvent } from "../server/types.ts";
import type { LessonStep } from "./catalogue.ts";

/** The options among a view block's settings, by the names that a request gives them. */
export function spelledOut(settings: Record<string, string>): Record<string, unknown> {
  const { eh, finally: style, opt, skip, inject, wasm, passes, llc, clang, llvm, shell } = settings;
  const level = opt === "s" ? { opt: 2, optSize: true } : { opt: opt && Number(opt) };
  return {
    eh,
    finally: style,
    ...level,
    skip,
    inject,
    wasmEH: wasm,
    passes,
    llcFlags: llc,
    clangFlags: clang,
    llvm: llvm && Number(llvm),
    shell: shell ? shell === "on" : undefined,
  };
}

/** What the settings leave out is the default, or for IR text its header's. */
function optionsOf(settings: Record<string, string>): Options {
  const given: Record<string, unknown> = { ...spelledOut(settings), optGiven: Boolean(settings.opt) };
  const present = Object.entries(given).filter(([, value]) => value !== undefined && value !== "");
  return storedOptions(source.value, Object.fromEntries(present), true);
}

function highlightOf({ highlight, lines, block, function: name }: Record<string, string>): Spot | undefined {
  const numbers = lines ? lines.split(/\s+/).map(Number) : undefined;
  if (block) return { kind: "block", function: name, block };
  if (highlight) return { kind: "text", function: name, any: highlight.split(" | "), lines: numbers };
  return numbers && { kind: "source", range: [Math.min(...numbers), 1, Math.max(...numbers) + 1, 1] };
}

/** The pane that a step is about, for a screen that shows only one. */
function paneFor({ settings, question }: LessonStep): PaneName {
  const named = PANES.find((name) => name === settings.pane);
  if (named) return named;
  if (question?.kind === "lowering" || question?.kind === "predict") return "source";
  if (settings.seek || settings.unwinder || settings.tab) return "dock";
  return settings.block || question?.kind === "next" || /dominators|names/.test(settings.show ?? "") ? "graph" : "ir";
}

/** The panes that a presentation or a lowering shows. */
export function panesFor(step: LessonStep): PaneName[] {
  const named = step.settings.panes?.split(/\s+/) ?? [];
  const about = paneFor(step);
  const beside = step.question?.kind === "lowering" ? "graph" : "dock";
  const wanted = named[0] ? named : ["source", about === "source" ? beside : about];
  const panes = PANES.filter((name) => wanted.includes(name));
  // A comparison stands for both the listing and the graph.
  return step.settings.compare && panes.includes("ir") ? panes.filter((name) => name !== "graph") : panes;
}

/** Sets the options, the pass and the highlight that a step asks for. The panes keep their sizes. */
export function enterStep(step: LessonStep, inject: string | undefined): void {
  const { settings } = step;
  const other = Object.fromEntries(settings.compare?.split(/\s+/).map((pair) => pair.split(/=(.*)/)) ?? []);
  const shows = settings.show?.split(/\s+/) ?? [];
  const tab = settings.seek || settings.step ? "step" : settings.unwinder ? "unwinder" : settings.tab;
  options.value = optionsOf(inject === undefined ? settings : { ...settings, inject });
  restoreView({
    pass: settings.pass,
    function: settings.function,
    target: settings.target,
    engine: settings.engine,
    tab,
    step: Number(settings.step ?? 0),
    unwindStep: Number(settings.unwinder || 1) - 1,
    details: shows.includes("details"),
    diff: shows.includes("diff"),
    dominators: shows.includes("dominators"),
    namesOnly: shows.includes("names"),
    compareGraphs: shows.includes("graphs"),
    compare: settings.compare && { options: optionsOf({ ...settings, ...other }), pass: other.pass, own: step.other },
    selection: highlightOf(settings),
    sizes: sizes.value,
    pane: paneFor(step),
  });
  const [event, count] = settings.seek?.split(" ") ?? [];
  seek(event ? { event: event as StepEvent, count: Number(count ?? 1) } : undefined);
}
