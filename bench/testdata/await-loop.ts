// Awaits one small async call after another.
async function next(n: number): Promise<number> {
  await null;
  return n + 1;
}

async function count(end: number): Promise<number> {
  let n = 0;
  while (n < end) n = await next(n);
  return n;
}

count(2_500_000).then((n) => console.log(n));
