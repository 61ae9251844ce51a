// The `stack` of errors. As in V8, its text is made when it is first read, so it shows a `name` that a
// constructor sets after `super()`.

/** Under this key an object keeps the calls that were captured, or once it is known a pair that starts with the text. */
const stackKey: value = opPrivateName("stack");

// The calls of a trace are a list with two numbers for each: the address of its site, and its line.
// The line of a call that waits at an `await` is negative.

/** How many calls a trace lists, or -1 if the program wants no traces. */
function traceLimit(): f64 {
  const limit = isObject(errorConstructor) ? peekProperty(errorConstructor, "stackTraceLimit") : undefined;
  if (!isNumber(limit)) return -1;
  return asNumber(limit) > 0 ? floor(asNumber(limit)) : 0;
}

/**
 * The program's active calls, innermost first, from the call records on the shadow stack. If `hidden`
 * is one of the program's functions, they start at its caller. It runs no JavaScript.
 * @upcall
 */
function captureCalls(hidden: value): value {
  const limit = traceLimit();
  if (limit < 0) return undefined;
  let sought: ptr = isCallable(hidden) && !isBuiltinFunction(hidden) ? loadI32(hidden, FUNCTION_INFO) : 0;
  const calls = newArray(8);
  let line = currentLine();
  for (let at: ptr = stackTop() - 8; at >= SHADOW_STACK && toF64(denseLength(calls)) < 2 * limit; at -= 8) {
    const record = loadI64(at, 0);
    if (toI32(record >>> 48) !== CALL_MARK) continue;
    // The calls that were inlined into this one come first.
    for (let entry = inlinedEntry(line); entry !== 0; entry = inlinedEntry(line)) {
      sought = addCallUnlessHidden(calls, loadI32(entry, INLINED_SITE), loadI32(entry, INLINED_LINE), sought);
      line = loadI32(entry, INLINED_CALLER);
    }
    sought = addCallUnlessHidden(calls, toI32(record), line, sought);
    line = recordedLine(record);
  }
  if (toF64(denseLength(calls)) > 2 * limit) resizeArray(calls, 2 * toI32(limit));
  if (sought === 0) addAwaitingCalls(calls, limit);
  return calls;
}

/** Gives the info of the function that is still sought, or zero. */
function addCallUnlessHidden(calls: value, site: ptr, line: i32, sought: ptr): ptr {
  if (sought === 0) addCall(calls, site, line);
  return sought === loadI32(site, SITE_INFO) ? 0 : sought;
}

function recordedLine(record: i64): i32 {
  return toI32(record >>> 32) & 0xffff;
}

function addCall(calls: value, site: ptr, line: i32): void {
  if (loadI32(site, SITE_NAME) === 0) return;
  arrayPush(calls, site);
  arrayPush(calls, line);
}

/** Follows the promise of the async function that a job has resumed to the one that awaits it, and so on. */
function addAwaitingCalls(calls: value, limit: f64): void {
  let promise = resumedPromise;
  // Two functions can await each other, so a trace with no limit needs a bound of its own.
  for (let n: i32 = 0; n < MAX_DEPTH && toF64(denseLength(calls)) < 2 * limit; n++) {
    if (!hasKind(promise, KIND_PROMISE) || promiseState(promise) !== PENDING) return;
    const job = slotOf(promise, 0);
    if (isHole(job) || !isHole(loadValue(job, JOB_NEXT))) return;
    if (loadI32(job, JOB_TYPE) === JOB_REACTION) {
      promise = loadValue(job, JOB_THIRD);
      continue;
    }
    if (loadI32(job, JOB_TYPE) !== JOB_ASYNC_FUNCTION) return;
    const record = loadI64(job, JOB_THIRD);
    if (record !== 0) addCall(calls, toI32(record), -recordedLine(record));
    promise = loadValue(job, JOB_SECOND);
  }
}

function traceText(calls: value): value {
  const out = newBuilder();
  for (let i: i32 = 0; i < denseLength(calls); i += 2) {
    const name = textToString(loadI32(toI32(asNumber(elementAt(calls, i))), SITE_NAME));
    const line = asNumber(elementAt(calls, i + 1));
    const place = `${programFilename()}:${abs(line)}`;
    appendString(out, line < 0 ? "\n    at async " : "\n    at ");
    appendString(out, name === "" ? place : `${name} (${place})`);
  }
  return finishBuilder(out);
}

function stackHolder(receiver: value): value {
  let holder = receiver;
  while (isObject(holder) && !hasKind(holder, KIND_ERROR) && !hasOwnKey(holder, stackKey)) holder = prototypeOf(holder);
  return holder;
}

/** Every new error gets it. @upcall */
const stackAccessor: value = newPair(
  function (this: value): value {
    const holder = stackHolder(this);
    if (!isObject(holder)) return undefined;
    const state = hasOwnKey(holder, stackKey) ? ownData(holder, stackKey) : slotOf(holder, 1);
    if (isUndefined(state)) return undefined;
    if (!isArray(state)) return vectorAt(state, 0);
    const stack = concat(errorHeadline(holder), traceText(state));
    defineOwn(holder, stackKey, newPair(stack, undefined), HIDDEN);
    return stack;
  },
  function (this: value, stack: value): void {
    const holder = stackHolder(this);
    if (isObject(holder)) defineOwn(holder, stackKey, newPair(stack, undefined), HIDDEN);
  },
);

function captureStack(object: value, hidden: value): void {
  checkDefinable(object, "stack");
  defineOwn(object, "stack", stackAccessor, ACCESSOR | CONFIGURABLE);
  defineOwn(object, stackKey, captureCalls(hidden), HIDDEN);
}
