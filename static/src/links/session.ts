/**
 * What the address means, and where edits are kept.
 *
 * The bare address is the visitor's draft, in local storage. Every other address is a visit: a link,
 * a lesson or an opened file. A visit's edits go to the tab's own storage, so they survive a reload
 * and never touch the draft.
 */

import { batch, effect, signal } from "@preact/signals";
import { findLesson } from "../lessons/catalogue.ts";
import type { Lesson } from "../lessons/parse.ts";
import { enterStep } from "../lessons/steps.ts";
import { opened } from "../model/side.ts";
import { currentView, fieldsOf, filename, options, restoreProgram, restoreView, source } from "../model/state.ts";
import { seek } from "../model/trace.ts";
import { call, messageOf } from "../server/call.ts";
import type { Program, Repro } from "../server/types.ts";
import { mishap } from "../ui/Notices.tsx";
import { embedded } from "../ui/viewport.ts";
import { FRAGMENT_PREFIX, fragmentOf, readFile, readFragment, readRepro } from "./repro.ts";
import { load, type Shelf, save, storageFailed } from "./storage.ts";

export type Visit = { kind: "link"; repro: Repro } | { kind: "lesson"; lesson: Lesson; step: number };

export const visit = signal<Visit>();

const EXAMPLE = `function half(n: number) {
  try {
    if (n % 2) throw "odd";
    return n / 2;
  } finally {
    console.log("finally", n);
  }
}

console.log(half(8));
try {
  half(3);
} catch (error) {
  console.log("caught", error);
}
`;

const LARGEST_FILE = 4 << 20;

interface Home {
  shelf: Shelf;
  key: string;
  /** What was last stored or read, so that a tab that changes nothing writes nothing. */
  written: Record<string, string>;
}

let home: Home | undefined;
let navigation = 0;

function parts(): Record<string, unknown> {
  return {
    text: { source: source.value, filename: filename.value },
    state: { options: options.value, view: currentView(), step: location.hash.split("/")[1] },
  };
}

function stored(shelf: Shelf, key: string): { text?: Record<string, unknown>; state?: Record<string, unknown> } {
  const [text, state] = [load(shelf, `${key}.text`), load(shelf, `${key}.state`)];
  return { text: text ? fieldsOf(text) : undefined, state: state ? fieldsOf(state) : undefined };
}

function settle(shelf: Shelf, key: string, next: Visit | undefined, restore: () => void): void {
  batch(() => {
    seek(undefined);
    restore();
    home = {
      shelf,
      key,
      written: Object.fromEntries(Object.entries(parts()).map(([name, part]) => [name, JSON.stringify(part)])),
    };
    visit.value = next;
    opened.value = true;
  });
}

function openDraft(): void {
  // An embed on someone's course page neither shows the draft nor changes it.
  const shelf = embedded ? "session" : "local";
  const { text, state } = stored(shelf, "draft");
  settle(shelf, "draft", undefined, () => {
    restoreProgram({ source: EXAMPLE, ...text, options: state?.options });
    restoreView(state?.view);
  });
}

function openLink(address: string, repro: Repro): void {
  const { text, state } = stored("session", address);
  settle("session", address, { kind: "link", repro }, () => {
    restoreProgram({ ...repro, ...text, options: state?.options ?? repro.options });
    restoreView(state?.view ?? { engine: repro.target, ...fieldsOf(repro.view) });
  });
}

function openLesson(name: string, number: string | undefined): void {
  const lesson = findLesson(name);
  if (!lesson) throw new Error("There is no such lesson.");
  const step = Math.max(0, Math.min(lesson.steps.length, Math.trunc(Number(number)) || 1) - 1);
  const key = `lesson.${name}`;
  const { text, state } = stored("session", key);
  const reloaded = !opened.value && state !== undefined && state.step === number;
  settle("session", key, { kind: "lesson", lesson, step }, () => {
    restoreProgram({ source: lesson.program, ...text, options: state?.options });
    if (reloaded) restoreView(state.view);
    else enterStep(lesson.steps[step]);
  });
}

async function openAddress(): Promise<void> {
  const mine = ++navigation;
  const id = /^\/(?:s|embed)\/([^/]+)$/.exec(location.pathname)?.[1];
  const lesson = /^#lesson=([\w-]+)(?:\/(\d+))?/.exec(location.hash);
  mishap.value = undefined;
  try {
    if (location.hash.startsWith(FRAGMENT_PREFIX)) openLink(location.hash, readFragment(location.hash));
    else if (/^#v\d+=/.test(location.hash)) throw new Error("This link was made by a newer release of Unwind.");
    else if (lesson) openLesson(lesson[1], lesson[2]);
    else if (!id) openDraft();
    else {
      const repro = readRepro(await call(`/shares/${id}`));
      if (mine === navigation) openLink(id, repro);
    }
  } catch (error) {
    if (mine !== navigation) return;
    openDraft();
    mishap.value = embedded ? messageOf(error) : `${messageOf(error)} This is your own draft instead.`;
  }
}

/** Goes to the draft, or to the visit that a fragment stands for. */
export function navigate(fragment: string): void {
  history.pushState(null, "", (embedded ? "/embed" : "/") + fragment);
  void openAddress();
}

/** Opens a program beside the draft. */
export function visitProgram(program: Program, view: Record<string, unknown>): void {
  navigate(fragmentOf({ unwindRepro: 1, ...program, view }));
}

export async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  if (file.size > LARGEST_FILE) throw new Error(`${file.name} is too large to open.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  const text = new TextDecoder(encoding).decode(bytes);
  if (!file.name.endsWith(".json")) visitProgram({ source: text, filename: file.name, options: options.value }, {});
  else navigate(fragmentOf(readFile(text)));
}

/** Makes what is on display the draft. */
export function keepAsDraft(): void {
  for (const [name, part] of Object.entries(parts())) {
    if (!save("local", `draft.${name}`, part)) {
      storageFailed.value = true;
      return;
    }
  }
  navigate("");
}

export function hasDraft(): boolean {
  return load("local", "draft.text") !== undefined;
}

export function startSession(): void {
  effect(() => {
    for (const [name, part] of Object.entries(parts())) {
      const text = JSON.stringify(part);
      if (!home || home.written[name] === text) continue;
      home.written[name] = text;
      const saved = save(home.shelf, `${home.key}.${name}`, part);
      if (name === "text") storageFailed.value = !saved && !embedded;
    }
  });
  window.addEventListener("popstate", openAddress);
  // Two tabs of the draft are one document, so neither may write an old text over the other's new one.
  window.addEventListener("storage", (event) => {
    const { text } = stored("local", "draft");
    if (home?.shelf !== "local" || !event.key?.endsWith("draft.text") || !text) return;
    home.written.text = JSON.stringify(text);
    restoreProgram({ ...text, options: options.value });
  });
  void openAddress();
}
