import { batch, computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import { CallError, call, messageOf } from "./call.ts";

export interface Answer<In, Out> {
  request: In;
  reply: Out;
}

/** The server's answer to a request that follows the page's state. */
export interface Resource<In, Out> {
  /** The newest answer, which is to an older request while `pending` or after an error. */
  latest: ReadonlySignal<Answer<In, Out> | undefined>;
  /** The answer to the request as it is now. */
  current: ReadonlySignal<Answer<In, Out> | undefined>;
  pending: ReadonlySignal<boolean>;
  error: ReadonlySignal<string | undefined>;
  /** The last line of progress of the pending request, if the policy asks for it. */
  progress: ReadonlySignal<string | undefined>;
  /** Asks again, even if the answer is known. */
  refresh(): void;
}

const CACHED_REPLIES = 48;
/** Leaving a request closes its connection, so one that is nearly done is left to finish unread. */
const GRACE_MS = 400;

const cache = new Map<string, unknown>();

function remember(key: string, reply: unknown): void {
  cache.delete(key);
  cache.set(key, reply);
  for (const oldest of cache.keys()) {
    if (cache.size <= CACHED_REPLIES) break;
    cache.delete(oldest);
  }
}

interface Policy {
  /** Milliseconds for which a request must stay the same before it is sent. */
  delay?: () => number;
  /** Replies are too large to keep, or may differ the next time. */
  uncached?: boolean;
  /** Whether the user is waiting, for a request that the server would otherwise do when it is idle. */
  awaited?: ReadonlySignal<boolean>;
  /** The job is slow, and says how it is going. */
  progress?: boolean;
}

/**
 * Keeps the answer to `request()` up to date; `undefined` asks for nothing, and `null` is a GET.
 * A reply to a request
 * that has since changed is dropped, so a slow one never overwrites a newer one.
 */
export function resource<In, Out>(path: string, request: () => In | undefined, policy: Policy = {}): Resource<In, Out> {
  const wanted = computed(() => JSON.stringify(request()) as string | undefined);
  const latest = signal<Answer<In, Out> & { body: string }>();
  const failure = signal<{ body: string; message: string }>();
  const attempt = signal(0);
  const progress = signal<string>();

  effect(() => {
    const body = wanted.value;
    void attempt.value;
    if (body === undefined || latest.peek()?.body === body) return;
    const sent: In = JSON.parse(body);
    const accept = (reply: Out): void =>
      batch(() => {
        if (!policy.uncached) remember(path + body, reply);
        latest.value = { request: sent, reply, body };
        failure.value = undefined;
      });
    if (cache.has(path + body)) {
      accept(cache.get(path + body) as Out);
      return;
    }
    const controller = new AbortController();
    let superseded = false;
    // If this changes while the request waits, it is sent again.
    const awaited = policy.awaited?.value;
    const report = (line: string): void => {
      if (!superseded) progress.value = line;
    };
    const manner = { awaited, onProgress: policy.progress ? report : undefined };
    const ask = async (): Promise<void> => {
      try {
        const reply = await call<Out>(path, sent ?? undefined, controller.signal, manner);
        if (!superseded) accept(reply);
      } catch (error) {
        if (superseded) return;
        failure.value = { body, message: messageOf(error) };
        if (error instanceof CallError && error.retryAfter) timer = setTimeout(ask, error.retryAfter * 1000);
      }
    };
    let timer = setTimeout(ask, policy.delay ? untracked(policy.delay) : 0);
    return () => {
      superseded = true;
      progress.value = undefined;
      clearTimeout(timer);
      setTimeout(() => controller.abort(), GRACE_MS);
    };
  });

  const current = computed(() => (latest.value?.body === wanted.value ? latest.value : undefined));
  const error = computed(() => (failure.value?.body === wanted.value ? failure.value?.message : undefined));
  return {
    latest,
    current,
    error,
    progress,
    pending: computed(() => wanted.value !== undefined && !current.value && !error.value),
    refresh: () =>
      batch(() => {
        cache.delete(path + wanted.peek());
        const answer = latest.peek();
        latest.value = answer && { ...answer, body: "" };
        failure.value = undefined;
        attempt.value++;
      }),
  };
}
