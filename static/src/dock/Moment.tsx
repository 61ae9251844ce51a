/** The state of the run at one step. */

import type { ComponentChildren, JSX } from "preact";
import { edgesTaken, type Trace } from "../model/trace.ts";
import type { Frame, Step, StepEvent } from "../server/types.ts";
import { Streams } from "./Output.tsx";

const EVENTS: Record<StepEvent, string> = {
  call: "called",
  return: "about to return",
  throw: "about to throw",
  handler: "a handler is entered",
  cleanup: "a cleanup is entered",
  suspend: "about to suspend",
  resume: "resumed",
};

const QUEUES = { ticks: "Ticks", microtasks: "Microtasks", timers: "Timers", immediates: "Immediates" };

interface Props {
  run: Trace;
  step: Step;
}

function Fact({
  name,
  alarming,
  children,
}: {
  name: string;
  alarming?: boolean;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class={alarming ? "fact alarming" : "fact"}>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

function Unknown({ children }: { children: string }): JSX.Element {
  return (
    <span
      class="quiet unknown"
      title="The code no longer needs it here, so this stage has not kept it. Try an earlier pass."
    >
      {children}
    </span>
  );
}

function Frames({ frames, rest }: { frames: Frame[]; rest?: string }): JSX.Element {
  return (
    <ol>
      {frames.map((frame, n) => (
        <li key={n}>
          @{frame.function}
          {frame.line > 0 && <span class="quiet"> line {frame.line}</span>}
        </li>
      ))}
      {rest && <li class="quiet">{rest}</li>}
    </ol>
  );
}

function Stack({ run, step }: Props): JSX.Element {
  const frames = run.frames[step.stack];
  const unlisted = step.depth - frames.length;
  return <Frames frames={frames.toReversed()} rest={unlisted > 0 ? `and ${unlisted} more below` : undefined} />;
}

function Waiting({ run, step }: Props): JSX.Element {
  const suspended = run.frames[step.suspended];
  const queues = step.queues?.flatMap((index) => run.queues?.[index] ?? []) ?? [];
  return (
    <>
      {suspended.length > 0 && (
        <Fact name="Suspended frames">
          <Frames frames={suspended} rest={step.moreSuspended ? "and more" : undefined} />
        </Fact>
      )}
      {queues.map((queue) => (
        <Fact key={queue.name} name={QUEUES[queue.name]}>
          <ol>
            {queue.entries.map((entry, n) => (
              <li key={n}>{entry}</li>
            ))}
            {queue.more && <li class="quiet">and more</li>}
          </ol>
        </Fact>
      ))}
    </>
  );
}

function Variables({ run, step }: Props): JSX.Element {
  const earlier: Step | undefined = run.steps[step.previous];
  const rows = (outer: boolean): JSX.Element[] =>
    (step.variables ?? [])
      .filter((index) => !!run.variables[index].outer === outer)
      .map((index) => {
        const { name, value, known } = run.variables[index];
        const isFresh = known && earlier !== undefined && !earlier.variables?.includes(index);
        return (
          <p key={index} class={isFresh ? "fresh" : undefined}>
            <span class="t-value">{name}</span> {known ? `= ${value}` : <Unknown>is not known here</Unknown>}
          </p>
        );
      });
  const [own, outer] = [rows(false), rows(true)];
  return (
    <>
      <Fact name={run.debugInfo ? "Variables" : "Slots and values"}>
        {own.length > 0 ? own : <span class="quiet">none yet</span>}
        {step.moreVariables && <p class="quiet">and more, declared earlier</p>}
      </Fact>
      {outer.length > 0 && <Fact name={run.debugInfo ? "Outer variables" : "Globals"}>{outer}</Fact>}
      {!run.debugInfo && (
        <p class="quiet">IR text does not say which variable is where. A value is what its instruction last gave.</p>
      )}
    </>
  );
}

/** The output that had been written by a step, which counts it in bytes. */
function written(text: string, bytes: number | undefined): string {
  return new TextDecoder().decode(new TextEncoder().encode(text.slice(0, bytes ?? 0)).subarray(0, bytes ?? 0));
}

function Now({ run, step }: Props): JSX.Element {
  const edge = edgesTaken.value.at(0);
  const alsoCleanup = step.entersCleanup && step.event !== "cleanup";
  return (
    <p class="now" role="status">
      {alsoCleanup && (
        <>
          <strong class="event cleanup">{EVENTS.cleanup}</strong>{" "}
        </>
      )}
      {step.event && <strong class={`event ${step.event}`}>{EVENTS[step.event]}</strong>}{" "}
      {step.line > 0 ? `Line ${step.line}, block` : "Block"} <code>{run.listing.lines[step.at]?.block}</code>
      {edge && (
        <>
          , by the {edge.label === "longjmp" ? edge.label : edge.kind} edge from <code>{edge.from}</code>
        </>
      )}
    </p>
  );
}

export function Moment({ run, step }: Props): JSX.Element {
  return (
    <>
      <Now run={run} step={step} />
      <div class="facts">
        <dl>
          {step.exception && (
            <Fact name="Exception in flight" alarming>
              {step.exception}
            </Fact>
          )}
          {(step.completion || step.completionUnknown) && (
            <Fact name="Pending completion" alarming>
              {step.completion}
              {step.completionUnknown && (
                <Unknown>{step.completion ? " (its value is not known here)" : "not known here"}</Unknown>
              )}
            </Fact>
          )}
          <Fact name="Call stack">
            <Stack run={run} step={step} />
          </Fact>
        </dl>
        <dl>
          <Variables run={run} step={step} />
        </dl>
        <dl>
          <Waiting run={run} step={step} />
          <Fact name="Output so far">
            <Streams result={{ stdout: written(run.stdout, step.stdout), stderr: written(run.stderr, step.stderr) }} />
          </Fact>
        </dl>
      </div>
    </>
  );
}
