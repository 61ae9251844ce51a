// Typed arrays, as the pass `elements` works on them. The type is a constant, so each of these comes down
// to one load or store.

/** @inline */
function opTypedCount(type: i32, v: value): i32 {
  if (!likely(hasExpectedKind(v, KIND_TYPED_ARRAY)) || !likely(typeOfView(v) === type)) return 0;
  return likely(bufferLength(bufferOf(v)) !== 0) ? loadI32(v, VIEW_QUICK) : 0;
}

/** @inline */
function opTypedData(array: value): i32 {
  return loadI32(array, VIEW_DATA);
}

/** @inline */
function opTypedLoad(type: i32, _array: value, data: i32, index: i32): i32 {
  if (sizeShift(type) === 2) return loadI32(data, index << 2);
  if (type === TYPE_INT8) return (loadU8(data, index) << 24) >> 24;
  if (type === TYPE_INT16) return (loadU16(data, index << 1) << 16) >> 16;
  return sizeShift(type) === 0 ? loadU8(data, index) : loadU16(data, index << 1);
}

/** @inline */
function opTypedStore(type: i32, _array: value, data: i32, index: i32, bits: i32): void {
  if (sizeShift(type) === 0) storeU8(data, index, bits);
  else if (sizeShift(type) === 1) storeU16(data, index << 1, bits);
  else storeI32(data, index << 2, bits);
}

/** @inline */
function opTypedLoadFloat(type: i32, _array: value, data: i32, index: i32): f64 {
  return loadNumber(type, data, index);
}

/** @inline */
function opTypedStoreFloat(type: i32, _array: value, data: i32, index: i32, x: f64): void {
  storeNumber(type, data, index, x);
}

/** The site remembers a shape, and the word in which that inherits a getter for `length`. @inline */
function opHasTypedLength(array: value, site: ptr): boolean {
  if (shapeOf(array) === loadI32(site, SITE_SHAPE)) return isLengthAccessor(loadI32(site, SITE_OFFSET));
  return findTypedLength(array, site);
}

/** @cold */
function findTypedLength(array: value, site: ptr): boolean {
  for (let holder = array; !isNull(holder) && !isDictionary(holder) && !isProxy(holder); holder = prototypeOf(holder)) {
    const adder = shapeWithKey(shapeOf(holder), "length");
    if (adder === 0 && (hasKind(holder, KIND_OBJECT) || hasKind(holder, KIND_TYPED_ARRAY))) continue;
    if (adder === 0 || sameBits(holder, array) || !watchPrototypes(array)) return false;
    const word = propertyAddress(holder, loadI32(adder, SHAPE_OFFSET));
    fillSite(site, shapeOf(array), word, PLACE_GETTER);
    return isLengthAccessor(word);
  }
  return false;
}
