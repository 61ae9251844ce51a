// At -O2 a program brings a tree of the lists of keys that it tests objects for, as compiler/image/shapes.go
// explains. Each shape knows the longest of those lists that its properties start with.

function treeNode(node: i32): ptr {
  return loadI32(PROGRAM_DATA, DESC_SHAPES) + node * NODE_SIZE;
}

function hasShapeTree(): boolean {
  return heapLimit !== 0 && loadI32(PROGRAM_DATA, DESC_SHAPES) !== 0;
}

/** Gives a shape its parent's node, or the child of that node if its key leads to one. */
function placeInTree(shape: ptr): void {
  const parent = loadI32(shape, SHAPE_PARENT);
  const node = loadI32(parent, SHAPE_NODE);
  const depth = loadI32(parent, SHAPE_NODE_DEPTH);
  storeI32(shape, SHAPE_NODE, node);
  storeI32(shape, SHAPE_NODE_DEPTH, depth);
  // The program reads and writes such a property at a constant offset, and asks no more.
  const isPlain =
    loadI32(shape, SHAPE_DETAILS) === PLAIN && loadI32(shape, SHAPE_OFFSET) === OBJECT_SLOTS + (depth << 3);
  const isOrdinary = (loadI32(loadI32(shape, SHAPE_ROOT), SHAPE_DETAILS) & 0xff) === KIND_OBJECT;
  if (!isPlain || !isOrdinary || depth !== loadI32(parent, SHAPE_COUNT) || !hasShapeTree()) return;
  for (let child = node + 1; child < loadI32(treeNode(node), NODE_END); child = loadI32(treeNode(child), NODE_END)) {
    if (!sameBits(loadValue(loadI32(treeNode(child), NODE_KEY), 0), loadValue(shape, SHAPE_KEY))) continue;
    storeI32(shape, SHAPE_NODE, child);
    storeI32(shape, SHAPE_NODE_DEPTH, depth + 1);
    return;
  }
}

/** The shapes in the snapshot were made before there was a program, whose literals may share them. */
function placeStaticShapes(): void {
  if (!hasShapeTree()) return;
  for (let bucket: i32 = 0; bucket < STATIC_BUCKET_COUNT; bucket++) {
    for (let cell = loadI32(staticBucket(bucket), 0); cell !== 0; cell = loadI32(cell, INTERN_NEXT)) {
      const isLiteral = loadU8(cell, CELL_KIND) === CELL_SHAPE && loadU8(cell, CELL_FLAGS) === 0;
      if (isLiteral && loadI32(cell, SHAPE_COUNT) <= MAX_INLINE_PROPERTIES) placeWithAncestors(cell);
    }
  }
}

/** @recursive */
function placeWithAncestors(shape: ptr): void {
  if (loadI32(shape, SHAPE_PARENT) === 0) return;
  placeWithAncestors(loadI32(shape, SHAPE_PARENT));
  placeInTree(shape);
}
