/**
 * Edits to a link, a lesson or an opened file. They are no part of the draft, and outlast the tab:
 * the browser keeps the newest few, and the page offers them again.
 */

import { signal } from "@preact/signals";
import { fieldsOf } from "../model/stored.ts";
import type { Program } from "../server/types.ts";
import { forget, keysStartingWith, load, save } from "./storage.ts";

export interface Edits extends Program {
  /** Each run of edits has a key of its own, so two tabs never write over each other. */
  key: string;
  /** A hash of the address that was edited. */
  address: number;
  saved: number;
}

const PREFIX = "edits.";
const MOST_KEPT = 20;

function readAll(): Edits[] {
  const stored = keysStartingWith(PREFIX).map((key) => ({ ...fieldsOf(load("local", key)), key }) as Edits);
  return stored.filter((each) => typeof each.source === "string").sort((a, b) => b.saved - a.saved);
}

/** Newest first. */
export const keptEdits = signal(readAll());
window.addEventListener("storage", ({ key }) => {
  if (key?.includes(PREFIX)) keptEdits.value = readAll();
});

export function newEditsKey(): string {
  return PREFIX + Math.random().toString(36).slice(2);
}

/** A link can be as long as its program, which would double the room that edits take. */
function hashOf(address: string): number {
  let hash = 0;
  for (let n = 0; n < address.length; n++) hash = (Math.imul(hash, 31) + address.charCodeAt(n)) | 0;
  return hash;
}

export function editsOf(address: string): Edits[] {
  const hash = hashOf(address);
  return keptEdits.value.filter((each) => each.address === hash);
}

/** Stores a program under a key, and reports whether it could. */
export function keepEdits(key: string, address: string, program: Program): boolean {
  const edits: Edits = { ...program, key, address: hashOf(address), saved: Date.now() };
  const others = keptEdits.peek().filter((each) => each.key !== key);
  for (const oldest of others.splice(MOST_KEPT - 1)) forget("local", oldest.key);
  const kept = save("local", key, edits);
  keptEdits.value = kept ? [edits, ...others] : readAll();
  return kept;
}

export function dropEdits(key: string): void {
  forget("local", key);
  keptEdits.value = keptEdits.peek().filter((each) => each.key !== key);
}

/** Enough of a program to know it by. */
export function titleOf({ source, filename }: Pick<Program, "source" | "filename">): string {
  const [firstLine = "(empty)"] = /^\s*(?!import |unwind-ir |source |options |passes |layout )\S.*/m.exec(source) ?? [];
  return `${filename}: ${firstLine.trim().slice(0, 60)}`;
}

export function whenOf(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
