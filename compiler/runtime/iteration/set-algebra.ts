// The methods of Set that combine it with another set, or with anything that has `size`, `has` and `keys`.

interface SetLike {
  source: value;
  size: number;
  has: value;
  keys: value;
}

function readSetLike(self: value, other: value, method: value): SetLike {
  if (!hasKind(self, KIND_SET)) throwIncompatible(self, `Set.prototype.${method}`);
  if (!isObject(other)) throwTypeError(`Set.prototype.${method} argument must be an object`);
  const given = toNumber(other.size);
  if (!(given < 0 || given >= 0)) throwTypeError("The .size property is NaN");
  const size = toInteger(given);
  if (size < 0) throwRangeError(`'${size}' is an invalid size`);
  const has = other.has;
  if (!isCallable(has)) throwTypeError('string "has" is not a function');
  const keys = other.keys;
  if (!isCallable(keys)) throwTypeError('string "keys" is not a function');
  return { source: other, size, has, keys };
}

function setLikeHas(other: SetLike, v: value): boolean {
  return opTruthy(call1(other.has, other.source, v));
}

function setLikeMembers(other: SetLike): value {
  const iterator = call0(other.keys, other.source);
  if (!isObject(iterator)) throwTypeError("Result of the keys method is not an object");
  return iteratorRecord(iterator);
}

function membersOf(set: value): value {
  return newIteration(WALK_BUILTIN, iterateCollection(set, ITERATE_KEYS), undefined);
}

function emptySet(): value {
  return newCollection(KIND_SET, setPrototypeObject, 0);
}

function addAll(set: value, members: value): value {
  for (let v = opIterNext(members); !isHole(v); v = opIterNext(members)) addMember(set, v);
  return set;
}

/** Whether some member of `self` is in `other`, or if `present` is false, is not. */
function someOwnMember(self: value, other: SetLike, present: boolean): boolean {
  const members = membersOf(self);
  for (let v = opIterNext(members); !isHole(v); v = opIterNext(members)) {
    if (setLikeHas(other, v) ? present : !present) return true;
  }
  return false;
}

/** Whether some member of `other` is in `self`, or if `present` is false, is not. */
function someOtherMember(self: value, other: SetLike, present: boolean): boolean {
  const members = setLikeMembers(other);
  for (let v = opIterNext(members); !isHole(v); v = opIterNext(members)) {
    if (lookUp(self, v) !== 0 ? !present : present) continue;
    opIterClose(members);
    return true;
  }
  return false;
}

defineMethods(setPrototypeObject, {
  union(argument: value): value {
    const members = setLikeMembers(readSetLike(this, argument, "union"));
    return addAll(addAll(emptySet(), membersOf(this)), members);
  },
  intersection(argument: value): value {
    const other = readSetLike(this, argument, "intersection");
    const result = emptySet();
    const smaller = sizeOf(this) <= other.size;
    const members = smaller ? membersOf(this) : setLikeMembers(other);
    for (let v = opIterNext(members); !isHole(v); v = opIterNext(members)) {
      if (smaller ? setLikeHas(other, v) : lookUp(this, v) !== 0) addMember(result, v);
    }
    return result;
  },
  difference(argument: value): value {
    const other = readSetLike(this, argument, "difference");
    const result = addAll(emptySet(), membersOf(this));
    const smaller = sizeOf(this) <= other.size;
    const members = smaller ? membersOf(result) : setLikeMembers(other);
    for (let v = opIterNext(members); !isHole(v); v = opIterNext(members)) {
      if (!smaller || setLikeHas(other, v)) deleteEntry(result, v);
    }
    return result;
  },
  symmetricDifference(argument: value): value {
    const members = setLikeMembers(readSetLike(this, argument, "symmetricDifference"));
    const result = addAll(emptySet(), membersOf(this));
    for (let v = opIterNext(members); !isHole(v); v = opIterNext(members)) {
      if (lookUp(this, v) !== 0) deleteEntry(result, v);
      else addMember(result, v);
    }
    return result;
  },
  isSubsetOf(argument: value): value {
    const other = readSetLike(this, argument, "isSubsetOf");
    return sizeOf(this) <= other.size && !someOwnMember(this, other, false);
  },
  isSupersetOf(argument: value): value {
    const other = readSetLike(this, argument, "isSupersetOf");
    return sizeOf(this) >= other.size && !someOtherMember(this, other, false);
  },
  isDisjointFrom(argument: value): value {
    const other = readSetLike(this, argument, "isDisjointFrom");
    return sizeOf(this) <= other.size ? !someOwnMember(this, other, true) : !someOtherMember(this, other, true);
  },
});
