/** Choices that change more than one piece of state. */

import { batch, effect } from "@preact/signals";
import { type Func, STRATEGIES, TARGETS } from "../server/types.ts";
import { mainSide } from "./side.ts";
import { contains, functionAt, linesOf, type Spot } from "./spot.ts";
import { compare, func, hover, options, pass, selection, target } from "./state.ts";
import { holdPlace } from "./trace.ts";

export function choosePass(name: string): void {
  batch(() => {
    if (name !== pass.value) holdPlace();
    // Without this, the function on display could change with the stage.
    func.value ||= mainSide.func.value?.name ?? "";
    pass.value = name;
    target.value = TARGETS.find((each) => name === `asm/${each}`) ?? target.value;
  });
}

/** The stage that is marked in the list: the one asked for, unless the compile never reached it. */
export function markedPass(): string {
  return mainSide.view.current.value?.reply.stage || pass.value;
}

/** Moves through the list of stages, and stops at its ends. */
export function walkPasses(by: number): void {
  const stages = mainSide.stages.value.filter((stage) => !stage.unavailable);
  const at = stages.findIndex((stage) => stage.name === markedPass());
  const next = stages[Math.max(0, Math.min(stages.length - 1, at + by))];
  if (next) choosePass(next.name);
}

export function chooseFunction(name: string): void {
  batch(() => {
    // One of LLVM's passes is a step in the life of one function.
    if (name !== mainSide.func.value?.name && pass.value.startsWith("opt/")) pass.value = "opt";
    func.value = name;
  });
}

/** Sets the hovered spot, but not to an equal one, which would repaint every pane for nothing. */
export function hoverOver(spot: Spot | undefined): void {
  if (JSON.stringify(spot) !== JSON.stringify(hover.peek())) hover.value = spot;
}

/** Selects a spot, and turns to its function unless it has counterparts in the one on display. */
export function select(spot: Spot | undefined): void {
  batch(() => {
    selection.value = spot;
    const owner = spot?.kind === "source" ? functionOfSource(spot)?.name : spot?.function;
    if (owner) chooseFunction(owner);
  });
}

function functionOfSource(spot: Spot & { kind: "source" }): Func | undefined {
  const listing = mainSide.listing.value;
  if (!listing) return undefined;
  const lines = linesOf(spot, listing);
  const owners = lines.map((index) => functionAt(listing, index));
  // A function's first line also has code in the function around it, which makes the closure.
  const declared = owners.find((owner, n) => owner?.start === lines[n] && owner.name !== "module");
  const shown = mainSide.func.value;
  if (declared && shown?.name !== `${declared.name}.resume`) return declared;
  if (owners.includes(shown)) return shown;
  return (
    owners[0] ?? listing.functions.findLast((each) => each.pos && contains(each.pos, spot.range[0], spot.range[1]))
  );
}

/** Starts a comparison with the next strategy, or ends the one that is open. */
export function toggleCompare(): void {
  const eh = STRATEGIES[(STRATEGIES.indexOf(options.value.eh) + 2) % STRATEGIES.length];
  compare.value = compare.value ? undefined : { options: { ...options.value, eh }, pass: "" };
  // The strategies are all the same until they are lowered.
  const names = mainSide.stages.value.map((stage) => stage.name);
  if (compare.value && names.indexOf(pass.value) < names.indexOf("exceptions")) choosePass("exceptions");
}

// A verifier's finding is what its reader came for, so the panes turn to it once.
let lastFinding: string | undefined;
effect(() => {
  const finding = mainSide.listing.value && mainSide.finding.peek();
  if (finding && finding.message !== lastFinding) func.value = finding.function;
  lastFinding = finding?.message;
});
