// node:timers/promises, with signals.
import timers, { setTimeout as sleep, setImmediate as turn, setInterval as every, scheduler } from "node:timers/promises";
import * as namespace from "timers/promises";

const failure = (promise) => promise.catch((e) => console.log(e.name, e.code, e.message, e.cause, e instanceof Error));
console.log(Object.keys(namespace), namespace.default === timers, Object.getPrototypeOf(namespace), namespace[Symbol.toStringTag]);
console.log(await Promise.race([sleep(80, "slow"), sleep(5, "quick")]), await turn("now"), await scheduler.wait(1), await scheduler.yield());
await failure(sleep(1, 0, { signal: AbortSignal.abort("early") }));
await failure(sleep("soon"));
await failure(turn(0, { ref: 1 }));

const controller = new AbortController();
const waiting = failure(sleep(5000, 0, { signal: controller.signal }));
controller.abort("enough");
let jobs = Promise.resolve();
for (let n = 1; n <= 6; n++) jobs = jobs.then(() => console.log("job", n));
await waiting;

let count = 0;
for await (const word of every(2, "beat")) {
  console.log(word);
  if (++count === 3) break;
}
const stop = new AbortController();
setTimeout(() => stop.abort("stopped"), 5);
await failure((async () => { for await (const _ of every(5000, 0, { signal: stop.signal })); })());
sleep(5000, 0, { ref: false }).then(() => console.log("never"));
