/** Choices that change more than one piece of state. */

import { batch, effect } from "@preact/signals";
import { info } from "../server/info.ts";
import { type Func, type Listing, type Options, STRATEGIES, TARGETS } from "../server/types.ts";
import { skippedIn, withLevel } from "./options.ts";
import { mainSide } from "./side.ts";
import { anchor, contains, functionAt, linesOf, type Spot } from "./spot.ts";
import { isStep, passOf } from "./stages.ts";
import { compare, func, hover, language, options, pass, selection, target, unfolded } from "./state.ts";

/** The listing that the visitor is leaving for another stage. */
let leaving: Listing | undefined;

export function choosePass(name: string): void {
  batch(() => {
    leaving = mainSide.listing.value;
    if (isStep(name)) unfold(passOf(name), true);
    // Without this, the function on display could change with the stage.
    func.value ||= mainSide.func.value?.name ?? "";
    pass.value = name;
    target.value = TARGETS.find((each) => name === `asm/${each}`) ?? target.value;
  });
}

// The graph and the listing follow the selection, or the code, into the function that has it now.
effect(() => {
  const listing = mainSide.listing.value;
  const left = leaving;
  if (!left || !listing || listing === left) return;
  leaving = undefined;
  const owners = linesOf(selection.peek(), listing).map((index) => functionAt(listing, index)?.name);
  const resumed = `${func.peek()}.resume`;
  const has = ({ functions }: Listing): boolean => functions.some(({ name }) => name === resumed);
  if (has(listing) && !has(left) && (owners.length === 0 || owners.includes(resumed))) func.value = resumed;
  else if (selection.peek()?.kind !== "source" && owners[0] && !owners.includes(func.peek())) func.value = owners[0];
});

// A lesson or an old link names a block or a value in the listing that it opens on.
effect(() => {
  const [spot, listing] = [selection.value, mainSide.listing.value];
  const isCurrent = mainSide.view.current.value?.reply === mainSide.shown.value?.reply;
  if (listing && isCurrent && (spot?.kind === "block" || spot?.kind === "value") && !spot.key) {
    selection.value = anchor(spot, listing);
  }
});

// An old link names one of LLVM's passes by its number among all of them.
effect(() => {
  const number = /^opt\/(\d+)$/.exec(pass.value)?.[1];
  const passes = mainSide.backend.current.value?.reply.stages.filter((each) => each.function);
  if (number && passes) pass.value = passes[Number(number)]?.name ?? "opt";
});

/** Shows or hides the steps of a pass. */
export function unfold(name: string, open: boolean): void {
  batch(() => {
    if (!open && passOf(pass.value) === name) choosePass(name);
    if (open !== unfolded.value.includes(name)) {
      unfolded.value = open ? [...unfolded.value, name] : unfolded.value.filter((each) => each !== name);
    }
  });
}

/** Returns options that skip an optional pass, or run it. */
export function skipping(chosen: Options, name: string, skip: boolean): Options {
  const skips = (each: string): boolean => (each === name ? skip : skippedIn(chosen).includes(each));
  const names = info.value?.passes.map((each) => each.name) ?? [];
  return { ...chosen, skip: names.filter(skips).join() };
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
    if (name !== mainSide.func.value?.name && /^(opt|mir)\//.test(pass.value)) pass.value = passOf(pass.value);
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
  if (!compare.value && language.value) {
    // LLVM IR, C and C++ have no strategies, so the sides differ in their level, which opt is the first to show.
    compare.value = { options: withLevel(options.value, options.value.opt === 0 ? "2" : "0"), pass: "" };
    if (markedPass() === "llvm") choosePass("opt");
    return;
  }
  const eh = STRATEGIES[(STRATEGIES.indexOf(options.value.eh) + 2) % STRATEGIES.length];
  compare.value = compare.value ? undefined : { options: { ...options.value, eh }, pass: "" };
  // The strategies are all the same until they are lowered.
  const names = mainSide.stages.value.map((stage) => stage.name);
  if (compare.value && names.indexOf(pass.value) < names.indexOf("exceptions")) choosePass("exceptions");
}

// A verifier's finding is what its reader came for, so the panes turn to it once.
let lastProblem: string | undefined;
effect(() => {
  const finding = mainSide.listing.value && mainSide.finding.peek();
  if (finding && finding.message !== lastProblem) func.value = finding.function;
  lastProblem = finding?.message;
});
