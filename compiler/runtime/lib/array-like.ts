// The steps that Array's methods share. Each works on any array-like, and goes straight to the elements
// of a plain array. A hole stands for an element that is absent.

function thisArrayLike(self: value, method: value): value {
  if (isObject(self)) return self;
  if (isNullish(self)) throwTypeError(`Array.prototype.${method} called on null or undefined`);
  return toObject(self);
}

/** An object's element if it is in the vector. A hole says nothing: it may be elsewhere, or inherited. @inline */
function storedElement(list: value, index: f64): value {
  return index < toF64(capacityOf(list)) ? elementAt(list, toI32(index)) : hole;
}

function elementOrHole(list: value, index: f64): value {
  const item = storedElement(list, index);
  return isHole(item) ? lookUpElement(list, index) : item;
}

function lookUpElement(list: value, index: f64): value {
  const key = toKey(index);
  return hasProperty(list, key) ? getProperty(list, key) : hole;
}

function elementOrUndefined(list: value, index: f64): value {
  return list[index];
}

/** Assigns an element, or deletes it for a hole. */
function writeElement(list: value, index: f64, item: value): void {
  if (isHole(item)) deleteOrThrow(list, index);
  else list[index] = item;
}

/** Makes an element of a result, without calling a setter. It does nothing for a hole. */
function createElement(list: value, index: f64, item: value): void {
  if (isHole(item)) return;
  if (!isFastArray(list) || index > toF64(denseLength(list))) createDataProperty(list, toKey(index), item);
  else if (toI32(index) === denseLength(list)) arrayPush(list, item);
  else setElementAt(list, toI32(index), item);
}

function writeLength(list: value, length: f64): void {
  if (!isFastArray(list) || length > toF64(denseLength(list))) list.length = length;
  else if (length < toF64(denseLength(list))) resizeArray(list, toI32(length));
}

function checkGrownLength(length: f64): void {
  if (length > LARGEST_SAFE) throwTypeError("Invalid array length");
}

/** Whether elements can be written in place: no prototype has one that a hole would show, or that forbids a write. @inline */
function isMovableArray(list: value): boolean {
  return isFastArray(list) && !inheritsElements();
}

/** Moves so many elements within a list. The ranges may overlap. */
function moveElements(list: value, from: f64, to: f64, count: f64, backward: boolean): void {
  const end: f64 = count + (from > to ? from : to);
  if (count > 0 && isMovableArray(list) && end <= toF64(denseLength(list))) {
    memCopy(elementsOf(list) + 8 * toI32(to), elementsOf(list) + 8 * toI32(from), 8 * toI32(count));
    return;
  }
  for (let n: f64 = 0; n < count; n++) {
    const offset: f64 = backward ? count - 1 - n : n;
    writeElement(list, to + offset, elementOrHole(list, from + offset));
  }
}

/** Replaces so many elements at a position by the items of a dense array, and returns the new length. */
function replaceElements(list: value, length: f64, start: f64, removed: f64, items: value): f64 {
  const added: i32 = isUndefined(items) ? 0 : denseLength(items);
  const growth = toF64(added) - removed;
  const plain = isMovableArray(list) && arrayLength(list) === length;
  checkGrownLength(length + growth);
  if (plain && growth > 0) resizeArray(list, toI32(length + growth));
  if (growth !== 0) moveElements(list, start + removed, start + toF64(added), length - start - removed, growth > 0);
  for (let end: f64 = length; !plain && end > length + growth; end--) deleteOrThrow(list, end - 1);
  for (let i: i32 = 0; i < added; i++) list[start + toF64(i)] = elementAt(items, i);
  writeLength(list, length + growth);
  return length + growth;
}

/** Copies a range to a position in a result. If `dense`, an absent element becomes undefined. */
function copyElements(to: value, at: f64, from: value, start: f64, end: f64, dense: boolean): void {
  const whole = !dense && start < end && isMovableArray(from) && end <= arrayLength(from);
  if (
    whole &&
    isFastArray(to) &&
    at <= arrayLength(to) &&
    !sameBits(to, from) &&
    !hasHoles(from, toI32(start), toI32(end))
  ) {
    if (at + end - start > arrayLength(to)) resizeArray(to, toI32(at + end - start));
    memCopy(elementsOf(to) + 8 * toI32(at), elementsOf(from) + 8 * toI32(start), 8 * toI32(end - start));
    return;
  }
  for (let index: f64 = start; index < end; index++) {
    createElement(to, at + (index - start), dense ? elementOrUndefined(from, index) : elementOrHole(from, index));
  }
}

function hasHoles(list: value, from: i32, to: i32): boolean {
  for (let i: i32 = from; i < to; i++) if (isHole(elementAt(list, i))) return true;
  return false;
}

/** Array's shape, and the address and the first value of its `Symbol.species`. */
let speciesShape: ptr = 0;
let speciesAt: ptr = 0;
let speciesPair: value;

function rememberSpecies(): void {
  ownFlags(arrayConstructor, symSpecies);
  speciesShape = shapeOf(arrayConstructor);
  speciesAt = foundAt;
  speciesPair = loadValue(foundAt, 0);
}

/** Whether a constructor is Array, with the species that it has always had. @inline */
function makesPlainArrays(maker: value): boolean {
  if (!sameBits(maker, arrayConstructor) || shapeOf(maker) !== speciesShape) return false;
  return sameBits(loadValue(speciesAt, 0), speciesPair);
}

/** The result of a method, made by the constructor that the receiver's class asks for. */
function speciesArray(original: value, length: f64): value {
  const maker = speciesOf(original);
  return isUndefined(maker) ? newArrayOfLength(length) : new maker(length);
}

/** That constructor, or undefined for a plain array. */
function speciesOf(original: value): value {
  let maker = isArray(original) || isArrayOrProxy(original) ? original.constructor : undefined;
  if (makesPlainArrays(maker)) return undefined;
  if (isObject(maker)) maker = maker[symSpecies] ?? undefined;
  if (isUndefined(maker) || sameBits(maker, arrayConstructor)) return undefined;
  if (!isConstructor(maker)) throwTypeError("object.constructor[Symbol.species] is not a constructor");
  return maker;
}

/** A new array of a range of a movable array, holes and all. */
function copyOfRange(list: value, from: i32, count: i32): value {
  if (count === 0) return newArray(0);
  const elements = rawVector(count);
  copyWords(address(elements) + VECTOR_DATA, elementsOf(list) + (from << 3), count);
  return arrayAround(elements, count);
}
