function* steps(label) {
  const kept = { label };
  for (let i = 0; i < 3; i++) {
    const read = () => `${kept.label}${i}`;
    try {
      console.log("sent", yield read());
    } catch (error) {
      console.log("caught", error, read());
    } finally {
      yield [read(), i / 2];
    }
  }
}
const it = steps("a");
console.log(it.next(), it.next("x"), it.next(), it.throw("oops"), it.next(), it.return("end"), it.next());

function* outer() {
  return yield* steps("b");
}
console.log([...outer()].length);

async function* ticks() {
  try {
    yield await Promise.resolve({ n: 1 });
    yield { n: 2 };
  } finally {
    await null;
    console.log("closed");
  }
}
async function main() {
  for await (const { n } of ticks()) if (n === 1) break;
  try {
    await Promise.reject(new Error("rejected"));
  } catch (error) {
    return error.message;
  } finally {
    await 0;
  }
}
console.log(await main());
