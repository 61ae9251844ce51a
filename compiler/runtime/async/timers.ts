// The clock, timers and the event loop. Nothing waits: the clock jumps to the next timer.

/** How far a read of the clock moves it, in milliseconds, so that a busy wait ends. */
const CLOCK_STEP = 0.0078125;
const MAX_DELAY = 2147483647;

let clock: f64 = 0;

/** The real time at the last tick, or zero before the first. */
let lastRealTime: f64 = 0;
/** What `Date.now()` gives when the clock is at zero. The virtual one starts with 2026. */
let clockOrigin: f64 = 1767225600000;
let virtualClockNoted: boolean = false;

function hasRealClock(): boolean {
  return (loadI32(PROGRAM_DATA, DESC_FLAGS) & DESC_FLAG_REAL_CLOCK) !== 0;
}

function startClock(): void {
  if (!hasRealClock()) return;
  lastRealTime = hostClock();
  clockOrigin = lastRealTime;
}

/** Moves the clock on: by a fixed step, or by the real time that has passed since it last moved. */
function tick(): f64 {
  if (!hasRealClock()) {
    clock += CLOCK_STEP;
    return clock;
  }
  const now = hostClock();
  if (now > lastRealTime) clock += now - lastRealTime;
  lastRealTime = now;
  return clock;
}

/** The program's own read. A supervisor is told of the first, so that it can mark the output. */
function readClock(): f64 {
  if (!virtualClockNoted && !hasRealClock() && loadI32(PROGRAM_DATA, DESC_REASONS) === REASON_DESCRIPTOR) {
    virtualClockNoted = true;
    writeFlat(REASON_DESCRIPTOR, unitString(NOTE_VIRTUAL_CLOCK));
  }
  return tick();
}

// An alarm is a record in a binary heap, ordered by its time and then by when it was set.
const ALARM_TIME = 8;
const ALARM_ORDER = RECORD_DATA;
/** A timer or a task's job, or a hole once it is cancelled. */
const ALARM_OWNER = RECORD_DATA + 8;

const alarms = newArray(0);
let alarmsSet: f64 = 0;
/** How many timers, immediates and sleeping tasks keep the program running. */
let liveTimers: i32 = 0;
/** The alarms of immediates, in order. */
let immediates: value = newArray(0);
/** The immediates that are being run, and the index of the first that has not begun. */
let runningImmediates: value = hole;
let nextImmediate: i32 = 0;

function countLiveTimers(change: i32): void {
  liveTimers += change;
}

function ringsBefore(a: value, b: value): boolean {
  const difference = loadF64(a, ALARM_TIME) - loadF64(b, ALARM_TIME);
  return difference === 0 ? loadF64(a, ALARM_ORDER) < loadF64(b, ALARM_ORDER) : difference < 0;
}

function newAlarm(time: f64, owner: value): value {
  const alarm = newRecord(2);
  alarmsSet += 1;
  storeF64(alarm, ALARM_TIME, time);
  storeF64(alarm, ALARM_ORDER, alarmsSet);
  storeValue(alarm, ALARM_OWNER, owner);
  return alarm;
}

function scheduleAt(time: f64, owner: value): value {
  const alarm = newAlarm(time, owner);
  let at = denseLength(alarms);
  arrayPush(alarms, alarm);
  for (; at > 0 && ringsBefore(alarm, elementAt(alarms, (at - 1) >> 1)); at = (at - 1) >> 1) {
    setElementAt(alarms, at, elementAt(alarms, (at - 1) >> 1));
  }
  setElementAt(alarms, at, alarm);
  return alarm;
}

function scheduleAfter(delay: f64, owner: value): value {
  return scheduleAt(floor(clock) + delay, owner);
}

