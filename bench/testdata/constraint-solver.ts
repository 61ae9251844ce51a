// A solver for constraints over finite domains: propagation to a fixed point, and search with a trail.

class Variable {
  readonly watchers: Constraint[] = [];
  readonly solver: Solver;
  /** Bit n is set while n is still possible. */
  domain: number;

  constructor(solver: Solver, low: number, high: number) {
    this.solver = solver;
    this.domain = Variable.range(low, high);
  }

  static range(low: number, high: number): number {
    if (high < 0 || low > 29 || low > high) return 0;
    return ((2 << Math.min(high, 29)) - 1) & ~((1 << Math.max(low, 0)) - 1);
  }

  get min(): number {
    return 31 - Math.clz32(this.domain & -this.domain);
  }

  get max(): number {
    return 31 - Math.clz32(this.domain);
  }

  isFixed(): boolean {
    return (this.domain & (this.domain - 1)) === 0;
  }

  size(): number {
    let count = 0;
    for (let rest = this.domain; rest !== 0; rest &= rest - 1) count++;
    return count;
  }

  values(): number[] {
    const values: number[] = [];
    for (let value = this.min; value <= this.max; value++) {
      if (this.domain & (1 << value)) values.push(value);
    }
    return values;
  }

  narrow(allowed: number): boolean {
    const domain = this.domain & allowed;
    if (domain === this.domain) return true;
    if (domain === 0) return false;
    this.solver.changed(this);
    this.domain = domain;
    return true;
  }

  remove(value: number): boolean {
    return value < 0 || value > 29 || this.narrow(~(1 << value));
  }

  between(low: number, high: number): boolean {
    return this.narrow(Variable.range(low, high));
  }
}

abstract class Constraint {
  queued = false;

  abstract variables(): Variable[];
  /** Removes values that cannot be part of a solution, and says whether any are left. */
  abstract propagate(): boolean;
}

abstract class BinaryConstraint extends Constraint {
  protected readonly a: Variable;
  protected readonly b: Variable;
  protected readonly offset: number;

  constructor(a: Variable, b: Variable, offset = 0) {
    super();
    this.a = a;
    this.b = b;
    this.offset = offset;
  }

  variables(): Variable[] {
    return [this.a, this.b];
  }
}

/** a != b + offset */
class Differs extends BinaryConstraint {
  propagate(): boolean {
    if (this.a.isFixed()) return this.b.remove(this.a.min - this.offset);
    if (this.b.isFixed()) return this.a.remove(this.b.min + this.offset);
    return true;
  }
}

/** a + offset <= b */
class Precedes extends BinaryConstraint {
  propagate(): boolean {
    return this.a.between(0, this.b.max - this.offset) && this.b.between(this.a.min + this.offset, 29);
  }
}

class AllDifferent extends Constraint {
  private readonly members: Variable[];

  constructor(members: Variable[]) {
    super();
    this.members = members;
  }

  variables(): Variable[] {
    return this.members;
  }

  propagate(): boolean {
    let taken = 0;
    for (const member of this.members) {
      if (!member.isFixed()) continue;
      if (taken & member.domain) return false;
      taken |= member.domain;
    }
    return this.members.every((member) => member.isFixed() || member.narrow(~taken));
  }
}

class Sum extends Constraint {
  private readonly terms: { variable: Variable; factor: number }[];
  private readonly total: number;

  constructor(variables: Variable[], factors: number[], total: number) {
    super();
    this.terms = variables.map((variable, i) => ({ variable, factor: factors[i] }));
    this.total = total;
  }

  variables(): Variable[] {
    return this.terms.map((term) => term.variable);
  }

