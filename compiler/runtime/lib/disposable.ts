// DisposableStack and AsyncDisposableStack. The one slot of each is a list of resources and their
// dispose methods in turn, or undefined once the stack is disposed.

function stackClassName(kind: i32): value {
  return kind === KIND_DISPOSABLE_STACK ? "DisposableStack" : "AsyncDisposableStack";
}

function newResourceStack(kind: i32, prototype: value, resources: value): value {
  const stack = newInstance(kind, prototype, 1);
  setSlot(stack, 0, resources);
  return stack;
}

function resourcesOf(stack: value, kind: i32, method: value): value {
  checkReceiver(stack, kind, `${stackClassName(kind)}.prototype.${method}`);
  return slotOf(stack, 0);
}

function openResourcesOf(stack: value, kind: i32, method: value): value {
  const resources = resourcesOf(stack, kind, method);
  if (isUndefined(resources)) {
    const name = stackClassName(kind);
    throwError(
      referenceErrorPrototype,
      `Cannot call ${name}.prototype.${method} on an already-disposed DisposableStack`,
    );
  }
  return resources;
}

/** Marks a stack as disposed, and gives what it still has to dispose. */
function takeResources(stack: value, kind: i32, method: value): value {
  const resources = resourcesOf(stack, kind, method);
  setSlot(stack, 0, undefined);
  return resources ?? [];
}

function addResource(resources: value, resource: value, method: value): void {
  arrayPush(resources, resource);
  arrayPush(resources, method);
}

/** Adds an error to a list that holds the one in flight, if there is one. */
function noteFailure(failure: value, error: value): void {
  if (denseLength(failure) === 0) arrayPush(failure, error);
  else setElementAt(failure, 0, opSuppress(error, elementAt(failure, 0)));
}

function defineStackClass(kind: value, methods: value): value {
  const name = stackClassName(kind);
  const prototype = {};
  const create = function (): value {
    if (isUndefined(new.target)) throwTypeError(`Constructor ${name} requires 'new'`);
    return newResourceStack(kind, prototypeFor(new.target, prototype), []);
  };
  defineConstructor(name, create, prototype);
  defineMethods(prototype, methods);
  defineMethods(prototype, {
    use(resource: value): value {
      const resources = openResourcesOf(this, kind, "use");
      addResource(resources, resource, opDisposer(resource, kind === KIND_ASYNC_DISPOSABLE_STACK));
      return resource;
    },
    adopt(resource: value, release: value): value {
      const resources = openResourcesOf(this, kind, "adopt");
      requireCallable(release);
      addResource(resources, undefined, () => release(resource));
      return resource;
    },
    defer(release: value): void {
      const resources = openResourcesOf(this, kind, "defer");
      requireCallable(release);
      addResource(resources, undefined, release);
    },
    move(): value {
      openResourcesOf(this, kind, "move");
      return newResourceStack(kind, prototype, takeResources(this, kind, "move"));
    },
    get disposed(): value {
      return isUndefined(resourcesOf(this, kind, "disposed"));
    },
  });
  defineTag(prototype, name);
  return prototype;
}

const disposableStackPrototype: value = defineStackClass(KIND_DISPOSABLE_STACK, {
  dispose(): void {
    const resources = takeResources(this, KIND_DISPOSABLE_STACK, "dispose");
    const failure = newArray(0);
    for (let i: i32 = denseLength(resources) - 2; i >= 0; i -= 2) {
      try {
        if (!isUndefined(elementAt(resources, i + 1))) call0(elementAt(resources, i + 1), elementAt(resources, i));
      } catch (error) {
        noteFailure(failure, error);
      }
    }
    if (denseLength(failure) > 0) rethrow(elementAt(failure, 0));
  },
});
defineOwn(disposableStackPrototype, symDispose, disposableStackPrototype.dispose, HIDDEN);

const disposeAllAsync: value = async (stack: value): Promise<void> => {
  const resources = takeResources(stack, KIND_ASYNC_DISPOSABLE_STACK, "disposeAsync");
  const failure = newArray(0);
  let awaited = false;
  let skipped = false;
  for (let i: i32 = denseLength(resources) - 2; i >= 0; i -= 2) {
    try {
      if (isUndefined(elementAt(resources, i + 1))) skipped = true;
      else {
        const result = call0(elementAt(resources, i + 1), elementAt(resources, i));
        awaited = true;
        await result;
      }
    } catch (error) {
      noteFailure(failure, error);
    }
  }
  // A resource that is null still costs one turn, unless another has taken it.
  if (skipped && !awaited) await undefined;
  if (denseLength(failure) > 0) rethrow(elementAt(failure, 0));
};

const asyncStackPrototype: value = defineStackClass(KIND_ASYNC_DISPOSABLE_STACK, {
  disposeAsync(): value {
    return disposeAllAsync(this);
  },
});
defineOwn(asyncStackPrototype, symAsyncDispose, asyncStackPrototype.disposeAsync, HIDDEN);
