// console.table. A column is a list of its heading and its cells, with holes where a row has nothing.

function cellText(v: value): value {
  const crowded = isObject(v) && !isCallable(v) && !isArray(v) && denseLength(enumerableKeys(v)) > 2;
  return inspectWith(v, { depth: crowded ? -1 : 0, maxArrayLength: 3, breakLength: F64_INFINITY });
}

function collectionColumns(data: value): value {
  const iterator = isCollectionIterator(data);
  const pairs = iterator ? iteratorEntries(data) : collectionEntries(data);
  const mode: i32 = iterator ? iteratorMode(data) : ITERATE_ENTRIES;
  const map = hasKind(data, KIND_MAP) || hasKind(data, KIND_MAP_ITERATOR);
  const indices = ["(iteration index)"];
  const keys = ["Key"];
  const items = ["Values"];
  for (let i: i32 = 0; i < denseLength(pairs); i += 2) {
    arrayPush(indices, integerToString(i / 2));
    arrayPush(keys, cellText(elementAt(pairs, i)));
    arrayPush(items, map && mode !== ITERATE_KEYS ? cellText(elementAt(pairs, i + 1)) : lastElement(keys));
  }
  return map && mode === ITERATE_ENTRIES ? [indices, keys, items] : [indices, items];
}

function propertyColumns(data: value, chosen: value): value {
  const rows = enumerableKeys(data);
  const indices = ["(index)"];
  const named = newObject(null);
  const primitives = ["Values"];
  for (let i: i32 = 0; i < denseLength(rows); i++) {
    const row = getProperty(data, elementAt(rows, i));
    arrayPush(indices, keyToValue(elementAt(rows, i)));
    if (isUndefined(chosen) && !isObject(row)) {
      primitives[i + 1] = cellText(row);
      continue;
    }
    const names = chosen ?? enumerableKeys(row);
    for (let n: i32 = 0; n < names.length; n++) {
      const key = toKey(names[n]);
      named[key] ??= [keyToValue(key)];
      if (isObject(row) && hasOwnKey(row, key)) named[key][i + 1] = cellText(row[key]);
    }
  }
  const columns = [indices];
  for (const key in named) arrayPush(columns, named[key]);
  if (primitives.length > 1) arrayPush(columns, primitives);
  return columns;
}

function tableText(data: value, chosen: value): value {
  const collection = hasKind(data, KIND_MAP) || hasKind(data, KIND_SET) || isCollectionIterator(data);
  const columns = collection ? collectionColumns(data) : propertyColumns(data, chosen);
  const height: i32 = columns[0].length;
  const lines = newArray(height);
  const rules = newArray(0);
  for (let row: i32 = 0; row < height; row++) arrayPush(lines, "│");
  for (let n: i32 = 0; n < denseLength(columns); n++) {
    const column = elementAt(columns, n);
    let width: i32 = 0;
    for (let row: i32 = 0; row < height; row++) width = maxI32(width, displayWidth(column[row] ?? ""));
    for (let row: i32 = 0; row < height; row++) {
      const cell = column[row] ?? "";
      lines[row] += ` ${cell}${fillText(" ", width - displayWidth(cell))} │`;
    }
    arrayPush(rules, fillText("─", width + 2));
  }
  lines[0] += `\n├${joinTexts(rules, "┼")}┤`;
  return `┌${joinTexts(rules, "┬")}┐\n${joinTexts(lines, "\n")}\n└${joinTexts(rules, "┴")}┘`;
}
