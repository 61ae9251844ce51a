// Bound functions, which are closures over their target.

const boundTarget = opPrivateName("#target");

/** Puts the bound arguments before those in the buffer, and gives the new count. */
function prependArguments(leading: value, count: i32): i32 {
  const extra = denseLength(leading);
  if (extra === 0) return count;
  if (count + extra > MAX_ARGS) throwStackOverflow();
  memCopy(ARGS + (extra << 3), ARGS, count << 3);
  return spreadArguments(leading) + count;
}

function boundClosure(target: value, self: value, leading: value): value {
  if (!isConstructor(target)) return (): value => invoke(target, self, prependArguments(leading, argumentCount()));
  return function bound(): value {
    const count = prependArguments(leading, argumentCount());
    if (isUndefined(new.target)) return invoke(target, self, count);
    return opNew(target, sameBits(new.target, bound) ? target : new.target, count, 0);
  };
}

function bindFunction(target: value, self: value, leading: value): value {
  const bound = boundClosure(target, self, leading);
  setFlag(bound, OBJECT_BOUND);
  const prototype = getPrototype(target);
  if (!sameBits(prototype, functionPrototype)) setPrototype(bound, prototype);
  const length = hasOwnKey(target, "length") ? target.length : 0;
  const remaining = toInteger(isNumber(length) ? length : 0) - denseLength(leading);
  defineOwn(bound, "length", remaining, CONFIGURABLE);
  if (remaining < 0) setFunctionLength(bound, 0);
  const name = target.name;
  setFunctionName(bound, concat("bound ", isString(name) ? name : ""));
  addProperty(bound, boundTarget, target, 0);
  return bound;
}
