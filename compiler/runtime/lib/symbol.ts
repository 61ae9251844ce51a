// Symbol, its registry, and the well-known symbols that only the library reads.

const symIsConcatSpreadable: value = newSymbol("Symbol.isConcatSpreadable");
const symMatch: value = newSymbol("Symbol.match");
const symMatchAll: value = newSymbol("Symbol.matchAll");
const symSearch: value = newSymbol("Symbol.search");
const symReplace: value = newSymbol("Symbol.replace");
const symSplit: value = newSymbol("Symbol.split");

const symbolRegistry: value = newObject(null);

function registeredSymbol(name: value): value {
  if (isUndefined(symbolRegistry[name])) {
    const symbol = newSymbol(name);
    markRegistered(symbol);
    symbolRegistry[name] = symbol;
  }
  return symbolRegistry[name];
}

const symbolConstructor: value = defineConstructor(
  "Symbol",
  function (description: value = undefined): value {
    if (!isUndefined(new.target)) throwTypeError("Symbol is not a constructor");
    return newSymbol(isUndefined(description) ? undefined : toStringValue(description));
  },
  symbolPrototype,
);

defineMethods(symbolConstructor, {
  for: (name: value) => registeredSymbol(toStringValue(name)),
  keyFor(symbol: value): value {
    if (!isSymbol(symbol)) throwTypeError(`${describe(symbol)} is not a symbol`);
    return isRegistered(symbol) ? symbolDescription(symbol) : undefined;
  },
});

defineValues(
  symbolConstructor,
  {
    asyncIterator: symAsyncIterator,
    hasInstance: symHasInstance,
    isConcatSpreadable: symIsConcatSpreadable,
    iterator: symIterator,
    match: symMatch,
    matchAll: symMatchAll,
    replace: symReplace,
    search: symSearch,
    species: symSpecies,
    split: symSplit,
    toPrimitive: symToPrimitive,
    toStringTag: symToStringTag,
    unscopables: symUnscopables,
    dispose: symDispose,
    asyncDispose: symAsyncDispose,
  },
  0,
);

defineTag(symbolPrototype, "Symbol");
defineMethods(symbolPrototype, {
  toString(): value {
    return symbolToString(thisPrimitive(this, KIND_SYMBOL, "Symbol", "toString"));
  },
  valueOf(): value {
    return thisPrimitive(this, KIND_SYMBOL, "Symbol", "valueOf");
  },
  get description(): value {
    return symbolDescription(thisPrimitive(this, KIND_SYMBOL, "Symbol", "description"));
  },
  [symToPrimitive](_hint: value): value {
    return thisPrimitive(this, KIND_SYMBOL, "Symbol", "valueOf");
  },
});
defineOwn(symbolPrototype, symToPrimitive, symbolPrototype[symToPrimitive], CONFIGURABLE);
