// Each test does what a lesson tells its reader to do, and sees what the lesson says they will see.

import assert from "node:assert/strict";
import { faults, lessons } from "./catalogue.js";
import { eventually, scenario, site } from "./harness.js";

const IR = ".pane-ir .cm-line";

/** Opens a step, and returns a function that edits the lesson's program. */
async function at(visitor, name, step) {
  const { program, steps } = [...lessons, ...faults].find((each) => each.name === name);
  await visitor.page.goto(`${site.origin}/#lesson=${name}/${step}`);
  await eventually(async () => assert.equal(await visitor.text(".guide h2"), steps[step - 1].title));
  await visitor.settled();
  return (from, to) => {
    assert.ok(program.includes(from), `${name} has no ${from}`);
    return visitor.type(program.replace(from, to));
  };
}

const eventuallyLacks = (visitor, selector, pattern) =>
  eventually(async () => assert.doesNotMatch(await visitor.text(selector), pattern));

scenario("the lessons' exercises do what they promise", async (open, t) => {
  const visitor = await open();
  await t.test("landing-pads: the handler is one frame up", async () => {
    await at(visitor, "landing-pads", 4);
    await visitor.sees(".moment", /@parse/);
    await visitor.button("Next handler").click();
    await visitor.sees(".edge.unwind.taken", /to catch\.pad/);
    await eventuallyLacks(visitor, ".moment", /@parse/);
  });
  await t.test("return-through-finally: a second return overrides, and a call brings the mechanism back", async () => {
    let edit = await at(visitor, "return-through-finally", 4);
    await edit('", n);', '", n);\n    return 3;');
    await visitor.tab("Output");
    await visitor.sees(".stdout", /caller gets 3/);
    await visitor.button("Reset").click();
    edit = await at(visitor, "return-through-finally", 5);
    await eventuallyLacks(visitor, IR, /completion/);
    await edit("return n;", "console.log();\n    return n;");
    await visitor.sees(IR, /%completion.* = phi/);
  });
  await t.test("duplicate-or-dispatch: B grows five times as fast, until it gives up", async () => {
    const edit = await at(visitor, "duplicate-or-dispatch", 4);
    const sizes = async () =>
      (await visitor.all(".sizes div:first-child dd").allTextContents()).map((text) => Number.parseInt(text, 10));
    const before = await eventually(async () => {
      assert.ok((await sizes()).every((size) => size > 0));
      return sizes();
    });
    await edit('console.log("checked", i);', 'console.log("checked", i);\n      console.log("more");');
    await eventually(async () => {
      const [a, b] = (await sizes()).map((size, n) => size - before[n]);
      assert.ok(a > 0 && b === 5 * a, `A grew by ${a} and B by ${b}`);
    });
    const nested = `${"try { if (i) continue; if (words) break; words.at(i); } finally { ".repeat(6)}words.at(i);${" }".repeat(6)}`;
    await edit('console.log("checked", i);', nested);
    await visitor.sees('[aria-label="Side B"] .remarks', /dispatch/);
  });
  await t.test("cleanups-and-call-results: each using has a pad", async () => {
    const edit = await at(visitor, "cleanups-and-call-results", 5);
    const pads = async () => new Set((await visitor.text(".edge.unwind title")).match(/to cleanup\.pad\S*/g)).size;
    await eventually(async () => assert.equal(await pads(), 1));
    await edit("  const size", '  using other = open("more");\n  const size');
    await eventually(async () => assert.equal(await pads(), 2));
  });
  await t.test("tail-suspensions: work after the pause, or a finally, needs a frame", async () => {
    const edit = await at(visitor, "tail-suspensions", 5);
    const picker = '[aria-label="Function"] option';
    for (const body of [
      'pause();\n  console.log(name, "is awake");',
      'try { return pause(); } finally { console.log("done"); }',
    ]) {
      await eventuallyLacks(visitor, picker, /@rest\.resume/);
      await edit("return pause();", body);
      await visitor.sees(picker, /@rest\.resume/);
      await visitor.button("Reset").click();
    }
  });
  await t.test("keep-alive-tokens: without the token, the buffer is no root", async () => {
    const edit = await at(visitor, "keep-alive-tokens", 3);
    await visitor.sees(IR, /root\.set.*%buffer/);
    await edit("  using _ = preserve(buffer);\n", "");
    await eventuallyLacks(visitor, IR, /root\.set.*%buffer/);
  });
  await t.test("setjmp-and-phic: the phic reads 1", async () => {
    await at(visitor, "setjmp-and-phic", 5);
    await eventually(async () => {
      await visitor.page.keyboard.press(".");
      assert.match(await visitor.text(".moment"), /done = 1/);
    });
  });
});

scenario("the gallery's exercises do what they promise", async (open, t) => {
  const visitor = await open();
  for (const [name, functions] of [
    ["stale-side-table", 2],
    ["block-id-collision", 1],
  ]) {
    await t.test(`${name}: the smallest program keeps its functions`, async () => {
      await at(visitor, name, 3);
      await visitor.button("Reduce").click();
      await visitor.sees(".verdict", /Reduced from/);
      assert.equal((await visitor.all(".commands").first().textContent()).match(/function /g).length, functions);
    });
  }
  await t.test("token-through-phic: only sjlj fails, and Check finds that from any strategy", async () => {
    await at(visitor, "token-through-phic", 3);
    await visitor.choose("Exception strategy", "table");
    await visitor.lacks(".failure");
    await visitor.button("Check").click();
    await visitor.sees(".verdict", /Fault in pass exceptions.*--eh sjlj/);
    await visitor.button("Show it").click();
    await visitor.sees(".failure", /verifier/);
    await visitor.sees(".verdict", /Fault in pass exceptions/);
  });
  await t.test("map-order: A changes from one compile to the next, and B does not", async () => {
    const edit = await at(visitor, "map-order", 2);
    await visitor.button("Diff").click();
    const side = (name) => visitor.text(`[aria-label="Side ${name}"] .row title`);
    await visitor.choose("Compare as", "Graph");
    await visitor.sees('[aria-label="Side B"] .row', /frame\.store/);
    const [a, b] = [await side("A"), await side("B")];
    let spaces = "";
    await eventually(async () => {
      spaces += " ";
      await edit("twice();", `twice();${spaces}`);
      await visitor.page.getByLabel("Function").selectOption("sum.resume");
      await visitor.page.waitForTimeout(400);
      assert.notEqual(await side("A"), a);
    });
    assert.equal(await side("B"), b);
  });
  await t.test("skipped-finally: the switch stays off at Next", async () => {
    await at(visitor, "skipped-finally", 1);
    await visitor.page.getByRole("switch", { name: "The bug" }).click();
    await visitor.button("Next").click();
    await visitor.sees(".guide", /2 of 4.*The bug is off/s);
    await visitor.sees(".stdout", /release 2/);
  });
});

scenario("after choosing a lesson, Enter goes on; on a phone a step opens on what it is about", async (open) => {
  const visitor = await open("/", { viewport: { width: 390, height: 844 } });
  await visitor.button("Lessons").click();
  await visitor.page.getByRole("link", { name: "Landing pads" }).click();
  for (const [n, pane] of ["CFG", "CFG", "CFG", "Run"].entries()) {
    await visitor.sees(".guide", new RegExp(`${n + 1} of`));
    await visitor.sees('.pane-tabs [aria-selected="true"]', new RegExp(`^${pane}$`));
    await eventually(async () => assert.equal(await visitor.text(":focus"), "Next"));
    await visitor.page.keyboard.press("Enter");
  }
});
