// Indices and counters that `ranges` computes on integers, at the values where integers and doubles part.
const list = [10, 11, 12, 13, 14, 15];
const typed = new Int32Array(list);

function flattened(rows, width, offset) {
  const seen = [];
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i] | 0;
    seen.push(list[row * (width | 0) + (offset | 0)], typed[(offset | 0) - row * (width | 0)]);
  }
  return seen.join();
}
for (const [width, offset] of [[2, 1], [-1, 0], [0, 0], [65536, 2], [-65536, -2147483648], [2147483647, 1]]) {
  console.log(flattened([0, 1, -1, 2, 32768, -32768, 65536, 2147483647, -2147483648], width, offset));
}

// As integers these products differ by one. As doubles the large ones round to the same.
function difference(bases) {
  const seen = [];
  for (let i = 0; i < bases.length; i++) {
    const x = bases[i] | 0;
    seen.push(list[x * x - (x - 1 | 0) * (x + 1 | 0)]);
  }
  return seen.join();
}
console.log(difference([3, 46340, 46341, 94906265, 94906267, 1 << 30, 2147483646]));

// 2^22 cubed is 0 in 64 bits.
function cubed(bases) {
  const seen = [];
  for (let i = 0; i < bases.length; i++) {
    const x = bases[i] | 0;
    seen.push(list[x * x * x + 1]);
  }
  return seen.join();
}
console.log(cubed([0, 1, -1, 1 << 11, 1 << 16, 1 << 22]));

// The optimiser cannot see through this, and so takes each `starts` below for an Int32Array.
const hidden = (value) => Reflect.get([value], 0);

// The counter is whole while no guard fails. The general version can bring anything.
function outer(starts) {
  const seen = [];
  for (let turn = 0; turn < 2; turn++) {
    for (let at = starts[turn], n = 0; n < 2; at++, n++) seen.push(list[at], Object.is(at, -0));
  }
  return seen.join();
}
console.log(outer(new Int32Array([0, 3])));
for (const odd of [2, 0.5, -0, NaN, 4294967297, 2 ** 40 + 1, -(2 ** 40), "1"]) console.log(outer(hidden([odd, 1])));

// A counter that leaves 32 bits, goes past 2^40 and comes back.
function farAndBack(turns) {
  const seen = [];
  let at = 1;
  for (let turn = 0; turn <= 2 * turns; turn++) {
    for (let n = 0; n < 1; n++) if (list[at] !== undefined) seen.push(`${turn}:${list[at]}`);
    if (turn < turns) at += 1073741824;
    else at -= 1073741824;
  }
  return seen.join();
}
console.log(farAndBack(1), farAndBack(4), farAndBack(1100));

// A fraction comes in by the general version. No number of steps may make it whole.
function drifting(starts) {
  let found = 0;
  for (let round = 0; round < 1; round++) {
    let at = starts[round];
    for (let turn = 0; turn < 1026; turn++) {
      if (turn === 1024) found = list[at];
      for (let n = 0; n < 1; n++);
      at -= 1073741824;
    }
  }
  return found;
}
console.log(drifting(new Int32Array([1])), drifting(hidden([1.5])), drifting(hidden([2 ** 40 + 2])));
