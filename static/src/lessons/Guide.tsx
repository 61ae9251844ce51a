/** The strip that leads through a lesson, or through a fault of the gallery. */

import { batch } from "@preact/signals";
import type { JSX } from "preact";
import { startCheck, startReduce } from "../dock/Check.tsx";
import { navigate, visit } from "../links/session.ts";
import { EditsButton } from "../links/VisitBar.tsx";
import { dockTab, options, pane } from "../model/state.ts";
import { Button, Scroll } from "../ui/controls.tsx";
import { embedded } from "../ui/viewport.ts";
import { lessonAfter } from "./catalogue.ts";

export function Prose({ html }: { html: string }): JSX.Element {
  // Lessons are part of the bundle, and never a visitor's text.
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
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
  if (visit.value?.kind !== "lesson") return null;
  const { lesson, step } = visit.value;
  const last = step === lesson.steps.length - 1;
  const next = lessonAfter(lesson);
  const go = (number: number): void => navigate(`#lesson=${lesson.name}/${number + 1}`);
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
          <EditsButton original={{ source: lesson.program, options: options.value }} undo="Reset" />
          <Button disabled={step === 0} onClick={() => go(step - 1)}>
            Back
          </Button>
          <Button
            primary
            hint={last ? next?.title : undefined}
            onClick={() => (last ? navigate(next ? `#lesson=${next.name}` : "") : go(step + 1))}
          >
            {last ? (next ? "Next lesson" : "Finish") : "Next"}
          </Button>
          {!embedded && <Button icon="close" label="Leave the lesson for my draft" onClick={() => navigate("")} />}
        </div>
        {lesson.fault && <FaultControls fault={lesson.fault} />}
      </div>
    </aside>
  );
}
