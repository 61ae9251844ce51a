// Many short-lived trees beside one that lasts.
class Tree {
  left: Tree | null;
  right: Tree | null;
  constructor(left: Tree | null, right: Tree | null) {
    this.left = left;
    this.right = right;
  }
}

function grow(depth: number): Tree {
  return depth === 0 ? new Tree(null, null) : new Tree(grow(depth - 1), grow(depth - 1));
}

function size(tree: Tree): number {
  return tree.left === null ? 1 : 1 + size(tree.left) + size(tree.right!);
}

const deepest = 16;
const lasting = grow(deepest);
for (let depth = 4; depth <= deepest; depth += 4) {
  const trees = 1 << (deepest - depth + 5);
  let nodes = 0;
  for (let i = 0; i < trees; i++) nodes += size(grow(depth));
  console.log(`${trees} trees of depth ${depth}: ${nodes} nodes`);
}
console.log(`the lasting tree: ${size(lasting)} nodes`);
