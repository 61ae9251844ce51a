/** Finds the same moment of a program's run in a trace of another stage, or of other options. */

import type { Step } from "../server/types.ts";

/** Calls and output are the same at every stage, so they cut every trace into the same stretches. */
function stretchOf(step: Step): string {
  return `${step.calls} ${outputOf(step)}`;
}

function outputOf(step: Step): number {
  return (step.stdout ?? 0) + (step.stderr ?? 0);
}

/**
 * What a step can be known by in another trace: its instruction, if that comes from the first stage, or
 * else its event, as for the handler that a pass makes for a finally block.
 */
function keyOf(step: Step): string | undefined {
  const mark = step.origin ?? (step.event && `${step.event} ${step.line}`);
  return mark ? `${stretchOf(step)} ${mark}` : undefined;
}

/** The indices of the steps that have each key. */
function visitsIn(steps: Step[]): Map<string | undefined, number[]> {
  const visits = new Map<string | undefined, number[]>();
  steps.forEach((step, index) => {
    const key = keyOf(step);
    if (!key) return;
    if (!visits.has(key)) visits.set(key, []);
    visits.get(key)?.push(index);
  });
  return visits;
}

/**
 * The index in `to` of the moment that `from` has at `index`. A pass may have added or removed that very
 * instruction, so it is the same visit to the next instruction that both traces have.
 */
export function sameMoment(from: Step[], index: number, to: Step[], cut: boolean): number {
  if (index === 0) return 0;
  const [before, after] = [visitsIn(from), visitsIn(to)];
  const lastStretches = cut ? [from, to].map((steps) => stretchOf(steps[steps.length - 1])) : [];
  for (let at = index; at < from.length; at++) {
    const [old, now] = [before.get(keyOf(from[at])), after.get(keyOf(from[at]))];
    if (!old || !now) continue;
    // If a pass has taken an instruction off some paths, its visits no longer count alike.
    const countsAlike = old.length === now.length || lastStretches.includes(stretchOf(from[at]));
    const found = countsAlike ? now[old.indexOf(at)] : undefined;
    if (found !== undefined) return found;
  }
  // An injected fault can send the run another way. Then only its calls and its output can be compared.
  const here = from[index];
  const isLater = (step: Step): boolean => step.calls > here.calls || outputOf(step) > outputOf(here);
  const later = here ? to.findIndex(isLater) : -1;
  return later < 0 ? to.length : later - 1;
}
