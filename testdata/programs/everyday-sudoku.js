const puzzle = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
const grid = puzzle.split("").map((c) => parseInt(c, 10) || 0);
let guesses = 0;
function candidates(cell) {
  const row = Math.floor(cell / 9), column = cell % 9;
  let used = 0;
  for (let i = 0; i < 9; i++) {
    used |= (1 << grid[row * 9 + i]) | (1 << grid[i * 9 + column]);
    used |= 1 << grid[(row - (row % 3) + ~~(i / 3)) * 9 + column - (column % 3) + (i % 3)];
  }
  return ~used & 0b1111111110;
}
function solve() {
  const cell = grid.indexOf(0);
  if (cell === -1) return true;
  for (let mask = candidates(cell); mask; mask &= mask - 1) {
    guesses++;
    grid[cell] = 31 - Math.clz32(mask & -mask);
    if (solve()) return true;
  }
  grid[cell] = 0;
  return false;
}
console.log(candidates(2).toString(2), solve(), guesses);
console.log(grid);
