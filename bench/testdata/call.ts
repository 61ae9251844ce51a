// A hot call that could throw, and never does. It goes through an array so that it stays a call.
const steps = [
  (total: number, i: number): number => {
    if (i < 0) throw new RangeError("negative");
    return total + (i & 3);
  },
];

function run(): number {
  let total = 0;
  for (let i = 0; i < 40_000_000; i++) {
    total = steps[0](total, i);
  }
  return total;
}

console.log(run());
