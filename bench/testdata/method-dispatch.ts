// Evaluates an expression tree whose nodes are of four classes.
interface Expression {
  evaluate(x: number): number;
}

class Constant implements Expression {
  value: number;
  constructor(value: number) {
    this.value = value;
  }
  evaluate(): number {
    return this.value;
  }
}

class Variable implements Expression {
  evaluate(x: number): number {
    return x;
  }
}

class Pair {
  left: Expression;
  right: Expression;
  constructor(left: Expression, right: Expression) {
    this.left = left;
    this.right = right;
  }
}

class Sum extends Pair implements Expression {
  evaluate(x: number): number {
    return this.left.evaluate(x) + this.right.evaluate(x);
  }
}

class Product extends Pair implements Expression {
  evaluate(x: number): number {
    return this.left.evaluate(x) * this.right.evaluate(x);
  }
}

function build(depth: number, n: number): Expression {
  if (depth === 0) return n % 3 === 0 ? new Variable() : new Constant(1 / (1 + (n % 7)));
  const left = build(depth - 1, 2 * n);
  const right = build(depth - 1, 2 * n + 1);
  return (n + depth) % 2 === 0 ? new Sum(left, right) : new Product(left, right);
}

const tree = build(7, 1);
let total = 0;
for (let i = 0; i < 150_000; i++) total += tree.evaluate((i % 100) / 100);
console.log(total);
