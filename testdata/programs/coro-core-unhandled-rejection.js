const late = Promise.reject(new Error("handled in time"));
queueMicrotask(() => late.catch((e) => console.log(e.message)));
setTimeout(() => console.log("never"));
Promise.reject(new Error("unhandled"));
Promise.resolve().then(() => console.log("microtasks still run"));
