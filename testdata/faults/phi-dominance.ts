// The blocks of the break and the continue hold nothing but a jump.
function sumOfOdds(limit: number): number {
  let total = 0;
  for (let i = 0; i < 100; i++) {
    if (i > limit) break;
    if (i % 2 === 0) continue;
    total += i;
  }
  return total;
}

console.log(sumOfOdds(9));
