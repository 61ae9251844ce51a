// `process.on` and its kin: the events by which a program hears of its own end.

/** For each event's name, a list of `{ listener, once }`. A list is never changed, only replaced. */
const processListeners: value = newObject(null);

/** Node sends these at moments that have no counterpart here. */
const UNSENT_EVENTS = " warning rejectionHandled newListener removeListener ";

/** Node's status when a listener for uncaught exceptions itself throws. */
const EXIT_HANDLER_FAILED = 7;

function listenersOf(event: value): value {
  return processListeners[event] ?? newArray(0);
}

/** The rejections ask this. @upcall */
function isHeard(event: value): boolean {
  return !isUndefined(processListeners[event]);
}

function addProcessListener(event: value, listener: value, once: boolean, first: boolean): value {
  checkArgumentType(listener, "listener", "function");
  if (isString(event) && holdsText(UNSENT_EVENTS, ` ${event} `)) refuse(`process.on("${event}")`);
  const old = listenersOf(event);
  const list = first ? [{ listener, once }] : newArray(0);
  copyElements(list, denseLength(list), old, 0, denseLength(old), true);
  if (!first) arrayPush(list, { listener, once });
  processListeners[event] = list;
  return processObject;
}

function dropProcessListener(event: value, entry: value): void {
  const old = listenersOf(event);
  const list = newArray(0);
  for (let i: i32 = 0; i < denseLength(old); i++) if (elementAt(old, i) !== entry) arrayPush(list, elementAt(old, i));
  processListeners[event] = denseLength(list) > 0 ? list : undefined;
}

/** Calls an event's listeners, and reports whether it has any. @upcall */
function emitProcessEvent(event: value, values: value): boolean {
  const list = listenersOf(event);
  for (let i: i32 = 0; i < denseLength(list); i++) {
    const entry = elementAt(list, i);
    if (entry.once) dropProcessListener(event, entry);
    apply(entry.listener, processObject, values);
  }
  return denseLength(list) > 0;
}

/** The exception that nobody took, so that the loops that it leaves do not each offer it again. */
let fatalException: value = hole;

/** Gives an uncaught exception to the program's listeners, or throws it on to end the run. @upcall */
function offerUncaught(exception: value, origin: value): void {
  if (!isHole(fatalException)) rethrow(exception);
  let taken = false;
  try {
    emitProcessEvent("uncaughtExceptionMonitor", [exception, origin]);
    taken = emitProcessEvent("uncaughtException", [exception, origin]);
  } catch (failure) {
    reportUncaught(failure);
    hostExit(EXIT_HANDLER_FAILED);
  }
  if (!taken) {
    fatalException = exception;
    rethrow(exception);
  }
  keepLoopTurning();
}

/** What a listener for uncaught exceptions gets for a rejection. @upcall */
function rejectionAsError(reason: value): value {
  if (isObject(reason) && hasOwnKey(reason, "stack")) return reason;
  const message =
    "This error originated either by throwing inside of an async function without a catch block, or by " +
    `rejecting a promise which was not handled with .catch(). The promise rejected with the reason "${describe(reason)}".`;
  const error = newError(errorPrototype, message);
  error.code = "ERR_UNHANDLED_REJECTION";
  error.name = "UnhandledPromiseRejection";
  return error;
}

let exiting: boolean = false;

/** Sends `exit`, once, and gives the status, which a listener may have changed. */
function announceExit(): i32 {
  if (!exiting) {
    exiting = true;
    emitProcessEvent("exit", [chosenExitCode ?? 0]);
  }
  return opToInt32(chosenExitCode) & 255;
}

defineMethods(processObject, {
  on: (event: value, listener: value) => addProcessListener(event, listener, false, false),
  once: (event: value, listener: value) => addProcessListener(event, listener, true, false),
  prependListener: (event: value, listener: value) => addProcessListener(event, listener, false, true),
  prependOnceListener: (event: value, listener: value) => addProcessListener(event, listener, true, true),
  removeListener(event: value, listener: value): value {
    checkArgumentType(listener, "listener", "function");
    const list = listenersOf(event);
    let at = denseLength(list) - 1;
    while (at >= 0 && elementAt(list, at).listener !== listener) at--;
    if (at >= 0) dropProcessListener(event, elementAt(list, at));
    return processObject;
  },
  removeAllListeners(event: value): value {
    const events = isUndefined(event) ? ownKeys(processListeners, KEYS_STRINGS | KEYS_SYMBOLS) : [event];
    for (let i: i32 = 0; i < denseLength(events); i++) processListeners[elementAt(events, i)] = undefined;
    return processObject;
  },
  listeners(event: value): value {
    const list = listenersOf(event);
    const functions = newArray(0);
    for (let i: i32 = 0; i < denseLength(list); i++) arrayPush(functions, elementAt(list, i).listener);
    return functions;
  },
  listenerCount: (event: value) => denseLength(listenersOf(event)),
  emit(event: value, ...values: value[]): value {
    if (event === "error" && !isHeard(event)) throw values[0];
    return emitProcessEvent(event, values);
  },
});
defineValues(processObject, { addListener: processObject.on, off: processObject.removeListener }, HIDDEN);
