import type { JSX } from "preact";
import { navigate } from "../links/session.ts";
import { Dialog } from "../ui/controls.tsx";
import { dialog } from "../ui/viewport.ts";
import { FAULTS, LESSONS } from "./catalogue.ts";
import { Prose } from "./Guide.tsx";
import type { Lesson } from "./parse.ts";

function close(): void {
  dialog.value = undefined;
}

function Shelf({ title, lessons }: { title: string; lessons: Lesson[] }): JSX.Element {
  const open = (event: MouseEvent, lesson: Lesson): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    close();
    navigate(`#lesson=${lesson.name}`);
    // The dialog had the focus, and the lesson's Next is what its reader needs now.
    requestAnimationFrame(() => document.querySelector<HTMLElement>(".guide .primary")?.focus());
  };
  return (
    <section>
      <h3>{title}</h3>
      <ol>
        {lessons.map((lesson) => (
          <li key={lesson.name}>
            <a href={`/#lesson=${lesson.name}`} onClick={(event) => open(event, lesson)}>
              {lesson.title}
            </a>
            <Prose html={lesson.summary} />
          </li>
        ))}
      </ol>
    </section>
  );
}

export function LessonsDialog(): JSX.Element {
  return (
    <Dialog title="Lessons" onClose={close}>
      <div class="shelves">
        <Shelf title="How control leaves a function" lessons={LESSONS} />
        <Shelf title="A gallery of real compiler bugs" lessons={FAULTS} />
      </div>
    </Dialog>
  );
}
