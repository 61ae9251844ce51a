import type { Spot } from "../model/spot.ts";
import { options, readOptions, restoreView, sizes } from "../model/state.ts";
import { seek } from "../model/trace.ts";
import type { Options, StepEvent } from "../server/types.ts";
import type { LessonStep } from "./parse.ts";

function optionsOf(settings: Record<string, string>): Options {
  return readOptions({ ...settings, opt: Number(settings.opt) });
}

function highlightOf({ highlight, block, function: name }: Record<string, string>): Spot | undefined {
  if (block) return { kind: "block", function: name, block };
  return highlight ? { kind: "text", function: name, any: highlight.split(" | ") } : undefined;
}

/** Sets the options, the pass and the highlight that a step asks for. The panes keep their sizes. */
export function enterStep({ settings }: LessonStep): void {
  const other = Object.fromEntries(settings.compare?.split(" ").map((pair) => pair.split("=")) ?? []);
  const shows = settings.show?.split(" ") ?? [];
  const tab = settings.seek ? "step" : settings.tab;
  options.value = optionsOf(settings);
  restoreView({
    pass: settings.pass,
    function: settings.function,
    target: settings.target,
    engine: settings.engine,
    tab,
    diff: shows.includes("diff"),
    dominators: shows.includes("dominators"),
    namesOnly: shows.includes("names"),
    compareGraphs: shows.includes("graphs"),
    compare: settings.compare && { options: optionsOf({ ...settings, ...other }), pass: other.pass },
    selection: highlightOf(settings),
    sizes: sizes.value,
    pane: tab && !settings.seek ? "dock" : settings.block ? "graph" : "ir",
  });
  const [event, count] = settings.seek?.split(" ") ?? [];
  seek(event ? { event: event as StepEvent, count: Number(count ?? 1) } : undefined);
}
