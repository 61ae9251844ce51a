// A symbol is a vector that holds its description. The key of a #private member is one too.

const SYMBOL_PRIVATE = 1;
const SYMBOL_REGISTERED = 2;

function newSymbol(description: value): value {
  const cell = rawVector(1);
  setVectorAt(cell, 0, description);
  return makeValue(TAG_SYMBOL, address(cell));
}

function symbolDescription(symbol: value): value {
  return vectorAt(symbol, 0);
}

function symbolToString(symbol: value): value {
  const description = symbolDescription(symbol);
  if (hasFlag(symbol, SYMBOL_PRIVATE)) return description;
  return isUndefined(description) ? "Symbol()" : concat(concat("Symbol(", description), ")");
}

function markRegistered(symbol: value): void {
  setFlag(symbol, SYMBOL_REGISTERED);
}

function isRegistered(symbol: value): boolean {
  return hasFlag(symbol, SYMBOL_REGISTERED);
}

function opPrivateName(description: value): value {
  const symbol = newSymbol(description);
  setFlag(symbol, SYMBOL_PRIVATE);
  return symbol;
}

function isPrivateName(key: value): boolean {
  return isSymbol(key) && hasFlag(key, SYMBOL_PRIVATE);
}

const symIterator = newSymbol("Symbol.iterator");
const symAsyncIterator = newSymbol("Symbol.asyncIterator");
const symHasInstance = newSymbol("Symbol.hasInstance");
const symToPrimitive = newSymbol("Symbol.toPrimitive");
const symToStringTag = newSymbol("Symbol.toStringTag");
const symDispose = newSymbol("Symbol.dispose");
const symAsyncDispose = newSymbol("Symbol.asyncDispose");
const symSpecies = newSymbol("Symbol.species");
