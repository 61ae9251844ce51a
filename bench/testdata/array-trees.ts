// Trees whose nodes are small arrays: a persistent vector, symbolic algebra and a region quadtree.

class Random {
  private state: number;

  constructor(seed: number) {
    this.state = seed;
  }

  below(limit: number): number {
    this.state = (this.state * 1309 + 13849) & 65535;
    return (this.state >> 3) % limit;
  }
}

type Trie = number | Trie[];

const BITS = 2;
const WIDTH = 1 << BITS;

/** An immutable vector. An update copies one path and shares the rest. */
class PersistentVector {
  readonly root: Trie[];
  readonly depth: number;

  constructor(root: Trie[], depth: number) {
    this.root = root;
    this.depth = depth;
  }

  static filled(depth: number, random: Random): PersistentVector {
    const build = (level: number): Trie[] => {
      const node: Trie[] = new Array(WIDTH);
      for (let i = 0; i < WIDTH; i++) {
        node[i] = level === 1 ? random.below(1000) : build(level - 1);
      }
      return node;
    };
    return new PersistentVector(build(depth), depth);
  }

  get size(): number {
    return 1 << (BITS * this.depth);
  }

  get(index: number): number {
    let node: Trie = this.root;
    for (let level = this.depth - 1; level >= 0; level--) {
      node = (node as Trie[])[(index >> (level * BITS)) & (WIDTH - 1)];
    }
    return node as number;
  }

  set(index: number, value: number): PersistentVector {
    return new PersistentVector(this.replace(this.root, this.depth - 1, index, value), this.depth);
  }

  private replace(node: Trie[], level: number, index: number, value: number): Trie[] {
    const copy = node.slice();
    const slot = (index >> (level * BITS)) & (WIDTH - 1);
    copy[slot] = level === 0 ? value : this.replace(node[slot] as Trie[], level - 1, index, value);
    return copy;
  }

  sum(node: Trie = this.root): number {
    if (typeof node === "number") return node;
    let total = 0;
    for (const child of node) total += this.sum(child);
    return total;
  }
}

type Term = number | string | [string, Term, Term];

function add(a: Term, b: Term): Term {
  if (a === 0) return b;
  if (b === 0) return a;
  if (typeof a === "number" && typeof b === "number") return a + b;
  return ["+", a, b];
}

function multiply(a: Term, b: Term): Term {
  if (a === 0 || b === 0) return 0;
  if (a === 1) return b;
  if (b === 1) return a;
  if (typeof a === "number" && typeof b === "number") return a * b;
  return ["*", a, b];
}

function derive(term: Term, variable: string): Term {
  if (typeof term === "number") return 0;
  if (typeof term === "string") return term === variable ? 1 : 0;
  const [operator, left, right] = term;
  if (operator === "+") return add(derive(left, variable), derive(right, variable));
  return add(multiply(derive(left, variable), right), multiply(left, derive(right, variable)));
}

function evaluate(term: Term, x: number, y: number): number {
  if (typeof term === "number") return term;
  if (typeof term === "string") return term === "x" ? x : y;
  const left = evaluate(term[1], x, y);
  const right = evaluate(term[2], x, y);
  return (term[0] === "+" ? left + right : left * right) % 10007;
}

function randomTerm(depth: number, random: Random): Term {
  if (depth === 0) {
    const choice = random.below(4);
    return choice === 0 ? "x" : choice === 1 ? "y" : random.below(9) + 1;
  }
  return [random.below(3) === 0 ? "*" : "+", randomTerm(depth - 1, random), randomTerm(depth - 1, random)];
}

type Region = boolean | Region[];

/** A black and white picture, in which a square of one colour is a leaf. */
class Picture {
  readonly region: Region;

  constructor(region: Region) {
    this.region = region;
  }

  static disc(size: number, cx: number, cy: number, radius: number): Picture {
    const build = (x: number, y: number, side: number): Region => {
      const half = side / 2;
      const distance = Math.sqrt((x + half - cx) ** 2 + (y + half - cy) ** 2);
      if (side === 1) return distance < radius;
      if (distance + side < radius) return true;
      if (distance - side > radius) return false;
      return Picture.join([
        build(x, y, half),
        build(x + half, y, half),
        build(x + half, y + half, half),
        build(x, y + half, half),
      ]);
    };
    return new Picture(build(0, 0, size));
  }

  static join(quarters: Region[]): Region {
    const first = quarters[0];
    if (typeof first === "boolean" && quarters.every((quarter) => quarter === first)) return first;
    return quarters;
  }

  rotated(): Picture {
    const turn = (region: Region): Region => {
      if (!Array.isArray(region)) return region;
      return [turn(region[3]), turn(region[0]), turn(region[1]), turn(region[2])];
    };
    return new Picture(turn(this.region));
  }

  exclusiveOr(other: Picture): Picture {
    const invert = (region: Region): Region => (Array.isArray(region) ? region.map(invert) : !region);
    const combine = (a: Region, b: Region): Region => {
      if (typeof a === "boolean") return a ? invert(b) : b;
      if (typeof b === "boolean") return b ? invert(a) : a;
      const quarters: Region[] = [];
      for (let i = 0; i < 4; i++) quarters.push(combine(a[i], b[i]));
      return Picture.join(quarters);
    };
    return new Picture(combine(this.region, other.region));
  }

  area(side: number, region: Region = this.region): number {
    if (typeof region === "boolean") return region ? side * side : 0;
    let total = 0;
    for (let i = 0; i < region.length; i++) total += this.area(side / 2, region[i]);
    return total;
  }
}

function vectors(random: Random): number {
  let vector = PersistentVector.filled(7, random);
  const history: PersistentVector[] = [];
  for (let step = 0; step < 6000; step++) {
    const from = random.below(vector.size);
    const to = random.below(vector.size);
    vector = vector.set(to, (vector.get(from) + step) % 1000);
    if (step % 1000 === 0) history.push(vector);
  }
  return history.reduce((total, version) => total + version.sum(), 0);
}

function algebra(random: Random): number {
  let total = 0;
  for (let i = 0; i < 8; i++) {
    const term = randomTerm(9, random);
    total += evaluate(derive(derive(term, "x"), "y"), 3, 5);
  }
  return total;
}

function pictures(random: Random): number {
  const size = 256;
  let picture = new Picture(false);
  for (let i = 0; i < 8; i++) {
    const disc = Picture.disc(size, random.below(size), random.below(size), 20 + random.below(80));
    picture = picture.exclusiveOr(disc).rotated();
  }
  return picture.area(size);
}

const ROUNDS = 30;
const random = new Random(74755);
const totals = [0, 0, 0];
for (let round = 0; round < ROUNDS; round++) {
  totals[0] += vectors(random);
  totals[1] += algebra(random);
  totals[2] += pictures(random);
}
console.log(totals.join(" "));
