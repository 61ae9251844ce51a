// The `stack` of errors. As in V8, its text is made when it is first read, so it shows a `name` that a
// constructor sets after `super()`.

/** Under this key an object keeps the line that was captured, or once it is known a list that holds the stack. */
const stackKey: value = opPrivateName("stack");

function stackHolder(receiver: value): value {
  let holder = receiver;
  while (isObject(holder) && !hasKind(holder, KIND_ERROR) && !hasOwnKey(holder, stackKey)) holder = prototypeOf(holder);
  return holder;
}

/** Every new error gets it. @upcall */
const stackAccessor: value = newPair(
  function (this: value): value {
    const holder = stackHolder(this);
    if (!isObject(holder)) return undefined;
    const state = ownData(holder, stackKey) ?? errorLine(holder);
    if (!isNumber(state)) return state[0];
    const stack = `${errorHeadline(holder)}\n    at ${programFilename()}:${state}`;
    defineOwn(holder, stackKey, [stack], HIDDEN);
    return stack;
  },
  function (this: value, stack: value): void {
    const holder = stackHolder(this);
    if (isObject(holder)) defineOwn(holder, stackKey, [stack], HIDDEN);
  },
);

function captureStack(object: value): void {
  checkDefinable(object, "stack");
  defineOwn(object, "stack", stackAccessor, ACCESSOR | CONFIGURABLE);
  defineOwn(object, stackKey, currentLine(), HIDDEN);
}
