/** A student's answers. They stay in this browser, and leave it only as the answer file. */

import { signal } from "@preact/signals";
import { download } from "../links/files.ts";
import { load, save, storageFailed } from "../links/storage.ts";
import { fieldsOf, textOr } from "../model/stored.ts";

/** The answer file, which playground/course reads. */
interface Answers {
  unwindAnswers: 1;
  student: string;
  /** By the ids of their lesson and their question. */
  lessons: Record<string, Record<string, string>>;
}

function stored(): Answers {
  const { student, lessons } = fieldsOf(load("local", "answers"));
  return { unwindAnswers: 1, student: textOr(student, ""), lessons: fieldsOf(lessons) as Answers["lessons"] };
}

export const answers = signal(stored());
window.addEventListener("storage", ({ key }) => {
  if (key?.endsWith(".answers")) answers.value = stored();
});

function change(part: Partial<Answers>): void {
  answers.value = { ...answers.peek(), ...part };
  if (!save("local", "answers", answers.peek())) storageFailed.value = true;
}

/** An id comes from a lesson's title, and so may be a word such as "constructor". */
function own<T>(record: Record<string, T> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export function answersTo(lesson: string): Record<string, string> {
  return own(answers.value.lessons, lesson) ?? {};
}

export function answerTo(lesson: string, question: string): string | undefined {
  return own(answersTo(lesson), question);
}

export function recordAnswer(lesson: string, question: string, answer: string): void {
  const { lessons } = answers.peek();
  if (own(own(lessons, lesson), question) === answer) return;
  change({ lessons: { ...lessons, [lesson]: { ...own(lessons, lesson), [question]: answer } } });
}

export function setStudent(student: string): void {
  change({ student });
}

export function forgetAnswers(): void {
  change({ student: "", lessons: {} });
}

export function downloadAnswers(): void {
  const name = answers.value.student.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
  download(`${name || "my"}.answers.json`, `${JSON.stringify(answers.value, null, 2)}\n`);
}
