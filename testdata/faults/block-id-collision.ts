// Both functions have a loop, so their blocks have the same numbers.
function sum(limit: number): number {
  let total = 0;
  for (let i = 1; i <= limit; i++) total += i;
  return total;
}

function product(limit: number): number {
  let total = 1;
  for (let i = 1; i <= limit; i++) total *= i;
  return total;
}

console.log(sum(5), product(5));
