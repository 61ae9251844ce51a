const sleep = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));
async function download(id: number): Promise<{ id: number; bytes: number }> {
  await sleep(60 * id);
  if (id === 3) throw new Error(`404 for ${id}`);
  return { id, bytes: id * 1024 };
}
async function pooled<T, R>(items: T[], width: number, work: (item: T) => Promise<R>) {
  const queue = items.entries(), results: (R | string)[] = [];
  await Promise.all(Array.from({ length: width }, async (_, worker) => {
    for (const [i, item] of queue) {
      console.log(`worker ${worker} takes ${item}`);
      results[i] = await work(item).catch((e) => e.message);
    }
  }));
  return results;
}
const pending = pooled([4, 1, 2, 3], 2, download);
console.log(pending);
console.log(await pending, pending);
console.log(await Promise.allSettled([1, Promise.reject("no")]), await Array.fromAsync([download(1), 2]));
