class Heap<T> {
  private items: T[] = [];
  private less: (a: T, b: T) => boolean;
  constructor(less: (a: T, b: T) => boolean) { this.less = less; }
  get size() { return this.items.length; }
  push(item: T) {
    let i = this.items.push(item) - 1;
    while (i > 0 && this.less(this.items[i], this.items[(i - 1) >> 1])) {
      const parent = (i - 1) >> 1;
      [this.items[i], this.items[parent]] = [this.items[parent], this.items[i]];
      i = parent;
    }
  }
  pop(): T | undefined {
    const top = this.items[0], last = this.items.pop()!;
    if (this.size) {
      this.items[0] = last;
      for (let i = 0, child; (child = 2 * i + 1) < this.size; i = child) {
        if (child + 1 < this.size && this.less(this.items[child + 1], this.items[child])) child++;
        if (!this.less(this.items[child], this.items[i])) break;
        [this.items[i], this.items[child]] = [this.items[child], this.items[i]];
      }
    }
    return top;
  }
}
const roads: Record<string, Record<string, number>> = {
  A: { B: 7, C: 9, F: 14 }, B: { C: 10, D: 15 }, C: { D: 11, F: 2 }, D: { E: 6 }, E: {}, F: { E: 9 }, G: { A: 1 },
};
const distance = Object.fromEntries(Object.keys(roads).map((town) => [town, Infinity]));
const via: Partial<Record<string, string>> = {};
const open = new Heap<[string, number]>((a, b) => a[1] < b[1]);
open.push(["A", (distance.A = 0)]);
while (open.size) {
  const [town, far] = open.pop()!;
  for (const next in roads[town]) {
    if (far + roads[town][next] >= distance[next]) continue;
    via[next] = town;
    open.push([next, (distance[next] = far + roads[town][next])]);
  }
}
const route: string[] = [];
for (let at: string | undefined = "E"; at; at = via[at]) route.unshift(at);
console.log(distance, route.join(" → "), JSON.stringify(distance));
