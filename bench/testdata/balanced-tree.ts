// A sorted map as an AVL tree with ranks, used as the order book of an exchange and as a word index.

type Comparator<K> = (a: K, b: K) => number;

class TreeNode<K, V> {
  left: TreeNode<K, V> | null = null;
  right: TreeNode<K, V> | null = null;
  height = 1;
  count = 1;
  key: K;
  value: V;

  constructor(key: K, value: V) {
    this.key = key;
    this.value = value;
  }

  get tilt(): number {
    return (this.left?.height ?? 0) - (this.right?.height ?? 0);
  }

  update(): void {
    this.height = 1 + Math.max(this.left?.height ?? 0, this.right?.height ?? 0);
    this.count = 1 + (this.left?.count ?? 0) + (this.right?.count ?? 0);
  }

  rotateLeft(): TreeNode<K, V> {
    const top = this.right!;
    this.right = top.left;
    top.left = this;
    this.update();
    top.update();
    return top;
  }

  rotateRight(): TreeNode<K, V> {
    const top = this.left!;
    this.left = top.right;
    top.right = this;
    this.update();
    top.update();
    return top;
  }

  balanced(): TreeNode<K, V> {
    this.update();
    if (this.tilt > 1) {
      if (this.left!.tilt < 0) this.left = this.left!.rotateLeft();
      return this.rotateRight();
    }
    if (this.tilt < -1) {
      if (this.right!.tilt > 0) this.right = this.right!.rotateRight();
      return this.rotateLeft();
    }
    return this;
  }

  leftmost(): TreeNode<K, V> {
    let node: TreeNode<K, V> = this;
    while (node.left !== null) node = node.left;
    return node;
  }
}

class SortedMap<K, V> {
  private root: TreeNode<K, V> | null = null;
  private readonly compare: Comparator<K>;

  constructor(compare: Comparator<K>) {
    this.compare = compare;
  }

  get size(): number {
    return this.root === null ? 0 : this.root.count;
  }

  get(key: K): V | undefined {
    let node = this.root;
    while (node !== null) {
      const order = this.compare(key, node.key);
      if (order === 0) return node.value;
      node = order < 0 ? node.left : node.right;
    }
    return undefined;
  }

  set(key: K, value: V): void {
    this.root = this.insert(this.root, key, value);
  }

  delete(key: K): void {
    this.root = this.remove(this.root, key);
  }

  first(): TreeNode<K, V> | undefined {
    return this.root?.leftmost();
  }

  rank(key: K): number {
    let before = 0;
    let node = this.root;
    while (node !== null) {
      if (this.compare(key, node.key) <= 0) {
        node = node.left;
      } else {
        before += 1 + (node.left?.count ?? 0);
        node = node.right;
      }
    }
    return before;
  }

  *[Symbol.iterator](): Generator<[K, V]> {
    const stack: TreeNode<K, V>[] = [];
    let node = this.root;
    while (node !== null || stack.length > 0) {
      for (; node !== null; node = node.left) stack.push(node);
      const next = stack.pop()!;
      yield [next.key, next.value];
      node = next.right;
    }
  }

  private insert(node: TreeNode<K, V> | null, key: K, value: V): TreeNode<K, V> {
    if (node === null) return new TreeNode(key, value);
    const order = this.compare(key, node.key);
    if (order < 0) node.left = this.insert(node.left, key, value);
    else if (order > 0) node.right = this.insert(node.right, key, value);
    else node.value = value;
    return node.balanced();
  }

  private remove(node: TreeNode<K, V> | null, key: K): TreeNode<K, V> | null {
    if (node === null) return null;
    const order = this.compare(key, node.key);
    if (order < 0) {
      node.left = this.remove(node.left, key);
    } else if (order > 0) {
      node.right = this.remove(node.right, key);
    } else {
      if (node.left === null) return node.right;
      if (node.right === null) return node.left;
      const successor = node.right.leftmost();
      node.key = successor.key;
      node.value = successor.value;
      node.right = this.remove(node.right, successor.key);
    }
    return node.balanced();
  }
}

let seed = 42;
function random(limit: number): number {
  seed = (seed * 16807) % 2147483647;
  return seed % limit;
}

interface Order {
  id: number;
  price: number;
  quantity: number;
}

class OrderBook {
  readonly bids = new SortedMap<Order, Order>((a, b) => b.price - a.price || a.id - b.id);
  readonly asks = new SortedMap<Order, Order>((a, b) => a.price - b.price || a.id - b.id);
  turnover = 0;

  submit(order: Order, buying: boolean): void {
    const opposite = buying ? this.asks : this.bids;
    while (order.quantity > 0) {
      const best = opposite.first()?.value;
      if (best === undefined || (buying ? best.price > order.price : best.price < order.price)) break;
      const traded = Math.min(order.quantity, best.quantity);
      this.turnover += traded * best.price;
      order.quantity -= traded;
      best.quantity -= traded;
      if (best.quantity === 0) opposite.delete(best);
    }
    if (order.quantity > 0) (buying ? this.bids : this.asks).set(order, order);
  }
}

function trade(): number {
  const book = new OrderBook();
  for (let id = 0; id < 15000; id++) {
    const buying = random(2) === 0;
    book.submit({ id, price: 1000 + random(200) + (buying ? -40 : 40), quantity: 1 + random(50) }, buying);
  }
  return book.turnover + book.bids.size - book.asks.size;
}

function index(): number {
  const syllables = ["ka", "lo", "mi", "nu", "pe", "ra", "si", "to", "vu", "we", "xa", "yo"];
  const words = new SortedMap<string, number>((a, b) => (a < b ? -1 : a > b ? 1 : 0));
  for (let i = 0; i < 6000; i++) {
    const word = syllables[random(12)] + syllables[random(12)] + syllables[random(12)];
    words.set(word, (words.get(word) ?? 0) + 1);
  }
  let total = 0;
  for (const [word, count] of words) total += count * words.rank(word);
  return total;
}

function churn(): number {
  const numbers = new SortedMap<number, number>((a, b) => a - b);
  for (let i = 0; i < 20000; i++) {
    if (i % 3 === 2) numbers.delete(random(10000));
    else numbers.set(random(10000), i);
  }
  return numbers.size + numbers.rank(5000);
}

const ROUNDS = 11;
const totals = [0, 0, 0];
for (let round = 0; round < ROUNDS; round++) {
  totals[0] += trade();
  totals[1] += index();
  totals[2] += churn();
}
console.log(totals.join(" "));
