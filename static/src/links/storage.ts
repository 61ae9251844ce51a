/** The browser's storage, which may be forbidden or full. */

import { signal } from "@preact/signals";

export type Shelf = "local" | "session";

export const storageFailed = signal(false);

const shelfOf = (shelf: Shelf): Storage => (shelf === "local" ? localStorage : sessionStorage);

export function load(shelf: Shelf, key: string): unknown {
  try {
    return JSON.parse(shelfOf(shelf).getItem(`unwind.v1.${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Stores a value, and reports whether it could. */
export function save(shelf: Shelf, key: string, value: unknown): boolean {
  try {
    shelfOf(shelf).setItem(`unwind.v1.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
