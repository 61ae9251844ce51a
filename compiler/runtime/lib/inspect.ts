// Values as Node's console shows them. `level` counts the objects around the one that is being shown.

const symCustomInspect: value = registeredSymbol("nodejs.util.inspect.custom");

function inspectValue(v: value): value {
  return inspectWith(v, undefined);
}

/** What Node prints for an exception that nothing caught. */
function inspectUncaught(v: value): value {
  return isString(v) ? v : inspectValue(v);
}

/** Inspects with the options of Node's util.inspect. */
function inspectWith(v: value, options: value): value {
  const how: Inspection = {
    depth: 2,
    showHidden: false,
    showProxy: false,
    colors: false,
    customInspect: true,
    maxArrayLength: 100,
    maxStringLength: 10000,
    breakLength: 80,
    compact: 3,
    sorted: false,
    getters: false,
    indentation: 0,
    deepest: 0,
    open: [],
    circular: [],
  };
  if (isObject(options)) applyInspectOptions(how, options);
  return formatValue(how, v, 0);
}

function applyInspectOptions(how: value, options: value): void {
  for (const name in options) {
    const given = options[name];
    const limit = holdsText(" depth maxArrayLength maxStringLength ", ` ${name} `);
    if ((given && name === "numericSeparator") || (name === "compact" && given === true)) {
      refuse(`the inspection option ${name}`);
    } else if (limit) how[name] = given ?? F64_INFINITY;
    else if (holdsText(" showHidden showProxy colors customInspect breakLength compact sorted getters ", ` ${name} `))
      how[name] = given;
  }
}

/** What the object's own inspection method gives, or the object if it has none. */
function customInspection(how: Inspection, object: value, receiver: value, level: i32): value {
  const method = how.customInspect ? object[symCustomInspect] : undefined;
  if (!isCallable(method) || ownData(object, "constructor")?.prototype === object) return receiver;
  const { indentation: _indentation, deepest: _deepest, open: _open, circular: _circular, ...options } = how as value;
  options.stylize = (text: value, style: value): value => {
    const color = ownData(styleColors, toKey(style));
    return isUndefined(color) ? text : styled(how, text, color);
  };
  return call3(method, receiver, how.depth === F64_INFINITY ? null : how.depth - level, options, inspectFunction);
}

const styleColors: value = {
  special: COLOR_SPECIAL,
  number: COLOR_NUMBER,
  bigint: COLOR_NUMBER,
  boolean: COLOR_NUMBER,
  undefined: COLOR_ABSENT,
  null: COLOR_BOLD,
  string: COLOR_STRING,
  symbol: COLOR_STRING,
  date: COLOR_DATE,
};

/** Node's util.inspect, which also takes showHidden, depth and colors one after another. */
const inspectFunction: value = function inspect(v: value, options: value, ...older: value[]): value {
  const given: value = {};
  if (!isUndefined(older[0])) given.depth = older[0];
  if (!isUndefined(older[1])) given.colors = older[1];
  return inspectWith(v, isBoolean(options) ? { ...given, showHidden: options } : { ...given, ...options });
};
inspectFunction.custom = symCustomInspect;

/** @recursive */
function formatValue(how: Inspection, v: value, level: i32): value {
  if (!isObject(v)) return formatPrimitive(how, v);
  if (how.showProxy && isProxy(v) && !isNull(proxyTargetOf(v))) return formatProxy(how, v, level);
  // A proxy is shown as its target, so that no trap runs.
  let target = v;
  let proxies: i32 = 0;
  for (; isProxy(target); proxies++) target = proxyTargetOf(target);
  if (isNull(target)) return insideProxies(how, styled(how, "<Revoked Proxy>", COLOR_SPECIAL), proxies - 1);
  const custom = customInspection(how, target, v, level);
  if (custom !== v) return isString(custom) ? indentLines(custom, how.indentation) : formatValue(how, custom, level);
  return insideProxies(
    how,
    formatUnlessCircular(how, target, level),
    positionInList(how.open, target) < 0 ? proxies : 0,
  );
}

function insideProxies(how: Inspection, text: value, proxies: i32): value {
  let wrapped = text;
  for (let i: i32 = 0; i < proxies; i++) {
    wrapped = `${styled(how, "Proxy(", COLOR_SPECIAL)}${wrapped}${styled(how, ")", COLOR_SPECIAL)}`;
  }
  return wrapped;
}

function formatProxy(how: Inspection, proxy: value, level: i32): value {
  if (level > how.depth) return styled(how, "Proxy [Array]", COLOR_SPECIAL);
  const parts = [
    formatInner(how, proxyTargetOf(proxy), level + 1),
    formatInner(how, ownValue(proxy, proxyHandler), level + 1),
  ];
  return layOut(how, parts, "", "Proxy [", parts, level + 1);
}

