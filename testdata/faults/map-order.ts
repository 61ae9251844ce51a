// Three values live across the yield, and each needs a field in the frame.
function* fibonacci(count: number) {
  let previous = 0;
  let current = 1;
  while (count-- > 0) {
    yield current;
    [previous, current] = [current, previous + current];
  }
}

console.log([...fibonacci(8)]);
