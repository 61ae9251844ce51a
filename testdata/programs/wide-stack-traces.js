// The frames of error.stack. Node adds columns, paths and frames of its own, which are cut away here.
function show(error) {
  const lines = error.stack.split("\n");
  const frames = lines.filter((line) => line.includes("wide-stack-traces.js")).map((line) => {
    const name = line.includes("(") ? line.slice(7, line.indexOf(" (")) : line.startsWith("    at async") ? "async" : "";
    return `${name}@${parseInt(line.slice(line.indexOf(".js:") + 4))}`;
  });
  console.log(lines[0], frames.join(" < "));
}
const attempt = (f) => { try { f(); } catch (error) { show(error); } };

function inner(x) {
  return x.missing.property;
}
function middle(x) {
  try {
    return [x].map(inner);
  } finally {
    x.seen = true;
  }
}
class Outer {
  constructor() {
    this.method();
  }
  method() {
    Outer.helper();
  }
  static helper() {
    middle({});
  }
}
attempt(() => new Outer());

class Mine extends Error {
  constructor() {
    super("mine");
    this.name = "Mine";
  }
}
function make() {
  return new Mine();
}
show(make());

function hidden() {
  const holder = { name: "Held" };
  Error.captureStackTrace(holder, hidden);
  return holder;
}
function visible() {
  return hidden();
}
show(visible());

function* steps() {
  yield 1;
  throw new RangeError("resumed");
}
attempt(() => [...steps()]);

function descend(n) {
  return n === 0 ? new Error("deep") : descend(n - 1);
}
show(descend(50));
Error.stackTraceLimit = 2;
show(descend(50));
Error.stackTraceLimit = undefined;
console.log(descend(1).stack);
Error.stackTraceLimit = 10;

async function fails(wait) {
  if (wait) await null;
  throw new Error(wait ? "after a wait" : "at once");
}
async function waits(wait) {
  const pending = fails(wait);
  await pending;
}
async function main() {
  await waits(false).catch(show);
  try {
    await waits(true);
  } catch (error) {
    show(error);
  }
}
main();
