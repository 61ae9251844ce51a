// What libraries ask in order to learn where they run. The answers are those of the Node on Linux
// whose output the tests record, whatever the real machine is.

const NODE_VERSION = "26.10.0";

const versionsObject: value = { node: NODE_VERSION };
defineLacking(
  versionsObject,
  "process.versions",
  "acorn ada amaro ares brotli cldr icu libffi lief llhttp merve modules napi nbytes ncrypto nghttp2 nghttp3 " +
    "ngtcp2 openssl simdjson simdutf sqlite tz undici unicode uv uvwasi v8 zlib zstd",
);
defineOwn(processObject, "version", `v${NODE_VERSION}`, ENUMERABLE | CONFIGURABLE);
defineOwn(processObject, "versions", versionsObject, ENUMERABLE | CONFIGURABLE);
defineOwn(processObject, "platform", "linux", ENUMERABLE | CONFIGURABLE);

/** Lodash takes its type tests from this old door to Node's insides. */
processObject.binding = function binding(name: value): value {
  if (name !== "util") refuse("process.binding");
  const { isArrayBuffer, isAsyncFunction, isDate, isMap, isNativeError, isPromise, isRegExp, isSet } = typeTests;
  const { isAnyArrayBuffer, isArrayBufferView, isDataView, isTypedArray, isUint8Array } = typeTests;
  const tests = {
    ...{ isArrayBuffer, isAsyncFunction, isDate, isMap, isNativeError, isPromise, isRegExp, isSet },
    ...{ isAnyArrayBuffer, isArrayBufferView, isDataView, isTypedArray, isUint8Array },
  };
  defineLacking(tests, "util.types", "isExternal isMapIterator isSetIterator");
  return tests;
};

const WebNavigator: value = class Navigator {
  constructor() {
    throwCodedError(typeErrorPrototype, "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor");
  }
  get userAgent(): value {
    return "Node.js/26";
  }
};
defineLacking(WebNavigator.prototype, "navigator", "hardwareConcurrency locks language languages platform");
defineGlobal("Navigator", WebNavigator);
globalObject.navigator = newObject(WebNavigator.prototype);
