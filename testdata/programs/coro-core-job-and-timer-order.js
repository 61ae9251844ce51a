const log = (x) => () => console.log(x);
process.nextTick(log("tick after the top level's microtasks"));
queueMicrotask(log("microtask"));
(async () => { for (let i = 0; i < 6; i++) { await 0; console.log("round", i); } })();
Promise.resolve().then(() => Promise.resolve()).then(log("returned promise"));
(async () => Promise.resolve())().then(log("async return"));
Promise.resolve().finally(() => {}).then(log("finally"));
Promise.resolve({ then(r) { r(); } }).then(log("thenable"));
Promise.all([1, Promise.resolve(2)]).then(console.log);
Promise.allSettled([1, Promise.reject(2)]).then(console.log);
Promise.any([Promise.reject(1)]).catch((e) => console.log(e.name, e.message, e.errors));
Promise.race([new Promise(() => {}), "race"]).then(console.log);
Promise.try((x) => { throw x; }, "try").catch(console.log);
const cycle = Promise.resolve().then(() => cycle);
cycle.catch((e) => console.log(e.message));
class Mine extends Promise {}
console.log(Mine.resolve(1).then() instanceof Mine, Mine.all([]) instanceof Mine);
(async () => { for await (const v of [Promise.resolve("a"), "b"]) console.log("for await", v); })();
async function* numbers() { try { yield 1; } finally { await 0; console.log("closing"); } }
const g = numbers();
for (const p of [g.next(), g.return(Promise.resolve(5)), g.next(), g.throw("t")]) p.then(console.log, log("rejected"));

setTimeout(() => {
  queueMicrotask(log("microtask in a timer"));
  process.nextTick(log("tick in a timer"));
  setTimeout(log("nested timeout"), 20);
  setImmediate(log("immediate"));
}, 10);
setTimeout(console.log, 10, "second", "timer");
clearTimeout(setTimeout(log("cleared"), 5));
clearTimeout(+setTimeout(log("cleared by number"), 5));
setTimeout(log("unreferenced"), 5000).unref();
let count = 0;
const interval = setInterval(() => { console.log("interval", ++count); if (count === 3) clearInterval(interval); }, 60);
setTimeout(log("between"), 150);
