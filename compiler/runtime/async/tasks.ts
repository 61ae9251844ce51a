// Tasks. One suspends by returning a hole through its callers, each of which adds its frame to a chain.

/** The job of the task that is suspending, and the frame that was added to it last. */
let suspendingTask: value = hole;
let outermostFrame: value = hole;
/** What the next caller gets in place of its callee's result, or a hole. */
let replacedResult: value = hole;

function beginSuspension(): value {
  endSuspension();
  suspendingTask = newJob(JOB_TASK, hole, hole, hole);
  return suspendingTask;
}

function endSuspension(): void {
  suspendingTask = hole;
  outermostFrame = hole;
  replacedResult = hole;
}

function opPause(): value {
  enqueueJob(beginSuspension(), RESUME_NEXT, hole);
  return hole;
}

function opSleep(milliseconds: value): value {
  const delay = timerDelay(milliseconds);
  scheduleAfter(delay, beginSuspension());
  countLiveTimers(1);
  return hole;
}

/** Puts a frame, with whatever parents it has, at the end of the chain. */
function opTaskPush(frame: value): void {
  if (isHole(outermostFrame)) storeValue(suspendingTask, JOB_FIRST, frame);
  else storeValue(outermostFrame, FRAME_PARENT, frame);
  if (isHole(loadValue(frame, FRAME_RESULT))) storeValue(frame, FRAME_RESULT, replacedResult);
  outermostFrame = frame;
  replacedResult = hole;
}

function opTaskResult(v: value): void {
  replacedResult = v;
}

function opGo(f: value, list: value): value {
  requireCallable(f);
  try {
    apply(f, undefined, list);
    endSuspension();
  } catch (error) {
    rejectPromise(newPromise(), error);
  }
  return undefined;
}

/** Runs a chain of frames from the innermost, until it ends or suspends again. */
function resumeTask(innermost: value): void {
  let frame = innermost;
  let v: value;
  let mode: i32 = RESUME_NEXT;
  while (!isHole(frame)) {
    const parent = loadValue(frame, FRAME_PARENT);
    const replacement = loadValue(frame, FRAME_RESULT);
    storeValue(frame, FRAME_PARENT, hole);
    storeValue(frame, FRAME_RESULT, hole);
    try {
      v = resumeFrame(frame, mode === RESUME_NEXT && !isHole(replacement) ? replacement : v, mode);
      mode = RESUME_NEXT;
    } catch (error) {
      v = error;
      mode = RESUME_THROW;
    }
    if (isHole(v)) {
      if (!isHole(parent)) opTaskPush(parent);
      endSuspension();
      return;
    }
    frame = parent;
  }
  if (mode === RESUME_THROW) rejectPromise(newPromise(), v);
}
