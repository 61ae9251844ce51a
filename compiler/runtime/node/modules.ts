// The modules that a program can import or require. frontend/imports.go lists the same names.

/** What `require` gives for each name, without its `node:`. */
const moduleValues: value = newObject(null);
const moduleNamespaces: value = newObject(null);

function defineModule(name: value, exported: value): void {
  moduleValues[name] = exported;
}

/** Gives an object members that Node has and Unwind lacks. The names have spaces between them. */
function defineLacking(object: value, holder: value, names: value): void {
  const keys = splitText(names, " ", F64_INFINITY);
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    const name = `${holder}.${elementAt(keys, i)}`;
    const refusal = (): void => refuse(name);
    defineAccessor(object, toKey(elementAt(keys, i)), refusal, refusal, ENUMERABLE | CONFIGURABLE);
  }
}

function bareModuleName(specifier: value): value {
  return matchesAt(flatten(specifier), "node:", 0) ? textFrom(specifier, 5) : specifier;
}

/** @upcall */
function requireModule(specifier: value): value {
  return moduleValues[bareModuleName(specifier)] ?? refuse(`Importing "${specifier}"`);
}

/** A module's namespace: its members and itself as `default`, in the order of their names. @upcall */
function importModule(specifier: value): value {
  const exported = requireModule(specifier);
  const name = bareModuleName(specifier);
  if (!isUndefined(moduleNamespaces[name])) return moduleNamespaces[name];
  const namespace = newInstance(KIND_MODULE, null, 0);
  const keys = enumerableKeys(exported);
  arrayPush(keys, "default");
  sortList(keys, undefined);
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    const key = elementAt(keys, i);
    if (key === "default") defineOwn(namespace, key, exported, ENUMERABLE);
    else if ((ownFlags(exported, key) & ACCESSOR) === 0) defineOwn(namespace, key, ownValue(exported, key), ENUMERABLE);
    else defineAccessor(namespace, key, () => exported[key], undefined, ENUMERABLE);
  }
  defineOwn(namespace, symToStringTag, "Module", 0);
  ordinaryPreventExtensions(namespace);
  moduleNamespaces[name] = namespace;
  return namespace;
}

/** What an import declaration binds: an export, or for an empty name the namespace. */
function opImportName(specifier: value, name: ptr): value {
  const namespace = importModule(specifier);
  const key = toKey(textToString(name));
  if (key === "") return namespace;
  if (!hasOwnKey(namespace, key)) {
    throwError(syntaxErrorPrototype, `The requested module '${specifier}' does not provide an export named '${key}'`);
  }
  return namespace[key];
}

defineModule("process", processObject);
defineModule("console", consoleObject);
