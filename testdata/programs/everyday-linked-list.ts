class ListNode<T> {
  next: ListNode<T> | null = null;
  prev: ListNode<T> | null = null;
  value: T;
  constructor(value: T) { this.value = value; }
}
class Deque<T> implements Iterable<T> {
  head: ListNode<T> | null = null;
  tail: ListNode<T> | null = null;
  static of<T>(...items: T[]) { const d = new this<T>(); items.forEach(d.add, d); return d; }
  add(value: T) {
    const node = new ListNode(value);
    node.prev = this.tail;
    if (this.tail) this.tail.next = node;
    this.head ??= node;
    this.tail = node;
  }
  reverse() {
    for (let n = this.head; n; n = n.prev) [n.next, n.prev] = [n.prev, n.next];
    [this.head, this.tail] = [this.tail, this.head];
    return this;
  }
  *[Symbol.iterator]() { for (let n = this.head; n; n = n.next) yield n.value; }
  toString() { return [...this].join(" <-> "); }
}
const list = Deque.of(1, 2, 3);
console.log(list);
console.log(`${list.reverse()}`, Math.max(...list), new Set(list));
console.dir(Deque.of("a", "b"), { depth: null });
try { JSON.stringify(list); } catch (e) { console.log((e as Error).message); }
