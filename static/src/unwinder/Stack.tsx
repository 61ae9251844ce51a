/** The stack at one throw, with a column for each walk over it. */

import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { runtimeFrames } from "../model/state.ts";
import { classes } from "../ui/controls.tsx";
import { goTo, position, type Recording, steps, type UnwindStep } from "./recording.ts";
import { PHASES } from "./words.ts";

const MARKS = { continue: "↓", found: "found", land: "land" };
const BUFFERS = { armed: "armed buffer", outer: "outer buffer" };

/** A deep stack is drawn only this many frames to either side of the current one. */
const FRAMES_AROUND = 40;

function Mark({ step, index }: { step: UnwindStep; index: number }): JSX.Element {
  return (
    <button
      type="button"
      class={classes("mark", step.verdict, index > position.value && "ahead")}
      aria-label={`${PHASES[step.phase]}, ${step.function}: ${step.verdict}`}
      aria-current={index === position.value ? "step" : undefined}
      onClick={() => goTo(index)}
    >
      {MARKS[step.verdict]}
    </button>
  );
}

export function Stack({ run, now }: { run: Recording; now: UnwindStep }): JSX.Element {
  const table = useRef<HTMLTableElement>(null);
  useEffect(() => table.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }), [now]);
  const { frames, cut } = run.throws[now.throw];
  const own = steps.value.map((step, index) => ({ step, index })).filter(({ step }) => step.throw === now.throw);
  const phases = [...new Set(own.map(({ step }) => step.phase))];
  const rows = frames
    .map((frame, depth) => ({ frame, depth, marks: own.filter(({ step }) => step.frame === depth) }))
    .filter(({ frame, marks }) => runtimeFrames.value || !frame.runtime || marks.length > 0);
  const near = rows.filter(({ depth }) => Math.abs(depth - now.frame) <= FRAMES_AROUND);
  // The search leaves every frame in place. The other walks have removed those above the current one.
  const isGone = (depth: number): boolean => now.phase !== "search" && depth < now.frame;
  return (
    <table class="stack" ref={table}>
      <thead>
        <tr>
          <th>Frames, innermost first</th>
          {phases.map((phase) => (
            <th key={phase}>{PHASES[phase]}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {near.map(({ frame, depth, marks }) => (
          <tr key={depth} class={classes(depth === now.frame && "here", isGone(depth) && "gone")}>
            <th scope="row" title={`Its stack pointer is ${frame.stackPointer}.`}>
              <code>{frame.function}</code>{" "}
              <small>{frame.runtime ? "runtime" : frame.line && `line ${frame.line}`}</small>
              {frame.buffer && <small class={`buffer ${frame.buffer}`}>{BUFFERS[frame.buffer]}</small>}
            </th>
            {phases.map((phase) => (
              <td key={phase}>
                {marks.map((mark) => mark.step.phase === phase && <Mark key={mark.index} {...mark} />)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
      {(cut || near.length < rows.length) && <caption>The stack has more frames than are drawn.</caption>}
    </table>
  );
}
