/** Runs the program's Wasm build on this browser's own engine. */

import { effect, signal } from "@preact/signals";
import { opened } from "../model/side.ts";
import { engine, program } from "../model/state.ts";
import { resource } from "../server/resource.ts";
import type { Program, Schemas } from "../server/types.ts";
import { asset } from "../site/where.ts";
import type { Report } from "./run.worker.ts";

export interface BrowserResult {
  stdout: string;
  stderr: string;
  exitCode?: number;
  /** Why it did not run to its end. */
  problem?: string;
}

const TIME_LIMIT_SECONDS = 10;
const OUTPUT_LIMIT_BYTES = 1 << 20;

export const browserBuild = resource<Program & { target: "wasm" }, Schemas["BuildResponse"]>(
  "/build",
  () => (opened.value && engine.value === "browser" ? { ...program.value, target: "wasm" } : undefined),
  { uncached: true },
);

export const browserResult = signal<BrowserResult>();

/** Starts a run, and returns what abandons it. */
function start(executable: string): () => void {
  const worker = new Worker(asset("run.worker.js"), { type: "module" });
  const streams = [1, 2].map(() => ({ decoder: new TextDecoder("utf-8", { ignoreBOM: true }), text: "" }));
  let written = 0;
  const stop = (): void => {
    clearTimeout(timer);
    worker.onmessage = null;
    worker.terminate();
  };
  const finish = (ending: Partial<BrowserResult>): void => {
    stop();
    browserResult.value = { stdout: streams[0].text, stderr: streams[1].text, ...ending };
  };
  const timer = setTimeout(finish, TIME_LIMIT_SECONDS * 1000, {
    problem: `It was stopped after ${TIME_LIMIT_SECONDS} seconds.`,
  });
  worker.onerror = () => finish({ problem: "The worker that runs Wasm could not be loaded." });
  worker.onmessage = ({ data }: MessageEvent<Report>) => {
    if ("exitCode" in data) return finish(data);
    if ("error" in data) return finish({ problem: `This browser's engine stopped it: ${data.error}` });
    const stream = streams[data.descriptor - 1];
    stream.text += stream.decoder.decode(data.bytes, { stream: true });
    written += data.bytes.length;
    if (written > OUTPUT_LIMIT_BYTES) finish({ problem: "It was stopped after 1 MiB of output." });
  };
  worker.postMessage(Uint8Array.from(atob(executable), (character) => character.charCodeAt(0)));
  return stop;
}

effect(() => {
  const executable = browserBuild.current.value?.reply.executable;
  browserResult.value = undefined;
  return executable ? start(executable) : undefined;
});
