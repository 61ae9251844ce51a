import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { faults, lessons } from "./catalogue.js";
import { eventually, root, scenario, scratch, site } from "./harness.js";

const oracle = process.env.UNWIND_NODE ?? join(root, ".tools/bin/node26");

// Node has neither of Unwind's modules, so these programs are held to twins that need none.
const TWINS = {
  "unwind:gc": (program) => program.replace(/^import .*/, "const preserve = () => null;"),
  "unwind:task": (program) =>
    program
      .replace(/^import .*/, "const go = (task, ...args) => task(...args), pause = () => undefined;")
      .replace("function worker", "async function worker")
      .replace(/^ {2}(?=rest\(name\);|pause\(\);)/m, "  await "),
};

function outputOfNode(program) {
  const twin = TWINS[/from "(.*)"/.exec(program)?.[1]] ?? String;
  const path = join(scratch, "lesson.mts");
  writeFileSync(path, twin(program));
  return execFileSync(oracle, [path], { encoding: "utf8" });
}

/** Whether any of some elements can be seen without scrolling the one around them. */
function inView(visitor, selector, around) {
  return visitor.all(selector).evaluateAll((all, around) => {
    return all.some((each) => {
      const [own, frame] = [each, each.closest(around)].map((element) => element.getBoundingClientRect());
      return own.top >= frame.top && own.top + 10 <= frame.bottom && own.right > frame.left && own.left < frame.right;
    });
  }, around);
}

/** Holds each step to what its Markdown says, so that a change to a pass cannot leave a lesson pointing at nothing. */
async function walk(visitor, { name, steps }) {
  await visitor.page.goto(`${site.origin}/#lesson=${name}`);
  for (const [n, step] of steps.entries()) {
    const where = `${name}, step ${n + 1}`;
    if (n > 0) await visitor.button("Next").click();
    await eventually(async () => assert.equal(await visitor.text(".guide h2"), step.title));
    await visitor.settled();
    await eventually(async () => {
      assert.equal(await visitor.page.getByLabel("Stage", { exact: true }).inputValue(), step.pass ?? "ssa", where);
      assert.ok(
        await visitor.page
          .getByRole("radio", { name: step.language ? `-O${step.opt ?? 0}` : (step.eh ?? "check") })
          .first()
          .isChecked(),
        where,
      );
      if (!step.seek && step.function)
        assert.equal(await visitor.page.getByLabel("Function", { exact: true }).inputValue(), step.function, where);
      if (step.seek) assert.equal(await visitor.all(`.event.${step.seek.split(" ")[0]}`).count(), 1, where);
      if (step.block) assert.equal(await visitor.text(".node.selected .name"), step.block, where);
      const lit = await visitor.text(".pane-ir .cm-line.selected");
      const litInGraph = await visitor.text(".row.selected title");
      for (const text of step.highlight?.split(" | ") ?? [])
        assert.ok(`${lit}\n${litInGraph}`.includes(text), `${where} does not light ${text}`);
      if ((step.highlight || step.block) && !step.show?.includes("graphs"))
        assert.ok(
          await inView(visitor, ".pane-ir .cm-line.selected", ".cm-scroller"),
          `${where} lights no line in view`,
        );
      if (step.block) assert.ok(await inView(visitor, ".node.selected", ".graph-frame"), `${where} hides its block`);
      assert.equal(await visitor.all(".half").count(), step.compare ? 2 : 0, where);
    });
    assert.equal(await visitor.text(".diagnostics li, .staleness"), "", where);
    assert.equal(await visitor.all(".question").count(), step.question ? 1 : 0, where);
    if (step.question === "predict") await predictAsNode(visitor, step.program);
  }
  await visitor.page.goto(`${site.origin}/#lesson=${name}/${steps.findLastIndex((step) => !step.question) + 1}`);
  await visitor.lacks(".question");
  await visitor.settled();
}