function formatUnlessCircular(how: Inspection, v: value, level: i32): value {
  if (v === globalObject || v === processObject || v === consoleObject) refuse(`printing ${v[symToStringTag]}`);
  if (hasKind(v, KIND_TIMER)) refuse("printing a timer");
  if (positionInList(how.open, v) < 0) return formatObject(how, v, level);
  if (positionInList(how.circular, v) < 0) arrayPush(how.circular, v);
  return styled(how, `[Circular *${positionInList(how.circular, v) + 1}]`, COLOR_SPECIAL);
}

function formatInner(how: Inspection, v: value, level: i32): value {
  how.indentation += 2;
  const text = formatValue(how, v, level);
  how.indentation -= 2;
  return text;
}

function formatOwnValue(how: Inspection, object: value, key: value, level: i32): value {
  const own = getOwnProperty(object, key);
  if (isDataDescriptor(own)) return formatInner(how, descriptorValue(own), level);
  if (isUndefined(ownGetter(object, key) ?? ownSetter(object, key))) return formatPrimitive(how, undefined);
  if (isUndefined(ownGetter(object, key))) return styled(how, "[Setter]", COLOR_SPECIAL);
  const settable = !isUndefined(ownSetter(object, key));
  const label = settable ? "[Getter/Setter" : "[Getter";
  if (how.getters !== true && how.getters !== (settable ? "set" : "get"))
    return styled(how, `${label}]`, COLOR_SPECIAL);
  try {
    const v = call0(ownGetter(object, key), object);
    if (isObject(v) && !isCallable(v))
      return `${styled(how, `${label}]`, COLOR_SPECIAL)} ${formatInner(how, v, level)}`;
    return `${styled(how, `${label}:`, COLOR_SPECIAL)} ${formatInner(how, v, level)}${styled(how, "]", COLOR_SPECIAL)}`;
  } catch (error) {
    const threw = `<Inspection threw (${formatInner(how, error, level)})>`;
    return `${styled(how, `${label}:`, COLOR_SPECIAL)} ${threw}${styled(how, "]", COLOR_SPECIAL)}`;
  }
}

function isPlainName(text: value): boolean {
  for (let i: i32 = 0; i < stringLength(text); i++)
    if (digitValue(unitAt(text, i)) > 35 && unitAt(text, i) !== 95) return false;
  return stringLength(text) > 0 && !isDigitUnit(unitAt(text, 0));
}

function formatProperty(how: Inspection, object: value, key: value, level: i32): value {
  let name = keyToValue(key);
  if (isSymbol(key)) name = styled(how, escapedText(symbolToString(key), 39), COLOR_STRING);
  else if (!isPlainName(flatten(name))) name = styled(how, quotedText(name), COLOR_STRING);
  else if (name === "__proto__") name = "['__proto__']";
  return `${isOwnEnumerable(object, key) ? name : `[${name}]`}: ${formatOwnValue(how, object, key, level)}`;
}

function noteOmitted(entries: value, count: f64): void {
  if (count > 0) arrayPush(entries, `... ${counted(count, "more item")}`);
}

function addElements(how: Inspection, entries: value, array: value, level: i32): void {
  const length = arrayLength(array);
  let present: value;
  let cursor: i32 = 0;
  let index: f64 = 0;
  while (index < length && denseLength(entries) < how.maxArrayLength) {
    if (hasOwnKey(array, index)) {
      arrayPush(entries, formatOwnValue(how, array, index++, level));
      continue;
    }
    present ??= ownKeys(array, KEYS_STRINGS);
    while (isNumber(present[cursor]) && present[cursor] <= index) cursor++;
    const next: f64 = isNumber(present[cursor]) ? present[cursor] : length;
    arrayPush(entries, styled(how, `<${counted(next - index, "empty item")}>`, COLOR_ABSENT));
    index = next;
  }
  noteOmitted(entries, length - index);
}

function isCollectionIterator(v: value): boolean {
  return hasKind(v, KIND_MAP_ITERATOR) || hasKind(v, KIND_SET_ITERATOR);
}

function addCollection(how: Inspection, entries: value, object: value, level: i32): void {
  const iterator = isCollectionIterator(object);
  const pairs = iterator ? iteratorEntries(object) : collectionEntries(object);
  const mode: i32 = iterator ? iteratorMode(object) : ITERATE_KEYS;
  const count = denseLength(pairs) / 2;
  for (let i: i32 = 0; i < count && i < how.maxArrayLength; i++) {
    const key = elementAt(pairs, 2 * i);
    const item = hasKind(object, KIND_SET_ITERATOR) ? key : elementAt(pairs, 2 * i + 1);
    let entry = formatInner(how, mode === ITERATE_VALUES ? item : key, level);
    if (hasKind(object, KIND_MAP)) entry += ` => ${formatInner(how, item, level)}`;
    else if (mode === ITERATE_ENTRIES) {
      const pair = [entry, formatInner(how, item, level)];
      how.indentation += 2;
      entry = layOut(how, pair, "", "[", pair, level);
      how.indentation -= 2;
    }
    arrayPush(entries, entry);
  }
  noteOmitted(entries, count - denseLength(entries));
}

