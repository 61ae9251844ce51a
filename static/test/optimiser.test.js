import assert from "node:assert/strict";
import { eventually, linkTo, scenario } from "./harness.js";

const HOT = `function norm(p: { x: number; y: number }) {
  return p.x * p.x + p.y * p.y;
}
function depth(n: number): number {
  return n > 0 ? depth(n - 1) + 1 : 0;
}
const points = [{ x: 3, y: 4 }, { x: 1, y: 2 }];
let total = 0;
for (const p of points) total += norm(p) + depth(2);
console.log(total);
`;
const OPTIMISATIONS = "iterators shapes elements numbers calls inline versions guards ranges escape exits".split(" ");

const rows = (visitor) => visitor.all(".pass .name").allTextContents();
const optimisationsOf = async (visitor) => (await rows(visitor)).filter((name) => OPTIMISATIONS.includes(name));

scenario("the optimiser's passes have rows only at -O2, each with a diff and a checkbox", async (open) => {
  const visitor = await open(linkTo(HOT, { function: "norm" }, { target: "vm" }));
  await visitor.sees(".stdout", /^34\n$/);
  assert.deepEqual(await optimisationsOf(visitor), []);
  await visitor.choose("Optimisation", "-O2");
  await eventually(async () => assert.deepEqual(await optimisationsOf(visitor), OPTIMISATIONS));

  await visitor.pick("shapes");
  await visitor.page.keyboard.press("Shift+D");
  await visitor.sees(".diff-summary", /lines against iterators/);
  await visitor.page.getByRole("checkbox", { name: "Run shapes" }).uncheck();
  await visitor.sees("#pass-shapes", /off/);
  await visitor.lacks(".remark");
  await visitor.sees(".stdout", /^34\n$/);

  await visitor.choose("Optimisation", "-O0");
  await eventually(async () => assert.deepEqual(await optimisationsOf(visitor), []));
  await visitor.sees('.pass[aria-selected="true"] .name', /^simplify$/);
  await visitor.sees(".stdout", /^34\n$/);
});

scenario("a pass's remarks stand under their lines while it is chosen", async (open) => {
  const visitor = await open(linkTo(HOT, { pass: "shapes", function: "norm" }, { options: { opt: 2 }, target: "vm" }));
  await visitor.sees(".remark", /✓ "y" is word 1 of an object that starts with \{x, y\}/);
  const above = await visitor
    .all(".remark")
    .first()
    .evaluate((remark) => remark.previousElementSibling.textContent);
  assert.match(above, /return p\.x \* p\.x/);

  await visitor.pick("inline");
  await visitor.sees(".remark", /✓ norm is inlined/);
  await visitor.sees(".remark.missed", /✗ depth is not inlined/);
  assert.doesNotMatch(await visitor.text(".remark"), /is word/);
  await visitor.pick("ssa");
  await visitor.lacks(".remark");
});

scenario("the graph marks the guards that fail and the general version", async (open) => {
  const visitor = await open(linkTo(HOT, { pass: "guards", function: "norm" }, { options: { opt: 2 }, target: "vm" }));
  await visitor.sees(".edge.guard text", /fails/);
  await visitor.sees(".legend", /guard/);
  await visitor.sees(".node.general .row title", /get %p, "x"/);
  assert.doesNotMatch(await visitor.text(".node.general .row title"), /field\.load/);
  await visitor.sees(".node:not(.general) .row title", /field\.load/);
  await visitor.pick("simplify");
  await visitor.lacks(".edge.guard, .node.general");
  assert.doesNotMatch(await visitor.text(".legend"), /guard/);
});
