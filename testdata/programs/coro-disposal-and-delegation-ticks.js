// Each test runs beside a chain of jobs, which shows how many awaits it takes.
async function timed(name, body) {
  const log = [];
  let ticks = 0, running = true;
  const tick = () => { if (running) { ticks++; Promise.resolve().then(tick); } };
  Promise.resolve().then(tick);
  const note = (what) => log.push(`${what}@${ticks}`);
  try { await body(note); } catch (e) { note(e.name); }
  running = false;
  console.log(name, ticks, log.join(" "));
}
const sync = (note) => ({ [Symbol.dispose]() { note("sync"); } });
const slow = (note) => ({ async [Symbol.asyncDispose]() { note("async"); } });
const throwing = { [Symbol.asyncDispose]() { throw new RangeError(); } };

await timed("one null", async () => { await using a = null; });
await timed("three nulls", async () => { await using a = null, b = undefined, c = null; });
await timed("null, async", async (note) => { await using a = null, b = slow(note); });
await timed("async, null", async (note) => { await using a = slow(note), b = null; });
await timed("sync, null", async (note) => { using a = sync(note); await using b = null; });
await timed("null, sync", async (note) => { await using a = null; using b = sync(note); });
await timed("sync method", async (note) => { await using a = sync(note), b = sync(note); });
await timed("not reached", async (note) => { using a = sync(note); if (a) return; await using b = null; });
await timed("throws at once", async () => { await using a = throwing; });
await timed("null, throws", async () => { await using a = null, b = throwing; });
await timed("in a loop", async (note) => { for (await using a of [slow(note), null]) note("body"); });
async function* holds(note) { await using a = null; using b = sync(note); await using c = null; yield; }
await timed("in a generator", async (note) => { for await (const x of holds(note)) break; await holds(note).return(); });

async function* inner(note) { try { yield 1; yield 2; } finally { note("inner"); } return 3; }
async function* outer(source, note) { try { return yield* source; } finally { note("outer"); } }
const bare = { [Symbol.asyncIterator]: () => ({ next: () => ({ value: 0, done: false }) }) };
for (const [name, source] of [["async", inner], ["array", () => [1, Promise.resolve(2)]], ["bare", () => bare]]) {
  for (const method of ["next", "return", "throw"]) {
    await timed(`${name} ${method}`, async (note) => {
      const steps = outer(source(note), note);
      await steps.next();
      note(JSON.stringify(await steps[method](method === "throw" ? new SyntaxError() : Promise.resolve(9))));
      note(JSON.stringify(await steps.next()));
    });
  }
  await timed(`${name} break`, async (note) => { for await (const x of source(note)) break; });
  await timed(`${name} throw in body`, async (note) => { for await (const x of source(note)) throw new URIError(); });
}