  propagate(): boolean {
    let least = 0;
    let most = 0;
    for (const { variable, factor } of this.terms) {
      least += factor * (factor > 0 ? variable.min : variable.max);
      most += factor * (factor > 0 ? variable.max : variable.min);
    }
    if (least > this.total || most < this.total) return false;
    for (const { variable, factor } of this.terms) {
      const up = Math.floor((this.total - least) / Math.abs(factor));
      const down = Math.floor((most - this.total) / Math.abs(factor));
      const ok =
        factor > 0
          ? variable.between(variable.max - down, variable.min + up)
          : variable.between(variable.max - up, variable.min + down);
      if (!ok) return false;
    }
    return true;
  }
}

class Solver {
  private readonly all: Variable[] = [];
  private readonly agenda: Constraint[] = [];
  private readonly trail: { variable: Variable; domain: number }[] = [];
  nodes = 0;

  newVariables(count: number, low: number, high: number): Variable[] {
    const made = Array.from({ length: count }, () => new Variable(this, low, high));
    this.all.push(...made);
    return made;
  }

  post(constraint: Constraint): void {
    for (const variable of constraint.variables()) variable.watchers.push(constraint);
    this.schedule(constraint);
  }

  changed(variable: Variable): void {
    this.trail.push({ variable, domain: variable.domain });
    variable.watchers.forEach((watcher) => this.schedule(watcher));
  }

  private schedule(constraint: Constraint): void {
    if (constraint.queued) return;
    constraint.queued = true;
    this.agenda.push(constraint);
  }

  private settle(): boolean {
    let consistent = true;
    while (this.agenda.length > 0) {
      const constraint = this.agenda.pop()!;
      constraint.queued = false;
      consistent = consistent && constraint.propagate();
    }
    return consistent;
  }

  private undo(mark: number): void {
    while (this.trail.length > mark) {
      const entry = this.trail.pop()!;
      entry.variable.domain = entry.domain;
    }
  }

  private mostConstrained(): Variable | undefined {
    let best: Variable | undefined;
    for (const variable of this.all) {
      if (!variable.isFixed() && (best === undefined || variable.size() < best.size())) best = variable;
    }
    return best;
  }

  count(): number {
    this.nodes++;
    if (!this.settle()) return 0;
    const variable = this.mostConstrained();
    if (variable === undefined) return 1;
    let solutions = 0;
    for (const value of variable.values()) {
      const mark = this.trail.length;
      variable.between(value, value);
      solutions += this.count();
      this.undo(mark);
    }
    return solutions;
  }
}

function queens(solver: Solver): void {
  const rows = solver.newVariables(9, 0, 8);
  solver.post(new AllDifferent(rows));
  for (let i = 0; i < rows.length; i++) {
    for (let j = i + 1; j < rows.length; j++) {
      solver.post(new Differs(rows[i], rows[j], j - i));
      solver.post(new Differs(rows[i], rows[j], i - j));
    }
  }
}

function magicSquare(solver: Solver): void {
  const cells = solver.newVariables(16, 1, 16);
  const line = (start: number, step: number) => [0, 1, 2, 3].map((i) => cells[start + i * step]);
  const lines = [line(0, 5), line(3, 3)];
  for (let i = 0; i < 4; i++) lines.push(line(4 * i, 1), line(i, 4));
  for (const each of lines) solver.post(new Sum(each, [1, 1, 1, 1], 34));
  solver.post(new AllDifferent(cells));
  solver.post(new Precedes(cells[0], cells[3], 11));
  solver.post(new Precedes(cells[3], cells[12], 1));
}

function timetable(solver: Solver): void {
  const starts = solver.newVariables(7, 0, 10);
  for (let i = 0; i + 2 < starts.length; i++) solver.post(new Precedes(starts[i], starts[i + 2], 2));
  solver.post(new AllDifferent(starts));
  solver.post(new Sum([starts[5], starts[1], starts[2]], [2, -1, -1], 12));
}

const ROUNDS = 12;
let solutions = 0;
let nodes = 0;
for (let round = 0; round < ROUNDS; round++) {
  for (const model of [queens, magicSquare, timetable]) {
    const solver = new Solver();
    model(solver);
    solutions += solver.count();
    nodes += solver.nodes;
  }
}
console.log(solutions, nodes);
