let cells = new Set(["1,0", "2,1", "0,2", "1,2", "2,2"]);
const around = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => [x, y])).filter(([x, y]) => x || y);
for (let generation = 0; generation < 5; generation++) {
  console.group(`generation ${generation}`);
  console.log([...Array(5)].map((_, y) => [...Array(5)].map((_, x) => (cells.has(`${x},${y}`) ? "#" : ".")).join("")).join("\n"));
  console.groupEnd();
  const counts = {};
  for (const cell of cells) {
    const [x, y] = cell.split(",").map(Number);
    for (const [dx, dy] of around) counts[[x + dx, y + dy]] = -~counts[[x + dx, y + dy]];
  }
  const next = new Set(Object.keys(counts).filter((c) => counts[c] === 3 || (counts[c] === 2 && cells.has(c))));
  console.log("born", next.difference(cells), "stayed", next.intersection(cells).size);
  cells = next;
}