function hasOpaqueContents(object: value): boolean {
  return hasKind(object, KIND_WEAK_MAP) || hasKind(object, KIND_WEAK_SET) || hasKind(object, KIND_PROMISE);
}

/** What an object is called if it has no prototype to say so. */
function kindName(object: value): value {
  if (hasKind(object, KIND_MAP) || hasKind(object, KIND_WEAK_MAP)) return hasKind(object, KIND_MAP) ? "Map" : "WeakMap";
  if (hasKind(object, KIND_SET) || hasKind(object, KIND_WEAK_SET)) return hasKind(object, KIND_SET) ? "Set" : "WeakSet";
  return hasKind(object, KIND_PROMISE) ? "Promise" : makerName(object);
}

/** Whether an object has been given a prototype that hides its kind, such as one that cannot iterate. */
function showsAsPlain(object: value): boolean {
  const typed = hasKind(object, KIND_TYPED_ARRAY);
  if (hasOpaqueContents(object) || (isBinary(object) && !typed)) return constructorNameOf(object) === "Object";
  const listed = isArray(object) || typed || hasKind(object, KIND_MAP) || hasKind(object, KIND_SET);
  return listed && !(symIterator in object) && !isNull(constructorNameOf(object));
}

/** The entries that are not properties: elements, members and state. */
function contentsOf(how: Inspection, object: value, level: i32): value {
  const entries = newArray(0);
  if (showsAsPlain(object)) return entries;
  if (isArray(object)) addElements(how, entries, object, level);
  else if (isBinary(object)) addBinaryContents(how, entries, object, level);
  else if (hasKind(object, KIND_MAP) || hasKind(object, KIND_SET) || isCollectionIterator(object)) {
    addCollection(how, entries, object, level);
  } else if (hasKind(object, KIND_WEAK_MAP) || hasKind(object, KIND_WEAK_SET)) {
    if (how.showHidden) refuse("printing the members of a WeakMap or WeakSet");
    arrayPush(entries, styled(how, "<items unknown>", COLOR_SPECIAL));
  } else if (hasKind(object, KIND_PROMISE)) {
    const state = promiseState(object);
    const result =
      state === PENDING ? styled(how, "<pending>", COLOR_SPECIAL) : formatInner(how, promiseResult(object), level);
    arrayPush(entries, state === REJECTED ? `${styled(how, "<rejected>", COLOR_SPECIAL)} ${result}` : result);
  }
  return entries;
}

/** Whether a prototype belongs to a built-in class. */
function isBuiltinPrototype(object: value): boolean {
  const maker = ownData(object, "constructor");
  return isCallable(maker) && isBuiltinFunction(maker);
}

/** For showHidden: what is not a method on the nearest three prototypes of a program's own. */
function addInherited(how: Inspection, entries: value, object: value, level: i32): void {
  const named = ownKeys(object, KEYS_STRINGS | KEYS_SYMBOLS);
  let at = prototypeOf(object);
  for (let n: i32 = 0; n < 3 && !isNull(at) && !isBuiltinPrototype(at); n++) {
    const keys = ownKeys(at, KEYS_STRINGS | KEYS_SYMBOLS);
    for (let i: i32 = 0; i < denseLength(keys); i++) {
      const key = elementAt(keys, i);
      if (key === "constructor" || positionInList(named, key) >= 0) continue;
      arrayPush(named, key);
      if (!isCallable(ownData(at, key))) arrayPush(entries, formatProperty(how, at, key, level));
    }
    at = prototypeOf(at);
  }
}

/** How many elements or members an object has, or -1 if it is not a collection. */
function collectionSize(object: value): f64 {
  if (showsAsPlain(object)) return -1;
  if (isArray(object)) return arrayLength(object);
  if (hasKind(object, KIND_TYPED_ARRAY)) return typedLength(object);
  return hasKind(object, KIND_MAP) || hasKind(object, KIND_SET)
    ? toF64(denseLength(collectionEntries(object)) / 2)
    : -1;
}

