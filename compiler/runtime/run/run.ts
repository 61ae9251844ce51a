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
    return runProgram(opClosure(loadI32(descriptor, DESC_MAIN), undefined));
  } catch (error) {
    reportUncaught(error);
    return EXIT_UNCAUGHT;
  }
}

/** Node runs a module from inside a promise job, so here microtasks come before ticks. A script's do not. */
function runProgram(main: value): i32 {
  let outcome = hole;
  try {
    outcome = invoke(main, undefined, 0);
    endSuspension();
    if (hasKind(outcome, KIND_PROMISE)) subscribe(outcome, newJob(JOB_MODULE_END, FAILURE_ROUNDS + 1, hole, hole));
  } catch (error) {
    if (!isUndefined(scriptModule)) rethrow(error);
    enqueueJob(newJob(JOB_MODULE_END, FAILURE_ROUNDS, lineOfException(error), hole), RESUME_THROW, error);
  }
  if (isUndefined(scriptModule)) runMicrotasks();
  else scriptModule.loaded = true;
  drainJobs();
  runEventLoop();
  if (exitCode >= 0) return exitCode;
  if (!hasKind(outcome, KIND_PROMISE) || promiseState(outcome) !== PENDING) return 0;
  writeText(2, "Warning: Detected unsettled top-level await\n");
  return EXIT_UNSETTLED;
}

/** One line of the program without its ending, or the empty string if there is no such line. */
function sourceLine(line: i32): value {
  const text = loadI32(PROGRAM_DATA, DESC_SOURCE);
  const end = text + TEXT_UNITS + (loadI32(text, TEXT_LENGTH) << 1);
  let from = text + TEXT_UNITS;
  for (let passed: i32 = 1; passed < line && from < end; from += 2) if (loadU16(from, 0) === 10) passed++;
  let to = from;
  while (to < end && loadU16(to, 0) !== 10 && loadU16(to, 0) !== 13) to += 2;
  const s = newString((to - from) >> 1);
  memCopy(unitsOf(s), from, to - from);
  return s;
}

function reportUncaught(exception: value): void {
  const line = lineOfException(exception);
  try {
    if (line !== 0) writeText(2, `${programFilename()}:${integerToString(line)}\n${sourceLine(line)}\n\n`);
    writeText(2, `${inspectUncaught(exception)}\n${scriptHint(exception, line)}`);
  } catch {
    writeText(2, "Uncaught exception, which could not be printed\n");
  }
}
