import assert from "node:assert/strict";
import { eventually, linkTo, OUTPUT, PROGRAM, scenario } from "./harness.js";

const THROUGH_USING = `function thrower(n: number) {
  if (n > 0) throw new Error("no");
  return n;
}
function holder(n: number) {
  using r = { [Symbol.dispose]() { console.log("disposed"); } };
  return thrower(n) + 1;
}
function catcher(n: number) {
  try {
    return holder(n);
  } catch (e) {
    return -1;
  }
}
console.log(catcher(1));
`;

const TABLE = { options: { eh: "table" } };
const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true };
const fact = (name) => `.frame .fact:has(dt:has-text("${name}")) dd`;

async function fitsTheWidth(visitor, selector) {
  const { x, width } = await visitor.all(selector).first().boundingBox();
  assert.ok(x >= 0 && x + width <= visitor.page.viewportSize().width, `${selector} is cut off`);
}

scenario("the Unwinder tab walks a real throw in both directions", async (open) => {
  const visitor = await open(linkTo(THROUGH_USING, { pass: "asm/x86-64" }));
  await visitor.tab("Unwinder");
  await visitor.sees(".now", /^Return: thrower/);
  await visitor.button("See the two phases of table").click();
  await visitor.sees(".now", /^Search: thrower.*no personality routine/);

  await visitor.button("Search, catcher: found").click();
  await visitor.sees(fact("Call-site row"), /action 1, catch/);
  await visitor.sees(".pane-ir .cm-line.selected", /callq\s+js\.holder/);
  await visitor.sees(".source-selected", /return/);
  await visitor.lacks(".stack .gone");

  await visitor.button("Forward one frame").click();
  await visitor.button("Forward one frame").click();
  await visitor.sees(".now", /^Cleanup: holder.*cleanup pad is entered, from line 6/);
  await visitor.sees(".stack .gone code", /^thrower$/);
  await visitor.sees(`${fact("Return address")} mark`, /callq\s+js\.thrower/);
  await visitor.sees(fact("CFI row"), /CFA = rsp\+\d+ = 0x\w+rip ← \[CFA-8\] = 0x/);

  await visitor.page.getByLabel("Native target").selectOption("aarch64");
  await visitor.sees(fact("CFI row"), /x30 ← /);
  await visitor.button("Back one frame").click();
  await visitor.sees(".now", /^Cleanup: thrower/);

  await visitor.choose("Exception strategy", "sjlj");
  await visitor.page.getByLabel("Throw", { exact: true }).selectOption("0");
  await visitor.sees(".stack .here", /holder.*armed buffer/);
  await visitor.type("console.log(1);");
  await visitor.sees("#dock-panel", /No exception left a call/);
});

scenario("the Cost tab measures each strategy, and forgets a program that has changed", async (open) => {
  const visitor = await open(linkTo(THROUGH_USING, { tab: "cost" }));
  await visitor.button("Measure this program").click();
  await visitor.sees(".costs thead th", /^check\nsjlj\ntable$/);
  await visitor.sees('.costs tr:has-text("Median time") td', /^([\d.]+ [µm]?s\n?){3}$/);
  await visitor.sees('.costs tr:has-text("Frames searched") td', /^0\n0\n3$/);
  await visitor.button("Plot depth and rarity").click();
  await eventually(async () => assert.equal(await visitor.all(".plot polyline").count(), 6));
  await visitor.type("console.log(1);");
  await visitor.lacks(".costs");
});

scenario("both tabs fit a phone", async (open) => {
  const visitor = await open(linkTo(THROUGH_USING, { tab: "unwinder", pane: "dock", unwindStep: 6 }, TABLE), PHONE);
  await visitor.sees(".now", /^Cleanup: catcher/);
  for (const part of [".stack", ".frame", ".pane-dock .tabs"]) await fitsTheWidth(visitor, part);
  await visitor.tab("Cost");
  await visitor.button("Measure this program").click();
  await fitsTheWidth(visitor, ".costs");
  await visitor.tab("Output");
  await fitsTheWidth(visitor, '[aria-label="Engine"]');
});

scenario("output that read the virtual clock says so, and offers the real one", async (open) => {
  // The date tells the clocks apart. The gap between two reads does not: a real one can equal the virtual step.
  const visitor = await open(linkTo("console.log(Date.now());"));
  await visitor.sees(".stdout", new RegExp(`^${Date.UTC(2026, 0, 1)}\n$`));
  await visitor.sees(".clock", /read the virtual clock/);
  const before = Date.now();
  await visitor.button("Use the real clock").click();
  await visitor.sees(".clock", /The clock is real/);
  const printed = Number(await visitor.text(".stdout"));
  assert.ok(before <= printed && printed <= Date.now(), `${printed} should be the time of the run`);
});

scenario("this browser runs a Wasm build of every kind", async (open) => {
  const visitor = await open(linkTo(PROGRAM, { engine: "browser" }));
  const prints = async (pattern, fate) => {
    await visitor.settled();
    await visitor.sees(".stdout", pattern);
    await visitor.sees(".fates", fate);
  };
  await prints(OUTPUT, /this browser: exit 0/);
  await visitor.choose("Exception strategy", "table");
  await visitor.page.getByLabel("Wasm exceptions").selectOption("direct");
  await prints(OUTPUT, /this browser: exit 0/);
  await visitor.type('try { console.log("é"); process.exit(3); } finally { console.log("never"); }');
  await prints(/^é\n$/, /exit 3/);
  await visitor.type('for (;;) console.log("x".repeat(1000));');
  await visitor.sees(".problem", /stopped after 1 MiB/);
});

scenario("LLVM IR is folded, and a runtime function opens its source", async (open) => {
  const visitor = await open(linkTo(THROUGH_USING, { pass: "llvm", function: "thrower" }, TABLE));
  await visitor.sees(".node", /rt\.opNew/);
  assert.doesNotMatch(await visitor.text(".node"), /depth-over/);
  await visitor.all(".pane-ir .cm-line").getByText("@rt.opNew").click();
  await visitor.all(".meaning").getByRole("button", { name: "rt.opNew" }).click();
  await visitor.sees("dialog .cm-line", /function opNew\(/);
  await visitor.button("Close").click();
  await visitor.button("Unfold").click();
  await visitor.sees(".node", /depth-over/);
});
