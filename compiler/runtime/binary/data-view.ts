// DataView, which is a view of bytes that reads any type at any offset.

const dataViewPrototype: value = newPrototype(objectPrototype);

/** The constructor checks twice, as looking up the prototype may change the buffer. */
function checkViewRange(buffer: value, offset: f64, length: f64): void {
  if (isDetached(buffer)) throwDetached("DataView constructor");
  if (offset > bufferLength(buffer)) throwRangeError(`Start offset ${offset} is outside the bounds of the buffer`);
  if (offset + length > bufferLength(buffer)) throwRangeError(`Invalid DataView length ${length}`);
}

defineConstructor(
  "DataView",
  function (buffer: value, start: value = undefined, count: value = undefined): value {
    if (isUndefined(new.target)) throwTypeError("Constructor DataView requires 'new'");
    if (!hasKind(buffer, KIND_ARRAY_BUFFER))
      throwTypeError("First argument to DataView constructor must be an ArrayBuffer");
    const offset = toIndex(start);
    if (offset < 0) throwRangeError(`Start offset ${describe(start)} is outside the bounds of the buffer`);
    checkViewRange(buffer, offset, 0);
    const room = bufferLength(buffer) - offset;
    let length = toIndex(count);
    if (length < 0 || length > room) throwRangeError(`Invalid DataView length ${describe(count)}`);
    if (isUndefined(count)) length = isResizable(buffer) ? TRACKS_BUFFER : room;
    const prototype = prototypeFor(new.target, dataViewPrototype);
    checkViewRange(buffer, offset, length);
    return newView(KIND_DATA_VIEW, prototype, TYPE_UINT8, buffer, toI32(offset), toI32(length));
  },
  dataViewPrototype,
);

function dataViewLength(view: value, method: value): i32 {
  checkReceiver(view, KIND_DATA_VIEW, method);
  return usableLength(view, method);
}

/** Reads an element if `v` is a hole, and otherwise writes one. It passes through a word of scratch memory. */
function accessDataView(
  view: value,
  method: value,
  type: i32,
  position: value,
  v: value,
  littleEndian: boolean,
): value {
  checkReceiver(view, KIND_DATA_VIEW, method);
  const index = toIndex(position);
  const element = isHole(v) || index < 0 ? v : toElement(type, v);
  const size = 1 << sizeShift(type);
  if (index < 0 || index + size > dataViewLength(view, method))
    throwRangeError("Offset is outside the bounds of the DataView");
  const at = elementAddress(view, toI32(index));
  const word = scratchArea(0);
  const flip: i32 = littleEndian ? 0 : size - 1;
  if (isHole(element)) {
    for (let i: i32 = 0; i < size; i++) storeU8(word, i ^ flip, loadU8(at, i));
    return loadElement(type, word);
  }
  storeElement(type, word, element);
  for (let i: i32 = 0; i < size; i++) storeU8(at, i, loadU8(word, i ^ flip));
  return undefined;
}

defineMethods(dataViewPrototype, {
  get buffer(): value {
    checkReceiver(this, KIND_DATA_VIEW, "get DataView.prototype.buffer");
    return bufferOf(this);
  },
  get byteLength(): value {
    return dataViewLength(this, "get DataView.prototype.byteLength");
  },
  get byteOffset(): value {
    dataViewLength(this, "get DataView.prototype.byteOffset");
    return loadI32(this, VIEW_OFFSET);
  },
});

for (const name of splitText(
  "Int8 Uint8 Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64",
  " ",
  F64_INFINITY,
)) {
  const type = positionInList(typeNames, name);
  const getter = `DataView.prototype.get${name}`;
  const setter = `DataView.prototype.set${name}`;
  defineMethods(dataViewPrototype, {
    [`get${name}`](position: value, littleEndian: value = undefined): value {
      return accessDataView(this, getter, type, position, hole, littleEndian);
    },
    [`set${name}`](position: value, v: value, littleEndian: value = undefined): value {
      return accessDataView(this, setter, type, position, v, littleEndian);
    },
  });
}
defineTag(dataViewPrototype, "DataView");
