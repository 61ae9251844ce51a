// Reads the lessons' Markdown without the page's own code.

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "./harness.js";

function lessonsIn(directory) {
  const files = readdirSync(join(root, directory)).filter((name) => name.endsWith(".md"));
  return files.map((file) => {
    const [head, ...steps] = readFileSync(join(root, directory, file), "utf8").split(/^## /m);
    const settingsOf = (text) =>
      Object.fromEntries(
        [...(/```view\n(.*?)```/s.exec(text)?.[1] ?? "").matchAll(/(\w+): (.*)/g)].map((m) => m.slice(1)),
      );
    const programOf = (text) => /```(?:ts|\w+ program)\n(.*?)```/s.exec(text)?.[1];
    // The language of a program that goes straight to LLVM.
    const languageOf = (text) => /```(\w+) program/.exec(text)?.[1];
    return {
      name: basename(file, ".md"),
      program: programOf(head),
      language: languageOf(head),
      steps: steps.map((text) => ({
        title: text.split("\n")[0].replaceAll("`", ""),
        program: programOf(text) ?? programOf(head),
        language: languageOf(programOf(text) ? text : head),
        question: /```question\nkind: (\w+)/.exec(text)?.[1],
        ...settingsOf(head),
        ...settingsOf(text),
      })),
    };
  });
}

export const lessons = lessonsIn("static/lessons");
export const faults = lessonsIn("static/lessons/faults");
