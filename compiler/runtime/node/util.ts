// node:util.

const symCustomPromisify: value = registeredSymbol("nodejs.util.promisify.custom");

const promisifyFunction: value = function promisify(original: value): value {
  checkArgumentType(original, "original", "function");
  const custom = original[symCustomPromisify];
  if (custom) return custom;
  const promisified = function (this: value, ...list: value[]): value {
    const promise = newPromise();
    followThenable(promise, this, function (this: value, resolve: value, reject: value): void {
      arrayPush(list, (error: value, result: value) => (error ? reject(error) : resolve(result)));
      apply(original, this, list);
    });
    return promise;
  };
  setFunctionName(promisified, original.name);
  defineOwn(promisified, "length", original.length, CONFIGURABLE);
  assignProperties(promisified, original);
  defineOwn(promisified, symCustomPromisify, promisified, CONFIGURABLE);
  return promisified;
};
promisifyFunction.custom = symCustomPromisify;
defineOwn(globalObject.setTimeout, symCustomPromisify, timerPromises.setTimeout, ENUMERABLE);
defineOwn(globalObject.setImmediate, symCustomPromisify, timerPromises.setImmediate, ENUMERABLE);

function kindTest(kind: value): value {
  return (v: value) => hasKind(v, kind);
}

function functionFlagTest(flag: value): value {
  return (v: value) => isCallable(v) && !isProxy(v) && (functionFlags(v) & flag) !== 0;
}

const typeTests: value = {
  isArgumentsObject: kindTest(KIND_ARGUMENTS),
  isArrayBuffer: kindTest(KIND_ARRAY_BUFFER),
  isAnyArrayBuffer: kindTest(KIND_ARRAY_BUFFER),
  isArrayBufferView: (v: value) => hasKind(v, KIND_TYPED_ARRAY) || hasKind(v, KIND_DATA_VIEW),
  isAsyncFunction: functionFlagTest(FUNC_ASYNC),
  isBoxedPrimitive: (v: value) => isPrimitiveWrapper(v),
  isDataView: kindTest(KIND_DATA_VIEW),
  isDate: kindTest(KIND_DATE),
  isGeneratorFunction: functionFlagTest(FUNC_GENERATOR),
  isGeneratorObject: (v: value) => hasKind(v, KIND_GENERATOR) || hasKind(v, KIND_ASYNC_GENERATOR),
  isMap: kindTest(KIND_MAP),
  isNativeError: kindTest(KIND_ERROR),
  isPromise: kindTest(KIND_PROMISE),
  isProxy: (v: value) => isProxy(v),
  isRegExp: kindTest(KIND_REGEXP),
  isSet: kindTest(KIND_SET),
  isTypedArray: kindTest(KIND_TYPED_ARRAY),
  isUint8Array: (v: value) => isByteArray(v),
  isWeakMap: kindTest(KIND_WEAK_MAP),
  isWeakSet: kindTest(KIND_WEAK_SET),
};
defineLacking(
  typeTests,
  "util.types",
  "isBigIntObject isBooleanObject isExternal isMapIterator isModuleNamespaceObject isNumberObject isSetIterator " +
    "isSharedArrayBuffer isStringObject isSymbolObject isUint8ClampedArray isUint16Array isUint32Array isInt8Array " +
    "isInt16Array isInt32Array isFloat16Array isFloat32Array isFloat64Array isBigInt64Array isBigUint64Array " +
    "isKeyObject isCryptoKey",
);

addMissing(inspectFunction, "defaultOptions", "util.inspect.");
addMissing(inspectFunction, "colors", "util.inspect.");
addMissing(inspectFunction, "styles", "util.inspect.");

const utilModule: value = {
  format: (...list: value[]) => formatArguments(list),
  formatWithOptions(options: value, ...list: value[]): value {
    checkArgumentType(options, "inspectOptions", "object");
    return formatArgumentsWith(list, options);
  },
  inspect: inspectFunction,
  isDeepStrictEqual: areStrictlyAlike,
  promisify: promisifyFunction,
  types: typeTests,
  TextDecoder: WebTextDecoder,
  TextEncoder: WebTextEncoder,
};
defineLacking(
  utilModule,
  "util",
  "_errnoException _exceptionWithHostPort _extend callbackify convertProcessSignalToExitCode debug debuglog " +
    "deprecate styleText getCallSites getSystemErrorMap getSystemErrorName getSystemErrorMessage inherits isArray " +
    "markPromiseAsHandled stripVTControlCharacters toUSVString transferableAbortSignal transferableAbortController " +
    "aborted parseEnv parseArgs MIMEType MIMEParams diff debounce throttle setTraceSigInt",
);
defineModule("util", utilModule);
