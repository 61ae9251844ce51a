// Searches of a road map, with a binary heap, Maps and Sets: shortest routes, reach and a spanning tree.

class Heap<T> {
  private readonly entries: { item: T; priority: number }[] = [];

  get size(): number {
    return this.entries.length;
  }

  push(item: T, priority: number): void {
    const entries = this.entries;
    let at = entries.length;
    entries.push({ item, priority });
    while (at > 0) {
      const parent = (at - 1) >> 1;
      if (entries[parent].priority <= entries[at].priority) break;
      [entries[parent], entries[at]] = [entries[at], entries[parent]];
      at = parent;
    }
  }

  pop(): T {
    const top = this.entries[0];
    const last = this.entries.pop()!;
    if (this.entries.length > 0) {
      this.entries[0] = last;
      this.sink(0);
    }
    return top.item;
  }

  private sink(at: number): void {
    const entries = this.entries;
    for (;;) {
      const left = 2 * at + 1;
      const right = left + 1;
      let least = at;
      if (left < entries.length && entries[left].priority < entries[least].priority) least = left;
      if (right < entries.length && entries[right].priority < entries[least].priority) least = right;
      if (least === at) return;
      [entries[least], entries[at]] = [entries[at], entries[least]];
      at = least;
    }
  }
}

class Town {
  readonly roads: Road[] = [];
  readonly name: string;
  readonly x: number;
  readonly y: number;

  constructor(x: number, y: number) {
    this.name = `${x},${y}`;
    this.x = x;
    this.y = y;
  }

  distanceTo(other: Town): number {
    return Math.abs(this.x - other.x) + Math.abs(this.y - other.y);
  }
}

class Road {
  readonly from: Town;
  readonly to: Town;
  readonly minutes: number;

  constructor(from: Town, to: Town, minutes: number) {
    this.from = from;
    this.to = to;
    this.minutes = minutes;
  }

  otherEnd(town: Town): Town {
    return town === this.from ? this.to : this.from;
  }
}

class DisjointSets<T> {
  private readonly parents = new Map<T, T>();

  find(item: T): T {
    const parent = this.parents.get(item);
    if (parent === undefined) return item;
    const root = this.find(parent);
    this.parents.set(item, root);
    return root;
  }

  union(a: T, b: T): boolean {
    const first = this.find(a);
    const second = this.find(b);
    if (first === second) return false;
    this.parents.set(first, second);
    return true;
  }
}

class RoadMap {
  private readonly towns = new Map<string, Town>();
  private readonly roads: Road[] = [];

  townAt(x: number, y: number): Town {
    let town = this.towns.get(`${x},${y}`);
    if (town === undefined) {
      town = new Town(x, y);
      this.towns.set(town.name, town);
    }
    return town;
  }

  connect(from: Town, to: Town, minutes: number): void {
    const road = new Road(from, to, minutes);
    this.roads.push(road);
    from.roads.push(road);
    to.roads.push(road);
  }

  route(start: Town, goal: Town, estimate: (town: Town) => number): Road[] {
    const costs = new Map<Town, number>([[start, 0]]);
    const arrivals = new Map<Town, Road>();
    const done = new Set<Town>();
    const frontier = new Heap<Town>();
    frontier.push(start, 0);
    while (frontier.size > 0) {
      const town = frontier.pop();
      if (town === goal) break;
      if (done.has(town)) continue;
      done.add(town);
      for (const road of town.roads) {
        const next = road.otherEnd(town);
        const cost = costs.get(town)! + road.minutes;
        if (cost < (costs.get(next) ?? Infinity)) {
          costs.set(next, cost);
          arrivals.set(next, road);
          frontier.push(next, cost + estimate(next));
        }
      }
    }
    const route: Road[] = [];
    for (let town = goal; arrivals.has(town); town = route[route.length - 1].otherEnd(town)) {
      route.push(arrivals.get(town)!);
    }
    return route.reverse();
  }

  within(start: Town, hops: number): number {
    const seen = new Set<string>([start.name]);
    const queue: [Town, number][] = [[start, 0]];
    while (queue.length > 0) {
      const [town, distance] = queue.shift()!;
      if (distance === hops) continue;
      for (const road of town.roads) {
        const next = road.otherEnd(town);
        if (seen.has(next.name)) continue;
        seen.add(next.name);
        queue.push([next, distance + 1]);
      }
    }
    return seen.size;
  }

  cheapestNetwork(): Road[] {
    const groups = new DisjointSets<Town>();
    return [...this.roads].sort((a, b) => a.minutes - b.minutes).filter((road) => groups.union(road.from, road.to));
  }
}

let seed = 2024;
function random(limit: number): number {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  return (seed >>> 8) % limit;
}

function buildMap(side: number): RoadMap {
  const map = new RoadMap();
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const town = map.townAt(x, y);
      if (x > 0 && random(10) > 0) map.connect(town, map.townAt(x - 1, y), 3 + random(12));
      if (y > 0 && random(10) > 0) map.connect(town, map.townAt(x, y - 1), 3 + random(12));
      if (x > 4 && y > 4 && random(40) === 0) map.connect(town, map.townAt(x - 5, y - 5), 30);
    }
  }
  return map;
}

function minutesOf(roads: Road[]): number {
  return roads.reduce((total, road) => total + road.minutes, 0);
}

const ROUNDS = 5;
const SIDE = 70;
let travelled = 0;
let reached = 0;
let paved = 0;
for (let round = 0; round < ROUNDS; round++) {
  const map = buildMap(SIDE);
  for (let trip = 0; trip < 15; trip++) {
    const start = map.townAt(random(SIDE), random(SIDE));
    const goal = map.townAt(random(SIDE), random(SIDE));
    const plain = minutesOf(map.route(start, goal, () => 0));
    const guided = minutesOf(map.route(start, goal, (town) => 3 * town.distanceTo(goal)));
    if (plain !== guided) throw new Error("the two searches disagree");
    travelled += plain;
    reached += map.within(start, 20);
  }
  paved += minutesOf(map.cheapestNetwork());
}
console.log(travelled, reached, paved);
