/** The lessons that this server or site has, and the reading of any lesson's Markdown. */

import { call } from "../server/call.ts";
import type { Schemas } from "../server/types.ts";

export type Lesson = Schemas["CourseLesson"];
export type LessonStep = Schemas["CourseStep"];
export type Question = Schemas["CourseQuestion"];
export type Entry = Schemas["CourseEntry"];

/** The lessons in the order of the course. Each request is fresh, as a teacher may be changing them. */
export async function listLessons(): Promise<Entry[]> {
  const { shelves } = await call<Schemas["LessonList"]>("/lessons");
  return shelves.flatMap(({ lessons }) => lessons);
}

const read = new Map<string, Lesson>();

/** The server makes a lesson's HTML, which is safe whoever wrote the Markdown. */
export async function readLesson(source: string): Promise<Lesson> {
  const known = read.get(source);
  if (known) return known;
  const { lesson, message } = await call<Schemas["CourseReadResponse"]>("/lesson", { source });
  if (!lesson) throw new Error(`This lesson cannot be read: ${message}.`);
  read.set(source, lesson);
  return lesson;
}

export function describeMistake({ line, message }: Schemas["CourseMistake"]): string {
  return `Line ${line}: ${message}.`;
}
