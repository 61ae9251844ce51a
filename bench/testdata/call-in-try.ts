// call.ts, with the call inside a try.
const steps = [
  (total: number, i: number): number => {
    if (i < 0) throw new RangeError("negative");
    return total + (i & 3);
  },
];

function run(): number {
  let total = 0;
  for (let i = 0; i < 40_000_000; i++) {
    try {
      total = steps[0](total, i);
    } catch {
      total = -1;
    }
  }
  return total;
}

console.log(run());
