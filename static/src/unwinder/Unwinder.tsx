/** The tab that steps through each throw of a real native run. */

import type { JSX } from "preact";
import { mainSide } from "../model/side.ts";
import { language, options, runtimeFrames, target, unwindStep } from "../model/state.ts";
import { ENGINE_NAMES } from "../server/info.ts";
import { NATIVE_TARGETS } from "../server/types.ts";
import { Button, Scroll, Select, Toggle } from "../ui/controls.tsx";
import { Frame } from "./Frame.tsx";
import { goTo, nativeTarget, position, type Recording, recording, steps } from "./recording.ts";
import { Stack } from "./Stack.tsx";
import { PHASES, sentenceFor } from "./words.ts";

export function NativeTargetPicker(): JSX.Element | null {
  if (mainSide.machine.value?.fixed) return null;
  return (
    <Select
      label="Native target"
      value={nativeTarget.value}
      choices={NATIVE_TARGETS.map((value) => ({ value, text: ENGINE_NAMES[value] }))}
      onChange={(value) => {
        target.value = value;
      }}
    />
  );
}

function Controls({ run }: { run: Recording }): JSX.Element {
  const [at, last] = [position.value, steps.value.length - 1];
  const throws = [...new Set(steps.value.map((step) => step.throw))].map((index) => {
    const { line } = run.throws[index];
    return { value: String(index), text: `Throw ${index + 1}${line ? `, line ${line}` : ""}` };
  });
  return (
    <div class="step-controls">
      <div class="group">
        <Button icon="left" label="Back one frame" disabled={at === 0} onClick={() => goTo(at - 1)} />
        <Button icon="right" primary label="Forward one frame" disabled={at === last} onClick={() => goTo(at + 1)} />
        <input
          type="range"
          aria-label="Step of the unwinder"
          min={0}
          max={last}
          value={at}
          onInput={(event) => goTo(event.currentTarget.valueAsNumber)}
        />
        <output class="count" aria-label="Step">
          {at + 1}/{last + 1}
        </output>
        {throws.length > 1 && (
          <Select
            label="Throw"
            value={String(steps.value[at].throw)}
            choices={throws}
            onChange={(index) => goTo(steps.value.findIndex((step) => String(step.throw) === index))}
          />
        )}
        <NativeTargetPicker />
      </div>
    </div>
  );
}

/** The other strategies use no unwinder, which is what a visitor of this tab has most likely come for. */
function OfferOfTable(): JSX.Element | null {
  const { eh } = mainSide.options.value;
  if (eh === "table" || language.value || mainSide.isPast("exceptions")) return null;
  const choose = (): void => {
    options.value = { ...options.value, eh: "table" };
    unwindStep.value = 0;
  };
  return (
    <p>
      <code>{eh}</code> needs no unwinder. <Button onClick={choose}>See the two phases of table</Button>
    </p>
  );
}

function whyEmpty(run: Recording | undefined): string {
  if (!run) return recording.error.value ?? `Recording a run on ${ENGINE_NAMES[nativeTarget.value]}…`;
  if (run.status === "refused" && !run.message) return "The source has errors.";
  if (language.value) return run.message ?? "Nothing was thrown in this run.";
  return run.message ?? "No exception left a call in this run. A throw that its own function catches is only a jump.";
}

export function Unwinder(): JSX.Element {
  const run = recording.current.value?.reply;
  const step = steps.value.at(position.value);
  if (!run || !step) {
    return (
      <p class="message" role="status" aria-busy={recording.pending.value}>
        {whyEmpty(run)} <NativeTargetPicker />
      </p>
    );
  }
  return (
    <>
      <Controls run={run} />
      <Scroll label="The unwinder's step" name="unwinder">
        <p class="now" role="status">
          <strong class="event">
            {PHASES[step.phase]}: {step.function}
          </strong>{" "}
          {sentenceFor(step, !!language.value)}
          {run.throws[step.throw].uncaught &&
            " No frame catches this exception, so the search fails and no cleanup runs."}
        </p>
        <div class="walks">
          <Stack run={run} now={step} />
          <Frame run={run} step={step} />
        </div>
        <OfferOfTable />
        <p>
          <Toggle state={runtimeFrames}>Show the {language.value ? "libraries'" : "runtime's"} frames</Toggle>{" "}
          {run.truncated && <strong>The recording was full, so later throws are missing. </strong>}
          {run.message && <strong>{run.message}</strong>}
        </p>
      </Scroll>
    </>
  );
}
