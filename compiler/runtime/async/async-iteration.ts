// Iteration for `for await` and `yield*`, where the compiled code calls the iterator step by step.

/** Gives a hole if `throw` or `return` is absent. */
function callIterator(record: value, which: i32, argument: value): value {
  const iterator = iteratorOf(record);
  let method = loadValue(record, ITERATION_NEXT);
  if (which !== RESUME_NEXT) {
    method = which === RESUME_THROW ? iterator.throw : iterator.return;
    if (isNullish(method)) return hole;
  }
  return isHole(argument) ? call0(method, iterator) : call1(method, iterator, argument);
}

function opIterCall(record: value, which: i32, argument: value): value {
  if (loadI32(record, ITERATION_MODE) === WALK_FROM_SYNC) return callFromAsync(record, which, argument);
  return callIterator(record, which, argument);
}

function opIterOpenAsync(iterable: value, text: ptr): value {
  const method = getProperty(iterable, symAsyncIterator);
  const opener = isNullish(method) ? getProperty(iterable, symIterator) : method;
  if (!isCallable(opener)) throwNotIterable(iterable, text, "async iterable");
  const iterator = invoke(opener, iterable, 0);
  if (!isObject(iterator)) {
    throwTypeError(`Result of the Symbol.${isNullish(method) ? "iterator" : "asyncIterator"} method is not an object`);
  }
  const next = iterator.next;
  return newIteration(isNullish(method) ? WALK_FROM_SYNC : WALK_PROTOCOL, iterator, next);
}

/** Does what the methods of the language's async-from-sync iterator do, and gives a promise. */
function callFromAsync(record: value, which: i32, argument: value): value {
  const promise = newPromise();
  // V8 closes the iterator even when the step itself throws, which the standard does not.
  let closeOnError = which !== RESUME_RETURN;
  try {
    const result = callIterator(record, which, argument);
    if (!isHole(result)) {
      opIterResult(result);
      const done = opTruthy(result.done);
      const v = result.value;
      closeOnError = false;
      continueFromSync(record, v, done, promise, which !== RESUME_RETURN);
    } else if (which === RESUME_RETURN) {
      resolvePromise(promise, iterResult(isHole(argument) ? undefined : argument, true));
    } else {
      closeOnError = false;
      opIterClose(record);
      throwTypeError("The iterator does not provide a 'throw' method");
    }
  } catch (error) {
    if (closeOnError) abortSyncIterator(record);
    rejectPromise(promise, error);
  }
  return promise;
}

function abortSyncIterator(record: value): void {
  opIterAbort(newIteration(WALK_PROTOCOL, iteratorOf(record), undefined));
}

function continueFromSync(record: value, v: value, done: boolean, promise: value, closeOnRejection: boolean): void {
  const close = (error: value): value => {
    if (closeOnRejection && !done) abortSyncIterator(record);
    rethrow(error);
  };
  let awaited = v;
  try {
    awaited = promiseResolve(promiseConstructor, v);
  } catch (error) {
    close(error);
  }
  performThen(awaited, (settled: value): value => iterResult(settled, done), close, promise);
}
