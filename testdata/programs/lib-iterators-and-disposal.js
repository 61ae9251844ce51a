function* noisy(name) { try { yield* [1, 2, 3]; } finally { console.log("closed", name); } }
console.log(noisy("take").map((x, i) => x * 10 + i).take(2).toArray(), noisy("find").find((x) => x > 1), noisy("every").every((x) => x < 9), noisy("sum").reduce((a, b) => a + b));
const nested = noisy("outer").flatMap((x) => noisy(`inner ${x}`));
console.log(nested.next(), nested.return(5), nested.next());
console.log([...Iterator.concat([1], new Set([2]), noisy("concat"))], Iterator.from({ next: () => ({ done: false, value: 7 }) }).drop(1).take(2).toArray(), [...Iterator.from("ab")]);
try { noisy("throws").forEach(() => { throw new Error("stop"); }); } catch (e) { console.log(e.message); }
const stack = new DisposableStack();
stack.defer(() => { throw "first"; });
stack.adopt("resource", (r) => { throw r; });
stack.use(null);
const moved = stack.move();
try { moved.dispose(); } catch (e) { console.log(e.name, e.message, e.error, e.suppressed, stack.disposed, moved.disposed); }
try { moved.defer(() => {}); } catch (e) { console.log(`${e}`); }
(async () => { for (let i = 0; i < 6; i++) console.log("turn", await i); })();
{
  await using later = new AsyncDisposableStack();
  later.use({ [Symbol.dispose]() { console.log("sync"); } });
  later.defer(async () => console.log("async"));
  later.use(null);
}
console.log("done");
