/** Writes what is on display as a lesson's Markdown. It is the inverse of steps.ts. */

import { fenced } from "../links/report.ts";
import { isIR, levelOf, readOptions } from "../model/options.ts";
import { mainSide } from "../model/side.ts";
import { isBackend } from "../model/stages.ts";
import * as state from "../model/state.ts";
import type { Options } from "../server/types.ts";
import { spelledOut } from "./steps.ts";

type Settings = Record<string, string | number | false | undefined>;

/** The options that differ from others, as a view block spells them. */
function differences(chosen: Options, from: Options): [string, string | number][] {
  const spelled = (options: Options): Record<string, string | number> => {
    const { eh, wasmEH: wasm, finally: style, inject, skip, passes, llcFlags: llc, clangFlags: clang, llvm } = options;
    const shell = options.shell ? "on" : "off";
    return { eh, wasm, finally: style, opt: levelOf(options), inject, skip, passes, llc, clang, llvm, shell };
  };
  return Object.entries(spelled(chosen)).filter(([name, value]) => value !== spelled(from)[name]);
}

function selected(): Settings {
  const spot = state.selection.value;
  switch (spot?.kind) {
    case "block":
      return { block: spot.block };
    case "value":
      return { highlight: spot.name };
    case "line":
      return { highlight: spot.text.trim(), lines: spot.pos?.[0] };
    case "text":
      return { highlight: spot.any.join(" | "), lines: spot.lines?.join(" ") };
    case "source": {
      const [first, , last, column] = spot.range;
      return { lines: [...new Set([first, column > 1 ? last : Math.max(first, last - 1)])].join(" ") };
    }
    default:
      return {};
  }
}

function viewBlock(inherited: Options): string {
  const [other, tab, stage] = [
    state.compare.value,
    state.dockTab.value,
    mainSide.shown.value?.reply.stage ?? state.pass.value,
  ];
  const shows = {
    diff: state.diff.value,
    dominators: state.dominators.value,
    names: state.namesOnly.value,
    details: state.details.value,
    graphs: other && state.compareGraphs.value,
  };
  const sideB = other && [...differences(other.options, state.options.value), ["pass", other.pass || stage]];
  const settings: Settings = {
    pass: stage,
    function: mainSide.func.value?.name,
    target: isBackend(stage) || tab === "unwinder" ? state.target.value : undefined,
    ...selected(),
    show: Object.entries(shows)
      .flatMap(([name, on]) => (on ? [name] : []))
      .join(" "),
    compare: sideB?.map((pair) => pair.join("=")).join(" "),
    engine: state.engine.value,
    tab: tab !== "output" && tab,
    step: tab === "step" && state.step.value,
    unwinder: tab === "unwinder" && state.unwindStep.value + 1,
  };
  const given = [
    ...differences(state.options.value, inherited),
    ...Object.entries(settings).filter(([, value]) => value),
  ];
  return fenced(given.map(([name, value]) => `${name}: ${value}`).join("\n"), "view");
}

function programBlock(): string {
  const text = state.source.value;
  if (state.language.value) return fenced(text, `${state.language.value.slice(1).replace("ll", "llvm")} program`);
  return fenced(text, isIR(text) ? "uir" : /\.m?js$/.test(state.filename.value) ? "js" : "ts");
}

export function newLesson(): string {
  return `<!-- unwind-lesson 1 -->\n# My lesson\n\nOne sentence on what it is about.\n\n${programBlock()}\n`;
}

/** A step for the end of a lesson. It brings its program along unless that is the lesson's own. */
export function stepFor(markdown: string): string {
  const [head, ...steps] = markdown.split(/^## /m);
  const shared = Object.fromEntries([...head.matchAll(/^(\w+): *(.*)$/gm)].map((match) => match.slice(1)));
  const inherited = readOptions(spelledOut(shared));
  const program = head.includes(programBlock()) ? [] : [programBlock()];
  return `\n${[`## Step ${steps.length + 1}`, ...program, viewBlock(inherited), "Say what to look at here."].join("\n\n")}\n`;
}

const asking = (lines: string[], text: string): string => `\n${fenced(lines.join("\n"), "question")}\n\n${text}\n`;

/** What to add to a step to make it a question of each kind. */
export const QUESTIONS: Record<string, () => string> = {
  "Predict the output": () => asking(["kind: predict"], "What does this program print?"),
  "Which block runs next?": () =>
    asking(["kind: next", `from: ${selected().block || "entry"}`], "Where does control go?"),
  "Choose an answer": () =>
    asking(
      ["kind: choice"],
      "Which is true?\n\n- [x] The right answer\n  > Why it is right.\n- [ ] A wrong answer\n  > Why it is wrong.",
    ),
  "Write a lowering": () => asking(["kind: lowering", "start: cleanups", "stage: finally"], "Lower this by hand."),
};
