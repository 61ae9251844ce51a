import { asset } from "../site/where.ts";
import type { Job, Reply } from "./layout.worker.ts";

/** A layout that nobody wants any more may go on this long, since a new worker is slow to start. */
const GRACE_MS = 1500;

const start = (): Worker => new Worker(asset("layout.worker.js"), { type: "module" });

/** It is started with the page, so that Graphviz loads while the first compile is under way. */
let worker: Worker | undefined = start();
let queue: Promise<unknown> = Promise.resolve();

worker.onerror = () => {
  worker = undefined;
};

function run(job: Job, signal: AbortSignal | undefined): Promise<string> {
  signal?.throwIfAborted();
  worker ??= start();
  const running = worker;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const done = new AbortController();
  return new Promise<string>((resolve, reject) => {
    const fail = (message: string): void => {
      running.terminate();
      worker = undefined;
      reject(new Error(message));
    };
    const abandon = (): void => {
      timer = setTimeout(() => fail("The layout was abandoned."), GRACE_MS);
    };
    signal?.addEventListener("abort", abandon, { signal: done.signal });
    running.onerror = () => fail("Graphviz could not be loaded.");
    running.onmessage = ({ data }: MessageEvent<Reply>) => ("error" in data ? fail(data.error) : resolve(data.text));
    running.postMessage(job);
  }).finally(() => {
    clearTimeout(timer);
    done.abort();
  });
}

/** Runs Graphviz in the worker, one job at a time. An aborted job is skipped, or stopped if it goes on. */
export function graphviz(job: Job, signal?: AbortSignal): Promise<string> {
  const result = queue.then(() => run(job, signal));
  queue = result.catch(() => undefined);
  return result;
}
