// What the library knows of the running program: its name and its exit status.

/** The status that the program asked to end with, or -1. */
let exitCode: i32 = -1;

function setExitCode(status: i32): void {
  exitCode = status & 0xff;
}

function exitProcess(status: i32): never {
  hostExit(status & 0xff);
}

function programFilename(): value {
  // There is no program yet while the runtime is being built.
  return immortalCursor !== 0 ? "" : textToString(loadI32(PROGRAM_DATA, DESC_FILENAME));
}
