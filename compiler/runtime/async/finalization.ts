// FinalizationRegistry. Its slots are its callback and its registrations. Each of those is a list: a
// weak reference to the target, the value to hand back, and one to the token, if there is one.

/** The registries that have registrations, which is all that keeps them alive. */
let waitingRegistries: value = newArray(0);
let collectionsAtLastCleanup: i32 = 0;

/**
 * V8 looks for dead targets only in its full collections, which a short program never has. So as not to
 * call back where Node would not, a run waits for `gc()`, or for this many of its own collections.
 */
const COLLECTIONS_PER_CLEANUP = 32;

function weakly(target: value): value {
  const ref = newCollection(KIND_WEAK_REF, null, TABLE_WEAK);
  addMember(ref, target);
  return ref;
}

/** Removes the registrations whose reference at a position gives `wanted`, and returns them. */
function takeRegistrations(registry: value, position: i32, wanted: value): value {
  const all = slotOf(registry, 1);
  const taken = newArray(0);
  const kept = newArray(0);
  for (let i: i32 = 0; i < denseLength(all); i++) {
    const ref = elementAt(elementAt(all, i), position);
    arrayPush(!isUndefined(ref) && sameBits(weakRefTarget(ref), wanted) ? taken : kept, elementAt(all, i));
  }
  setSlot(registry, 1, kept);
  return taken;
}

/** The event loop calls this, as a cleanup is a task of its own. It reports whether it called back. */
function cleanUpRegistries(): boolean {
  const due = askedToCollect || (!stressed && collections - collectionsAtLastCleanup >= COLLECTIONS_PER_CLEANUP);
  if (!due) return false;
  askedToCollect = false;
  collectionsAtLastCleanup = collections;
  const registries = waitingRegistries;
  waitingRegistries = newArray(0);
  let called = false;
  for (let i: i32 = 0; i < denseLength(registries); i++) {
    const registry = elementAt(registries, i);
    const dead = takeRegistrations(registry, 0, undefined);
    if (denseLength(slotOf(registry, 1)) > 0) arrayPush(waitingRegistries, registry);
    else clearFlag(registry, OBJECT_HANDLED);
    // V8 calls back for the newest registration first.
    for (let n = denseLength(dead) - 1; n >= 0; n--) {
      called = true;
      runCallback(slotOf(registry, 0), undefined, [elementAt(elementAt(dead, n), 1)]);
    }
  }
  return called;
}

function checkToken(token: value): void {
  if (!canBeHeldWeakly(token)) throwTypeError(`Invalid unregisterToken ('${describe(token)}')`);
}

const registryPrototype = newPrototype(objectPrototype);
defineConstructor(
  "FinalizationRegistry",
  function (callback: value): value {
    if (!isUndefined(new.target) && !isCallable(callback))
      throwTypeError("FinalizationRegistry: cleanup must be callable");
    const prototype = requiredPrototype(new.target, registryPrototype, "FinalizationRegistry");
    const registry = newInstance(KIND_FINALIZATION_REGISTRY, prototype, 2);
    setSlot(registry, 0, callback);
    setSlot(registry, 1, newArray(0));
    return registry;
  },
  registryPrototype,
);
defineMethods(registryPrototype, {
  register(target: value, held: value, token: value = undefined): void {
    const method = "FinalizationRegistry.prototype.register";
    checkReceiver(this, KIND_FINALIZATION_REGISTRY, method);
    if (!canBeHeldWeakly(target)) throwTypeError(`${method}: invalid target`);
    if (sameBits(target, held)) throwTypeError(`${method}: target and holdings must not be same`);
    if (!isUndefined(token)) checkToken(token);
    const registration = [weakly(target), held, isUndefined(token) ? token : weakly(token)];
    arrayPush(slotOf(this, 1), registration);
    // On a registry, this flag says that it is among those that wait.
    if (!hasFlag(this, OBJECT_HANDLED)) arrayPush(waitingRegistries, this);
    setFlag(this, OBJECT_HANDLED);
  },
  unregister(token: value): value {
    checkReceiver(this, KIND_FINALIZATION_REGISTRY, "FinalizationRegistry.prototype.unregister");
    checkToken(token);
    return denseLength(takeRegistrations(this, 2, token)) > 0;
  },
});
defineTag(registryPrototype, "FinalizationRegistry");
