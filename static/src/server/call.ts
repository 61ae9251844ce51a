import { signal } from "@preact/signals";

/** Whether the last request failed to reach the server at all. */
export const serverLost = signal(false);

/** A request that got no answer, or a problem for an answer. */
export class CallError extends Error {
  /** Seconds after which the same request may succeed, if it may. */
  readonly retryAfter: number | undefined;

  constructor(message: string, retryAfter?: number) {
    super(message);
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
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response: Response;
  try {
    response = await fetch(`/api/v1${path}`, { ...(body === undefined ? {} : post), ...init });
  } catch (error) {
    throw init.signal?.aborted ? error : lost();
  }
  const problem: { detail?: string } | undefined = response.ok ? {} : await response.json().catch(() => undefined);
  // Our own errors have a problem body, so this one is from a proxy with nothing behind it.
  if (!problem && response.status >= 502) throw lost();
  serverLost.value = false;
  if (response.ok) return response;
  const wait = Number(response.headers.get("Retry-After")) || undefined;
  throw new CallError(problem?.detail ?? `The server answered with status ${response.status}.`, wait);
}

/** Calls the API and returns its JSON. */
export async function call<T>(path: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  const response = await send(path, body, { signal });
  return response.json().catch((error: unknown) => {
    throw signal?.aborted ? error : lost();
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
