/**
 * What the address means, and where edits are kept.
 *
 * The bare address is the visitor's draft, in local storage. Every other address is a visit: a link,
 * a lesson or an opened file. A visit's state goes to the tab's own storage, so it survives a reload
 * and never touches the draft. Its edits are also kept where they outlast the tab; see edits.ts.
 */

import { batch, effect, signal } from "@preact/signals";
import { describeMistake, listLessons, readLesson } from "../lessons/catalogue.ts";
import { answerTo } from "../lessons/progress.ts";
import { presenting, type Reading, reading } from "../lessons/reading.ts";
import { enterStep } from "../lessons/steps.ts";
import { givenFor, isIR } from "../model/options.ts";
import { opened } from "../model/side.ts";
import { currentView, filename, options, programWith, restoreProgram, restoreView, source } from "../model/state.ts";
import { fieldsOf, textOr } from "../model/stored.ts";
import { seek } from "../model/trace.ts";
import { call, messageOf } from "../server/call.ts";
import type { Program, Repro } from "../server/types.ts";
import { homePath, isSite } from "../site/where.ts";
import { mishap } from "../ui/Notices.tsx";
import { embedded } from "../ui/viewport.ts";
import { dropEdits, type Edits, editsOf, keepEdits, newEditsKey } from "./edits.ts";
import { lessonFragment, unpack } from "./packing.ts";
import { FRAGMENT_PREFIX, fragmentOf, readFile, readFragment, readRepro } from "./repro.ts";
import { persistently } from "./short.ts";
import { forget, load, type Shelf, save, storageFailed } from "./storage.ts";

export type Visit = ({ kind: "link"; repro: Repro } | { kind: "lesson" }) & {
  address: string;
  /** Its text before any edit. */
  original: string;
};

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
  /** Where a visit's edits are kept for good. */
  editsKey: string;
}

let home: Home | undefined;
let navigation = 0;

/** Each part is stored by itself, so that a tab that changes one does not write over another tab's other parts. */
function parts(): Record<string, unknown> {
  return {
    text: { source: source.value, filename: filename.value },
    options: givenFor(source.value, options.value),
    state: { view: currentView(), step: location.hash.split("/")[1] },
  };
}

function markWritten(): void {
  if (home)
    home.written = Object.fromEntries(Object.entries(parts()).map(([name, part]) => [name, JSON.stringify(part)]));
}

interface Stored {
  /** The fields of the program that were stored. */
  program: Record<string, unknown>;
  state?: Record<string, unknown>;
}

function stored(shelf: Shelf, key: string): Stored {
  const state = load(shelf, `${key}.state`);
  // The options were once a field of the state.
  const chosen = load(shelf, `${key}.options`) ?? fieldsOf(state).options;
  const program = { ...fieldsOf(load(shelf, `${key}.text`)), ...(chosen ? { options: chosen } : {}) };
  return { program, state: state ? fieldsOf(state) : undefined };
}

function settle(shelf: Shelf, key: string, next: Visit | undefined, restore: () => void): void {
  batch(() => {
    seek(undefined);
    reading.value = undefined;
    restore();
    home = { shelf, key, written: {}, editsKey: textOr(load(shelf, `${key}.edits`), "") || newEditsKey() };
    markWritten();
    visit.value = next;
    presenting.value &&= next?.kind === "lesson";
    opened.value = true;
  });
}

function openDraft(): void {
  // An embed on someone's course page neither shows the draft nor changes it.
  const shelf = embedded ? "session" : "local";
  const { program, state } = stored(shelf, "draft");
  settle(shelf, "draft", undefined, () => {
    restoreProgram({ source: EXAMPLE, ...program });
    restoreView(state?.view);
  });
}

function openLink(address: string, repro: Repro): void {
  const { program, state } = stored("session", address);
  const original = repro.source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  settle("session", address, { kind: "link", repro, address, original }, () => {
    restoreProgram({ ...repro, ...program });
    restoreView(state?.view ?? { engine: repro.target, ...fieldsOf(repro.view) });
  });
}

