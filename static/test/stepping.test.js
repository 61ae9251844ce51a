import { linkTo, PROGRAM, scenario } from "./harness.js";

const fact = (name) => `.fact:has(dt:text-is("${name}")) dd`;
const CURRENT_LINE = ".pane-source .cm-line.current";

scenario("it steps by instruction and by line, forwards and backwards", async (open) => {
  const visitor = await open(linkTo(PROGRAM, { pass: "build" }));
  await visitor.tab("Step");
  await visitor.sees(".count", /^0\//);
  await visitor.button("Forward one instruction").click();
  await visitor.page.keyboard.press(".");
  await visitor.sees(".count", /^2\//);
  await visitor.page.keyboard.press(",");
  await visitor.sees(".count", /^1\//);

  await visitor.button("Next cleanup").click();
  await visitor.sees(CURRENT_LINE, /console\.log\("finally"\)/);
  await visitor.sees(fact("Pending completion"), /return.*42/);
  await visitor.sees(fact("Variables"), /^text = "41"$/);
  await visitor.sees(".edge.cleanup.taken text", /▶/);
  await visitor.button("Back one line").click();
  await visitor.sees(CURRENT_LINE, /return value \+ 1/);
  await visitor.button("Forward one line").click();
  await visitor.sees(CURRENT_LINE, /console\.log\("finally"\)/);

  await visitor.button("To the end").click();
  await visitor.sees(".moment", /exit status 0.*caught empty/s);
});

scenario("it follows an exception from its throw to its handler, in any stage", async (open) => {
  const visitor = await open(linkTo(PROGRAM, { pass: "ssa", tab: "step" }));
  await visitor.button("Next throw").click();
  await visitor.sees(".pane-ir .cm-line.current", /throw "empty"/);
  await visitor.sees(fact("Call stack"), /^@parse line 2@attempt line 7@module line 14$/);
  await visitor.sees(fact("Output so far"), /^finally\n42\n$/);

  await visitor.button("Next handler").click();
  await visitor.sees(".node.current .name", /^finally\.pad$/);
  await visitor.sees(".edge.unwind.taken", /to finally\.pad/);
  await visitor.sees(fact("Exception in flight"), /empty/);

  await visitor.pick("roots");
  await visitor.sees(".pane-ir .cm-line.current", /exn\.take/);
  await visitor.sees(fact("Call stack"), /^@attempt/);
  await visitor.pick("llvm");
  await visitor.button("Step after roots").click();
  await visitor.sees(".count", /^\d+\/\d+$/);
});

scenario("it shows suspended frames before and after they are lowered", async (open) => {
  const source = "async function wait(n) {\n  await null;\n  console.log(n);\n}\nwait(1);\nwait(2);\n";
  for (const pass of ["build", "coroutines"]) {
    const visitor = await open(linkTo(source, { pass, tab: "step" }));
    await visitor.button("Next suspension").click();
    await visitor.button("Next suspension").click();
    await visitor.sees(".now", /about to suspend Line 2/);
    await visitor.sees(fact("Suspended frames"), /^@wait\S* line 2$/);
    await visitor.sees(".edge.resume text", /resume/);
  }
});

scenario("a long trace is cut, and says so", async (open) => {
  const visitor = await open(linkTo("let n = 0;\nwhile (n < 1e5) n++;", { tab: "step" }));
  await visitor.sees(".cut", /Cut at 10,000 steps/);
  await visitor.button("To the end").click();
  await visitor.sees(".now", /cut at its limit of 10,000 steps/);
});

const LOOP = `function risky(n) { if (n === 2) throw "two"; }
function work() {
  let state = "new";
  for (let i = 0; i < 4; i++) {
    using guard = { [Symbol.dispose]() {} };
    try {
      state = "busy " + i;
      risky(i);
    } catch (error) {
      console.log(state, i);
    }
  }
}
work();
`;

scenario("it stays at the same moment when the pass or the strategy changes", async (open) => {
  const visitor = await open(linkTo(LOOP, { pass: "build", tab: "step" }));
  await visitor.button("Next handler").click();
  await visitor.sees(".now", /a handler is entered Line 9/);
  const began = await visitor.text(".count");
  const stays = async () => {
    await visitor.settled();
    await visitor.sees(".now", /a handler is entered Line 9/);
    await visitor.sees(fact("Variables"), /state = "busy 2"i = 2/);
  };
  for (const pass of ["finally", "simplify", "roots"]) {
    await visitor.pick(pass);
    await stays();
  }
  for (const [strategy, op] of [
    ["table", /landingpad/],
    ["sjlj", /landed/],
  ]) {
    await visitor.choose("Exception strategy", strategy);
    await visitor.sees(".pane-ir .cm-line.current", op);
    await stays();
  }
  await visitor.sees(".now", /by the longjmp edge/);
  await visitor.sees(".edge.taken", /^[^▶]*▶ ?longjmp[^▶]*$/);
  await visitor.pick("build");
  await visitor.sees(".count", new RegExp(`^${began}$`));
});

scenario("it jumps backwards, and stops at the cleanup of a using", async (open) => {
  const visitor = await open(linkTo(LOOP, { tab: "step" }));
  await visitor.button("To the end").click();
  await visitor.button("Previous cleanup").click();
  await visitor.sees(CURRENT_LINE, /using guard/);
  await visitor.sees(fact("Pending completion"), /^normal$/);
  await visitor.sees(fact("Variables"), /i = 3/);
  await visitor.button("Previous throw").click();
  await visitor.sees(fact("Variables"), /^n = 2$/);
});

scenario("it says what is not known, what is waiting and what is left out", async (open) => {
  const source = `function down(n) {
  let unused = 1;
  if (n > 50) unused = 2;
  if (n === 0) throw "bottom";
  down(n - 1);
}
setTimeout(function later() {}, 5);
queueMicrotask(function soon() {});
try { down(40); } catch {}
`;
  const visitor = await open(linkTo(source, { pass: "flatten", tab: "step" }));
  await visitor.button("Next throw").click();
  await visitor.sees(fact("Variables"), /^n = 0unused = 1$/);
  await visitor.sees(fact("Call stack"), /and 10 more below$/);
  await visitor.sees(fact("Microtasks"), /^call \[Function soon\]$/);
  await visitor.sees(fact("Timers"), /^call \[Function later\] at 5 ms$/);
  await visitor.pick("ssa");
  await visitor.sees(fact("Variables"), /^n = 0unused is not known here$/);
});

scenario("a lesson's step opens at its moment, also if the stepper is open already", async (open) => {
  // The second time round, the step's listing is in the page's cache.
  const visitor = await open("/#lesson=setjmp-and-phic/5");
  await visitor.sees(".pane-ir .cm-line.current", /landed/);
  await visitor.pick("build");
  await visitor.button("Back").click();
  await visitor.pick("build");
  await visitor.tab("Step");
  await visitor.sees(".count", /^0\//);
  await visitor.button("Next").click();
  await visitor.sees(".now", /a handler is entered/);
  await visitor.sees(".pane-ir .cm-line.current", /landed/);
});

scenario("a trace that failed is asked for again", async (open) => {
  const visitor = await open(linkTo(PROGRAM));
  await visitor.page.route("**/api/v1/trace", (route) => route.fulfill({ status: 500, json: { detail: "Down." } }), {
    times: 1,
  });
  await visitor.tab("Step");
  await visitor.sees(".pane-dock .message", /Down\. Try again/);
  await visitor.sees(".count", /^0\//);
});
