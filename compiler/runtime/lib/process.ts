// What a program can learn about its surroundings and do to them: process and performance.now.

/** `process.exitCode`. */
let chosenExitCode: value;

function chooseExitCode(code: value): void {
  const numeric = isString(code) && code !== "" && !isNaNFloat(toNumber(code)) ? toNumber(code) : code;
  if (!isNullish(code) && !isNumber(numeric)) throwArgumentType("code", "of type number", code);
  if (isNumber(numeric) && trunc(asNumber(numeric)) !== asNumber(numeric))
    throwOutOfRange("code", "an integer", numeric);
  chosenExitCode = isNullish(code) ? undefined : opToInt32(numeric);
}

function outputStream(fd: value): value {
  return {
    fd,
    write(chunk: value, encoding: value, callback: value): value {
      if (!isString(chunk))
        throwArgumentType("chunk", "of type string or an instance of Buffer, TypedArray, or DataView", chunk);
      if (isString(encoding) && encoding !== "utf8" && encoding !== "utf-8")
        refuse(`write with the encoding ${encoding}`);
      writeText(fd, chunk);
      const done = isCallable(encoding) ? encoding : callback;
      if (isCallable(done)) enqueueTick(done, [null]);
      return true;
    },
  };
}

const standardOutput: value = outputStream(1);
const standardError: value = outputStream(2);
let programArguments: value;

const processObject: value = {
  stdout: standardOutput,
  stderr: standardError,
  env: {},
  get argv(): value {
    programArguments ??= ["node", programFilename()];
    return programArguments;
  },
  set argv(list: value) {
    programArguments = list;
  },
  get exitCode(): value {
    return chosenExitCode;
  },
  set exitCode(code: value) {
    chooseExitCode(code);
  },
  exit(code: value): void {
    if (!isUndefined(code)) chooseExitCode(code);
    hostExit(announceExit());
  },
  nextTick(callback: value, ...rest: value[]): void {
    if (!isCallable(callback)) throwArgumentType("callback", "of type function", callback);
    enqueueTick(callback, rest);
  },
  uptime: () => readClock() / 1000,
  hrtime(since: value): value {
    const now = floor(readClock() * 1e6);
    const passed: f64 = isUndefined(since) ? now : now - since[0] * 1e9 - since[1];
    return [floor(passed / 1e9), passed - floor(passed / 1e9) * 1e9];
  },
  memoryUsage: () => ({ rss: heapSize(), heapTotal: heapSize(), heapUsed: heapSize(), external: 0, arrayBuffers: 0 }),
};
defineTag(processObject, "process");
defineGlobal("process", processObject);

globalObject.performance = {
  now: () => readClock(),
  get timeOrigin(): value {
    return clockOrigin;
  },
};
globalObject.global = globalObject;
defineTag(globalObject, "global");
