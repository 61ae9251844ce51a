import type { ComponentChildren, JSX } from "preact";
import { choosePass } from "../model/actions.ts";
import { mainSide } from "../model/side.ts";
import { isBackend } from "../model/stages.ts";
import {
  currentStep,
  edgesTaken,
  findEvent,
  goTo,
  position,
  sourceLineOf,
  stepLine,
  type Trace,
  trace,
  tracing,
} from "../model/trace.ts";
import type { Frame, Step, StepEvent } from "../server/types.ts";
import { Button, Scroll } from "../ui/controls.tsx";
import { Streams } from "./Output.tsx";

const JUMPS: [StepEvent, string][] = [
  ["throw", "throw"],
  ["handler", "handler"],
  ["cleanup", "cleanup"],
  ["suspend", "suspension"],
];

const EVENTS: Record<StepEvent, string> = {
  call: "called",
  return: "about to return",
  throw: "about to throw",
  handler: "a handler is entered",
  cleanup: "a cleanup is entered",
  suspend: "about to suspend",
  resume: "resumed",
};

/** Says why there is no trace, and offers the nearest stage that has one. */
function NoTrace(): JSX.Element {
  const shown = mainSide.shown.value?.reply.stage ?? "";
  const last = mainSide.stages.value.findLast((stage) => !isBackend(stage.name) && !stage.rejected);
  if (last && (isBackend(shown) || mainSide.stage.value?.rejected)) {
    return (
      <p class="message">
        The VM runs Unwind's own IR, once the verifier has accepted it.{" "}
        <Button onClick={() => choosePass(last.name)}>Step after {last.name}</Button>
      </p>
    );
  }
  const reply = tracing.current.value?.reply;
  const why = tracing.error.value ?? (reply && (reply.message ?? "The program ran no instructions."));
  return (
    <p class="message" role="status">
      {why ?? (mainSide.shown.value ? "Recording a run…" : "There is nothing to step through yet.")}
    </p>
  );
}

export function StepControls(): JSX.Element {
  const run = trace.value;
  if (!run) return <NoTrace />;
  const [at, count] = [position.value, run.steps.length];
  return (
    <div class="step-controls">
      <div class="group">
        <Button icon="start" label="To the start" disabled={at === 0} onClick={() => goTo(0)} />
        <Button
          icon="left"
          label="Back one line"
          hint="Back one line (<)"
          disabled={at === 0}
          onClick={() => stepLine(-1)}
        >
          Line
        </Button>
        <Button
          icon="left"
          label="Back one instruction"
          hint="Back one instruction (,)"
          disabled={at === 0}
          onClick={() => goTo(at - 1)}
        />
        <Button
          icon="right"
          label="Forward one instruction"
          hint="Forward one instruction (.)"
          disabled={at === count}
          onClick={() => goTo(at + 1)}
        />
        <Button
          icon="right"
          primary
          label="Forward one line"
          hint="Forward one line (>)"
          disabled={at === count}
          onClick={() => stepLine(1)}
        >
          Line
        </Button>
        <Button icon="end" label="To the end" disabled={at === count} onClick={() => goTo(count)} />
        <input
          type="range"
          aria-label="Step"
          min={0}
          max={count}
          value={at}
          onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
        />
        <output class="count" aria-label="Steps done">
          {at}/{count}
        </output>
      </div>
      <div class="group">
        <span class="caption">Next</span>
        {JUMPS.map(([event, name]) => {
          const index = findEvent(event);
          return (
            <Button key={event} label={`Next ${name}`} disabled={index < 0} onClick={() => goTo(index)}>
              {name}
            </Button>
          );
        })}
        {run.truncated && <span class="cut">Cut at {run.stepLimit.toLocaleString("en")} steps</span>}
      </div>
    </div>
  );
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

function Frames({ frames }: { frames: Frame[] }): JSX.Element {
  return (
    <ol>
      {frames.map((frame, n) => (
        <li key={n}>
          @{frame.function}
          {frame.line > 0 && <span class="quiet"> line {frame.line}</span>}
        </li>
      ))}
    </ol>
  );
}

/** The output that had been written by a step, which counts it in bytes. */
function written(text: string, bytes: number | undefined): string {
  return new TextDecoder().decode(new TextEncoder().encode(text.slice(0, bytes ?? 0)).subarray(0, bytes ?? 0));
}

function Moment({ run, step }: { run: Trace; step: Step }): JSX.Element {
  const line = run.listing.lines[step.at];
  const edges = edgesTaken.value;
  const earlier = run.steps[position.value - 1];
  const isNew = (index: number): boolean => earlier !== undefined && !earlier.variables?.includes(index);
  return (
    <>
      <p class="now" role="status">
        {step.event && <strong class={`event ${step.event}`}>{EVENTS[step.event]}</strong>} Line{" "}
        {sourceLineOf(run, step)}, block <code>{line?.block}</code>
        {edges.length > 0 && (
          <>
            , by the {edges[0].kind} edge from <code>{edges[0].from}</code>
          </>
        )}
      </p>
      <div class="facts">
        <dl>
          {step.exception && (
            <Fact name="Exception in flight" alarming>
              {step.exception}
            </Fact>
          )}
          {step.completion && (
            <Fact name="Pending completion" alarming>
              {step.completion}
            </Fact>
          )}
          <Fact name="Call stack">
            <Frames frames={run.frames[step.stack].toReversed()} />
          </Fact>
          {run.frames[step.suspended].length > 0 && (
            <Fact name="Suspended frames">
              <Frames frames={run.frames[step.suspended]} />
            </Fact>
          )}
        </dl>
        <dl>
          <Fact name="Variables">
            {step.variables?.toReversed().map((index) => (
              <p key={index} class={isNew(index) ? "fresh" : undefined}>
                <span class="t-value">{run.variables[index].name}</span> = {run.variables[index].value}
              </p>
            )) ?? <span class="quiet">none yet</span>}
          </Fact>
        </dl>
        <dl>
          <Fact name="Output so far">
            <Streams result={{ stdout: written(run.stdout, step.stdout), stderr: written(run.stderr, step.stderr) }} />
          </Fact>
        </dl>
      </div>
    </>
  );
}

export function Stepper(): JSX.Element {
  const [run, step] = [trace.value, currentStep.value];
  const ending = run?.truncated
    ? `The trace is cut at its limit of ${run.stepLimit.toLocaleString("en")} steps. The program goes on.`
    : (run?.message ?? `The run has ended with exit status ${run?.exitCode}.`);
  return (
    <>
      <StepControls />
      {run && (
        <Scroll label="State of the run" name="moment">
          {step ? (
            <Moment run={run} step={step} />
          ) : (
            <>
              <p class="now" role="status">
                {ending}
              </p>
              <Streams result={run} />
            </>
          )}
        </Scroll>
      )}
    </>
  );
}
