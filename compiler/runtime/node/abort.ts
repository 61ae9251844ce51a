// AbortController and AbortSignal.

function signalState(signal: value): value {
  return stateOf(signal, "AbortSignal");
}

function newSignal(): value {
  const signal = newObject(WebAbortSignal.prototype);
  giveState(signal, "EventTarget", newObject(null));
  // `followers` are the signals that `any` has made of this one, and `sources` those that it was made of.
  giveState(signal, "AbortSignal", {
    aborted: false,
    reason: undefined,
    handler: undefined,
    followers: [],
    sources: undefined,
  });
  return signal;
}

function checkSignal(signal: value, name: value): void {
  if (isUndefined(signal) || (isObject(signal) && "aborted" in signal)) return;
  throwArgumentType(name, "an instance of AbortSignal", signal);
}

/** Calls back when a signal is aborted, and returns a function that takes the request back. */
function whenAborted(signal: value, callback: value): value {
  if (isUndefined(findState(signal, "AbortSignal"))) refuse("a signal that is no AbortSignal");
  listen(signal, "abort", callback, { once: true, insistent: true });
  return () => stopListening(signal, "abort", callback, false);
}

/** Reports whether the signal was not aborted yet. */
function markAborted(signal: value, reason: value): boolean {
  const state = signalState(signal);
  if (state.aborted) return false;
  state.aborted = true;
  state.reason = reason;
  return true;
}

/** All the signals are marked before any listener runs. */
function abortSignal(signal: value, given: value): value {
  const reason = isUndefined(given) ? new DomException("This operation was aborted", "AbortError") : given;
  if (!markAborted(signal, reason)) return signal;
  const { followers } = signalState(signal);
  const marked = [signal];
  for (let i: i32 = 0; i < denseLength(followers); i++) {
    if (markAborted(elementAt(followers, i), reason)) arrayPush(marked, elementAt(followers, i));
  }
  for (let i: i32 = 0; i < denseLength(marked); i++) {
    const event = new WebEvent("abort");
    eventState(event).isTrusted = true;
    dispatch(elementAt(marked, i), event);
  }
  return signal;
}

function combineSignals(signals: value): value {
  for (let i: i32 = 0; i < denseLength(signals); i++) {
    if (!isUndefined(findState(elementAt(signals, i), "AbortSignal"))) continue;
    throwCodedError(typeErrorPrototype, "ERR_INVALID_ARG_TYPE", `signals[${i}] is not of type AbortSignal.`);
  }
  const combined = newSignal();
  const sources = newArray(0);
  signalState(combined).sources = sources;
  for (let i: i32 = 0; i < denseLength(signals); i++) {
    const state = signalState(elementAt(signals, i));
    if (state.aborted) return abortSignal(combined, state.reason);
    const originals = state.sources ?? [elementAt(signals, i)];
    copyElements(sources, denseLength(sources), originals, 0, denseLength(originals), true);
  }
  for (let i: i32 = 0; i < denseLength(sources); i++) arrayPush(signalState(elementAt(sources, i)).followers, combined);
  return combined;
}

function inspectAbortable(object: value, fields: value, depth: value, options: value): value {
  return depth < 0 ? `${object.constructor.name} {}` : inspectFields(object, fields, depth, options);
}

const WebAbortSignal: value = class AbortSignal extends WebEventTarget {
  constructor() {
    super();
    throwCodedError(typeErrorPrototype, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
  }
  static abort(reason: value = undefined): value {
    return abortSignal(newSignal(), reason);
  }
  static timeout(delay: value): value {
    checkArgumentType(delay, "delay", "number");
    if (trunc(asNumber(delay)) !== asNumber(delay)) throwOutOfRange("delay", "an integer", delay);
    if (delay < 0 || delay > 4294967295) throwOutOfRange("delay", ">= 0 && <= 4294967295", delay);
    const signal = newSignal();
    const expire = (): value =>
      abortSignal(signal, new DomException("The operation was aborted due to timeout", "TimeoutError"));
    setKeepsAlive(startTimer(timeoutPrototype, expire, [], timerDelay(delay), false), false);
    return signal;
  }
  static any(signals: value): value {
    return combineSignals(iterableToArray(signals));
  }
  throwIfAborted(): void {
    if (signalState(this).aborted) throw signalState(this).reason;
  }
  get onabort(): value {
    return signalState(this).handler ?? null;
  }
  set onabort(handler: value) {
    const state = signalState(this);
    // The handler keeps the place among the listeners that it got when it was first set.
    if (isUndefined(state.handler)) {
      listen(
        this,
        "abort",
        (event: value) => (isCallable(state.handler) ? call1(state.handler, this, event) : undefined),
        {},
      );
    }
    state.handler = handler ?? null;
  }
  [symCustomInspect](depth: value, options: value): value {
    return inspectAbortable(this, { aborted: signalState(this).aborted }, depth, options);
  }
};
defineStateGetters(WebAbortSignal, "aborted reason");
defineWebClass(WebAbortSignal);

const WebAbortController: value = class AbortController {
  constructor() {
    giveState(this, "AbortController", { signal: newSignal() });
  }
  abort(reason: value = undefined): void {
    abortSignal(stateOf(this, "AbortController").signal, reason);
  }
  [symCustomInspect](depth: value, options: value): value {
    return inspectAbortable(this, stateOf(this, "AbortController"), depth, options);
  }
};
defineStateGetters(WebAbortController, "signal");
defineWebClass(WebAbortController);