function takeFirstAlarm(): value {
  const first = elementAt(alarms, 0);
  const count = denseLength(alarms) - 1;
  const last = elementAt(alarms, count);
  let at: i32 = 0;
  for (let child: i32 = 1; child < count; child = at * 2 + 1) {
    if (child + 1 < count && ringsBefore(elementAt(alarms, child + 1), elementAt(alarms, child))) child++;
    if (ringsBefore(last, elementAt(alarms, child))) break;
    setElementAt(alarms, at, elementAt(alarms, child));
    at = child;
  }
  setElementAt(alarms, at, last);
  resizeArray(alarms, count);
  return first;
}

function timerDelay(milliseconds: value): f64 {
  const delay = toNumber(milliseconds);
  if (delay >= 1 && delay <= MAX_DELAY) return trunc(delay);
  return 1;
}

// The slots of a Timeout or an Immediate.
/** `undefined` once it has been cleared. */
const TIMER_CALLBACK = 0;
const TIMER_ARGUMENTS = 1;
/** Zero for an immediate. */
const TIMER_DELAY = 2;
const TIMER_REPEATS = 3;
/** `undefined` while it is not scheduled. */
const TIMER_ALARM = 4;
const TIMER_KEEPS_ALIVE = 5;
const TIMER_ID = 6;
const TIMER_SLOTS = 7;

function unscheduleTimer(timer: value): void {
  const alarm = slotOf(timer, TIMER_ALARM);
  if (isUndefined(alarm)) return;
  storeValue(alarm, ALARM_OWNER, hole);
  setSlot(timer, TIMER_ALARM, undefined);
  if (slotOf(timer, TIMER_KEEPS_ALIVE)) liveTimers--;
}

/** Schedules a timer afresh, counting from `start`. */
function scheduleTimer(timer: value, start: f64): void {
  unscheduleTimer(timer);
  if (isUndefined(slotOf(timer, TIMER_CALLBACK))) return;
  const delay = asNumber(slotOf(timer, TIMER_DELAY));
  const alarm = delay === 0 ? newAlarm(0, timer) : scheduleAt(floor(start) + delay, timer);
  if (delay === 0) arrayPush(immediates, alarm);
  setSlot(timer, TIMER_ALARM, alarm);
  if (slotOf(timer, TIMER_KEEPS_ALIVE)) liveTimers++;
}

function startTimer(prototype: value, callback: value, list: value, delay: f64, repeats: boolean): value {
  checkCallback(callback);
  const timer = newInstance(KIND_TIMER, prototype, TIMER_SLOTS);
  setSlot(timer, TIMER_CALLBACK, callback);
  setSlot(timer, TIMER_ARGUMENTS, list);
  setSlot(timer, TIMER_DELAY, delay);
  setSlot(timer, TIMER_REPEATS, repeats);
  setSlot(timer, TIMER_KEEPS_ALIVE, true);
  setSlot(timer, TIMER_ID, alarmsSet + 2);
  scheduleTimer(timer, clock);
  return timer;
}

/** The timers that have been converted to numbers, by their id as a string. */
const timersById = newCollection(KIND_MAP, null, 0);

function clearTimer(handle: value): void {
  const timer = isNumber(handle) || isString(handle) ? entryValue(lookUp(timersById, toStringValue(handle))) : handle;
  if (!hasKind(timer, KIND_TIMER)) return;
  unscheduleTimer(timer);
  setSlot(timer, TIMER_CALLBACK, undefined);
  if (sizeOf(timersById) !== 0) deleteEntry(timersById, toStringValue(slotOf(timer, TIMER_ID)));
}

function setKeepsAlive(timer: value, keeps: boolean): value {
  checkReceiver(timer, KIND_TIMER, "Timeout.prototype.ref");
  if (!isUndefined(slotOf(timer, TIMER_ALARM))) {
    liveTimers += toI32(keeps) - toI32(opTruthy(slotOf(timer, TIMER_KEEPS_ALIVE)));
  }
  setSlot(timer, TIMER_KEEPS_ALIVE, keeps);
  return timer;
}

