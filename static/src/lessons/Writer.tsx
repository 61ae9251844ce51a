/** The editor for a teacher's own lesson, with its preview. It stays open while they use the playground. */

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { effect, signal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { copy, download } from "../links/files.ts";
import { lessonFragment } from "../links/packing.ts";
import { navigate } from "../links/session.ts";
import { load, save, storageFailed } from "../links/storage.ts";
import { textOr } from "../model/stored.ts";
import { resource } from "../server/resource.ts";
import type { Schemas } from "../server/types.ts";
import { homePath } from "../site/where.ts";
import { commonExtensions } from "../source/common.ts";
import { offsetOf } from "../source/marks.ts";
import { Button, Menu, Scroll } from "../ui/controls.tsx";
import { attempt } from "../ui/Notices.tsx";
import { newLesson, QUESTIONS, stepFor } from "./capture.ts";
import { describeMistake, type LessonStep } from "./catalogue.ts";
import { Prose } from "./Prose.tsx";

export const writing = signal(false);

const DRAFT_KEY = "lesson-draft";
const PAUSE_MS = 350;

const markdown = signal(textOr(load("local", DRAFT_KEY), ""));

const preview = resource<{ source: string }, Schemas["CourseReadResponse"]>(
  "/lesson",
  () => (writing.value ? { source: markdown.value } : undefined),
  { delay: () => PAUSE_MS },
);

const editor = new EditorView({
  doc: markdown.peek(),
  extensions: [
    commonExtensions("The lesson's Markdown"),
    lineNumbers(),
    EditorView.lineWrapping,
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap]),
    EditorView.updateListener.of(({ docChanged, state }) => {
      if (!docChanged) return;
      markdown.value = state.doc.toString();
      if (markdown.value !== load("local", DRAFT_KEY) && !save("local", DRAFT_KEY, markdown.value))
        storageFailed.value = true;
    }),
  ],
});

/** It is one edit, so it can be undone. */
function replaceFrom(from: number, insert: string): void {
  const changes = { from, to: editor.state.doc.length, insert };
  editor.dispatch({ changes, selection: { anchor: from + insert.length }, scrollIntoView: true });
}

const append = (text: string): void => replaceFrom(editor.state.doc.length, text);

// Two tabs of the draft are one document.
window.addEventListener("storage", ({ key }) => {
  if (key?.endsWith(DRAFT_KEY)) replaceFrom(0, textOr(load("local", DRAFT_KEY), ""));
});

effect(() => {
  const mistakes = preview.current.value?.reply.lesson?.mistakes ?? [];
  const { doc } = editor.state;
  const found = mistakes.map(({ line, message }) => ({
    severity: "error" as const,
    message,
    from: offsetOf(doc, line, 1),
    to: offsetOf(doc, line, Number.MAX_SAFE_INTEGER),
  }));
  queueMicrotask(() => editor.state.doc === doc && editor.dispatch(setDiagnostics(editor.state, found)));
});

/** Opens the editor on the draft, or on a lesson that takes the draft's place if its writer agrees. */
export function startWriting(lesson?: string): void {
  const draft = markdown.value;
  if (lesson && lesson !== draft && draft.trim() && !confirm("Replace the lesson that you were writing with this one?"))
    return;
  if (lesson || !draft.trim()) replaceFrom(0, lesson ?? newLesson());
  writing.value = true;
}

function goToLine(line: number): void {
  editor.dispatch({ selection: { anchor: offsetOf(editor.state.doc, line, 1) }, scrollIntoView: true });
  editor.focus();
}

function Asks({ question }: Pick<LessonStep, "question">): JSX.Element | null {
  if (!question) return null;
  return (
    <div class="asks">
      {question.kind === "predict" && (
        <>
          It asks for the output, which is: <pre>{question.expected || "(nothing)"}</pre>
        </>
      )}
      {question.kind === "next" && `It asks what runs after ${question.from}, which is ${question.expected}.`}
      {question.kind === "lowering" &&
        `It asks for IR${question.task?.stage ? ` after ${question.task.stage}` : ""} that behaves as the program does.`}
      {question.choices?.map(({ html }, n) => (
        <div key={html} class="group">
          {String(n + 1) === question.expected ? "✓" : "✗"} <Prose html={html} />
        </div>
      ))}
    </div>
  );
}

function Preview(): JSX.Element {
  const { lesson, message } = preview.latest.value?.reply ?? {};
  return (
    <Scroll label="Preview" name="lesson-preview">
      <p class="problem">{preview.error.value ?? message}</p>
      <ul class="diagnostics" aria-label="Mistakes" aria-live="polite">
        {lesson?.mistakes?.map((mistake) => (
          <li key={describeMistake(mistake)} class="error">
            <button type="button" onClick={() => goToLine(mistake.line)}>
              {describeMistake(mistake)}
            </button>
          </li>
        ))}
      </ul>
      {lesson?.title && <h3>{lesson.title}</h3>}
      <Prose html={lesson?.summary ?? ""} />
      {lesson?.steps.map((step, n) => (
        <article key={step.line}>
          <div class="group">
            <h4>
              {n + 1}. {step.title}
            </h4>
            <Button label={`Show step ${n + 1}`} onClick={() => navigate(`${lessonFragment(markdown.value)}/${n + 1}`)}>
              Show
            </Button>
          </div>
          <Prose html={step.html} />
          <Asks question={step.question} />
        </article>
      ))}
    </Scroll>
  );
}

export function Writer(): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    parent.current?.append(editor.dom);
    editor.requestMeasure();
  }, []);
  const addStep = (question = ""): void => append(stepFor(markdown.value) + question);
  const close = (): void => {
    writing.value = false;
  };
  return (
    <aside class="writer" aria-label="Lesson editor" aria-busy={preview.pending.value}>
      <div class="bar">
        <h2>Your lesson</h2>
        <Button onClick={() => addStep()}>Add this view as a step</Button>
        <Menu label="Add this view as a question" text="Add a question">
          {Object.entries(QUESTIONS).map(([name, text]) => (
            <Button key={name} onClick={() => addStep(text())}>
              {name}
            </Button>
          ))}
        </Menu>
        <span class="spacer" />
        <Button onClick={() => download(`${preview.latest.value?.reply.lesson?.id || "lesson"}.md`, markdown.value)}>
          Download the lesson
        </Button>
        <Button onClick={() => attempt(copy(location.origin + homePath + lessonFragment(markdown.value)))}>
          Copy its link
        </Button>
        <Button icon="close" label="Close the lesson editor" onClick={close} />
      </div>
      <div class="part">
        <div class="code" ref={parent} />
        <Preview />
      </div>
    </aside>
  );
}
