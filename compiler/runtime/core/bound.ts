// Bound functions, which are closures over their target.

import {
  addProperty,
  apply,
  arrayPush,
  CONFIGURABLE,
  concat,
  construct,
  defineOwn,
  denseLength,
  elementAt,
  functionPrototype,
  isConstructor,
  isString,
  isUndefined,
  newArray,
  OBJECT_BOUND,
  opPrivateName,
  ownFlags,
  prototypeOf,
  setFlag,
  setFunctionLength,
  setFunctionName,
  setPrototype,
  toInteger,
} from "./index.ts";

export const boundTarget = opPrivateName("#target");

function joinArguments(leading: value, trailing: value): value {
  if (denseLength(leading) === 0) return trailing;
  const all = newArray(denseLength(leading) + denseLength(trailing));
  for (let i: i32 = 0; i < denseLength(leading); i++) arrayPush(all, elementAt(leading, i));
  for (let i: i32 = 0; i < denseLength(trailing); i++) arrayPush(all, elementAt(trailing, i));
  return all;
}

function boundClosure(target: value, self: value, leading: value): value {
  if (!isConstructor(target)) return (...rest: value[]): value => apply(target, self, joinArguments(leading, rest));
  return function bound(...rest: value[]): value {
    const list = joinArguments(leading, rest);
    if (isUndefined(new.target)) return apply(target, self, list);
    return construct(target, list, sameBits(new.target, bound) ? target : new.target);
  };
}

export function bindFunction(target: value, self: value, leading: value): value {
  const bound = boundClosure(target, self, leading);
  setFlag(bound, OBJECT_BOUND);
  if (!sameBits(prototypeOf(target), functionPrototype)) setPrototype(bound, prototypeOf(target));
  const length = ownFlags(target, "length") >= 0 ? target.length : 0;
  const remaining = toInteger(isNumber(length) ? length : 0) - denseLength(leading);
  defineOwn(bound, "length", remaining, CONFIGURABLE);
  if (remaining < 0) setFunctionLength(bound, 0);
  const name = target.name;
  setFunctionName(bound, concat("bound ", isString(name) ? name : ""));
  addProperty(bound, boundTarget, target, 0);
  return bound;
}
