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
    if (!isBuiltinFunction(this)) refuse("Function.prototype.toString (a function as text)");
    const name = ownData(this, "name");
    return `function ${isString(name) && !holdsText(name, "bound ") ? name : ""}() { [native code] }`;
  },
});

defineAccessor(functionPrototype, "arguments", throwRestrictedProperty, throwRestrictedProperty, CONFIGURABLE);
defineAccessor(functionPrototype, "caller", throwRestrictedProperty, throwRestrictedProperty, CONFIGURABLE);