async function predictAsNode(visitor, program) {
  await visitor.page.getByLabel("What the program prints").fill(outputOfNode(program));
  await visitor.button("Answer").click();
  await visitor.sees(".question .verdict", /Right/);
}

async function printsAsNode(visitor, program) {
  const expected = outputOfNode(program);
  await visitor.tab("Output");
  await eventually(async () => assert.equal(await visitor.text(".stdout"), expected));
}

scenario("the list has every lesson, and a page for every fault", async (open) => {
  const visitor = await open();
  await visitor.button("Lessons").click();
  const listed = await visitor.all(".shelves a").evaluateAll((links) => links.map((link) => link.hash.split("=")[1]));
  assert.deepEqual(listed.toSorted(), [...lessons, ...faults].map(({ name }) => name).toSorted());
  const info = await (await fetch(`${site.origin}/api/v1/info`)).json();
  assert.deepEqual(faults.map(({ name }) => name).toSorted(), info.faults.map(({ name }) => name).toSorted());
  assert.ok(lessons.length >= 10);
  await visitor.page.getByRole("link", { name: "Landing pads" }).click();
  await visitor.sees(".guide", /Landing pads · 1 of/);
});

scenario("each lesson shows what it says", async (open, t) => {
  const visitor = await open();
  for (const lesson of lessons) {
    await t.test(lesson.name, async () => {
      await walk(visitor, lesson);
      if (!lesson.language) await printsAsNode(visitor, lesson.program);
    });
  }
});

scenario("the lessons in C and C++ do what their text says", async (open) => {
  const visitor = await open("/#lesson=cpp-destructors/1");
  await visitor.sees(".stdout", /^closed\ndenied\n$/);
  for (const [step, pattern] of [
    [4, /Search: picky.*no catch here for the exception's type/],
    [5, /Cleanup: holder.*cleanup pad is entered/],
  ]) {
    await visitor.page.goto(`${site.origin}/#lesson=cpp-destructors/${step}`);
    await visitor.sees(".now", pattern);
  }
  await visitor.page.goto(`${site.origin}/#lesson=cpp-destructors/6`);
  await visitor.sees(".stderr pre", /^terminate called after throwing an instance of 'int'\n$/);

  await visitor.page.goto(`${site.origin}/#lesson=miscompile-to-report/1`);
  await visitor.sees(".stdout", /^10\n0\n$/);
  await visitor.button("Next").click();
  await visitor.button("Check the compiler").click();
  await visitor.sees(".verdict.bad", /Fault in opt's pass instcombine.*, function @store/i);
  await visitor.button("Show it").click();
  const stage = visitor.page.getByLabel("Stage", { exact: true });
  await eventually(async () => assert.equal(await stage.inputValue(), "opt/InstCombine/store"));
});

const VALID_IR = ["map-order", "skipped-finally"];

async function findFault(visitor, fault, pass) {
  await walk(visitor, fault);
  if (!VALID_IR.includes(fault.name)) {
    await visitor.sees(".failure", new RegExp(`The verifier rejected what ${pass} made`));
    await visitor.sees(".node.blamed .note", /rejected here/);
  }
  if (fault.name === "phi-dominance") {
    await visitor.button("Dominators").click();
    await visitor.sees(".edge.on-path text", /!/);
  }
  await visitor.button("Check").click();
  await visitor.sees(".verdict", new RegExp(`Fault in pass ${pass}`));
  if (fault.name === "skipped-finally") {
    await visitor.button("Reduce").click();
    await visitor.sees(".verdict", /Reduced from 12 lines to \d in/);
  }
  await visitor.page.getByRole("switch", { name: "The bug" }).click();
  await visitor.lacks(".failure");
  await printsAsNode(visitor, fault.program);
}

scenario("each fault is marked, found by check, and gone with its switch", async (open, t) => {
  const info = await (await fetch(`${site.origin}/api/v1/info`)).json();
  const visitor = await open();
  for (const fault of faults) {
    await t.test(fault.name, () => findFault(visitor, fault, info.faults.find(({ name }) => name === fault.name).pass));
  }
});
