import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { addressOfLesson, navigate } from "../links/session.ts";
import { call, messageOf } from "../server/call.ts";
import type { Schemas } from "../server/types.ts";
import { homePath } from "../site/where.ts";
import { Button, Dialog } from "../ui/controls.tsx";
import { dialog } from "../ui/viewport.ts";
import type { Entry } from "./catalogue.ts";
import { Prose } from "./Prose.tsx";
import { answersTo } from "./progress.ts";
import { reading } from "./reading.ts";
import { startWriting } from "./Writer.tsx";

function close(): void {
  dialog.value = undefined;
}

async function open(event: MouseEvent, lesson: Entry): Promise<void> {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  close();
  await navigate(addressOfLesson(lesson.name));
  // The dialog had the focus, and the lesson's Next is what its reader needs now.
  requestAnimationFrame(() => document.querySelector<HTMLElement>(".guide .primary")?.focus());
}

function Shelf({ title, lessons }: Schemas["CourseShelf"]): JSX.Element {
  return (
    <section>
      <h3>{title}</h3>
      {lessons.length === 0 && <p class="quiet">There is no lesson here yet.</p>}
      <ol>
        {lessons.map((lesson) => {
          const answered = Object.keys(answersTo(lesson.id)).length;
          return (
            <li key={lesson.name}>
              <a href={homePath + addressOfLesson(lesson.name)} onClick={(event) => open(event, lesson)}>
                {lesson.title}
              </a>
              {answered > 0 && <small> · {answered} answered</small>}
              <Prose html={lesson.summary} />
            </li>
          );
        })}
      </ol>
    </section>
  );
}

export function LessonsDialog(): JSX.Element {
  const list = useSignal<Schemas["LessonList"] | string>("Loading…");
  useEffect(() => {
    call<Schemas["LessonList"]>("/lessons")
      .catch(messageOf)
      .then((reply) => {
        list.value = reply;
      });
  }, []);
  const write = (markdown?: string) => (): void => {
    close();
    startWriting(markdown);
  };
  const showAnswers = (): void => {
    dialog.value = "answers";
  };
  return (
    <Dialog title="Lessons" onClose={close}>
      <div class="group wrap">
        <Button onClick={showAnswers}>My answers…</Button>
        <Button onClick={write()}>Write a lesson</Button>
        {reading.value && <Button onClick={write(reading.value.markdown)}>Edit a copy of this lesson</Button>}
      </div>
      <div class="shelves">
        {typeof list.value === "string" ? (
          <p role="status">{list.value}</p>
        ) : (
          list.value.shelves.map((shelf) => <Shelf key={shelf.title} {...shelf} />)
        )}
      </div>
    </Dialog>
  );
}
