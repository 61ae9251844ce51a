import type { JSX } from "preact";
import { choosePass } from "../model/actions.ts";
import { mainSide } from "../model/side.ts";
import { isBackend } from "../model/stages.ts";
import {
  currentStep,
  type Direction,
  findEvent,
  goTo,
  position,
  stepLine,
  trace,
  traceFailed,
  tracing,
} from "../model/trace.ts";
import type { StepEvent } from "../server/types.ts";
import { Button, Scroll } from "../ui/controls.tsx";
import { Moment } from "./Moment.tsx";
import { Streams } from "./Output.tsx";

const JUMPS: [StepEvent, string][] = [
  ["throw", "throw"],
  ["handler", "handler"],
  ["cleanup", "cleanup"],
  ["suspend", "suspension"],
];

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
      {why ?? (mainSide.shown.value ? "Recording a run…" : "There is nothing to step through yet.")}{" "}
      {traceFailed.value && <Button onClick={tracing.refresh}>Try again</Button>}
    </p>
  );
}

function Jump({ event, name, direction }: { event: StepEvent; name: string; direction: Direction }): JSX.Element {
  const index = findEvent(event, direction);
  const label = `${direction > 0 ? "Next" : "Previous"} ${name}`;
  return (
    <Button
      icon={direction > 0 ? "right" : "left"}
      label={label}
      hint={label}
      disabled={index === undefined}
      onClick={() => goTo(index ?? position.value)}
    >
      {direction > 0 ? name : undefined}
    </Button>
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
        {JUMPS.map(([event, name]) => (
          <span key={event} class="jumps">
            <Jump event={event} name={name} direction={-1} />
            <Jump event={event} name={name} direction={1} />
          </span>
        ))}
        {run.truncated && <span class="cut">Cut at {run.stepLimit.toLocaleString("en")} steps</span>}
      </div>
    </div>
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
