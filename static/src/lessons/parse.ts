/** Reads a lesson's Markdown. docs/playground.md describes the format. */

import { marked, type Token } from "marked";

export interface LessonStep {
  title: string;
  html: string;
  /** The lesson's `view` block, overridden by the step's own. */
  settings: Record<string, string>;
}

export interface Lesson {
  name: string;
  title: string;
  summary: string;
  program: string;
  /** The fault that a page of the gallery is about. */
  fault?: string;
  steps: LessonStep[];
}

function codeIn(tokens: Token[], language: string): string {
  const block = tokens.find((token) => token.type === "code" && token.lang === language);
  return block?.type === "code" ? block.text : "";
}

function settingsIn(tokens: Token[]): Record<string, string> {
  return Object.fromEntries(
    [...codeIn(tokens, "view").matchAll(/^(\w+): *(.*)$/gm)].map((match) => [match[1], match[2]]),
  );
}

function prose(tokens: Token[]): string {
  return marked.parser(tokens.filter((token) => token.type !== "heading" && token.type !== "code"));
}

function titleIn([heading]: Token[]): string {
  return heading.type === "heading" ? heading.text.replaceAll("`", "") : "";
}

export function parseLesson(name: string, markdown: string): Lesson {
  const sections: Token[][] = [];
  for (const token of marked.lexer(markdown)) {
    if (token.type === "heading") sections.push([]);
    sections.at(-1)?.push(token);
  }
  const [head, ...steps] = sections;
  const shared = settingsIn(head);
  return {
    name,
    title: titleIn(head),
    summary: prose(head),
    program: `${codeIn(head, "ts")}\n`,
    fault: shared.inject,
    steps: steps.map((tokens) => ({
      title: titleIn(tokens),
      html: prose(tokens),
      settings: { ...shared, ...settingsIn(tokens) },
    })),
  };
}
