import type { JSX } from "preact";
import { Button, Dialog } from "../ui/controls.tsx";
import { dialog } from "../ui/viewport.ts";
import { answers, downloadAnswers, forgetAnswers, setStudent } from "./progress.ts";

export function AnswersDialog(): JSX.Element {
  const lessons = Object.entries(answers.value.lessons);
  const forget = (): void => {
    if (confirm("Forget all the answers in this browser? Download them first if you may need them.")) forgetAnswers();
  };
  return (
    <Dialog
      title="My answers"
      onClose={() => {
        dialog.value = undefined;
      }}
    >
      <p>Your answers are kept in this browser, and are sent to nobody. To hand them in, download them as one file.</p>
      {lessons.length === 0 && <p class="quiet">You have not answered a question yet.</p>}
      <ul class="answered">
        {lessons.map(([id, given]) => (
          <li key={id}>
            <code>{id}</code>: {Object.keys(given).length} answered
          </li>
        ))}
      </ul>
      <div class="field">
        <div class="group">
          <input
            type="text"
            aria-label="Your name"
            placeholder="Your name"
            value={answers.value.student}
            onInput={(event) => setStudent(event.currentTarget.value)}
          />
          <Button primary disabled={lessons.length === 0} onClick={downloadAnswers}>
            Download my answers
          </Button>
          <Button disabled={lessons.length === 0} onClick={forget}>
            Forget them
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
