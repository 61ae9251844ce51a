// The largest singular value of an infinite matrix, by the power method.
function element(i: number, j: number): number {
  return 1 / (((i + j) * (i + j + 1)) / 2 + i + 1);
}

function multiply(v: number[], out: number[]): void {
  for (let i = 0; i < v.length; i++) {
    let sum = 0;
    for (let j = 0; j < v.length; j++) sum += element(i, j) * v[j];
    out[i] = sum;
  }
}

function multiplyTransposed(v: number[], out: number[]): void {
  for (let i = 0; i < v.length; i++) {
    let sum = 0;
    for (let j = 0; j < v.length; j++) sum += element(j, i) * v[j];
    out[i] = sum;
  }
}

function spectralNorm(n: number): number {
  const u: number[] = new Array(n).fill(1);
  const v: number[] = new Array(n).fill(0);
  const scratch: number[] = new Array(n).fill(0);
  for (let round = 0; round < 10; round++) {
    multiply(u, scratch);
    multiplyTransposed(scratch, v);
    multiply(v, scratch);
    multiplyTransposed(scratch, u);
  }
  let uv = 0;
  let vv = 0;
  for (let i = 0; i < n; i++) {
    uv += u[i] * v[i];
    vv += v[i] * v[i];
  }
  return Math.sqrt(uv / vv);
}

console.log(spectralNorm(1500).toFixed(9));
