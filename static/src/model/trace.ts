/** The VM's trace of the stage on display, and the visitor's place in it. */

import { computed, effect, signal } from "@preact/signals";
import { resource } from "../server/resource.ts";
import type { Edge, Func, Listing, Program, Step, StepEvent, TraceReply } from "../server/types.ts";
import { mainSide } from "./side.ts";
import { functionAt } from "./spot.ts";
import { isBackend } from "./stages.ts";
import { dockTab, func, step } from "./state.ts";

export const tracing = resource<Program & { after: string }, TraceReply>(
  "/trace",
  () => {
    const shown = mainSide.shown.value;
    if (dockTab.value !== "step" || !shown || isBackend(shown.reply.stage) || mainSide.stage.value?.rejected) return;
    const { source, filename, options } = shown.request;
    return { source, filename, options, after: shown.reply.stage };
  },
  { uncached: true },
);

export interface Trace extends TraceReply {
  listing: Listing;
}

/** The trace, with the listing that its steps point into. */
export const trace = computed((): Trace | undefined => {
  const reply = tracing.current.value?.reply;
  const listing = mainSide.listing.value;
  return reply && listing && reply.steps.length > 0 ? { ...reply, listing } : undefined;
});

/** The index of the current step. One past the last stands for the end of the run. */
export const position = computed(() => Math.min(step.value, trace.value?.steps.length ?? 0));
export const currentStep = computed((): Step | undefined => trace.value?.steps[position.value]);

export function sourceLineOf(run: Trace, at: Step): number {
  return run.listing.lines[at.at]?.pos?.[0] ?? run.frames[at.stack].at(-1)?.line ?? 0;
}

export function goTo(index: number): void {
  step.value = Math.max(0, Math.min(index, trace.value?.steps.length ?? 0));
}

/** The index of the next step that has the event, or -1. */
export function findEvent(event: StepEvent): number {
  const run = trace.value;
  return run?.steps.findIndex((each, index) => index > position.value && hasEvent(run, each, event)) ?? -1;
}

/** A step has one event, so a cleanup that opens with a suspension or a throw is known by its label. */
function hasEvent({ listing }: Trace, step: Step, event: StepEvent): boolean {
  return (
    step.event === event ||
    (event === "cleanup" && /^\s*(finally|cleanup)(\.\d+)?:$/.test(listing.lines[step.at - 1].text))
  );
}

/** Goes to the first instruction of the next or the previous source line that runs. */
export function stepLine(direction: 1 | -1): void {
  const run = trace.value;
  if (!run) return;
  const starts = [0];
  let last = "";
  run.steps.forEach((each, index) => {
    const line = run.listing.lines[each.at]?.pos?.[0];
    const place = `${run.frames[each.stack].length}:${line}`;
    if (line === undefined || place === last) return;
    if (last) starts.push(index);
    last = place;
  });
  const here = position.value;
  goTo(
    direction > 0
      ? (starts.find((index) => index > here) ?? run.steps.length)
      : (starts.findLast((index) => index < here) ?? 0),
  );
}

/** The edges by which control reached the current block. Empty regions make that more than one. */
export const edgesTaken = computed((): Edge[] => {
  const run = trace.value;
  const now = currentStep.value;
  const owner = run && now && functionAt(run.listing, now.at);
  if (!run || !now || !owner) return [];
  const depth = run.frames[now.stack].length;
  const nodeOf = (at: number): string | undefined =>
    owner.graph.nodes.find((node) => at >= node.start && at < node.end)?.name;
  const here = nodeOf(now.at);
  let later = now;
  for (let index = position.value - 1; index >= 0 && later.event !== "call"; index--) {
    const earlier = run.steps[index];
    const sameFrame =
      later.event === "resume" ? earlier.event === "suspend" : run.frames[earlier.stack].length === depth;
    if (!sameFrame || earlier.at < owner.start || earlier.at >= owner.end) continue;
    if (nodeOf(earlier.at) !== here || earlier.at >= later.at) {
      return route(
        run.listing,
        owner,
        nodeOf(earlier.at),
        here,
        later.event === "handler" || earlier.event === "throw",
      );
    }
    later = earlier;
  }
  return [];
});

function route(
  listing: Listing,
  owner: Func,
  from: string | undefined,
  to: string | undefined,
  thrown: boolean,
): Edge[] {
  const isEmpty = (name: string): boolean =>
    owner.graph.nodes.some(
      (node) => node.name === name && !listing.lines.slice(node.start, node.end).some((line) => line.op),
    );
  const likely = (edge: Edge): number => Number((edge.kind === "unwind") === thrown);
  const leaving = (name: string | undefined): Edge[] =>
    owner.graph.edges.filter((edge) => edge.from === name).sort((a, b) => likely(b) - likely(a));
  const routes = leaving(from).map((edge) => [edge]);
  const seen = new Set<string>();
  for (const edges of routes) {
    const end = edges[edges.length - 1].to;
    if (end === to) return edges;
    if (!seen.has(end) && isEmpty(end)) routes.push(...leaving(end).map((edge) => [...edges, edge]));
    seen.add(end);
  }
  return [];
}

/** The identities of the instructions that had run when the stage was changed. */
let held: (number | undefined)[] | undefined;

/** Makes the next trace open at the same moment of the run as this one is at. */
export function holdPlace(): void {
  const run = trace.value;
  if (run) held = run.steps.slice(0, position.value + 1).map((each) => run.listing.lines[each.at]?.id);
}

const sought = signal<{ event: StepEvent; count: number }>();

/** Makes the next trace open at an event's nth occurrence, or with nothing, at the step that is set. */
export function seek(goal: typeof sought.value): void {
  held = undefined;
  sought.value = goal;
}

effect(() => {
  const [run, goal] = [trace.value, sought.value];
  if (!run || !goal || !mainSide.view.current.value) return;
  sought.value = undefined;
  goTo(run.steps.flatMap((each, index) => (each.event === goal.event ? [index] : []))[goal.count - 1] ?? 0);
});

effect(() => {
  const run = trace.value;
  const past = held;
  if (!run || !past) return;
  held = undefined;
  const visits = new Map<number | undefined, number[]>();
  run.steps.forEach((each, index) => {
    const id = run.listing.lines[each.at]?.id;
    if (!visits.has(id)) visits.set(id, []);
    visits.get(id)?.push(index);
  });
  // The place is the same visit to the last instruction that both stages have.
  const last = past.findLast((id) => id !== undefined && visits.has(id));
  step.value = visits.get(last)?.[past.filter((id) => id === last).length - 1] ?? 0;
});

effect(() => {
  const now = currentStep.value;
  const owner = now && trace.value && functionAt(trace.value.listing, now.at);
  if (owner) func.value = owner.name;
});
