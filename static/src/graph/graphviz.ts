import type { Job, Reply } from "./layout.worker.ts";

/** A layout that nobody wants any more may go on this long, since a new worker is slow to start. */
const GRACE_MS = 500;

const start = (): Worker => new Worker("/assets/layout.worker.js", { type: "module" });

let idle: Worker | undefined = start();

/** Runs Graphviz in a worker of its own, which is ended if the signal is aborted and it goes on. */
export function graphviz(job: Job, signal?: AbortSignal): Promise<string> {
  const worker = idle ?? start();
  idle = undefined;
  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const fail = (message: string): void => {
      worker.terminate();
      reject(new Error(message));
    };
    const abandon = (): void => {
      timer = setTimeout(() => fail("The layout was abandoned."), GRACE_MS);
    };
    signal?.addEventListener("abort", abandon);
    worker.onerror = () => fail("Graphviz could not be loaded.");
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abandon);
      if ("error" in data) return fail(data.error);
      idle?.terminate();
      idle = worker;
      resolve(data.text);
    };
    worker.postMessage(job);
  });
}
