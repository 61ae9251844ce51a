// Backtracking over small arrays: queens, permutations, the towers of Hanoi, sudoku and a knight's tours.

interface Puzzle {
  solve(): number;
}

class Queens implements Puzzle {
  private readonly size: number;
  private readonly columns: boolean[];
  private readonly rising: boolean[];
  private readonly falling: boolean[];

  constructor(size: number) {
    this.size = size;
    this.columns = new Array(size).fill(false);
    this.rising = new Array(2 * size).fill(false);
    this.falling = new Array(2 * size).fill(false);
  }

  private isFree(row: number, column: number): boolean {
    return !this.columns[column] && !this.rising[row + column] && !this.falling[row - column + this.size];
  }

  private mark(row: number, column: number, taken: boolean): void {
    this.columns[column] = taken;
    this.rising[row + column] = taken;
    this.falling[row - column + this.size] = taken;
  }

  private place(row: number): number {
    if (row === this.size) return 1;
    let solutions = 0;
    for (let column = 0; column < this.size; column++) {
      if (this.isFree(row, column)) {
        this.mark(row, column, true);
        solutions += this.place(row + 1);
        this.mark(row, column, false);
      }
    }
    return solutions;
  }

  solve(): number {
    return this.place(0);
  }
}

/** The shortest round trip, by trying every order of the towns. */
class Salesman implements Puzzle {
  private readonly distances: number[][] = [];
  private readonly order: number[] = [];
  private best = Infinity;

  constructor(towns: number, seed: number) {
    for (let a = 0; a < towns; a++) {
      this.order.push(a);
      this.distances.push(Array.from({ length: towns }, (_, b) => (((a + 1) * (b + 1) * seed) % 89) + 1));
    }
  }

  private swap(i: number, j: number): void {
    const held = this.order[i];
    this.order[i] = this.order[j];
    this.order[j] = held;
  }

  private permute(from: number, length: number): void {
    const last = this.order[from - 1];
    if (from === this.order.length) {
      this.best = Math.min(this.best, length + this.distances[last][this.order[0]]);
      return;
    }
    for (let i = from; i < this.order.length; i++) {
      this.swap(from, i);
      this.permute(from + 1, length + this.distances[last][this.order[from]]);
      this.swap(from, i);
    }
  }

  solve(): number {
    this.permute(1, 0);
    return this.best;
  }
}

class Hanoi implements Puzzle {
  private readonly pegs: number[][] = [[], [], []];
  private moves = 0;

  constructor(discs: number) {
    for (let disc = discs; disc > 0; disc--) this.pegs[0].push(disc);
  }

  private moveOne(from: number, to: number): void {
    const disc = this.pegs[from].pop()!;
    const target = this.pegs[to];
    if (target.length > 0 && target[target.length - 1] < disc) throw new Error("a disc on a smaller one");
    target.push(disc);
    this.moves++;
  }

  private move(count: number, from: number, to: number): void {
    if (count === 0) return;
    const spare = 3 - from - to;
    this.move(count - 1, from, spare);
    this.moveOne(from, to);
    this.move(count - 1, spare, to);
  }

  solve(): number {
    this.move(this.pegs[0].length, 0, 2);
    return this.moves;
  }
}

class Sudoku implements Puzzle {
  private readonly grid: number[][];
  private guesses = 0;

  constructor(rows: string[]) {
    this.grid = rows.map((row) => row.split("").map((c) => (c === "." ? 0 : Number(c))));
  }

  private allows(row: number, column: number, digit: number): boolean {
    const top = row - (row % 3);
    const left = column - (column % 3);
    for (let i = 0; i < 9; i++) {
      if (this.grid[row][i] === digit || this.grid[i][column] === digit) return false;
      if (this.grid[top + Math.floor(i / 3)][left + (i % 3)] === digit) return false;
    }
    return true;
  }

  private fill(cell: number): boolean {
    if (cell === 81) return true;
    const row = Math.floor(cell / 9);
    const column = cell % 9;
    if (this.grid[row][column] !== 0) return this.fill(cell + 1);
    for (let digit = 1; digit <= 9; digit++) {
      if (!this.allows(row, column, digit)) continue;
      this.guesses++;
      this.grid[row][column] = digit;
      if (this.fill(cell + 1)) return true;
    }
    this.grid[row][column] = 0;
    return false;
  }

  solve(): number {
    return this.fill(0) ? this.guesses : -1;
  }
}

const JUMPS = [
  [1, 2],
  [2, 1],
  [2, -1],
  [1, -2],
  [-1, -2],
  [-2, -1],
  [-2, 1],
  [-1, 2],
];

class Knight implements Puzzle {
  private readonly width: number;
  private readonly height: number;
  private readonly visited: boolean[][];

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.visited = Array.from({ length: height }, () => new Array(width).fill(false));
  }

  private tours(x: number, y: number, left: number): number {
    if (x < 0 || y < 0 || x >= this.width || y >= this.height || this.visited[y][x]) return 0;
    if (left === 1) return 1;
    this.visited[y][x] = true;
    let count = 0;
    for (const [dx, dy] of JUMPS) count += this.tours(x + dx, y + dy, left - 1);
    this.visited[y][x] = false;
    return count;
  }

  solve(): number {
    return this.tours(0, 0, this.width * this.height);
  }
}

const GRID = [
  "......3..",
  "..5.9..24",
  "9..2.6.18",
  ".47..2...",
  "5....7.86",
  "68.9.17..",
  "1..6.4..2",
  "...319.6.",
  "......9..",
];

const ROUNDS = 20;
const totals = [0, 0, 0, 0, 0];
for (let round = 0; round < ROUNDS; round++) {
  const puzzles = [new Queens(9), new Salesman(9, round + 7), new Hanoi(17), new Sudoku(GRID), new Knight(5, 4)];
  puzzles.forEach((puzzle: Puzzle, i) => {
    totals[i] += puzzle.solve();
  });
}
console.log(totals.join(" "));
