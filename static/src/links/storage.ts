/** The browser's storage, which may be forbidden or full. */

import { signal } from "@preact/signals";

export type Shelf = "local" | "session";

export const storageFailed = signal(false);

const PREFIX = "unwind.v1.";

const shelfOf = (shelf: Shelf): Storage => (shelf === "local" ? localStorage : sessionStorage);

export function load(shelf: Shelf, key: string): unknown {
  try {
    return JSON.parse(shelfOf(shelf).getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Stores a value, and reports whether it could. */
export function save(shelf: Shelf, key: string, value: unknown): boolean {
  try {
    shelfOf(shelf).setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function forget(shelf: Shelf, key: string): void {
  try {
    shelfOf(shelf).removeItem(PREFIX + key);
  } catch {
    // What cannot be reached holds nothing.
  }
}

/** The keys on the local shelf that have a prefix. */
export function keysStartingWith(prefix: string): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) =>
      key.startsWith(PREFIX + prefix) ? key.slice(PREFIX.length) : [],
    );
  } catch {
    return [];
  }
}
