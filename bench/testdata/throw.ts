// Throws one ready-made error through ten frames, again and again. The use of each call's result
// keeps the recursion from becoming a loop.
const failure = new Error("failed");

function descend(depth: number): number {
  if (depth === 1) throw failure;
  return 1 / descend(depth - 1);
}

let caught = 0;
for (let i = 0; i < 200_000; i++) {
  try {
    descend(10);
  } catch (error) {
    if (error === failure) caught++;
  }
}
console.log(caught);
