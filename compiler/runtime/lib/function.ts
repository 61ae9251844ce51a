// Function, and what all functions inherit.

// It is here for `instanceof` and `constructor`, but there is no compiler at run time.
defineConstructor(
  "Function",
  function (_body: value): value {
    refuse(isUndefined(new.target) ? "Function()" : "new Function()");
  },
  functionPrototype,
);

setPrototype(generatorFunctionPrototype.constructor, functionPrototype.constructor);
setPrototype(asyncFunctionPrototype.constructor, functionPrototype.constructor);
setPrototype(asyncGeneratorFunctionPrototype.constructor, functionPrototype.constructor);

defineMethods(functionPrototype, {
  apply(self: value, list: value): value {
    requireCallable(this);
    if (!isNullish(list) && !isObject(list)) throwTypeError("CreateListFromArrayLike called on non-object");
    if (isNullish(list)) return invoke(this, self, 0);
    const isReady = isFastArray(list) && !hasHoles(list, 0, denseLength(list));
    return apply(this, self, isReady ? list : listFrom(list));
  },
  bind(self: value, ...leading: value[]): value {
    if (!isCallable(this)) throwTypeError("Bind must be called on a function");
    return bindFunction(this, self, leading);
  },
  call(self: value): value {
    requireCallable(this);
    const count = maxI32(0, argumentCount() - 1);
    for (let i: i32 = 0; i < count; i++) setArgument(i, argumentAt(i + 1));
    return invoke(this, self, count);
  },
  toString(): value {
    if (!isCallable(this)) throwTypeError("Function.prototype.toString requires that 'this' be a Function");
    if (isProxy(this)) proxyTargetOf(this); // a stand-in refuses here
    return functionText(this) ?? refuse("Function.prototype.toString of a function without its source");
  },
});

function checkSloppyFunction(f: value): void {
  const required = FUNC_SLOPPY | FUNC_CONSTRUCTOR;
  if (!isCallable(f) || (functionFlags(f) & required) !== required) throwRestrictedProperty();
}

/**
 * The `caller` or the `arguments` of a function. Both are null unless it is running, and so is a caller
 * that is strict. A call record holds neither a closure nor its arguments, so the other cases are refused.
 */
function nullOrRefused(f: value, property: value): value {
  checkSloppyFunction(f);
  let wasCallee = false;
  for (let at: ptr = stackTop() - 8; at >= SHADOW_STACK; at -= 8) {
    const record = loadI64(at, 0);
    if (toI32(record >>> 48) !== CALL_MARK) continue;
    const isSloppy = (loadI32(toI32(record), SITE_FLAGS) & FUNC_SLOPPY) !== 0;
    if (wasCallee && (isSloppy || property === "arguments")) refuse(`the ${property} property of a running function`);
    wasCallee = loadI32(toI32(record), SITE_INFO) === loadI32(f, FUNCTION_INFO);
  }
  if (wasCallee && property === "arguments") refuse("the arguments property of a running function");
  return null;
}

defineMethods(functionPrototype, {
  get arguments(): value {
    return nullOrRefused(this, "arguments");
  },
  set arguments(_v: value) {
    checkSloppyFunction(this);
  },
  get caller(): value {
    return nullOrRefused(this, "caller");
  },
  set caller(_v: value) {
    checkSloppyFunction(this);
  },
});