function openStep(next: Reading, number: string | undefined): void {
  const { lesson, step } = next;
  const { source: own, filename: name, question } = lesson.steps[step];
  // Steps that have one program share its edits. A lowering's program is the student's answer.
  const starter = question?.kind === "lowering" ? question.starter : undefined;
  const part = starter ? question?.id : lesson.steps.findIndex((each) => each.source === own);
  const address = `lesson.${next.fragment.replace("#lesson=", "")}${part ? `/${part}` : ""}`;
  const answer = starter && question ? answerTo(lesson.id, question.id) : undefined;
  const { program, state } = stored("session", address);
  const reloaded = !opened.value && state !== undefined && state.step === number;
  // The switch for a page's bug is the visitor's, and stays as they set it from step to step.
  const inject = lesson.fault && reading.value?.fragment === next.fragment ? options.value.inject : undefined;
  settle("session", address, { kind: "lesson", address, original: starter ?? own }, () => {
    restoreProgram({
      source: starter ?? own,
      filename: starter ? "main.uir" : name,
      ...program,
      ...(answer && { source: answer }),
    });
    if (reloaded) restoreView(state.view);
    else enterStep(lesson.steps[step], inject);
    reading.value = next;
  });
}

/** Reads the lesson that a fragment names or carries. */
async function fetchLesson(hash: string): Promise<Omit<Reading, "step">> {
  const [, kind, value] = /^#(lesson1?)=([^/]*)/.exec(hash) ?? [];
  if (kind === "lesson1") {
    const markdown = unpack(value);
    return { lesson: await readLesson(markdown), fragment: `#lesson1=${value}`, markdown };
  }
  const fragment = `#lesson=${value}`;
  if (reading.value?.fragment === fragment) return reading.value;
  const all = await listLessons();
  const at = all.findIndex(({ name }) => name === decodeURIComponent(value));
  if (at < 0) throw new Error("There is no such lesson.");
  return { lesson: await readLesson(all[at].source), fragment, markdown: all[at].source, next: all[at + 1] };
}

async function openLesson(hash: string, isWanted: () => boolean): Promise<void> {
  const found = await patiently(() => fetchLesson(hash), "lesson", isWanted);
  if (!isWanted()) return;
  const { steps, mistakes = [] } = found.lesson;
  const said = mistakes.slice(0, 3).map(describeMistake).join(" ");
  if (steps.length === 0) throw new Error(`This lesson cannot be opened. ${said}`);
  const number = hash.split("/")[1];
  openStep({ ...found, step: Math.max(0, Math.min(steps.length, Math.trunc(Number(number)) || 1) - 1) }, number);
  mishap.value = said
    ? `This lesson has ${mistakes.length > 1 ? `${mistakes.length} mistakes` : "a mistake"}. ${said}`
    : undefined;
}

/** While the server or its database is away, the page shows the draft and keeps trying. */
function patiently<T>(request: () => Promise<T>, what: string, isWanted: () => boolean): Promise<T> {
  return persistently(request, (why) => {
    if (!isWanted()) return false;
    if (!opened.value) openDraft();
    const meanwhile = embedded || visit.value ? "" : " Until then, this is your own draft.";
    mishap.value = `${why} The ${what} will open as soon as it can.${meanwhile}`;
    return true;
  });
}

async function openShare(id: string, isWanted: () => boolean): Promise<void> {
  try {
    const repro = readRepro(await patiently(() => call(`/shares/${id}`), "link", isWanted));
    if (!isWanted()) return;
    mishap.value = undefined;
    openLink(id, repro);
  } catch (error) {
    const [edits] = editsOf(id);
    if (!edits || !isWanted()) throw error;
    openLink(id, { unwindRepro: 1, ...edits });
    mishap.value = `${messageOf(error)} These are your edits to it, which this browser has kept.`;
  }
}

/** A site opens on its first lesson, which needs no compiler. */
async function openFirstLesson(isWanted: () => boolean): Promise<void> {
  const [first] = await listLessons();
  if (!isWanted()) return;
  history.replaceState(null, "", addressOfLesson(first.name));
  await openLesson(location.hash, isWanted);
}

export function addressOfLesson(name: string): string {
  return `#lesson=${encodeURIComponent(name)}`;
}

