import { signal } from "@preact/signals";
import { answer } from "../site/answers.ts";
import { isSite } from "../site/where.ts";

/** Whether the last request failed to reach the server at all. */
export const serverLost = signal(false);

/** Whether the server has lately said that requests have to wait. */
export const serverBusy = signal(false);

/** The notice outlasts the last such reply, so that it does not come and go while someone types. */
const BUSY_MS = 8000;
let calming: ReturnType<typeof setTimeout> | undefined;

function noteBusy(): void {
  serverBusy.value = true;
  clearTimeout(calming);
  calming = setTimeout(() => {
    serverBusy.value = false;
  }, BUSY_MS);
}

/** A class shares one address, so the server takes turns among its tabs. The name is stored nowhere. */
const TAB = Math.random().toString(36).slice(2);

/** A request that got no answer, or a problem for an answer. */
export class CallError extends Error {
  /** Seconds after which the same request may succeed, if it may. */
  readonly retryAfter: number | undefined;
  /** The response's status, if there was a response. */
  readonly status: number | undefined;

  constructor(message: string, retryAfter?: number, status?: number) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

const RETRY_SECONDS = 2;

function lost(): CallError {
  serverLost.value = true;
  return new CallError("The server cannot be reached.", RETRY_SECONDS);
}

/** Sends a request and returns the response if it is a success. With a body it is a POST. */
export async function send(path: string, body?: unknown, init: RequestInit = {}): Promise<Response> {
  const post = body !== undefined && { method: "POST", body: JSON.stringify(body) };
  const headers = { "Unwind-Tab": TAB, ...(post && { "Content-Type": "application/json" }), ...init.headers };
  let response: Response;
  try {
    response = await fetch(`/api/v1${path}`, { ...post, ...init, headers });
  } catch (error) {
    throw init.signal?.aborted ? error : lost();
  }
  const problem: { detail?: string } | undefined = response.ok ? {} : await response.json().catch(() => undefined);
  // Our own errors have a problem body, so this one is from a proxy with nothing behind it.
  if (!problem && response.status >= 502) throw lost();
  serverLost.value = false;
  if (response.headers.has("Unwind-Busy")) noteBusy();
  if (response.ok) return response;
  const wait = Number(response.headers.get("Retry-After")) || undefined;
  throw new CallError(problem?.detail ?? `The server answered with status ${response.status}.`, wait, response.status);
}

export interface Manner {
  /** The user is waiting for what the server would otherwise leave until it is idle. */
  awaited?: boolean;
  /** Is given each line of a slow job's progress. */
  onProgress?: (line: string) => void;
}

const PROGRESS_TYPE = "application/x-ndjson";

/** Calls the API and returns its JSON. */
export async function call<T>(path: string, body?: unknown, signal?: AbortSignal, manner: Manner = {}): Promise<T> {
  const { awaited, onProgress } = manner;
  if (isSite) return (await answer(path, body, signal, onProgress)) as T;
  const headers = { ...(awaited && { "Unwind-Awaited": "1" }), ...(onProgress && { Accept: PROGRESS_TYPE }) };
  const response = await send(path, body, { signal, headers });
  const streamed = onProgress && response.headers.get("Content-Type") === PROGRESS_TYPE && response.body;
  try {
    return await (streamed ? follow<T>(streamed, onProgress) : response.json());
  } catch (error) {
    throw signal?.aborted || error instanceof CallError ? error : lost();
  }
}

/** Reads lines of progress until the one that has the result. */
async function follow<T>(body: ReadableStream<BufferSource>, onProgress: (line: string) => void): Promise<T> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (partial + chunk.value).split("\n");
    partial = lines.pop() ?? "";
    for (const line of lines) {
      const { progress, result, problem }: { progress?: string; result?: T; problem?: { detail: string } } =
        JSON.parse(line);
      if (problem) throw new CallError(problem.detail);
      if (result) return result;
      if (progress) onProgress(progress);
    }
  }
  throw new Error("The reply was cut short.");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
