/** The compiler and the VM as WebAssembly, in a worker that does one job at a time. */

import { signal } from "@preact/signals";
import type { FromWorker, Job, Start } from "./compiler.worker.ts";
import { type CompilerFiles, unpack } from "./files.ts";
import { asset } from "./where.ts";

/** How much of the compiler has come, from 0 to 1, while it is being loaded and started. */
export const compilerLoading = signal<number>();

/** A job that nobody wants any more may go on this long, since a new worker is slow to start. */
const GRACE_MS = 700;
/** A job that gives no sign of life for this long is taken to hang. */
const SILENCE_SECONDS = 30;

let downloaded: Promise<Start> | undefined;
let running: Promise<Worker> | undefined;

export function hasStarted(): boolean {
  return downloaded !== undefined;
}

async function download(files: CompilerFiles): Promise<Start> {
  let bytes = 0;
  const count = (more: number): void => {
    bytes += more;
    compilerLoading.value = Math.min(1, bytes / files.bytes);
  };
  count(0);
  const [module, runtime] = await Promise.all([
    WebAssembly.compileStreaming(unpack(files.module, count)),
    unpack(files.runtime, count).then((response) => response.arrayBuffer()),
  ]);
  return { module, runtime, glue: new URL(files.glue, location.href).href };
}

async function start(files: CompilerFiles): Promise<Worker> {
  try {
    downloaded ??= download(files);
    const message = await downloaded;
    const worker = new Worker(asset("compiler.worker.js"), { type: "module" });
    await exchange(worker, message);
    return worker;
  } catch (error) {
    downloaded = running = undefined;
    throw new Error(`The compiler could not be loaded: ${(error as Error).message}`);
  } finally {
    compilerLoading.value = undefined;
  }
}

/** Sends a message and waits for its answer. If that does not come, the worker is ended. */
function exchange(
  worker: Worker,
  message: Start | Job,
  wanted?: AbortSignal,
  onProgress?: (line: string) => void,
): Promise<string> {
  const done = new AbortController();
  let silence: ReturnType<typeof setTimeout> | undefined;
  let grace: typeof silence;
  return new Promise<string>((resolve, reject) => {
    const fail = (why: string): void => {
      worker.terminate();
      running = undefined;
      reject(new Error(why));
    };
    const listen = (): void => {
      clearTimeout(silence);
      silence = setTimeout(fail, SILENCE_SECONDS * 1000, `The compiler was stopped after ${SILENCE_SECONDS} seconds.`);
    };
    const abandon = (): void => {
      grace = setTimeout(fail, GRACE_MS, "The job was abandoned.");
    };
    wanted?.addEventListener("abort", abandon, { signal: done.signal });
    worker.onerror = ({ message: why }) => fail(`The compiler crashed. ${why ?? ""}`);
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      listen();
      if ("crash" in data) fail(`The compiler crashed. ${data.crash}`);
      else if ("reply" in data) resolve(data.reply);
      else if (data.progress) onProgress?.(data.progress);
    };
    listen();
    worker.postMessage(message);
  }).finally(() => {
    clearTimeout(silence);
    clearTimeout(grace);
    done.abort();
  });
}

let queue: Promise<unknown> = Promise.resolve();

/** Does a job after those before it. One that is abandoned is skipped, or stopped by ending the worker. */
export function compile(
  files: CompilerFiles,
  job: Job,
  wanted?: AbortSignal,
  onProgress?: (line: string) => void,
): Promise<unknown> {
  const result = queue.then(async () => {
    running ??= start(files);
    const worker = await running;
    wanted?.throwIfAborted();
    const reply: { result?: unknown; problem?: string } = JSON.parse(await exchange(worker, job, wanted, onProgress));
    if (reply.problem) throw new Error(reply.problem);
    return reply.result;
  });
  queue = result.catch(() => undefined);
  return result;
}
