// What Node's web classes share. Their instances keep their state under one private name, so that it
// shows nowhere and so that a method can tell its own class's objects.

const stateKey: value = opPrivateName("state");

function giveState(object: value, type: value, state: value): void {
  const states = ownData(object, stateKey) ?? newObject(null);
  states[type] = state;
  defineOwn(object, stateKey, states, HIDDEN);
}

function findState(object: value, type: value): value {
  return isObject(object) ? ownData(object, stateKey)?.[type] : undefined;
}

function stateOf(object: value, type: value): value {
  const state = findState(object, type);
  if (isUndefined(state))
    throwCodedError(typeErrorPrototype, "ERR_INVALID_THIS", `Value of "this" must be of type ${type}`);
  return state;
}

/** Makes a class global. The web's classes have a tag, and members that are enumerable. */
function defineWebClass(maker: value): void {
  const { prototype } = maker;
  const keys = ownKeys(prototype, KEYS_STRINGS);
  for (let i: i32 = 1; i < denseLength(keys); i++) {
    const flags = ownFlags(prototype, elementAt(keys, i));
    defineOwn(prototype, elementAt(keys, i), loadValue(foundAt, 0), flags | ENUMERABLE);
  }
  defineTag(prototype, maker.name);
  defineGlobal(maker.name, maker);
}

/** Gives a class a getter for each of some fields of its state. The names have spaces between them. */
function defineStateGetters(maker: value, names: value): void {
  const keys = splitText(names, " ", F64_INFINITY);
  for (let i: i32 = 0; i < denseLength(keys); i++) {
    const key = elementAt(keys, i);
    const type = maker.name;
    defineMethods(maker.prototype, {
      get [key](): value {
        return stateOf(this, type)[key];
      },
    });
  }
}

/** How those classes print: their name, and then an object of the fields that they choose to show. */
function inspectFields(object: value, fields: value, depth: value, options: value): value {
  const name = object.constructor.name;
  if (depth < 0) return name;
  return `${name} ${inspectWith(fields, { ...options, depth: options.depth - 1 })}`;
}
