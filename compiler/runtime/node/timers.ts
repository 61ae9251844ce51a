// node:timers and node:timers/promises.

const abortErrorPrototype: value = class AbortError {}.prototype;
setPrototype(abortErrorPrototype, errorPrototype);

function abortError(signal: value): value {
  const error = newError(abortErrorPrototype, "The operation was aborted");
  defineOwn(error, "cause", signal.reason, HIDDEN);
  error.code = "ABORT_ERR";
  error.name = "AbortError";
  return error;
}

/** Throws if the arguments are wrong, or the signal is aborted already. */
function checkTimerOptions(delay: value, options: value): void {
  if (!isUndefined(delay)) checkArgumentType(delay, "delay", "number");
  checkArgumentType(options, "options", "object");
  checkSignal(options.signal, "options.signal");
  if (!isUndefined(options.ref)) checkArgumentType(options.ref, "options.ref", "boolean");
  if (options.signal?.aborted) throw abortError(options.signal);
}

const originalFinally: value = promisePrototype.finally;

/** A promise that a timer of the kind that the prototype names fulfils with `result`. */
function timerPromise(prototype: value, delay: value, result: value, options: value): value {
  const promise = newPromise();
  try {
    checkTimerOptions(delay, options);
  } catch (error) {
    rejectPromise(promise, error);
    return promise;
  }
  const { signal, ref = true } = options;
  const settle = resolvingFunctions(promise);
  const timer = startTimer(
    prototype,
    vectorAt(settle, 0),
    [result],
    prototype === timeoutPrototype ? timerDelay(delay) : 0,
    false,
  );
  setKeepsAlive(timer, ref);
  if (isUndefined(signal)) return promise;
  const forget = whenAborted(signal, (): void => {
    clearTimer(timer);
    call1(vectorAt(settle, 1), undefined, abortError(signal));
  });
  return handedOn(call1(originalFinally, handedOn(promise), forget));
}

/** Node passes the outcome through promises of its own, and each takes a job. */
function handedOn(promise: value): value {
  const next = newPromise();
  performThen(promise, undefined, undefined, next);
  return next;
}

/** Node marks its scheduler with this, and the console shows it. */
const symScheduler: value = newSymbol("kScheduler");

const timerPromises: value = {
  setTimeout: (delay: value, result: value, options: value = {}) =>
    timerPromise(timeoutPrototype, delay, result, options),
  setImmediate: (result: value, options: value = {}) => timerPromise(immediatePrototype, undefined, result, options),
  async *setInterval(delay: value, result: value, options: value = {}): value {
    checkTimerOptions(delay, options);
    const { signal, ref = true } = options;
    let owed = 0;
    let waiting: value;
    const wake = (outcome: value): void => {
      if (!isUndefined(waiting)) resolvePromise(waiting, outcome);
      waiting = undefined;
    };
    const ring = (): void => {
      owed++;
      wake(undefined);
    };
    const timer = setKeepsAlive(startTimer(timeoutPrototype, ring, [], timerDelay(delay), true), ref);
    const cancel = (): void => {
      clearTimer(timer);
      if (isUndefined(waiting)) return;
      const failure = newPromise();
      rejectPromise(failure, abortError(signal));
      wake(failure);
    };
    const forget = signal && whenAborted(signal, cancel);
    try {
      while (!signal?.aborted) {
        if (owed === 0) {
          waiting = newPromise();
          await waiting;
        }
        for (; owed > 0; owed--) yield result;
      }
      throw abortError(signal);
    } finally {
      clearTimer(timer);
      forget?.();
    }
  },
  scheduler: new (class Scheduler {
    [symScheduler] = true;
    yield(): value {
      return timerPromise(immediatePrototype, undefined, undefined, {});
    }
    wait(delay: value, options: value = {}): value {
      return timerPromise(timeoutPrototype, delay, undefined, options);
    }
  })(),
};
defineModule("timers/promises", timerPromises);

defineModule("timers", {
  setTimeout: globalObject.setTimeout,
  clearTimeout: globalObject.clearTimeout,
  setImmediate: globalObject.setImmediate,
  clearImmediate: globalObject.clearImmediate,
  setInterval: globalObject.setInterval,
  clearInterval: globalObject.clearInterval,
  promises: timerPromises,
});
