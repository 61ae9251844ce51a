const maze = ["S..#....", ".#.#.##.", ".#...#..", ".####.#.", "......#E"].map((row) => row.split(""));
const locate = (c) => { const y = maze.findIndex((row) => row.includes(c)); return { x: maze[y].indexOf(c), y }; };
const DIRECTIONS = Object.freeze({ "→": [1, 0], "↓": [0, 1], "←": [-1, 0], "↑": [0, -1] });
const queue = [{ ...locate("S"), steps: [] }], seen = new Set();
let found;
while (!found && queue.length > 0) {
  const { x, y, steps } = queue.shift();
  for (const [arrow, [dx, dy]] of Object.entries(DIRECTIONS)) {
    const cell = maze[y + dy]?.[x + dx], key = (y + dy) * 8 + x + dx;
    if (cell === undefined || cell === "#" || seen.has(key)) continue;
    seen.add(key);
    const next = { x: x + dx, y: y + dy, steps: [...steps, arrow] };
    if (cell === "E") found ||= next;
    queue.push(next);
  }
}
console.log(found, seen, DIRECTIONS);
