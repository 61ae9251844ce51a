// The life of a run: the entry points that engines call, and how a run ends.

const EXIT_UNCAUGHT = 1;
const EXIT_UNSETTLED = 13;

function boot(descriptor: ptr): void {
  prepareStaticHeap();
  storeValue(ABSENT_WORD, 0, undefined);
  internConstants(descriptor);
  eraseLongTexts(descriptor);
  makeUnitStrings();
}

/** The tables have become strings. A snapshot leaves out zeros, so this spares each run a second copy. */
function eraseLongTexts(descriptor: ptr): void {
  for (let i: i32 = 0; i < loadI32(descriptor, DESC_STRING_COUNT); i++) {
    const text = loadI32(loadI32(descriptor, DESC_STRING_TEXTS), i << 2);
    if (loadI32(text, TEXT_LENGTH) > 2048) memFill(text + TEXT_UNITS, 0, loadI32(text, TEXT_LENGTH) << 1);
  }
}

function seal(): ptr {
  if (immortalCursor > PROGRAM_DATA) outOfMemory();
  forgetCaches();
  rememberStaticCells();
  return immortalCursor;
}

function start(descriptor: ptr): i32 {
  placeConstantsAt(loadI32(descriptor, DESC_END));
  internConstants(descriptor);
  openHeap(loadI32(descriptor, DESC_MEMORY_LIMIT), (loadI32(descriptor, DESC_FLAGS) & DESC_FLAG_GC_STRESS) !== 0);
  startClock();
  try {
    placeStaticShapes();
    return runProgram(opClosure(loadI32(descriptor, DESC_MAIN), undefined));
  } catch (error) {
    return endWithException(error);
  }
}

/** As in Node, the listeners for `exit` run first, and an exception from one of them is lost. */
function endWithException(exception: value): i32 {
  const line = lineOfException(exception);
  if (!exiting) chosenExitCode = EXIT_UNCAUGHT;
  try {
    announceExit();
  } catch {}
  noteThrow(exception, line);
  reportUncaught(exception);
  return opToInt32(chosenExitCode ?? EXIT_UNCAUGHT) & 255;
}

/** Node runs a module from inside a promise job, so here microtasks come before ticks. A script's do not. */
function runProgram(main: value): i32 {
  let outcome = hole;
  try {
    outcome = invoke(main, undefined, 0);
    endSuspension();
    if (hasKind(outcome, KIND_PROMISE)) subscribe(outcome, newJob(JOB_MODULE_END, FAILURE_ROUNDS + 1, hole, hole));
  } catch (error) {
    if (!isUndefined(scriptModule)) offerUncaught(error, "uncaughtException");
    else enqueueJob(newJob(JOB_MODULE_END, FAILURE_ROUNDS, lineOfException(error), hole), RESUME_THROW, error);
  }
  if (isUndefined(scriptModule)) runMicrotasks();
  else if (!isHole(outcome)) scriptModule.loaded = true;
  drainJobs();
  do {
    runEventLoop();
    if (isHeard("beforeExit")) runCallback(processObject.emit, processObject, ["beforeExit", chosenExitCode ?? 0]);
  } while (liveTimers > 0);
  if (isUndefined(chosenExitCode) && hasKind(outcome, KIND_PROMISE) && promiseState(outcome) === PENDING) {
    writeText(2, "Warning: Detected unsettled top-level await\n");
    chosenExitCode = EXIT_UNSETTLED;
  }
  const status = announceExit();
  runMicrotasks();
  return status;
}

/** @upcall */
function reportUncaught(exception: value): void {
  const line = writtenLine(lineOfException(exception));
  try {
    if (line !== 0) writeText(2, `${programFilename()}:${integerToString(line)}\n${sourceLine(line)}\n\n`);
    writeText(2, `${inspectUncaught(exception)}\n${scriptHint(exception, line)}`);
    if (missesShellName(exception)) writeText(2, SHELL_HINT);
  } catch {
    writeText(2, "Uncaught exception, which could not be printed\n");
  }
}
