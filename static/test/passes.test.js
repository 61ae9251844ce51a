import assert from "node:assert/strict";
import { linkTo, OUTPUT, PROGRAM, scenario } from "./harness.js";

const IR = ".pane-ir .cm-line";

scenario("an optional pass can be skipped, and a link remembers it", async (open) => {
  const visitor = await open(linkTo(PROGRAM, { pass: "roots", function: "attempt" }));
  await visitor.sees(IR, /call\.direct/);
  const boxes = await visitor.all(".pane-passes input").evaluateAll((all) => all.map((each) => each.ariaLabel));
  assert.deepEqual(boxes, ["Run types", "Run nothrow", "Run simplify"]);
  await visitor.page.getByRole("checkbox", { name: "Run types" }).uncheck();
  await visitor.sees("#pass-types", /off/);
  assert.doesNotMatch(await visitor.text(IR), /call\.direct/);
  await visitor.pick("types");
  await visitor.sees(".purpose", /It is skipped/);

  const reader = await open(await visitor.shortLink());
  await reader.sees(".purpose", /It is skipped/);
  assert.equal(await reader.page.getByRole("checkbox", { name: "Run types" }).isChecked(), false);
  await reader.sees(".stdout", OUTPUT);
});

scenario("a pass opens into its steps, each with its diff and its source", async (open) => {
  const visitor = await open(linkTo(PROGRAM, { function: "attempt" }));
  await visitor.sees(IR, /func @attempt/);
  await visitor.lacks(".pass.inner");
  await visitor.button("Steps of types").click();
  await visitor.pick("types/infer");
  await visitor.page.keyboard.press("Shift+D");
  await visitor.sees(".diff-summary", /lines against types\/\w+/);
  await visitor.sees(IR, /; number/);
  await visitor.button("Read the source of types/infer").click();
  await visitor.sees("dialog .cm-line", /package passes/);
  assert.match(await visitor.page.getByLabel("File").inputValue(), /types_infer\.go$/);
  await visitor.button("Close").click();

  await visitor.button("Steps of types").click();
  await visitor.lacks(".pass.inner");
  await visitor.sees('.pass[aria-selected="true"] .name', /^types$/);
  await visitor.sees(".diff-summary", /lines against ssa/);
});
