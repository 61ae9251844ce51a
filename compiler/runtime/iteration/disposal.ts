// The operations behind `using` and `await using`.

function opDisposer(resource: value, awaited: boolean): value {
  if (isNullish(resource)) return undefined;
  if (!isObject(resource)) throwTypeError("An object is expected with `using` declarations");
  if (!awaited) return requireDisposer(getProperty(resource, symDispose), symDispose);
  const method = getProperty(resource, symAsyncDispose);
  if (!isNullish(method)) return requireDisposer(method, symAsyncDispose);
  return asAsyncDisposer(requireDisposer(getProperty(resource, symDispose), symDispose));
}

function requireDisposer(method: value, key: value): value {
  if (!isCallable(method)) throwTypeError(`${describe(key)} is not a function`);
  return method;
}

/** What a synchronous method returns is not awaited, and what it throws becomes a rejection. */
function asAsyncDisposer(method: value): value {
  return async function (this: value): Promise<void> {
    call0(method, this);
  };
}

/** @inline */
function opDispose(resource: value, method: value): value {
  return isUndefined(method) ? undefined : invoke(method, resource, 0);
}

function opDisposeAbort(resource: value, method: value, exception: value): value {
  try {
    opDispose(resource, method);
    return exception;
  } catch (error) {
    try {
      return opSuppress(error, exception);
    } catch (failure) {
      return failure;
    }
  }
}

function opSuppress(error: value, suppressed: value): value {
  const combined = newError(suppressedErrorPrototype, "An error was suppressed during disposal");
  addProperty(combined, "error", error, HIDDEN);
  addProperty(combined, "suppressed", suppressed, HIDDEN);
  return combined;
}
