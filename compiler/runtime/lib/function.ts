// Function, and what all functions inherit.

// It is here for `instanceof` and `constructor`, but there is no compiler at run time.
defineConstructor(
  "Function",
  function (_body: value): value {
    refuse(isUndefined(new.target) ? "Function()" : "new Function()");
  },
  functionPrototype,
);

defineMethods(functionPrototype, {
  apply(self: value, list: value): value {
    requireCallable(this);
    if (!isNullish(list) && !isObject(list)) throwTypeError("CreateListFromArrayLike called on non-object");
    return apply(this, self, isNullish(list) ? [] : listFrom(list));
  },
  bind(self: value, ...leading: value[]): value {
    if (!isCallable(this)) throwTypeError("Bind must be called on a function");
    return bindFunction(this, self, leading);
  },
  call(self: value, first: value = undefined): value {
    if (argumentCount() === 2) return call1(this, self, first);
    return argumentCount() < 2 ? call0(this, self) : apply(this, self, opRest(1, argumentCount()));
  },
  toString(): value {
    if (!isCallable(this)) throwTypeError("Function.prototype.toString requires that 'this' be a Function");
    if (isProxy(this)) proxyTargetOf(this); // a stand-in refuses here
    return functionText(this) ?? refuse("Function.prototype.toString of a function without its source");
  },
});

/** V8 finds these two on the stack for a sloppy function. */
function checkSloppyFunction(f: value): void {
  if (!isCallable(f) || (functionFlags(f) & FUNC_SLOPPY) === 0) throwRestrictedProperty();
}

defineMethods(functionPrototype, {
  get arguments(): value {
    checkSloppyFunction(this);
    return refuse("Function.prototype.arguments");
  },
  set arguments(_v: value) {
    checkSloppyFunction(this);
  },
  get caller(): value {
    checkSloppyFunction(this);
    return refuse("Function.prototype.caller");
  },
  set caller(_v: value) {
    checkSloppyFunction(this);
  },
});
