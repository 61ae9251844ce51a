/** The VM's trace of the stage on display, and the visitor's place in it. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { resource } from "../server/resource.ts";
import type { Edge, Func, Listing, Program, Step, StepEvent, TraceReply } from "../server/types.ts";
import { sameMoment } from "./moment.ts";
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

const RETRY_MS = 3000;
const MOST_RETRIES = 3;
let retries = 0;

/** Whether the trace failed for a reason that may pass, as when the server went down while it was made. */
export const traceFailed = computed((): boolean => {
  const reply = tracing.current.value?.reply;
  return tracing.error.value !== undefined || (reply?.status === "internal-error" && !reply.failure);
});

effect(() => {
  if (tracing.current.value && !traceFailed.value) retries = 0;
  if (!traceFailed.value || retries >= MOST_RETRIES) return;
  const timer = setTimeout(() => {
    retries++;
    tracing.refresh();
  }, RETRY_MS);
  return () => clearTimeout(timer);
});

export interface Trace extends TraceReply {
  listing: Listing;
  source: string;
}

/** The trace, with the listing that its steps point into. */
export const trace = computed((): Trace | undefined => {
  const answer = tracing.current.value;
  const listing = mainSide.listing.value;
  if (!answer || !listing || answer.reply.steps.length === 0) return undefined;
  return { ...answer.reply, listing, source: answer.request.source };
});

/** The index of the current step. One past the last stands for the end of the run. */
export const position = computed(() => Math.min(step.value, trace.value?.steps.length ?? 0));
export const currentStep = computed((): Step | undefined => trace.value?.steps[position.value]);

/**
 * Where the visitor last went. Each new trace opens at that moment, and not at the last trace's nearest
 * to it, so that a walk through the passes and back ends where it began.
 */
let place: { run: Trace; index: number } | undefined;

export function goTo(index: number): void {
  const run = trace.value;
  const within = Math.max(0, Math.min(index, run?.steps.length ?? 0));
  if (run) place = { run, index: within };
  step.value = within;
}

export type Direction = 1 | -1;

/** The first of some indices after the current step, or the last before it. */
function nearest(indices: number[], direction: Direction): number | undefined {
  const here = position.value;
  return direction > 0 ? indices.find((index) => index > here) : indices.findLast((index) => index < here);
}

function stepsWith(run: Trace, event: StepEvent): number[] {
  const hasEvent = (each: Step): boolean => each.event === event || (event === "cleanup" && !!each.entersCleanup);
  return run.steps.flatMap((each, index) => (hasEvent(each) ? [index] : []));
}

/** The index of the next or the previous step that has the event, if there is one. */
export function findEvent(event: StepEvent, direction: Direction): number | undefined {
  return trace.value && nearest(stepsWith(trace.value, event), direction);
}

/** Goes to the first instruction of the next or the previous source line that runs. */
export function stepLine(direction: Direction): void {
  const run = trace.value;
  if (!run) return;
  const starts: number[] = [];
  let last = "";
  run.steps.forEach((each, index) => {
    const now = `${each.depth}:${each.line}`;
    if (index > 0 && (each.quiet || now === last)) return;
    starts.push(index);
    last = now;
  });
  goTo(nearest(starts, direction) ?? (direction > 0 ? run.steps.length : 0));
}

/** The edges by which control reached the current block. Empty regions make that more than one. */
export const edgesTaken = computed((): Edge[] => {
  const run = trace.value;
  const now = currentStep.value;
  const owner = run && now && functionAt(run.listing, now.at);
  if (!run || !now || !owner) return [];
  const nodeOf = (at: number): string | undefined =>
    owner.graph.nodes.find((node) => at >= node.start && at < node.end)?.name;
  const here = nodeOf(now.at);
  for (let later = now; later.previous >= 0; later = run.steps[later.previous]) {
    const earlier = run.steps[later.previous];
    if (nodeOf(earlier.at) === here && earlier.at < later.at) continue;
    // A longjmp does not come back through the call that threw. It comes out of the setjmp.
    if (run.listing.lines[later.at].op === "landed") {
      return owner.graph.edges.filter((edge) => edge.to === here && edge.label === "longjmp");
    }
    const thrown = later.event === "handler" || earlier.event === "throw";
    return route(run.listing, owner, nodeOf(earlier.at), here, thrown);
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

const sought = signal<{ event: StepEvent; count: number }>();

/** Makes the next trace open at an event's nth occurrence, or with nothing, at the step that is set. */
export function seek(goal: typeof sought.value): void {
  place = undefined;
  sought.value = goal;
}

/** The trace, unless it is of a stage or a program that is still on display only until the next comes. */
const wantedTrace = computed((): Trace | undefined => {
  const wanted = mainSide.view.current.value?.reply;
  return wanted?.listing && wanted !== mainSide.shown.value?.reply ? undefined : wanted && trace.value;
});

effect(() => {
  const [run, goal] = [wantedTrace.value, sought.value];
  if (!run) return;
  untracked(() => {
    if (goal) {
      sought.value = undefined;
      goTo(stepsWith(run, goal.event)[goal.count - 1] ?? 0);
    } else if (place?.run.source !== run.source) {
      place = { run, index: position.value };
    } else if (place.run !== run) {
      step.value = sameMoment(place.run.steps, place.index, run.steps, !!(run.truncated || place.run.truncated));
    }
  });
});

effect(() => {
  const now = currentStep.value;
  const owner = now && trace.value && functionAt(trace.value.listing, now.at);
  if (owner) func.value = owner.name;
});
