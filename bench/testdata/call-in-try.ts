// call.ts, with the call inside a try.
const steps = [
  (total: number, i: number): number => {
    if (i < 0) throw new RangeError("negative");
    return total + (i & 3);
  },
];

function run(): number {
  const step = Reflect.get(steps, 0);
  let total = 0;
  for (let i = 0; i < 40_000_000; i++) {
    try {
      total = step(total, i);
    } catch {
      total = -1;
    }
  }
  return total;
}

console.log(run());
