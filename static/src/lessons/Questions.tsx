/** What a step asks. The first answer stands, but for a lowering, which may be tried until it is right. */

import { useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { select } from "../model/actions.ts";
import { mainSide } from "../model/side.ts";
import { pane, selection, source } from "../model/state.ts";
import { call, messageOf } from "../server/call.ts";
import type { Schemas } from "../server/types.ts";
import { reveal } from "../source/editor.ts";
import { Button, classes, Select } from "../ui/controls.tsx";
import { dialog, room } from "../ui/viewport.ts";
import type { Lesson, LessonStep, Question } from "./catalogue.ts";
import { Prose } from "./Prose.tsx";
import { answerTo, recordAnswer } from "./progress.ts";
import { stepRead } from "./reading.ts";

interface Props {
  question: Question;
  step: LessonStep;
  given: string | undefined;
  give: (answer: string) => void;
}

function Verdict({ right, children }: { right: boolean; children?: ComponentChildren }): JSX.Element {
  return (
    <div class={classes("verdict", !right && "bad")} role="status">
      <strong>{right ? "✓ Right." : "✗ Not so."}</strong> {children}
    </div>
  );
}

/** Space around the lines does not count, as in playground/course. */
function linesOf(text: string): string[] {
  return text
    .trim()
    .split("\n")
    .map((line) => line.trim());
}

function Predict({ question, given, give }: Props): JSX.Element {
  const draft = useSignal("");
  const [mine, real] = [linesOf(given ?? ""), linesOf(question.expected ?? "")];
  const differs = [...mine, ...real].findIndex((_, n) => mine[n] !== real[n]);
  const shown = (line: string | undefined): JSX.Element =>
    line === undefined ? <>nothing more</> : <code>{line}</code>;
  return (
    <>
      <textarea
        aria-label="What the program prints"
        placeholder="What does it print? Write each line."
        rows={3}
        spellcheck={false}
        readOnly={given !== undefined}
        value={given ?? draft.value}
        onInput={(event) => {
          draft.value = event.currentTarget.value;
        }}
      />
      {given === undefined ? (
        <Button onClick={() => give(draft.value)}>Answer</Button>
      ) : (
        <Verdict right={differs < 0}>
          {differs >= 0 && (
            <>
              As line {differs + 1} it prints {shown(real[differs])}, where you have {shown(mine[differs])}.
            </>
          )}
        </Verdict>
      )}
    </>
  );
}

function Next({ question, step, given, give }: Props): JSX.Element {
  const name = step.settings.function;
  // The step may itself select a block, and that is not the student's answer.
  const atFirst = useMemo(() => selection.peek(), []);
  const spot = selection.value === atFirst ? undefined : selection.value;
  const isUnchanged =
    source.value === step.source && mainSide.shown.value?.reply.stage === (step.settings.pass || "ssa");
  const blocks = mainSide.listing.value?.functions.find((each) => each.name === name)?.graph.nodes ?? [];
  const chosen = (spot?.kind === "block" || spot?.kind === "line") && spot.function === name ? spot.block : undefined;
  const visit = (question.visit ?? 1) > 1 ? `, on visit number ${question.visit}` : "";
  if (given !== undefined) {
    return (
      <Verdict right={given === question.expected}>
        From <code>{question.from}</code>
        {visit}, control goes to <code>{question.expected}</code>
        {given === question.expected ? "." : `, and not to ${given}.`}
      </Verdict>
    );
  }
  if (!isUnchanged)
    return <p>This question is about the step's own program and pass. Go back to those to answer it.</p>;
  return (
    <>
      <p>
        Control is in <code>{question.from}</code>
        {visit}. Click the block or the edge that runs next.
      </p>
      <Select
        label="The block that runs next"
        code
        value={chosen ?? ""}
        choices={[
          { value: "", text: "no block yet" },
          ...blocks.map((block) => ({ value: block.name, text: block.name })),
        ]}
        onChange={(block) => select(block ? { kind: "block", function: name, block } : undefined)}
      />
      <Button disabled={!chosen} onClick={() => chosen && give(chosen)}>
        Answer
      </Button>
    </>
  );
}

function Choose({ question, given, give }: Props): JSX.Element {
  const picked = useSignal("");
  const answered = given !== undefined;
  return (
    <>
      <div class="choices" role="radiogroup" aria-label="Answers">
        {question.choices?.map(({ html, explanation }, n) => {
          const number = String(n + 1);
          return (
            <div key={number} class={classes("choice", answered && (number === question.expected ? "right" : "wrong"))}>
              <label>
                <input
                  type="radio"
                  name="choice"
                  checked={number === (given ?? picked.value)}
                  disabled={answered}
                  onChange={() => {
                    picked.value = number;
                  }}
                />
                {answered && <strong>{number === question.expected ? "✓" : "✗"}</strong>}
                <Prose html={html} />
              </label>
              {answered && <Prose html={explanation} />}
            </div>
          );
        })}
      </div>
      {answered ? (
        <Verdict right={given === question.expected} />
      ) : (
        <Button disabled={!picked.value} onClick={() => give(picked.value)}>
          Answer
        </Button>
      )}
    </>
  );
}

type Checked = Schemas["DiagnoseCheckResponse"];

const sentence = (text: string): string => `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;

function showLine(line: number): void {
  if (room.value === "single") pane.value = "source";
  requestAnimationFrame(() => reveal(line, 1));
}

function Lowering({ question, step, give }: Props): JSX.Element {
  const checked = useSignal<{ text: string; reply?: Checked; problem?: string }>();
  // What is in the editor is the answer, so nothing is lost by forgetting to check it.
  useSignalEffect(() => {
    if (stepRead.value === step && source.value !== question.starter) give(source.value);
  });
  const check = async (): Promise<void> => {
    const text = source.value;
    give(text);
    checked.value = { text };
    try {
      checked.value = {
        text,
        reply: await call("/check", { source: text, filename: "answer.uir", against: question.task }),
      };
    } catch (error) {
      checked.value = { text, problem: messageOf(error) };
    }
  };
  const current = checked.value?.text === source.value ? checked.value : undefined;
  const { reply, problem } = current ?? {};
  const line = reply?.fault?.textLine ?? reply?.diagnostics.find(({ severity }) => severity === "error")?.line;
  const inputs = question.task?.inputs?.length ?? 0;
  return (
    <>
      <Button disabled={current !== undefined && !reply && !problem} onClick={check}>
        Check my lowering
      </Button>
      {!reply && (
        <p role="status" class={problem ? "problem" : "quiet"}>
          {problem ?? (current ? "Checking…" : "Edit the IR in the Source pane.")}
        </p>
      )}
      {reply?.status === "ok" && (
        <Verdict right>
          It behaves as the program does{inputs > 0 && `, and on ${inputs} further input${inputs > 1 ? "s" : ""}`}.
        </Verdict>
      )}
      {reply && reply.status !== "ok" && (
        <Verdict right={false}>
          {sentence(reply.fault?.message ?? reply.message ?? "")}{" "}
          {line && <Button onClick={() => showLine(line)}>Show line {line}</Button>}
          {reply.fault?.details && <pre>{reply.fault.details.join("\n")}</pre>}
        </Verdict>
      )}
    </>
  );
}

const KINDS = { predict: Predict, next: Next, choice: Choose, lowering: Lowering };

export function Asked({ lesson, step }: { lesson: Lesson; step: LessonStep }): JSX.Element | null {
  const { question } = step;
  if (!question) return null;
  const Kind = KINDS[question.kind];
  const given = answerTo(lesson.id, question.id);
  const handIn = (): void => {
    dialog.value = "answers";
  };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the arrow keys scroll only what has the focus
    <section class="question" aria-label="Question" tabIndex={0}>
      <Kind
        key={`${lesson.id}/${question.id}`}
        question={question}
        step={step}
        given={given}
        give={(answer) => recordAnswer(lesson.id, question.id, answer)}
      />
      {given !== undefined && <Button onClick={handIn}>My answers…</Button>}
    </section>
  );
}
