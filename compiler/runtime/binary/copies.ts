// Buffers and views as the console shows them, and as structuredClone copies them.

/** @upcall */
function isBinary(v: value): boolean {
  return isView(v) || hasKind(v, KIND_ARRAY_BUFFER);
}

/** The name of the built-in class of a buffer or a view. @upcall */
function binaryClassName(object: value): value {
  if (kindOf(object) === KIND_TYPED_ARRAY) return typedName(typeOfView(object));
  return kindOf(object) === KIND_DATA_VIEW ? "DataView" : "ArrayBuffer";
}

function formatBytes(how: Inspection, buffer: value): value {
  if (isDetached(buffer)) return styled(how, "(detached)", COLOR_SPECIAL);
  const shown = toI32(clampTo(how.maxArrayLength, bufferLength(buffer)));
  const bytes = newArray(shown);
  for (let i: i32 = 0; i < shown; i++) arrayPush(bytes, hexText(loadU8(bufferData(buffer), i), 2, false));
  const rest = bufferLength(buffer) > shown ? ` ... ${counted(bufferLength(buffer) - shown, "more byte")}` : "";
  return `${styled(how, "[Uint8Contents]", COLOR_SPECIAL)}: <${joinTexts(bytes, " ")}${rest}>`;
}

/** Whether a buffer is shown inside its typed array, which has shown the bytes already. @upcall */
function isShownByArray(how: Inspection, object: value): boolean {
  const outer = denseLength(how.open) === 0 ? undefined : lastElement(how.open);
  return how.showHidden && hasKind(outer, KIND_TYPED_ARRAY) && sameBits(bufferOf(outer), object);
}

/** Adds the elements or the bytes, and then the getters that Node shows as if they were properties. @upcall */
function addBinaryContents(how: Inspection, entries: value, object: value, level: i32): void {
  let getters = ["byteLength", "byteOffset", "buffer"];
  if (kindOf(object) === KIND_ARRAY_BUFFER) {
    arrayPush(entries, formatBytes(how, object));
    getters = ["byteLength"];
  } else if (kindOf(object) === KIND_TYPED_ARRAY) {
    const shown = toI32(clampTo(how.maxArrayLength, typedLength(object)));
    for (let i: i32 = 0; i < shown; i++) arrayPush(entries, formatPrimitive(how, typedElement(object, i)));
    noteOmitted(entries, typedLength(object) - shown);
    getters = how.showHidden ? ["BYTES_PER_ELEMENT", "length", "byteLength", "byteOffset", "buffer"] : [];
  }
  for (let i: i32 = 0; i < denseLength(getters); i++) {
    const key = elementAt(getters, i);
    const throws = kindOf(object) === KIND_DATA_VIEW && viewLength(object) < 0 && key !== "buffer";
    const shown = formatInner(how, (throws ? bufferOf(object) : object)[key], level);
    arrayPush(entries, `${styled(how, `[${key}]`, COLOR_STRING)}: ${shown}`);
  }
}

/** @upcall */
function cloneBinary(v: value, copies: value): value {
  if (kindOf(v) === KIND_ARRAY_BUFFER) {
    if (isDetached(v)) throwWebError("DataCloneError", "An ArrayBuffer is detached and could not be cloned.");
    return copyBuffer(v, bufferLength(v), loadValue(v, BUFFER_MAXIMUM));
  }
  const buffer = cloneValue(bufferOf(v), copies);
  if (viewLength(v) < 0) throwUncloneable(v);
  const prototype = kindOf(v) === KIND_DATA_VIEW ? dataViewPrototype : elementAt(typedPrototypes, typeOfView(v));
  return newView(kindOf(v), prototype, typeOfView(v), buffer, loadI32(v, VIEW_OFFSET), loadI32(v, VIEW_LENGTH));
}

/** Clones a value, and then detaches the buffers of an iterable. @upcall */
function cloneAndTransfer(v: value, transfer: value): value {
  if (!isObject(transfer) || !isCallable(transfer[symIterator])) {
    throwTypeError("Failed to execute 'structuredClone': transfer in Options cannot be converted to sequence.");
  }
  const buffers = iterableToArray(transfer);
  for (let i: i32 = 0; i < denseLength(buffers); i++) {
    const buffer = elementAt(buffers, i);
    if (!hasKind(buffer, KIND_ARRAY_BUFFER)) throwWebError("DataCloneError", "Found invalid value in transferList.");
    if (isDetached(buffer)) throwWebError("DataCloneError", "Cannot transfer object of unsupported type.");
    if (positionInList(buffers, buffer) < i)
      throwWebError("DataCloneError", "Transfer list contains duplicate ArrayBuffer");
  }
  const copy = cloneValue(v, newPlainMap());
  for (let i: i32 = 0; i < denseLength(buffers); i++) detach(elementAt(buffers, i));
  return copy;
}
