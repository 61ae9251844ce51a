console.log("start");
setTimeout(() => {
  console.log("timeout");
  process.nextTick((a, b) => console.log("tick", a, b), 1, 2);
  Promise.resolve().then(() => console.log("then in timeout"));
}, 0);
queueMicrotask(() => console.log("microtask"));
(async () => { console.log("async start"); await null; console.log("async end"); })();
function debounce(f, ms) {
  let timer;
  return (...args) => { clearTimeout(timer); timer = setTimeout(f, ms, ...args); };
}
const save = debounce(console.log, 30);
["a", "ab", "abc"].forEach((text) => save("saved", text));
let ticks = 0;
const interval = setInterval(() => { console.log("interval", ++ticks); if (ticks === 2) clearInterval(interval); }, 100);
console.log("end");
