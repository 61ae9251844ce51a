/** What each recorded step means, in a sentence. */

import type { UnwindStep } from "./recording.ts";

export const PHASES: Record<UnwindStep["phase"], string> = {
  search: "Search",
  cleanup: "Cleanup",
  return: "Return",
  jump: "Jump",
};

export function hex(offset: number): string {
  return `+0x${offset.toString(16)}`;
}

function whyPassed(step: UnwindStep): string {
  if (step.resumed) return "Its cleanup has run and called _Unwind_Resume, so the unwinder goes on from here.";
  if (!step.asked) return "It has no landing pads, so no personality routine is asked.";
  if (step.site?.action) return "The personality routine finds no catch here for the exception's type.";
  if (step.site?.pad) return "The personality routine finds only a cleanup, which must wait for the second phase.";
  return "The personality routine finds no landing pad for this call.";
}

function landing(step: UnwindStep, hasLibraries: boolean): string {
  if (step.runtime && !hasLibraries)
    return "Nothing in the program catches it, so the runtime's own handler is entered.";
  if (step.phase === "jump")
    return "longjmp puts back the registers in the armed buffer, and its setjmp returns again.";
  if (step.phase === "return") return "The flag is tested and found set, so control goes to this function's handler.";
  const kind = (hasLibraries ? step.handles : step.site?.action) ? "catch" : "cleanup";
  const line = step.site?.padLine ? `, from line ${step.site.padLine}` : "";
  return `The personality routine installs this frame's registers, and the ${kind} pad is entered${line}.`;
}

export function sentenceFor(step: UnwindStep, hasLibraries: boolean): string {
  if (step.verdict === "land") return landing(step, hasLibraries);
  if (step.verdict === "found")
    return "The personality routine finds a catch, and the search ends. No frame is gone yet.";
  if (step.phase === "jump") return "The jump passes over this frame without looking at it.";
  if (step.phase !== "return") return whyPassed(step);
  return step.asked ? "The flag is tested and found set, so it returns at once." : "It returns with the flag set.";
}
