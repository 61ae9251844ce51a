/** The short links made in this browser. Only it has the tokens that delete them. */

import { signal } from "@preact/signals";
import { fieldsOf, textOr } from "../model/stored.ts";
import { CallError, call, send } from "../server/call.ts";
import type { Repro, Schemas } from "../server/types.ts";
import { titleOf } from "./edits.ts";
import { load, save } from "./storage.ts";

export type OwnLink = Schemas["ShareCreated"] & { title?: string; made?: number };

function stored(): OwnLink[] {
  const links = load("local", "links");
  return Array.isArray(links) ? links : [];
}

/** Newest first. Another tab may change it. */
export const ownLinks = signal(stored());
window.addEventListener("storage", ({ key }) => {
  if (key?.endsWith(".links")) ownLinks.value = stored();
});

function update(links: OwnLink[]): void {
  save("local", "links", links);
  ownLinks.value = links;
}

/** Repeats a request for as long as the server is away or busy, and someone still wants the answer. */
export async function persistently<T>(request: () => Promise<T>, waiting: (why: string) => boolean): Promise<T> {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      const seconds = error instanceof CallError ? error.retryAfter : undefined;
      if (!seconds || !waiting((error as CallError).message)) throw error;
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
      if (!waiting((error as CallError).message)) throw error;
    }
  }
}

function isGone(error: unknown): boolean {
  return error instanceof CallError && error.status === 404;
}

/** Sharing the same thing twice gives the same link. */
const made = new Map<string, OwnLink>();

async function stillOpens({ id }: OwnLink): Promise<boolean> {
  try {
    await send(`/shares/${id}`);
    return true;
  } catch (error) {
    if (isGone(error)) return false;
    throw error;
  }
}

export async function shorten({ source, filename, options, target, view }: Repro): Promise<OwnLink> {
  const request = { source, filename, options, target, view };
  const earlier = made.get(JSON.stringify(request));
  if (earlier && (await stillOpens(earlier))) return earlier;
  const created = await call<Schemas["ShareCreated"]>("/shares", request);
  const link = { ...created, title: textOr(fieldsOf(view).title, "") || titleOf(request), made: Date.now() };
  made.set(JSON.stringify(request), link);
  update([link, ...stored()]);
  return link;
}

export async function deleteLink({ id, deleteToken }: OwnLink): Promise<void> {
  try {
    await send(`/shares/${id}`, undefined, { method: "DELETE", headers: { Authorization: `Bearer ${deleteToken}` } });
  } catch (error) {
    if (!isGone(error)) throw error;
  }
  update(stored().filter((link) => link.id !== id));
}
