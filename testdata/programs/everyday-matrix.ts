type Matrix = number[][];
const make = (n: number, m: number, f: (i: number, j: number) => number): Matrix =>
  Array.from({ length: n }, (_, i) => Array.from({ length: m }, (_, j) => f(i, j)));
const multiply = (a: Matrix, b: Matrix) => make(a.length, b[0].length, (i, j) => a[i].reduce((sum, x, k) => sum + x * b[k][j], 0));
function invert(a: Matrix): Matrix {
  const n = a.length;
  const work = a.map((row, i) => row.concat(make(n, n, (r, c) => +(r === c))[i]));
  for (let c = 0; c < n; c++) {
    const pivot = work.findIndex((row, r) => r >= c && Math.abs(row[c]) > 1e-12);
    if (pivot < 0) throw new Error("singular matrix");
    [work[c], work[pivot]] = [work[pivot], work[c]];
    work[c] = work[c].map((x, _, row) => x / row[c]);
    work.forEach((row, r) => { if (r !== c) work[r] = row.map((x, k) => x - row[c] * work[c][k]); });
  }
  return work.map((row) => row.slice(n));
}
const hilbert = make(4, 4, (i, j) => 1 / (i + j + 1));
console.log(hilbert);
console.log(invert(hilbert));
console.log(multiply(hilbert, invert(hilbert)).map((row) => row.map((x) => x.toExponential(2).padStart(10)).join("")).join("\n"));
console.log(make(3, 12, (i, j) => (i + 1) * j - 5));
try { invert([[1, 2], [2, 4]]); } catch (e) { console.log(String(e)); }
