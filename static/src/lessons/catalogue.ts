import type { Lesson } from "./parse.ts";

export type { Lesson };
export const LESSONS: Lesson[] = [];
export const FAULTS: Lesson[] = [];
export function findLesson(name: string): Lesson | undefined {
  return LESSONS.find((l) => l.name === name);
}
export function lessonAfter(lesson: Lesson): Lesson | undefined {
  return lesson;
}
