// EventTarget, AbortController and DOMException.
const attempt = (f) => { try { console.log(f()); } catch (e) { console.log(e.name, e.code, e.message); } };
process.on("uncaughtException", (error) => console.log("uncaught", error));

class Clock extends EventTarget { hour = 1; }
const clock = new Clock();
const late = () => console.log("added during the dispatch");
const gone = () => console.log("never");
clock.addEventListener("tick", function (event) {
  console.log(this === clock, event.type, event.detail, event.target === clock, event.eventPhase, event.composedPath().length);
  clock.removeEventListener("tick", gone);
  clock.addEventListener("tick", late);
  event.preventDefault();
});
clock.addEventListener("tick", gone);
clock.addEventListener("tick", { handleEvent: (event) => console.log("object", event.defaultPrevented) }, { once: true });
clock.addEventListener("tick", () => { throw "from a listener"; }, { once: true });
console.log(clock.dispatchEvent(new CustomEvent("tick", { detail: 7, cancelable: true })), clock.dispatchEvent(new Event("tick")));
console.log(clock, Object.keys(new Event("x")), String(clock), Event.AT_TARGET);
attempt(() => new Event());
attempt(() => clock.dispatchEvent({}));
attempt(() => clock.addEventListener("tick", 3));
attempt(() => Event.prototype.preventDefault.call({}));

const controller = new AbortController();
const either = AbortSignal.any([controller.signal, AbortSignal.timeout(1000)]);
controller.signal.addEventListener("abort", (event) => {
  console.log("first", event.isTrusted, either.aborted);
  event.stopImmediatePropagation();
});
controller.signal.onabort = () => console.log("stopped before this");
either.onabort = () => console.log("either", either.reason.name);
clock.addEventListener("tock", gone, { signal: controller.signal });
console.log(controller, [[[controller]]]);
controller.abort();
controller.abort("twice");
clock.dispatchEvent(new Event("tock"));
attempt(() => controller.signal.throwIfAborted());
attempt(() => new AbortSignal());
attempt(() => AbortSignal.timeout(-1));
attempt(() => AbortSignal.any([1]));
console.log(AbortSignal.abort("why").reason, AbortSignal.any([AbortSignal.abort(0)]).reason);

Error.stackTraceLimit = 0;
const exception = new DOMException("gone", "NotFoundError");
console.log(exception, exception instanceof Error, exception.code, Reflect.ownKeys(exception), String(exception), DOMException.ABORT_ERR);
console.log(new DOMException("a", { name: "Mine", cause: 1 }).cause, new DOMException().name);
try { atob("*"); } catch (error) { console.log(error instanceof DOMException, error.name, error.code); }

const expiring = AbortSignal.timeout(5);
expiring.onabort = () => console.log(expiring.reason.name, expiring.reason.message);
setTimeout(() => console.log("end"), 60);
