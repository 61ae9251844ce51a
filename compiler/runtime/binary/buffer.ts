// ArrayBuffer. Its bytes are a cell of their own, which a transfer hands on.

const BUFFER_BYTES = OBJECT_SLOTS;
/** An i32, which is zero once the buffer is detached. */
const BUFFER_LENGTH = OBJECT_SLOTS + 8;
/** The greatest length, or `undefined` if the buffer is not resizable. */
const BUFFER_MAXIMUM = OBJECT_SLOTS + 16;

const bufferPrototype: value = newPrototype(objectPrototype);

/** @inline */
function bufferLength(buffer: value): i32 {
  return loadI32(buffer, BUFFER_LENGTH);
}

function bufferData(buffer: value): ptr {
  return loadI32(buffer, BUFFER_BYTES) + BYTES_DATA;
}

function isResizable(buffer: value): boolean {
  return !isUndefined(loadValue(buffer, BUFFER_MAXIMUM));
}

function isDetached(buffer: value): boolean {
  return loadU8(buffer, CELL_STATE) !== 0;
}

function detach(buffer: value): void {
  storeU8(buffer, CELL_STATE, 1);
  storeValue(buffer, BUFFER_BYTES, makeValue(TAG_CELL, EMPTY_VECTOR));
  storeI64(buffer, BUFFER_LENGTH, 0);
}

/** @cold */
function throwDetached(method: value): never {
  throwTypeError(`Cannot perform ${method} on a detached ArrayBuffer`);
}

/** More than any machine gives. A smaller buffer that Unwind cannot hold is its memory limit, and no error. */
const IMPOSSIBLE_LENGTH = 0x1000_0000_0000;

function newStorage(length: f64): value {
  if (length > IMPOSSIBLE_LENGTH) throwRangeError("Array buffer allocation failed");
  if (length > heapLimit) outOfMemory();
  return newBytes(toI32(length));
}

function bufferAround(prototype: value, bytes: value, length: i32, maximum: value): value {
  const buffer = newInstance(KIND_ARRAY_BUFFER, prototype, 3);
  storeValue(buffer, BUFFER_BYTES, bytes);
  storeI64(buffer, BUFFER_LENGTH, length);
  storeValue(buffer, BUFFER_MAXIMUM, maximum);
  return buffer;
}

function newBuffer(length: f64): value {
  return bufferAround(bufferPrototype, newStorage(length), toI32(length), undefined);
}

/** A new buffer that starts with the bytes of another. */
function copyBuffer(buffer: value, length: f64, maximum: value): value {
  const copy = bufferAround(bufferPrototype, newStorage(length), toI32(length), maximum);
  memCopy(bufferData(copy), bufferData(buffer), minI32(bufferLength(copy), bufferLength(buffer)));
  return copy;
}

function resizeBuffer(buffer: value, length: f64): void {
  const old = bufferLength(buffer);
  const room = toF64(loadI32(loadValue(buffer, BUFFER_BYTES), CELL_COUNT));
  if (length > room) {
    // Room to spare keeps growing by small steps from taking quadratic time.
    const wanted = clampTo(room + floor(room / 2), asNumber(loadValue(buffer, BUFFER_MAXIMUM)));
    const bytes = newStorage(length > wanted ? length : wanted);
    memCopy(address(bytes) + BYTES_DATA, bufferData(buffer), old);
    storeValue(buffer, BUFFER_BYTES, bytes);
  } else if (length > old) {
    memFill(bufferData(buffer) + old, 0, toI32(length) - old);
  }
  storeI32(buffer, BUFFER_LENGTH, toI32(length));
}

