// Event, CustomEvent and EventTarget. As in Node there is no tree, so an event has only its target phase.

function eventState(event: value): value {
  return stateOf(event, "Event");
}

function preventEventDefault(event: value): void {
  const state = eventState(event);
  if (state.cancelable && !state.passive) state.defaultPrevented = true;
}

const WebEvent: value = class Event {
  constructor(type: value, options: value = undefined) {
    if (argumentCount() === 0) throwMissingArguments('"type" argument');
    if (!isNullish(options)) checkArgumentType(options, "options", "object");
    giveState(this, "Event", {
      bubbles: !!options?.bubbles,
      cancelable: !!options?.cancelable,
      composed: !!options?.composed,
      type: toStringValue(type),
      // It does not move the clock, and the run is not marked as having read it.
      timeStamp: clock,
      target: null,
      defaultPrevented: false,
      isTrusted: false,
      dispatching: false,
      passive: false,
      stopped: false,
      stoppedAtOnce: false,
    });
  }
  initEvent(type: value, bubbles: value = false, cancelable: value = false): void {
    const state = eventState(this);
    if (state.dispatching) return;
    state.type = toStringValue(type);
    state.bubbles = !!bubbles;
    state.cancelable = !!cancelable;
  }
  stopPropagation(): void {
    eventState(this).stopped = true;
  }
  stopImmediatePropagation(): void {
    eventState(this).stopped = true;
    eventState(this).stoppedAtOnce = true;
  }
  preventDefault(): void {
    preventEventDefault(this);
  }
  composedPath(): value {
    return eventState(this).dispatching ? [eventState(this).target] : [];
  }
  get currentTarget(): value {
    return eventState(this).dispatching ? eventState(this).target : null;
  }
  get srcElement(): value {
    return eventState(this).target;
  }
  get eventPhase(): value {
    return eventState(this).dispatching ? 2 : 0;
  }
  get returnValue(): value {
    return !eventState(this).defaultPrevented;
  }
  set returnValue(allowed: value) {
    if (!allowed) preventEventDefault(this);
  }
  get cancelBubble(): value {
    return eventState(this).stopped;
  }
  set cancelBubble(stop: value) {
    if (stop) eventState(this).stopped = true;
  }
  [symCustomInspect](depth: value, options: value): value {
    const { type, defaultPrevented, cancelable, timeStamp } = eventState(this);
    return inspectFields(this, { type, defaultPrevented, cancelable, timeStamp }, depth, options);
  }
};
defineStateGetters(WebEvent, "target type cancelable defaultPrevented timeStamp bubbles composed isTrusted");
defineValues(WebEvent, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 }, ENUMERABLE);
defineWebClass(WebEvent);

const WebCustomEvent: value = class CustomEvent extends WebEvent {
  constructor(type: value, options: value = undefined) {
    if (argumentCount() === 0) throwMissingArguments('"type" argument');
    super(type, options);
    giveState(this, "CustomEvent", { detail: options?.detail ?? null });
  }
};
defineStateGetters(WebCustomEvent, "detail");
defineWebClass(WebCustomEvent);

// A target's state has, for each type of event, the head of a linked list of registrations. One that
// is removed keeps its `next`, so that a dispatch that has reached it can go on.

/** The registration that comes just before a listener's, or the last one if the listener has none. */
function registrationBefore(target: value, type: value, listener: value, capture: value): value {
  const heads = stateOf(target, "EventTarget");
  heads[type] ??= { next: undefined };
  let before = heads[type];
  while (!isUndefined(before.next) && (before.next.listener !== listener || before.next.capture !== capture))
    before = before.next;
  return before;
}

/** The runtime's own listeners are `insistent`: they run even after `stopImmediatePropagation`. */
function listen(target: value, type: value, listener: value, how: value): void {
  const { capture = false, once = false, passive = false, insistent = false } = how;
  const before = registrationBefore(target, type, listener, capture);
  before.next ??= { listener, capture, once, passive, insistent, removed: false, next: undefined };
}

function stopListening(target: value, type: value, listener: value, capture: value): void {
  const before = registrationBefore(target, type, listener, capture);
  if (isUndefined(before.next)) return;
  before.next.removed = true;
  before.next = before.next.next;
}

/** An exception from a listener does not reach whoever dispatched the event. It is uncaught. */
function throwAtNextTick(error: value): void {
  enqueueTick((): void => {
    throw error;
  }, []);
}

const callEventHandler: value = async (handler: value, event: value): Promise<void> => {
  if (handler.handleEvent) await handler.handleEvent(event);
};

function callListener(listener: value, target: value, event: value): void {
  try {
    const result = isCallable(listener) ? call1(listener, target, event) : callEventHandler(listener, event);
    // Node clears this after the first listener, and not after the last.
    eventState(event).dispatching = false;
    const then = result?.then;
    if (isCallable(then)) call2(then, result, undefined, (error: value) => throwAtNextTick(error));
  } catch (error) {
    throwAtNextTick(error);
  }
}

function dispatch(target: value, event: value): void {
  const state = eventState(event);
  const { type } = state;
  state.target = target;
  state.dispatching = true;
  let at = stateOf(target, "EventTarget")[type]?.next;
  while (!isUndefined(at)) {
    const { next, listener } = at;
    if (!at.removed && (!state.stoppedAtOnce || at.insistent)) {
      if (at.once) stopListening(target, type, listener, at.capture);
      state.passive = at.passive;
      callListener(listener, target, event);
      state.passive = false;
    }
    at = next;
  }
  state.dispatching = false;
}

/** Whether there is a listener at all. */
function checkListener(listener: value): boolean {
  if (!isObject(listener) && !isNullish(listener))
    throwArgumentType("listener", "an instance of EventListener", listener);
  return isObject(listener);
}

const WebEventTarget: value = class EventTarget {
  constructor() {
    giveState(this, "EventTarget", newObject(null));
  }
  addEventListener(type: value, listener: value, options: value = undefined): void {
    if (argumentCount() < 2) throwMissingArguments('"type" and "listener" arguments');
    if (!isNullish(options) && !isBoolean(options) && !isObject(options))
      throwArgumentType("options", "of type object", options);
    const { once, capture, passive, signal } = isBoolean(options) ? ({ capture: options } as value) : (options ?? {});
    checkSignal(signal, "options.signal");
    if (signal?.aborted || !checkListener(listener)) return;
    const name = toStringValue(type);
    listen(this, name, listener, { once: !!once, capture: !!capture, passive: !!passive });
    if (signal) whenAborted(signal, () => stopListening(this, name, listener, !!capture));
  }
  removeEventListener(type: value, listener: value, options: value = undefined): void {
    if (argumentCount() < 2) throwMissingArguments('"type" and "listener" arguments');
    if (checkListener(listener))
      stopListening(this, toStringValue(type), listener, options === true || options?.capture === true);
  }
  dispatchEvent(event: value): value {
    if (argumentCount() === 0) throwMissingArguments('"event" argument');
    if (isUndefined(findState(event, "Event"))) throwArgumentType("event", "an instance of Event", event);
    if (eventState(event).dispatching) {
      throwCodedError(errorPrototype, "ERR_EVENT_RECURSION", `The event "${event.type}" is already being dispatched`);
    }
    dispatch(this, event);
    return !event.defaultPrevented;
  }
  [symCustomInspect](depth: value, options: value): value {
    return inspectFields(this, {}, depth, options);
  }
};
defineWebClass(WebEventTarget);
