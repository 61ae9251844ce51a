/**
 * A site's service worker, which lets it work offline. It keeps the page and the lessons from the
 * first visit, and the compiler from its first use.
 */

import { fetchFile, INDEX_FILE, type SiteIndex } from "./files.ts";

interface Extendable extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

// The DOM's types, which the rest of the page needs, cannot be mixed with a service worker's.
const scope = globalThis as unknown as {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: Extendable) => void): void;
};

/** Several sites may share an origin. */
const store = (): Promise<Cache> => caches.open(`unwind ${scope.registration.scope}`);
const addressOf = (name: string): string => new URL(name, scope.registration.scope).href;

/** These files are named after their content, so one that has been kept is never out of date. */
const isLasting = (address: string): boolean =>
  ["data/", "compiler/"].some((folder) => address.startsWith(addressOf(folder)));

/** Keeps all that the site has now, and drops what it had before. */
async function refresh(): Promise<void> {
  const [cache, response] = await Promise.all([store(), fetchFile(INDEX_FILE)]);
  const { files, compiler }: SiteIndex = await response.clone().json();
  const kept = new Set((await cache.keys()).map(({ url }) => url));
  await cache.addAll(files.map(addressOf).filter((address) => !isLasting(address) || !kept.has(address)));
  await cache.put(addressOf(INDEX_FILE), response);
  const current = [INDEX_FILE, ...files, ...(compiler ? [compiler.module, compiler.runtime, compiler.glue] : [])].map(
    addressOf,
  );
  for (const address of kept) if (!current.includes(address)) await cache.delete(address);
}

async function respond(event: Extendable): Promise<Response> {
  const { request } = event;
  const cache = await store();
  const kept = await cache.match(request.mode === "navigate" ? addressOf("index.html") : request.url);
  if (kept && isLasting(request.url)) return kept;
  try {
    const response = await fetch(request);
    if (response.ok && isLasting(request.url)) event.waitUntil(cache.put(request.url, response.clone()));
    if (response.ok && request.url === addressOf(INDEX_FILE)) event.waitUntil(refresh());
    return response;
  } catch (error) {
    if (!kept) throw error;
    return kept;
  }
}

scope.addEventListener("install", (event) => event.waitUntil(refresh().then(() => scope.skipWaiting())));
scope.addEventListener("activate", (event) => event.waitUntil(scope.clients.claim()));
scope.addEventListener("fetch", (event) => {
  // A teacher may have other pages beside the site, and those are not ours to answer for.
  const name = event.request.url.split(/[?#]/)[0].slice(scope.registration.scope.length);
  if (/^(|index\.html|site\.json|(assets|data|compiler)\/.*)$/.test(name)) event.respondWith(respond(event));
});