function transferBuffer(buffer: value, given: value, resizable: boolean, method: value): value {
  checkReceiver(buffer, KIND_ARRAY_BUFFER, method);
  const length: f64 = isUndefined(given) ? bufferLength(buffer) : toIndex(given);
  if (length < 0) throwRangeError("Invalid array buffer length");
  if (isDetached(buffer)) throwDetached(method);
  const maximum = resizable ? loadValue(buffer, BUFFER_MAXIMUM) : undefined;
  if (length > maximum) throwRangeError("Invalid array buffer length");
  const heir =
    length === bufferLength(buffer)
      ? bufferAround(bufferPrototype, loadValue(buffer, BUFFER_BYTES), toI32(length), maximum)
      : copyBuffer(buffer, length, maximum);
  detach(buffer);
  return heir;
}

const bufferConstructor: value = defineConstructor(
  "ArrayBuffer",
  function (given: value, options: value = undefined): value {
    if (isUndefined(new.target)) throwTypeError("Constructor ArrayBuffer requires 'new'");
    const length = toIndex(given);
    if (length < 0) throwRangeError("Invalid array buffer length");
    let maximum = isObject(options) ? options.maxByteLength : undefined;
    if (!isUndefined(maximum)) maximum = toIndex(maximum);
    if (length > maximum) throwRangeError("Invalid array buffer max length");
    const prototype = prototypeFor(new.target, bufferPrototype);
    if (maximum > IMPOSSIBLE_LENGTH) throwRangeError("Array buffer allocation failed");
    return bufferAround(prototype, newStorage(length), toI32(length), maximum);
  },
  bufferPrototype,
);

defineMethods(bufferConstructor, { isView: (v: value) => isView(v) });
defineSpecies(bufferConstructor);

function thisBuffer(self: value, method: value): value {
  checkReceiver(self, KIND_ARRAY_BUFFER, method);
  return self;
}

defineMethods(bufferPrototype, {
  get byteLength(): value {
    return bufferLength(thisBuffer(this, "get ArrayBuffer.prototype.byteLength"));
  },
  slice(start: value, end: value): value {
    const method = "ArrayBuffer.prototype.slice";
    if (isDetached(thisBuffer(this, method))) throwDetached(method);
    const length = toF64(bufferLength(this));
    const from = relativeIndex(start, length, 0);
    const count = clampTo(relativeIndex(end, length, length) - from, length);
    const maker = speciesConstructor(this, bufferConstructor);
    const part = thisBuffer(new maker(count), method);
    if (isDetached(part)) throwDetached(method);
    if (sameBits(part, this)) throwTypeError("ArrayBuffer subclass returned this from species constructor");
    if (count > bufferLength(part))
      throwTypeError("ArrayBuffer subclass returned too short buffer from species constructor");
    if (isDetached(this)) throwDetached(method);
    const left = toI32(clampTo(bufferLength(this) - from, count));
    if (left > 0) memCopy(bufferData(part), bufferData(this) + toI32(from), left);
    return part;
  },
  get maxByteLength(): value {
    if (isDetached(thisBuffer(this, "get ArrayBuffer.prototype.maxByteLength"))) return 0;
    return loadValue(this, BUFFER_MAXIMUM) ?? bufferLength(this);
  },
  get resizable(): value {
    return isResizable(thisBuffer(this, "get ArrayBuffer.prototype.resizable"));
  },
  resize(given: value): void {
    const method = "ArrayBuffer.prototype.resize";
    if (!isResizable(thisBuffer(this, method))) throwIncompatible(this, method);
    const length = toIndex(given);
    if (length >= 0 && isDetached(this)) throwDetached(method);
    if (length < 0 || length > loadValue(this, BUFFER_MAXIMUM)) throwRangeError(`${method}: Invalid length parameter`);
    resizeBuffer(this, length);
  },
  transfer(length: value = undefined): value {
    return transferBuffer(this, length, true, "ArrayBuffer.prototype.transfer");
  },
  transferToFixedLength(length: value = undefined): value {
    return transferBuffer(this, length, false, "ArrayBuffer.prototype.transferToFixedLength");
  },
  get detached(): value {
    return isDetached(thisBuffer(this, "get ArrayBuffer.prototype.detached"));
  },
});
defineTag(bufferPrototype, "ArrayBuffer");
