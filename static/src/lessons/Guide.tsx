/** The strip that leads through a lesson, or through a fault of the gallery. */

import { batch } from "@preact/signals";
import type { JSX } from "preact";
import { startCheck, startReduce } from "../dock/Check.tsx";
import { addressOfLesson, navigate, visit } from "../links/session.ts";
import { EditsButton } from "../links/VisitBar.tsx";
import { dockTab, filename, options, pane } from "../model/state.ts";
import { Button, Scroll } from "../ui/controls.tsx";
import { embedded, room } from "../ui/viewport.ts";
import { Prose } from "./Prose.tsx";
import { Asked } from "./Questions.tsx";
import { presenting, reading } from "./reading.ts";

/** Goes to the next step or the one before, if the lesson has it. */
export function turnPage(by: 1 | -1): void {
  if (!reading.value) return;
  const { lesson, step, fragment } = reading.value;
  if (lesson.steps[step + by]) void navigate(`${fragment}/${step + by + 1}`);
}

function FaultControls({ fault }: { fault: string }): JSX.Element {
  const on = options.value.inject === fault;
  const inDock = (start: () => void) => (): void =>
    batch(() => {
      dockTab.value = "check";
      pane.value = "dock";
      start();
    });
  return (
    <div class="group">
      <button
        type="button"
        class="switch"
        role="switch"
        aria-checked={on}
        aria-label="The bug"
        onClick={() => {
          options.value = { ...options.value, inject: on ? "" : fault };
        }}
      >
        The bug is {on ? "on" : "off"}
      </button>
      <Button onClick={inDock(startCheck)}>Check</Button>
      <Button onClick={inDock(startReduce)}>Reduce</Button>
    </div>
  );
}

export function Guide(): JSX.Element | null {
  if (!reading.value) return null;
  const { lesson, step, next } = reading.value;
  const last = step === lesson.steps.length - 1;
  const original = { source: visit.value?.original, filename: filename.value, options: options.value };
  return (
    <aside class="guide" aria-label="Lesson">
      <div class="guide-title">
        <p class="quiet">
          {lesson.title} · {step + 1} of {lesson.steps.length}
        </p>
        <h2 aria-live="polite">{lesson.steps[step].title}</h2>
      </div>
      <Scroll label="The lesson's text" name="guide-text">
        <Prose html={lesson.steps[step].html} />
      </Scroll>
      <div class="guide-controls">
        <div class="group">
          <EditsButton original={original} undo="Reset" />
          <Button disabled={step === 0} onClick={() => turnPage(-1)}>
            Back
          </Button>
          <Button
            primary
            hint={last ? next?.title : undefined}
            onClick={() => (last ? navigate(next ? addressOfLesson(next.name) : "") : turnPage(1))}
          >
            {last ? (next ? "Next lesson" : "Finish") : "Next"}
          </Button>
          {!embedded && room.value !== "single" && (
            <Button
              icon="present"
              label={presenting.value ? "Stop presenting" : "Present"}
              hint={presenting.value ? "Stop presenting (Esc)" : "Present: large type, and only this step's panes"}
              onClick={() => {
                presenting.value = !presenting.value;
              }}
            />
          )}
          {!embedded && <Button icon="close" label="Leave the lesson for my draft" onClick={() => navigate("")} />}
        </div>
        {lesson.fault && <FaultControls fault={lesson.fault} />}
      </div>
      <Asked lesson={lesson} step={lesson.steps[step]} />
    </aside>
  );
}