function ringAlarm(alarm: value): void {
  const owner = loadValue(alarm, ALARM_OWNER);
  if (isHole(owner)) return;
  if (isObject(owner)) {
    const start = clock;
    unscheduleTimer(owner);
    const returned = tryCallback(slotOf(owner, TIMER_CALLBACK), owner, slotOf(owner, TIMER_ARGUMENTS));
    if (slotOf(owner, TIMER_REPEATS)) scheduleTimer(owner, start);
    if (!returned) return;
  } else {
    liveTimers--;
    enqueueJob(owner, RESUME_NEXT, hole);
  }
  drainJobs();
}

function runImmediates(): void {
  runningImmediates = immediates;
  immediates = newArray(0);
  nextImmediate = 0;
  while (nextImmediate < denseLength(runningImmediates)) {
    nextImmediate++;
    ringAlarm(elementAt(runningImmediates, nextImmediate - 1));
  }
  runningImmediates = hole;
  if (jobsAreOverdue) drainJobs();
}

/** After an exception that the program took, Node sets an immediate, so that the jobs that are left get to run. */
function keepLoopTurning(): void {
  startTimer(immediatePrototype, functionPrototype, [], 0, false);
}

function runDueTimers(): void {
  const now = tick();
  let rang = false;
  while (denseLength(alarms) !== 0 && loadF64(elementAt(alarms, 0), ALARM_TIME) <= now) {
    const alarm = takeFirstAlarm();
    rang ||= !isHole(loadValue(alarm, ALARM_OWNER));
    ringAlarm(alarm);
  }
  if (rang && jobsAreOverdue) drainJobs();
}

/** Each turn runs the timers that are due and then the immediates, as Node's loop does. */
function runEventLoop(): void {
  // Under Node a millisecond has as a rule gone by since the top level set its timers.
  clock = floor(clock) + 1;
  while (liveTimers > 0 || (cleanUpRegistries() && liveTimers > 0)) {
    runDueTimers();
    cleanUpRegistries();
    if (denseLength(immediates) !== 0) {
      runImmediates();
    } else if (denseLength(alarms) !== 0 && loadF64(elementAt(alarms, 0), ALARM_TIME) > clock) {
      clock = loadF64(elementAt(alarms, 0), ALARM_TIME);
    }
  }
}

function defineTimerMethods(prototype: value): value {
  defineMethods(prototype, {
    ref(): value {
      return setKeepsAlive(this, true);
    },
    unref(): value {
      return setKeepsAlive(this, false);
    },
    hasRef(): value {
      checkReceiver(this, KIND_TIMER, "Timeout.prototype.hasRef");
      return slotOf(this, TIMER_KEEPS_ALIVE);
    },
    [symDispose](): void {
      clearTimer(this);
    },
  });
  return prototype;
}

const immediatePrototype = defineTimerMethods(class Immediate {}.prototype);
const timeoutPrototype = defineTimerMethods(class Timeout {}.prototype);
defineMethods(timeoutPrototype, {
  refresh(): value {
    checkReceiver(this, KIND_TIMER, "Timeout.prototype.refresh");
    scheduleTimer(this, clock);
    return this;
  },
  close(): value {
    clearTimer(this);
    return this;
  },
  [symToPrimitive](): value {
    checkReceiver(this, KIND_TIMER, "Timeout.prototype[Symbol.toPrimitive]");
    putEntry(timersById, toStringValue(slotOf(this, TIMER_ID)), this);
    return slotOf(this, TIMER_ID);
  },
});

opObjectSpread(globalObject, {
  setTimeout(callback: value, delay: value, ...list: value[]): value {
    return startTimer(timeoutPrototype, callback, list, timerDelay(delay), false);
  },
  setInterval(callback: value, delay: value, ...list: value[]): value {
    return startTimer(timeoutPrototype, callback, list, timerDelay(delay), true);
  },
  setImmediate(callback: value, ...list: value[]): value {
    return startTimer(immediatePrototype, callback, list, 0, false);
  },
  clearTimeout(timer: value): void {
    clearTimer(timer);
  },
  clearInterval(timer: value): void {
    clearTimer(timer);
  },
  clearImmediate(immediate: value): void {
    clearTimer(immediate);
  },
});
