/** Answers the page's requests in a site: from what was computed at export, or else by the compiler in the tab. */

import { flagsOf, storedOptions } from "../model/options.ts";
import { fieldsOf, textOr } from "../model/stored.ts";
import type { Info } from "../server/types.ts";
import { compile, hasStarted } from "./compiler.ts";
import { fetchFile, INDEX_FILE, type SiteIndex, unpack } from "./files.ts";

/** Two requests that mean the same have the same key, however they spell their defaults. */
function keyOf(path: string, request: unknown): string {
  // The sizes are always recorded, and llc's passes where a step needs them. Neither does harm unasked.
  const { source, options, sizes: _, machinePasses: __, ...rest } = fieldsOf(request);
  const text = textOr(source, "");
  const given = Object.entries(rest).filter(([, value]) => value);
  return JSON.stringify([path, text, flagsOf(storedOptions(text, options, true)), given.sort()]);
}

interface Contents {
  index: SiteIndex;
  places: Map<string, { file: string; at: number }>;
}

async function readIndex(): Promise<Contents> {
  const index: SiteIndex = await (await fetchFile(INDEX_FILE)).json();
  const places: Contents["places"] = new Map();
  for (const { file, requests } of index.bundles) {
    requests.forEach(({ path, source, body }, at) => {
      places.set(keyOf(path, { ...body, source: index.sources[source ?? -1] }), { file, at });
    });
  }
  return { index, places };
}

const loaded = new Map<string, Promise<unknown>>();

/** Loads a file once, unless that fails. */
function once<T>(name: string, load: () => Promise<T>): Promise<T> {
  const loading = (loaded.get(name) as Promise<T> | undefined) ?? load();
  loaded.set(name, loading);
  loading.catch(() => loaded.delete(name));
  return loading;
}

const IN_THE_TAB = [
  "/compile",
  "/emit",
  "/view",
  "/view/backend",
  "/run",
  "/trace",
  "/type",
  "/check",
  "/reduce",
  "/lesson",
];

export async function answer(
  path: string,
  request: unknown,
  signal?: AbortSignal,
  onProgress?: (line: string) => void,
): Promise<unknown> {
  const { index, places } = await once(INDEX_FILE, readIndex);
  const place = places.get(keyOf(path, request));
  if (place) {
    const replies = await once<unknown[]>(place.file, async () => (await unpack(place.file)).json());
    return path === "/info" ? { ...(replies[place.at] as Info), defaultTarget: "vm" } : replies[place.at];
  }
  const { target } = fieldsOf(request);
  if (!IN_THE_TAB.includes(path) || (path === "/run" && target !== "vm")) {
    throw new Error("This needs a server. This site has it only as the lessons show it.");
  }
  if (!index.compiler)
    throw new Error("This site is read-only: it has no compiler, so it shows only the lessons as they are.");
  // Pointing at a name is no reason to download a compiler.
  if (path === "/type" && !hasStarted()) return {};
  return compile(index.compiler, { path, body: JSON.stringify(request) }, signal, onProgress);
}