function openingBracket(object: value, name: value, tag: value, size: f64): value {
  if (name === "Object" && hasKind(object, KIND_ARGUMENTS)) return "[Arguments] {";
  if (isArray(object) && size >= 0)
    return name === "Array" && tag === "" ? "[" : `${classHeading(name, tag, "Array", `(${size})`)} [`;
  if (isBinary(object) && !showsAsPlain(object)) {
    return `${classHeading(name, tag, binaryClassName(object), size < 0 ? "" : `(${size})`)} ${size < 0 ? "{" : "["}`;
  }
  if (isCollectionIterator(object)) {
    const type = hasKind(object, KIND_MAP_ITERATOR) ? "Map" : "Set";
    return `[${type} ${iteratorMode(object) === ITERATE_ENTRIES ? "Entries" : "Iterator"}] {`;
  }
  const fallback = kindName(object);
  if (hasKind(object, KIND_MODULE)) return "[Module: null prototype] {";
  return name === "Object" && tag === "" ? "{" : `${classHeading(name, tag, fallback, size < 0 ? "" : `(${size})`)} {`;
}

/** Whether an object shows something between its brackets even without properties. */
function alwaysHasContents(how: Inspection, object: value): boolean {
  if (isBinary(object) && !showsAsPlain(object)) return how.showHidden || !hasKind(object, KIND_TYPED_ARRAY);
  return (hasOpaqueContents(object) && !showsAsPlain(object)) || isCollectionIterator(object);
}

function formatObject(how: Inspection, object: value, level: i32): value {
  let name = constructorNameOf(object);
  if (level > how.depth && !isNull(name) && findText(name, "Object <", 0) === 0) name = "Object <Complex prototype>";
  const tag = shownTagOf(how, object);
  let which: i32 = KEYS_STRINGS | KEYS_SYMBOLS;
  if (!how.showHidden) which |= KEYS_ENUMERABLE;
  const listed = (isArray(object) || hasKind(object, KIND_TYPED_ARRAY)) && !showsAsPlain(object);
  if (listed || hasKind(object, KIND_STRING)) which |= KEYS_NO_INDICES;
  const keys = ownKeys(object, which);
  const inherited = newArray(0);
  if (how.showHidden && level <= how.depth) {
    arrayPush(how.open, object);
    addInherited(how, inherited, object, level);
    dropLastElement(how.open);
  }

  let base = "";
  if (isCallable(object)) base = functionHeading(object, name, tag);
  else if (name !== "Object" && hasKind(object, KIND_REGEXP)) base = regexpHeading(how, object, name, tag);
  else if (name !== "Object" && hasKind(object, KIND_DATE)) base = dateHeading(object, name, tag);
  else if (name !== "Object" && isPrimitiveWrapper(object)) base = wrapperHeading(object, name, tag);
  else if (name !== "Object" && (hasKind(object, KIND_ERROR) || inheritsFrom(object, errorPrototype))) {
    base = errorStackHeading(how, object, name, tag, keys);
  }
  const size = collectionSize(object);
  const bracket = base === "" ? openingBracket(object, name, tag, size) : "{";
  if (denseLength(keys) + denseLength(inherited) === 0 && size <= 0 && !alwaysHasContents(how, object)) {
    if (base === "") return concat(bracket, listed ? "]" : "}");
    if (isPrimitiveWrapper(object)) return styled(how, base, primitiveColor(slotOf(object, 0)));
    if (hasKind(object, KIND_DATE)) return styled(how, base, COLOR_DATE);
    return isCallable(object) ? styled(how, base, COLOR_SPECIAL) : base;
  }
  if (isShownByArray(how, object) && denseLength(keys) === 0) {
    return `${bracket} [byteLength]: ${formatPrimitive(how, object.byteLength)} }`;
  }
  if (level > how.depth) {
    if (base !== "" && hasKind(object, KIND_REGEXP)) return base;
    const heading = classHeading(name, tag, makerName(object), "");
    return styled(how, isNull(name) ? heading : `[${heading}]`, COLOR_SPECIAL);
  }

  const entries = entriesOf(how, object, keys, level + 1);
  copyElements(entries, denseLength(entries), inherited, 0, denseLength(inherited), true);
  const reference = positionInList(how.circular, object) + 1;
  if (reference > 0) base = styled(how, `<ref *${reference}>`, COLOR_SPECIAL) + (base === "" ? "" : ` ${base}`);
  return layOut(how, entries, base, bracket, listed ? object : undefined, level + 1);
}

function entriesOf(how: Inspection, object: value, keys: value, level: i32): value {
  arrayPush(how.open, object);
  how.deepest = level;
  const entries = contentsOf(how, object, level);
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    if (hasOwnKey(object, elementAt(keys, i)))
      arrayPush(entries, formatProperty(how, object, elementAt(keys, i), level));
  }
  dropLastElement(how.open);
  if (how.sorted && !isArray(object) && !hasKind(object, KIND_TYPED_ARRAY))
    sortList(entries, isCallable(how.sorted) ? how.sorted : undefined);
  return entries;
}
