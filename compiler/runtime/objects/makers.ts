// V8 remembers which function made an object. Node prints that name when no `constructor` on the
// prototype chain gives one, so it is noted here in just the two cases where that can come about.

/** On a prototype that does not lead to Object.prototype: the name of the function that uses it. */
const makerOfHeirs = opPrivateName("#makerOfHeirs");
/** On an object that has lost its prototype: the name of its class. */
const formerMaker = opPrivateName("#formerMaker");

function isRootless(object: value): boolean {
  for (let at = object; !isNull(at); at = prototypeOf(at))
    if (sameBits(at, objectPrototype) || isProxy(at)) return false;
  return true;
}

function noteMakerName(object: value, key: value, maker: value): void {
  const name = isCallable(maker) && !isProxy(maker) ? ownData(maker, "name") : undefined;
  if (isString(name) && name !== "" && name !== "Object") defineOwn(object, key, name, HIDDEN);
}

function noteMakerOfHeirs(prototype: value, maker: value): void {
  if (isRootless(prototype)) noteMakerName(prototype, makerOfHeirs, maker);
}

function noteFormerMaker(object: value, nextPrototype: value): void {
  const prototype = prototypeOf(object);
  if (!hasKind(object, KIND_OBJECT) || isNull(prototype) || !isRootless(nextPrototype)) return;
  // A prototype was made by the engine, and not by the class that it inherits from.
  if (ownFlags(object, "constructor") < 0) noteMakerName(object, formerMaker, ownData(prototype, "constructor"));
}

function makerName(object: value): value {
  const prototype = prototypeOf(object);
  return ownData(object, formerMaker) ?? (isNull(prototype) ? undefined : ownData(prototype, makerOfHeirs)) ?? "Object";
}
