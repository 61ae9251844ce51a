// The most prefix reversals that any permutation needs to bring 0 to its front.
function fannkuch(n: number): [number, number] {
  const order: number[] = [];
  const work: number[] = [];
  const count: number[] = [];
  for (let i = 0; i < n; i++) {
    order.push(i);
    work.push(0);
    count.push(0);
  }
  let most = 0;
  let checksum = 0;
  let sign = 1;
  let r = n;
  while (true) {
    for (; r !== 1; r--) count[r - 1] = r;
    for (let i = 0; i < n; i++) work[i] = order[i];
    let flips = 0;
    for (let k = work[0]; k !== 0; k = work[0]) {
      for (let i = 0, j = k; i < j; i++, j--) {
        const held = work[i];
        work[i] = work[j];
        work[j] = held;
      }
      flips++;
    }
    if (flips > most) most = flips;
    checksum += sign * flips;
    sign = -sign;
    while (true) {
      if (r === n) return [checksum, most];
      const first = order[0];
      for (let i = 0; i < r; i++) order[i] = order[i + 1];
      order[r] = first;
      count[r]--;
      if (count[r] > 0) break;
      r++;
    }
  }
}

console.log(fannkuch(10));
