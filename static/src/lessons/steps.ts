import { readOptions } from "../model/options.ts";
import type { Spot } from "../model/spot.ts";
import { options, type PaneName, restoreView, sizes } from "../model/state.ts";
import { seek } from "../model/trace.ts";
import type { Options, StepEvent } from "../server/types.ts";
import type { LessonStep } from "./parse.ts";

function optionsOf(settings: Record<string, string>): Options {
  return readOptions({ ...settings, opt: Number(settings.opt), wasmEH: settings.wasm });
}

function highlightOf({ highlight, lines, block, function: name }: Record<string, string>): Spot | undefined {
  if (block) return { kind: "block", function: name, block };
  return highlight
    ? { kind: "text", function: name, any: highlight.split(" | "), lines: lines?.split(" ").map(Number) }
    : undefined;
}

/** The pane that a step is about, for a screen that shows only one. */
function paneFor(settings: Record<string, string>, shows: string[]): PaneName {
  if (settings.seek || settings.unwinder || settings.tab) return "dock";
  return settings.block || shows.includes("dominators") || shows.includes("names") ? "graph" : "ir";
}

/** Sets the options, the pass and the highlight that a step asks for. The panes keep their sizes. */
export function enterStep({ settings }: LessonStep, inject: string | undefined): void {
  const other = Object.fromEntries(settings.compare?.split(" ").map((pair) => pair.split("=")) ?? []);
  const shows = settings.show?.split(" ") ?? [];
  const tab = settings.seek ? "step" : settings.unwinder ? "unwinder" : settings.tab;
  options.value = optionsOf(inject === undefined ? settings : { ...settings, inject });
  restoreView({
    pass: settings.pass,
    function: settings.function,
    target: settings.target,
    engine: settings.engine,
    tab,
    unwindStep: Number(settings.unwinder ?? 1) - 1,
    details: shows.includes("details"),
    diff: shows.includes("diff"),
    dominators: shows.includes("dominators"),
    namesOnly: shows.includes("names"),
    compareGraphs: shows.includes("graphs"),
    compare: settings.compare && { options: optionsOf({ ...settings, ...other }), pass: other.pass },
    selection: highlightOf(settings),
    sizes: sizes.value,
    pane: settings.pane ?? paneFor(settings, shows),
  });
  const [event, count] = settings.seek?.split(" ") ?? [];
  seek(event ? { event: event as StepEvent, count: Number(count ?? 1) } : undefined);
}