/** The fragment, as it was before a chat or a mail program escaped its punctuation. */
function fragment(): string {
  return location.hash.replace(/%3D/gi, "=").replace(/%2F/gi, "/");
}

async function openAddress(): Promise<void> {
  const mine = ++navigation;
  const hash = fragment();
  const id = /^\/(?:s|embed)\/([^/]+)$/.exec(location.pathname)?.[1];
  const isWanted = (): boolean => mine === navigation;
  mishap.value = undefined;
  try {
    if (hash.startsWith(FRAGMENT_PREFIX)) openLink(hash, readFragment(hash));
    else if (/^#lesson1?=/.test(hash)) await openLesson(hash, isWanted);
    else if (/^#(v|lesson)\d+=/.test(hash)) throw new Error("This link was made by a newer release of Unwind.");
    else if (id && !isSite) await openShare(id, isWanted);
    else if (isSite && !hash && !opened.value && !hasDraft()) await openFirstLesson(isWanted);
    else if (hash) throw new Error("What follows the # in this address is no link that Unwind knows.");
    else openDraft();
  } catch (error) {
    if (mine !== navigation) return;
    openDraft();
    mishap.value = embedded ? messageOf(error) : `${messageOf(error)} This is your own draft instead.`;
  }
}

/** Goes to the draft, or to the visit that a fragment stands for. */
export function navigate(fragment: string): Promise<void> {
  history.pushState(null, "", (embedded ? "/embed" : homePath) + fragment);
  return openAddress();
}

/** Opens a document beside the draft, as it is, whatever this tab did with it before. */
function visitAfresh(repro: Repro): void {
  const address = fragmentOf(repro);
  for (const part of ["text", "options", "state", "edits"]) forget("session", `${address}.${part}`);
  navigate(address);
}

export function visitProgram(program: Program, view: Record<string, unknown>): void {
  visitAfresh({ unwindRepro: 1, ...program, view });
}

export async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  if (file.size > LARGEST_FILE) throw new Error(`${file.name} is too large to open.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
  const text = new TextDecoder(encoding).decode(bytes);
  if (file.name.toLowerCase().endsWith(".json")) visitAfresh(readFile(text));
  else if (file.name.toLowerCase().endsWith(".md")) await navigate(lessonFragment(text));
  else visitProgram({ source: text, filename: file.name, options: isIR(text) ? {} : options.value }, {});
}

/** Goes back to a visit's own text. The edits stay kept, and the next ones get a place of their own. */
export function undoEdits(original: unknown): void {
  if (home) home.editsKey = newEditsKey();
  restoreProgram(original);
}

export function restoreEdits(edits: Edits): void {
  if (home) home.editsKey = edits.key;
  restoreProgram(edits);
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

/** Stores the text, and reports whether it will still be there when the tab has been closed. */
function keepText(at: Home, text: unknown): boolean {
  const saved = save(at.shelf, `${at.key}.text`, text);
  const edited = visit.peek();
  if (!edited) return saved;
  save(at.shelf, `${at.key}.edits`, at.editsKey);
  if (source.value !== edited.original) return keepEdits(at.editsKey, at.key, programWith(options.value, source.value));
  dropEdits(at.editsKey);
  return true;
}

export function startSession(): void {
  effect(() => {
    for (const [name, part] of Object.entries(parts())) {
      const text = JSON.stringify(part);
      if (!home || home.written[name] === text) continue;
      home.written[name] = text;
      if (name === "text") storageFailed.value = !keepText(home, part) && !embedded;
      else save(home.shelf, `${home.key}.${name}`, part);
      // An older state held the options, and has just been replaced by one that does not.
      if (name === "state" && !load(home.shelf, `${home.key}.options`))
        save(home.shelf, `${home.key}.options`, parts().options);
    }
  });
  window.addEventListener("popstate", openAddress);
  // Two tabs of the draft are one document, so neither may write an old program over the other's new one.
  window.addEventListener("storage", ({ key }) => {
    if (home?.shelf !== "local" || !/draft\.(text|options)$/.test(key ?? "")) return;
    batch(() => {
      restoreProgram({ ...programWith(options.value, source.value), ...stored("local", "draft").program });
      markWritten();
    });
  });
  void openAddress();
}
