// What runs, and in which order, when a program takes its own uncaught exceptions.
process.on("unhandledRejection", (reason, promise) => console.log("rejection", reason, promise));
process.on("uncaughtException", (error, origin) => console.log("uncaught", error, origin));
process.once("uncaughtExceptionMonitor", (error) => console.log("monitor", error));
process.once("beforeExit", (status) => {
  console.log("before the exit", status);
  process.removeAllListeners("unhandledRejection");
  process.prependOnceListener("uncaughtException", (error) => console.log(error.name, error.code, error.message));
  process.off("uncaughtException", process.listeners("uncaughtException")[1]);
  setTimeout(() => Promise.reject("last"));
});
process.on("exit", (status) => {
  console.log("exit", status, process.exitCode, process.listenerCount("uncaughtException"));
  Promise.resolve().then(() => console.log("a microtask still runs"));
  process.nextTick(() => console.log("a tick does not"));
  process.exitCode = 3;
});
console.log(process.emit("mine", 1), process.on("mine", console.log) === process, process.emit("mine", 1, 2));

setImmediate(() => {
  Promise.reject(1);
  process.nextTick(() => console.log("tick after the immediates"));
  throw 2;
});
setImmediate(() => {
  console.log("second immediate");
  let rounds = 0;
  const interval = setInterval(() => {
    if (++rounds === 2) clearInterval(interval);
    throw `round ${rounds}`;
  }, 1);
});
queueMicrotask(() => { throw 3; });
queueMicrotask(() => console.log("next microtask"));
process.nextTick(() => console.log("tick"));
throw 4;
