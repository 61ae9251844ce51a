// What the console writes before an object's entries: its class, or the text of a function, error or wrapper.

function isInstanceQuietly(object: value, maker: value): boolean {
  try {
    return object instanceof maker;
  } catch {
    return false;
  }
}

/**
 * The name of the nearest constructor that made an object, or null for an object without a prototype.
 * @recursive
 */
function constructorNameOf(object: value): value {
  for (let at = object; !isNull(at); at = getPrototype(at)) {
    const own = getOwnProperty(at, "constructor");
    const maker = isUndefined(own) ? own : descriptorValue(own);
    if (isCallable(maker) && maker.name !== "" && isInstanceQuietly(object, maker)) return stringOfValue(maker.name);
  }
  const prototype = prototypeOf(object);
  if (isNull(prototype)) return null;
  return `${makerName(object)} <${constructorNameOf(prototype) ?? inspectWith(prototype, { customInspect: false, depth: -1 })}>`;
}

/** The object's Symbol.toStringTag, unless it is to be shown among the properties. */
function shownTagOf(how: Inspection, object: value): value {
  if (how.showHidden ? hasOwnKey(object, symToStringTag) : isOwnEnumerable(object, symToStringTag)) return "";
  try {
    const tag = object[symToStringTag];
    return isString(tag) ? tag : "";
  } catch {
    return "";
  }
}

/** Such as `Map(2)`, `Shape [Circle]` or `[Object: null prototype]`. */
function classHeading(name: value, tag: value, fallback: value, size: value): value {
  const heading = isNull(name) ? `[${fallback}${size}: null prototype]` : concat(name, size);
  if (tag === "" || tag === (name ?? fallback)) return heading;
  const qualified = !isNull(name) && matchesAt(flatten(tag), flatText(`.${name}`), tag.length - name.length - 1);
  return qualified ? concat(tag, size) : `${heading} [${tag}]`;
}

function tagSuffix(name: value, tag: value): value {
  return tag === "" || tag === name ? "" : ` [${tag}]`;
}

function functionHeading(f: value, name: value, tag: value): value {
  const flags = functionFlags(f);
  if ((flags & (FUNC_CLASS | FUNC_MIXIN)) === FUNC_CLASS && !isBuiltinFunction(f)) {
    const parent = isNull(name) ? "[null prototype]" : prototypeOf(f).name;
    const own = (hasOwnKey(f, "name") && f.name) || "(anonymous)";
    return `[class ${own}${tagSuffix("Function", name ?? "")}${tagSuffix(name, tag)}${parent ? ` extends ${parent}` : ""}]`;
  }
  const type = `${(flags & FUNC_ASYNC) !== 0 ? "Async" : ""}${(flags & FUNC_GENERATOR) !== 0 ? "Generator" : ""}Function`;
  const own = f.name;
  const title = own === "" ? " (anonymous)" : `: ${isString(own) ? own : inspectValue(own)}`;
  return `[${type}${isNull(name) ? " (null prototype)" : ""}${title}]${(name ?? type) === type ? "" : ` ${name}`}${tagSuffix(name, tag)}`;
}

function wrapperHeading(wrapper: value, name: value, tag: value): value {
  const primitive = slotOf(wrapper, 0);
  const type = isSymbol(primitive) ? "Symbol" : isBigInt(primitive) ? "BigInt" : builtinTag(wrapper);
  return `[${type}${name === type ? "" : ` (${name ?? "null prototype"})`}: ${inspectValue(primitive)}]${tagSuffix(name, tag)}`;
}

function regexpHeading(how: Inspection, regexp: value, name: value, tag: value): value {
  if (how.colors) refuse("printing a RegExp with colors");
  const heading = classHeading(name, tag, "RegExp", "");
  const text = regexpToString(isNull(name) ? copyRegExp(regexp) : regexp);
  return heading === "RegExp" ? text : `${heading} ${text}`;
}

function propertyQuietly(object: value, key: value): value {
  try {
    return object[key];
  } catch {
    return undefined;
  }
}

function dropKey(keys: value, key: value): void {
  const at = positionInList(keys, key);
  if (at >= 0) replaceElements(keys, denseLength(keys), at, 1, undefined);
}

function addOwnKey(keys: value, object: value, key: value): void {
  if (hasOwnKey(object, key) && positionInList(keys, key) < 0) arrayPush(keys, key);
}

/** Makes the first word of a stack name the error's class, where `name` does not. */
function stackWithClass(stack: value, name: value, heading: value): value {
  const text = flatten(stack);
  const word = flatten(name);
  const length = stringLength(word);
  const next = peekUnit(text, length);
  const leads =
    matchesAt(word, "Error", length - 5) && matchesAt(text, word, 0) && (next < 0 || next === 58 || next === 10);
  if (!leads) return stack;
  return concat(holdsText(heading, name) ? heading : `${heading} [${name}]`, textFrom(text, length));
}

/** An error's stack. It takes from `keys` what the stack already says, and adds the cause and inner errors. */
function errorStackHeading(how: Inspection, error: value, className: value, tag: value, keys: value): value {
  const own = propertyQuietly(error, "stack");
  let stack = own && isString(own) ? own : errorHeadline(error);
  if (own && !isString(own)) stack += `\n    ${inspectValue(own)}`;
  const message = propertyQuietly(error, "message");
  const name = propertyQuietly(error, "name") ?? "Error";
  if (!how.showHidden) {
    dropKey(keys, "stack");
    if (!isString(message) || holdsText(stack, message)) dropKey(keys, "message");
    if (!isString(name) || holdsText(stack, name)) dropKey(keys, "name");
  }
  addOwnKey(keys, error, "cause");
  if (isArray(propertyQuietly(error, "errors"))) addOwnKey(keys, error, "errors");
  if (isString(name)) stack = stackWithClass(stack, name, classHeading(className, tag, "Error", ""));
  const messageAt: i32 = isString(message) ? findText(stack, message, 0) : -1;
  const hasFrames = findText(stack, "\n    at", messageAt > 0 ? messageAt + stringLength(message) : 0) >= 0;
  return indentLines(hasFrames ? stack : `[${stack}]`, how.indentation);
}
