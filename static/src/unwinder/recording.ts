/** The recording of a real native run, and the step of it that is on display. */

import { computed } from "@preact/signals";
import { select } from "../model/actions.ts";
import { mainSide, opened } from "../model/side.ts";
import { wholeLine } from "../model/spot.ts";
import { dockTab, program, runtimeFrames, target, unwindStep } from "../model/state.ts";
import { resource } from "../server/resource.ts";
import type { Program, Schemas } from "../server/types.ts";

export type Recording = Schemas["UnwindingResponse"];
export type UnwindStep = Recording["steps"][number];
export type NativeTarget = Schemas["NativeTarget"];

/** The page's target, unless that is Wasm, whose unwinder is hidden in its engine. */
export const nativeTarget = computed((): NativeTarget => {
  const wanted = mainSide.fixedTarget.value ?? target.value;
  return wanted === "wasm" ? "x86-64" : wanted;
});

export const recording = resource<Program & { target: NativeTarget; runtime: true }, Recording>("/unwinding", () =>
  opened.value && dockTab.value === "unwinder"
    ? { ...program.value, target: nativeTarget.value, runtime: true }
    : undefined,
);

/** A frame of the runtime that only lets the exception pass is left out unless it is asked for. */
export const steps = computed((): UnwindStep[] =>
  (recording.current.value?.reply.steps ?? []).filter(
    (step) => runtimeFrames.value || !step.runtime || step.verdict !== "continue",
  ),
);

export const position = computed(() => Math.max(0, Math.min(unwindStep.value, steps.value.length - 1)));

/** Goes to a step, and lights its call in the source and the listing. */
export function goTo(index: number): void {
  unwindStep.value = index;
  const { line } = steps.value[position.value];
  select(line ? { kind: "source", range: wholeLine(line) } : undefined);
}
