function sieve(limit) {
  const composite = new Array(limit + 1), primes = [];
  for (let n = 2; n <= limit; n++) {
    if (composite[n]) continue;
    primes.push(n);
    for (let m = n * n; m <= limit; m += n) composite[m] = true;
  }
  if (limit < 20) console.log(composite);
  return primes;
}
sieve(16);
const primes = sieve(700);
console.log(primes);
function factor(n) {
  const powers = {};
  search: for (const p of primes) {
    while (n % p === 0) {
      powers[p] = (powers[p] || 0) + 1;
      if ((n /= p) === 1) break search;
    }
  }
  return n > 1 ? { ...powers, [n]: 1 } : powers;
}
const gcd = (a, b) => (b ? gcd(b, a % b) : a);
console.log(factor(360), factor(2 ** 32 + 1), factor(600851475143), gcd(2 ** 50, 6 ** 20));
