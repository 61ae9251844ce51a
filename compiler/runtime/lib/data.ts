// A large literal of constants is compiled to JSON, as frontend/data.go explains.

/** What each such text was parsed to. A program only ever gets copies. */
let parsedData: value = newTable(2, 0);

function opData(json: value): value {
  const text = flatText(json);
  const known = findEntry(parsedData, text);
  if (known !== 0) return copyOfData(loadValue(known, ENTRY_VALUE));
  const parsed = parseJsonText(text, undefined);
  parsedData = addEntry(parsedData, text, parsed, 0);
  return copyOfData(parsed);
}

/**
 * Makes arrays and objects just as a literal would, so that they get the same shapes.
 * @recursive
 */
function copyOfData(original: value): value {
  if (isArray(original)) {
    const array = newArray(denseLength(original));
    for (let i: i32 = 0; i < denseLength(original); i++) {
      const item = elementAt(original, i);
      arrayPush(array, isObject(item) ? copyOfData(item) : item);
    }
    return array;
  }
  if (!isObject(original)) return original;
  const keys = enumerableKeys(original);
  const object = opObject(denseLength(keys));
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    const key = toKey(elementAt(keys, i));
    addProperty(object, key, copyOfData(ownValue(original, key)), PLAIN);
  }
  return object;
}
