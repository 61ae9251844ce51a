/**
 * The names of stages. LLVM's are `llvm`, `opt/PASS/FUNCTION` for each of its passes, `opt`, likewise
 * `mir/PASS/FUNCTION` and `mir` for llc's, and `asm/TARGET`. `wat` and `tables` are decoded from what LLVM made.
 */

import type { StageSummary } from "../server/types.ts";

export function isBackend(stage: string): boolean {
  return /^(llvm|opt|mir|asm|wat|tables)(\/|$)/.test(stage);
}

/** Whether a stage is one of the ends of a compile, from which nothing more is made. */
export function isProduct(stage: string): boolean {
  return /^(asm\/|wat$|tables$)/.test(stage);
}

/** Whether a stage leaves lines out until they are asked for. */
export function hasDetails(stage: string): boolean {
  return /^(llvm$|opt|asm\/(?!wasm))/.test(stage);
}

/** The pass that the name of a pass, or of one of its steps, belongs to. */
export function passOf(stage: string): string {
  return stage.split("/")[0];
}

/** Whether a stage is one step of one of Unwind's passes, such as `types/infer`. */
export function isStep(stage: string): boolean {
  return !isBackend(stage) && stage !== passOf(stage);
}

export const BACKEND_STAGES: StageSummary[] = [
  {
    name: "llvm",
    title: "LLVM IR",
    purpose: "The last stage as LLVM IR. Each JavaScript operation is a call of the runtime.",
  },
  { name: "opt", title: "opt", purpose: "LLVM IR after all of LLVM's own passes, which do not run at -O0." },
  {
    name: "mir",
    title: "Machine IR",
    purpose: "llc's own IR, at the end of its passes. They are listed once this row is chosen.",
  },
  { name: "asm/wasm", title: "Wasm", purpose: "WebAssembly from llc, whose blocks and loops are structured again." },
  { name: "asm/x86-64", title: "x86-64", purpose: "x86-64 assembly from llc." },
  { name: "asm/aarch64", title: "AArch64", purpose: "AArch64 assembly from llc." },
  { name: "wat", title: "WAT", purpose: "The Wasm in the standard text format, indented as its blocks nest." },
  { name: "tables", title: "Tables", purpose: "What the unwinder reads, decoded from the real executable." },
];

/** What LLVM's first pass is compared with. It differs from `llvm` only in how it is spelled. */
const OPT_INPUT: StageSummary = { name: "opt/input", title: "LLVM IR" };

/** Puts each pass before its own steps, as a folder stands before its files. The server has them in order of time. */
export function passesFirst(stages: StageSummary[]): StageSummary[] {
  const first = (stage: StageSummary): number => stages.findIndex((each) => passOf(each.name) === passOf(stage.name));
  return stages.toSorted((a, b) => first(a) - first(b) || Number(isStep(a.name)) - Number(isStep(b.name)));
}

/** The stage that the named one was made from, if it is in the same language. */
export function inputOf(name: string, stages: StageSummary[], optimised: boolean): StageSummary | undefined {
  if (name === "llvm" || name === "mir" || isProduct(name)) return undefined;
  const earlier = stages.slice(
    0,
    Math.max(
      0,
      stages.findIndex((each) => each.name === name),
    ),
  );
  if (name === "opt") return optimised ? OPT_INPUT : stages.find((each) => each.name === "llvm");
  const last = earlier.at(-1);
  if (passOf(name) === "mir") return last?.name.startsWith("mir/") ? last : undefined;
  if (isBackend(name)) return last?.name === "llvm" ? OPT_INPUT : last;
  if (isStep(name) && last && isStep(last.name)) return last;
  return earlier.findLast((each) => !isStep(each.name) && each.name !== passOf(name));
}
