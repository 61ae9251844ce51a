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
  await visitor.sees(fact("Variables"), /value = 41/);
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
