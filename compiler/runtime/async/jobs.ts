// The job queue. A job is a record, which waits on a promise's list and then in the queue. A coroutine
// has one job for life, so an `await` allocates nothing.

const JOB_TYPE = 8;
/** RESUME_NEXT or RESUME_THROW, as the promise that it waited on was fulfilled or rejected. */
const JOB_MODE = 12;
const JOB_NEXT = RECORD_DATA;
const JOB_ARGUMENT = RECORD_DATA + 8;
const JOB_FIRST = RECORD_DATA + 16;
const JOB_SECOND = RECORD_DATA + 24;
const JOB_THIRD = RECORD_DATA + 32;

// The types of job, with what their three operands are.
/** The two handlers, and the capability that takes their result. */
const JOB_REACTION = 0;
/** The promise, the thenable and its `then`. */
const JOB_THENABLE = 1;
/** The frame, the promise and the call record of its `await`. */
const JOB_ASYNC_FUNCTION = 2;
/** The generator. */
const JOB_ASYNC_GENERATOR = 3;
/** The innermost frame, if there is one. */
const JOB_TASK = 4;
/** The function. */
const JOB_CALLBACK = 5;
/** How many more times it runs, and the line of the exception. */
const JOB_MODULE_END = 6;

let firstJob: value = hole;
let lastJob: value = hole;
/** The promise of the async function that the running job has resumed. A stack trace goes on from it. */
let resumedPromise: value = hole;
/** Functions and their arrays of arguments, in turn, from `process.nextTick`. */
let ticks: value = hole;
/** The ticks that are being run, and the index of the first that has not begun. */
let runningTicks: value = hole;
let nextTick: i32 = 0;

function newJob(type: i32, first: value, second: value, third: value): value {
  const job = newRecord(5);
  storeI32(job, JOB_TYPE, type);
  storeValue(job, JOB_FIRST, first);
  storeValue(job, JOB_SECOND, second);
  storeValue(job, JOB_THIRD, third);
  return job;
}

/** @inline */
function enqueueJob(job: value, mode: i32, argument: value): void {
  storeI32(job, JOB_MODE, mode);
  storeValue(job, JOB_ARGUMENT, argument);
  storeValue(job, JOB_NEXT, hole);
  if (isHole(firstJob)) firstJob = job;
  else storeValue(lastJob, JOB_NEXT, job);
  lastJob = job;
}

/** Runs the job at the head of the queue. */
function runNextJob(): void {
  const job = firstJob;
  firstJob = loadValue(job, JOB_NEXT);
  if (isHole(firstJob)) lastJob = hole;
  const type = loadI32(job, JOB_TYPE);
  const mode = loadI32(job, JOB_MODE);
  const argument = loadValue(job, JOB_ARGUMENT);
  const first = loadValue(job, JOB_FIRST);
  storeValue(job, JOB_NEXT, hole);
  storeValue(job, JOB_ARGUMENT, hole);
  if (type === JOB_ASYNC_FUNCTION) {
    resumedPromise = loadValue(job, JOB_SECOND);
    runAsyncFunction(first, resumedPromise, job, argument, mode);
    resumedPromise = hole;
  } else if (type === JOB_REACTION) {
    runReaction(mode === RESUME_NEXT ? first : loadValue(job, JOB_SECOND), loadValue(job, JOB_THIRD), argument, mode);
  } else if (type === JOB_THENABLE) {
    followThenable(first, loadValue(job, JOB_SECOND), loadValue(job, JOB_THIRD));
  } else if (type === JOB_ASYNC_GENERATOR) {
    continueAsyncGenerator(first, argument, mode);
  } else if (type === JOB_TASK) {
    resumeTask(first);
  } else if (type === JOB_CALLBACK) {
    first();
  } else if (mode === RESUME_THROW) {
    passOnFailure(job, argument);
  }
}

/** An exception from a job that the program takes as uncaught does not hold up the jobs after it. */
function runMicrotasks(): void {
  while (!isHole(firstJob)) {
    try {
      while (!isHole(firstJob)) runNextJob();
    } catch (error) {
      resumedPromise = hole;
      offerUncaught(error, "uncaughtException");
    }
  }
  releaseKeptObjects();
}

function enqueueTick(f: value, list: value): void {
  if (isHole(ticks)) ticks = newArray(2);
  arrayPush(ticks, f);
  arrayPush(ticks, list);
}

function hasTicks(): boolean {
  return !isHole(ticks) || !isHole(runningTicks);
}

/** Runs the ticks that are queued now, or those that an exception has left. Later ones wait for the next call. */
function runTicks(): void {
  if (isHole(runningTicks)) {
    runningTicks = ticks;
    ticks = hole;
    nextTick = 0;
  }
  while (nextTick < denseLength(runningTicks)) {
    const at = nextTick;
    nextTick += 2;
    apply(elementAt(runningTicks, at), undefined, elementAt(runningTicks, at + 1));
  }
  runningTicks = hole;
}

/** Set if an exception has cut a callback or its jobs short. Node then goes on to the next callback first. */
let jobsAreOverdue: boolean = false;

/** What Node does after each callback: ticks, then microtasks, until neither is left, and then rejections. */
function drainJobs(): void {
  jobsAreOverdue = false;
  try {
    do {
      do {
        while (hasTicks()) runTicks();
        runMicrotasks();
      } while (hasTicks());
    } while (reportRejections());
  } catch (error) {
    jobsAreOverdue = true;
    offerUncaught(error, "uncaughtException");
  }
}

/** Calls a function for the event loop, and reports whether it returned. */
function tryCallback(callback: value, self: value, list: value): boolean {
  try {
    apply(callback, self, list);
    return true;
  } catch (error) {
    jobsAreOverdue = true;
    offerUncaught(error, "uncaughtException");
    return false;
  }
}

function runCallback(callback: value, self: value, list: value): void {
  if (tryCallback(callback, self, list)) drainJobs();
}

/** Throws as Node's own functions do when their callback is no function. */
function checkCallback(callback: value): void {
  if (!isCallable(callback)) throwArgumentType("callback", "of type function", callback);
}

globalObject.queueMicrotask = function queueMicrotask(callback: value): void {
  checkCallback(callback);
  enqueueJob(newJob(JOB_CALLBACK, callback, hole, hole), RESUME_NEXT, hole);
};

/** How many jobs an exception from the top level takes to pass through Node's module loader. */
const FAILURE_ROUNDS = 4;

/** One of those jobs. The program's own jobs go on running between them. */
function passOnFailure(job: value, error: value): void {
  if (isHole(loadValue(job, JOB_SECOND))) storeValue(job, JOB_SECOND, lineOfException(error));
  const rounds = loadF64(job, JOB_FIRST) - 1;
  if (rounds === 0) {
    // To Node, a module that throws is a promise that is rejected.
    noteThrow(error, toI32(loadF64(job, JOB_SECOND)));
    offerUncaught(error, "unhandledRejection");
    return;
  }
  storeF64(job, JOB_FIRST, rounds);
  enqueueJob(job, RESUME_THROW, error);
}
