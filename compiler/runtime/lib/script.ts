// What a program learns of its own file: as a script `module` and `require`, as a module `import.meta`.

/** The `module` of a program that is a script, or `undefined`. */
let scriptModule: value;

function opScriptStart(): value {
  const filename = programFilename();
  const module = { id: ".", path: ".", exports: {}, filename, loaded: false, children: [], paths: [] };
  const require: value = function require(name: value): value {
    return requireModule(toStringValue(name));
  };
  defineOwn(module, "require", require, HIDDEN);
  require.resolve = function resolve(): value {
    refuse("require.resolve");
  };
  require.main = module;
  addMissing(require, "extensions", "require.");
  addMissing(require, "cache", "require.");
  scriptModule = module;
  return [module.exports, require, module, filename, "."];
}

let importMeta: value;

function opImportMeta(): value {
  const filename = programFilename();
  const resolve = (): value => refuse("import.meta.resolve");
  importMeta ??= { __proto__: null, dirname: ".", filename, main: true, resolve, url: `file://${filename}` };
  return importMeta;
}

/** Node's loader takes so many jobs over one of its own modules. */
const IMPORT_ROUNDS = 10;

function checkImportOptions(options: value): void {
  if (!isObject(options)) throwTypeError("The second argument of import() must be an object");
  const attributes = options.with;
  if (isUndefined(attributes)) return;
  if (!isObject(attributes)) throwTypeError("The 'options.with' must be an object");
  const values = ownEnumerableValues(attributes, false);
  for (let i: i32 = 0; i < denseLength(values); i++) {
    if (!isString(elementAt(values, i))) throwTypeError("Import attribute values must be strings");
  }
  if (denseLength(values) > 0) refuse("import() with attributes");
}

const importLater: value = async (specifier: value, options: value): Promise<value> => {
  const name = toStringValue(specifier);
  if (!isUndefined(options)) checkImportOptions(options);
  const namespace = importModule(name);
  for (let i: i32 = 0; i < IMPORT_ROUNDS; i++) await undefined;
  return namespace;
};

function opImport(specifier: value, options: value): value {
  return importLater(specifier, options);
}

/** Which of the HINT_ kinds an error is of, by the engine's own wording, or zero. */
function hintKindOf(error: value): i32 {
  const message = hasKind(error, KIND_ERROR) ? ownValue(error, "message") : undefined;
  if (!isString(message)) return 0;
  if (prototypeOf(error) === referenceErrorPrototype)
    return holdsText(message, " is not defined") ? HINT_UNDECLARED : 0;
  if (prototypeOf(error) !== typeErrorPrototype || findText(message, "Cannot ", 0) !== 0) return 0;
  if (holdsText(message, " properties of ")) return holdsText(message, " properties of undefined") ? HINT_THIS : 0;
  return holdsText(message, " property ") && !holdsText(message, "define") ? HINT_WRITE : 0;
}

/** What to say after an uncaught error on a line where a script would have gone on, or else nothing. */
function scriptHint(error: value, line: i32): value {
  const hints = loadI32(PROGRAM_DATA, DESC_HINTS);
  if (!unsignedLess(line - 1, loadI32(hints, TEXT_LENGTH))) return "";
  const kind = hintKindOf(error) & loadU16(hints, TEXT_UNITS + ((line - 1) << 1));
  if (kind === 0) return "";
  let where = "a write that fails is ignored";
  if (kind === HINT_THIS) where = "`this` is never undefined";
  if (kind === HINT_UNDECLARED) where = "require and module exist, and a name needs no declaration to be assigned";
  return `Hint: this file is a module. It may be meant to run as a script (.cjs), where ${where}.\n`;
}
