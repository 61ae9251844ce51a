/** The lesson that is open, if one is. */

import { computed, signal } from "@preact/signals";
import type { Entry, Lesson, LessonStep } from "./catalogue.ts";
import { answerTo } from "./progress.ts";

export interface Reading {
  lesson: Lesson;
  /** Counting from 0. */
  step: number;
  /** The fragment of the lesson's address, without a step. */
  fragment: string;
  markdown: string;
  /** The lesson that follows it in its course. */
  next?: Entry;
}

export const reading = signal<Reading>();

/** Large type, and only the panes that the step names. */
export const presenting = signal(false);

export const stepRead = computed((): LessonStep | undefined => reading.value?.lesson.steps[reading.value.step]);

/** Whether the student has yet to predict what this program prints, at this step or at a later one. */
export const outputHidden = computed((): boolean => {
  if (!reading.value) return false;
  const { lesson, step } = reading.value;
  return lesson.steps
    .slice(step)
    .some(
      ({ question, source }) =>
        question?.kind === "predict" &&
        source === lesson.steps[step].source &&
        answerTo(lesson.id, question.id) === undefined,
    );
});
