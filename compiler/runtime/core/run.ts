// The life of a run: the entry points that engines call, and how a run ends.

import {
  ABSENT_WORD,
  drainJobs,
  endSuspension,
  enqueueJob,
  errorLine,
  forgetCaches,
  hasKind,
  immortalCursor,
  integerToString,
  internConstants,
  invoke,
  isHole,
  JOB_FIRST,
  JOB_MODULE_END,
  JOB_SECOND,
  KIND_ERROR,
  KIND_PROMISE,
  makeUnitStrings,
  newJob,
  newString,
  opClosure,
  openHeap,
  outOfMemory,
  PENDING,
  placeConstantsAt,
  prepareStaticHeap,
  promiseState,
  rememberStaticCells,
  runEventLoop,
  runMicrotasks,
  subscribe,
  textToString,
  unitsOf,
  writeText,
} from "./index.ts";

const EXIT_UNCAUGHT = 1;
const EXIT_UNSETTLED = 13;

/** The status that the program asked to end with, or -1. */
export let exitCode: i32 = -1;

export function boot(descriptor: ptr): void {
  prepareStaticHeap();
  storeValue(ABSENT_WORD, 0, undefined);
  internConstants(descriptor);
  makeUnitStrings();
}

export function seal(): ptr {
  if (immortalCursor > PROGRAM_DATA) outOfMemory();
  forgetCaches();
  rememberStaticCells();
  return immortalCursor;
}

export function start(descriptor: ptr): i32 {
  placeConstantsAt(loadI32(descriptor, DESC_END));
  internConstants(descriptor);
  openHeap(loadI32(descriptor, DESC_MEMORY_LIMIT), (loadI32(descriptor, DESC_FLAGS) & DESC_FLAG_GC_STRESS) !== 0);
  try {
    return runProgram(opClosure(loadI32(descriptor, DESC_MAIN), undefined));
  } catch (error) {
    reportUncaught(error);
    return EXIT_UNCAUGHT;
  }
}

/** Node runs a module from inside a promise job, so here microtasks come before ticks. */
function runProgram(main: value): i32 {
  let outcome = hole;
  try {
    outcome = invoke(main, undefined, 0);
    endSuspension();
    if (hasKind(outcome, KIND_PROMISE)) subscribe(outcome, newJob(JOB_MODULE_END, FAILURE_ROUNDS + 1, hole, hole));
  } catch (error) {
    enqueueJob(newJob(JOB_MODULE_END, FAILURE_ROUNDS, lineOfException(error), hole), RESUME_THROW, error);
  }
  runMicrotasks();
  drainJobs();
  runEventLoop();
  if (exitCode >= 0) return exitCode;
  if (!hasKind(outcome, KIND_PROMISE) || promiseState(outcome) !== PENDING) return 0;
  writeText(2, "Warning: Detected unsettled top-level await\n");
  return EXIT_UNSETTLED;
}

/** How many jobs an exception from the top level takes to pass through Node's module loader. */
const FAILURE_ROUNDS = 4;

/** One of those jobs. The program's own jobs go on running between them. */
export function passOnFailure(job: value, error: value): void {
  if (isHole(loadValue(job, JOB_SECOND))) storeValue(job, JOB_SECOND, lineOfException(error));
  const rounds = loadF64(job, JOB_FIRST) - 1;
  if (rounds === 0) throwFromLine(error, toI32(loadF64(job, JOB_SECOND)));
  storeF64(job, JOB_FIRST, rounds);
  enqueueJob(job, RESUME_THROW, error);
}

export function setExitCode(status: i32): void {
  exitCode = status & 0xff;
}

export function exitProcess(status: i32): never {
  hostExit(status & 0xff);
}

export function programFilename(): value {
  // There is no program yet while the runtime is being built.
  return immortalCursor !== 0 ? "" : textToString(loadI32(PROGRAM_DATA, DESC_FILENAME));
}

/** The line where a value was last thrown, or else where it was made, or else the current one. */
export function lineOfException(exception: value): i32 {
  if (sameBits(loadValue(EXN_ORIGIN, 0), exception) && loadI32(EXN_LINE, 0) !== 0) return loadI32(EXN_LINE, 0);
  return hasKind(exception, KIND_ERROR) ? errorLine(exception) : currentLine();
}

export function throwFromLine(exception: value, line: i32): never {
  storeI32(EXN_LINE, 0, line);
  storeValue(EXN_ORIGIN, 0, exception);
  rethrow(exception);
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
    writeText(2, `${inspectUncaught(exception)}\n`);
  } catch {
    writeText(2, "Uncaught exception, which could not be printed\n");
  }
}
