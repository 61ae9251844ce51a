// A hot call that could throw, and never does. It comes from Reflect.get, so that it is not inlined.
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
    total = step(total, i);
  }
  return total;
}

console.log(run());
