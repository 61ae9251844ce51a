class Tree {
  root = null;
  insert(key) {
    const height = (n) => n?.height ?? 0;
    const fix = (n) => ((n.height = 1 + Math.max(height(n.left), height(n.right))), n);
    const rotate = (n, up, down) => { const top = n[up]; n[up] = top[down]; top[down] = fix(n); return fix(top); };
    const add = (n) => {
      if (!n) return { key, left: null, right: null, height: 1 };
      const [side, other] = key < n.key ? ["left", "right"] : ["right", "left"];
      n[side] = add(n[side]);
      if (height(n[side]) - height(n[other]) < 2) return fix(n);
      if (height(n[side][other]) > height(n[side][side])) n[side] = rotate(n[side], other, side);
      return rotate(n, side, other);
    };
    this.root = add(this.root);
  }
  draw(node = this.root, prefix = "", last = true) {
    if (!node) return;
    console.log(prefix + (last ? "└── " : "├── ") + node.key);
    [node.left, node.right].filter((n) => n).forEach((n, i, all) => this.draw(n, prefix + (last ? "    " : "│   "), i === all.length - 1));
  }
}
const tree = new Tree();
for (const key of [10, 20, 30, 40, 50, 25, 5, 4]) tree.insert(key);
tree.draw();
console.log(tree);
console.log(JSON.stringify(tree.root.left));
