// A symbol is a vector that holds its description. The key of a #private member is one too.

import { concat, hasFlag, isSymbol, isUndefined, rawVector, setFlag, setVectorAt, vectorAt } from "./index.ts";

const SYMBOL_PRIVATE = 1;
const SYMBOL_REGISTERED = 2;

export function newSymbol(description: value): value {
  const cell = rawVector(1);
  setVectorAt(cell, 0, description);
  return makeValue(TAG_SYMBOL, address(cell));
}

export function symbolDescription(symbol: value): value {
  return vectorAt(symbol, 0);
}

export function symbolToString(symbol: value): value {
  const description = symbolDescription(symbol);
  if (hasFlag(symbol, SYMBOL_PRIVATE)) return description;
  return isUndefined(description) ? "Symbol()" : concat(concat("Symbol(", description), ")");
}

export function markRegistered(symbol: value): void {
  setFlag(symbol, SYMBOL_REGISTERED);
}

export function isRegistered(symbol: value): boolean {
  return hasFlag(symbol, SYMBOL_REGISTERED);
}

export function opPrivateName(description: value): value {
  const symbol = newSymbol(description);
  setFlag(symbol, SYMBOL_PRIVATE);
  return symbol;
}

export function isPrivateName(key: value): boolean {
  return isSymbol(key) && hasFlag(key, SYMBOL_PRIVATE);
}

export const symIterator = newSymbol("Symbol.iterator");
export const symAsyncIterator = newSymbol("Symbol.asyncIterator");
export const symHasInstance = newSymbol("Symbol.hasInstance");
export const symToPrimitive = newSymbol("Symbol.toPrimitive");
export const symToStringTag = newSymbol("Symbol.toStringTag");
export const symDispose = newSymbol("Symbol.dispose");
export const symAsyncDispose = newSymbol("Symbol.asyncDispose");
export const symSpecies = newSymbol("Symbol.species");
