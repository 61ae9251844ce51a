const tasks: Record<string, { needs?: string[]; hours: number }> = {
  design: { hours: 3 }, build: { needs: ["design"], hours: 8 }, docs: { needs: ["design"], hours: 2 },
  test: { needs: ["build"], hours: 4.25 }, ship: { needs: ["test", "docs"], hours: 0.5 },
};
function order(): string[] {
  const done = new Set<string>(), path: string[] = [];
  const visit = (name: string): void => {
    if (path.includes(name)) throw new Error(`cycle: ${[...path.slice(path.indexOf(name)), name].join(" -> ")}`);
    if (done.has(name)) return;
    path.push(name);
    try { tasks[name].needs?.forEach(visit); } finally { path.pop(); }
    done.add(name);
  };
  Object.keys(tasks).reverse().forEach(visit);
  return Array.from(done);
}
const clock = (h: number) => [Math.floor(h), (h % 1) * 60].map((n) => `${n}`.padStart(2, "0")).join(":");
const finish: Record<string, number> = {};
for (const name of order()) {
  const { needs = [], hours } = tasks[name];
  finish[name] = Math.max(0, ...needs.map((n) => finish[n])) + hours;
  console.log(`${name.padEnd(7)} ${clock(finish[name])}`);
}
console.table(tasks);
tasks.design.needs = ["ship"];
try { order(); } catch (e) { console.error("failed"); console.log((e as Error).message); process.exitCode = 3; }
