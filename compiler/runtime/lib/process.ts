// What a program can learn about its surroundings and do to them: process, Date.now and performance.now.

/** Throws an error of Node's own kind, which has a code and shows it as a string. */
function throwCodedError(parent: value, code: value, message: value): never {
  const prototype = newObject(parent);
  defineMethods(prototype, { toString: () => `${parent.name} [${code}]: ${message}` });
  const error = newError(prototype, message);
  error.code = code;
  throw error;
}

/** Throws the error that Node's own functions throw for an argument of the wrong type. */
function throwArgumentType(name: value, expected: value, given: value): never {
  let received = `type ${typeof given} (${inspectValue(given)})`;
  if (isNullish(given)) received = toStringValue(given);
  else if (isObject(given)) received = `an instance of ${constructorNameOf(given)}`;
  throwCodedError(
    typeErrorPrototype,
    "ERR_INVALID_ARG_TYPE",
    `The "${name}" argument must be ${expected}. Received ${received}`,
  );
}

let chosenExitCode: value;

function chooseExitCode(code: value): void {
  const numeric = isString(code) && code !== "" && !isNaNFloat(toNumber(code)) ? toNumber(code) : code;
  if (!isNullish(code) && !isNumber(numeric)) throwArgumentType("code", "of type number", code);
  if (isNumber(numeric) && trunc(asNumber(numeric)) !== asNumber(numeric)) {
    throwCodedError(
      rangeErrorPrototype,
      "ERR_OUT_OF_RANGE",
      `The value of "code" is out of range. It must be an integer. Received ${numeric}`,
    );
  }
  chosenExitCode = isNullish(code) ? undefined : opToInt32(numeric);
  setExitCode(opToInt32(chosenExitCode) & 255);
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
    exitProcess(opToInt32(chosenExitCode) & 255);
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

const dateConstructor: value = defineConstructor(
  "Date",
  function (): value {
    refuse(isUndefined(new.target) ? "Date()" : "new Date()");
  },
  {},
);
setFunctionLength(dateConstructor, 7);
defineMethods(dateConstructor, { now: () => floor(clockOrigin + readClock()) });

globalObject.performance = {
  now: () => readClock(),
  get timeOrigin(): value {
    return clockOrigin;
  },
};
globalObject.global = globalObject;
defineTag(globalObject, "global");
