// What lights up for a selection is its counterpart, and nothing else.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { lessons } from "./catalogue.js";
import { api, eventually, linkTo, PROGRAM, root, scenario } from "./harness.js";

const IR = ".pane-ir .cm-line";

// The page's own way of finding counterparts, run here so that it can be tried on every instruction.
const bundle = buildSync({
  entryPoints: [join(root, "static/src/model/spot.ts")],
  bundle: true,
  format: "esm",
  write: false,
});
const { linesOf, spotOfLine, whyAbsent } = await import(
  `data:text/javascript,${encodeURIComponent(bundle.outputFiles[0].text)}`
);

/** Every listing from build to each assembly. */
async function listingsOf(source, options) {
  const request = { source, options, target: "x86-64" };
  const own = (await api("/view", request)).stages.map(({ name }) => name);
  const listings = [];
  for (const stage of [...own, "llvm", "opt", "asm/wasm", "asm/x86-64", "asm/aarch64"]) {
    listings.push({ ...(await api("/view", { ...request, stage })).listing, key: stage });
  }
  return listings;
}

test("each instruction of the lessons' programs is followed to each assembly, or said to be gone", async () => {
  const tally = { found: 0, computing: 0 };
  for (const [n, { name, program, steps }] of lessons.entries()) {
    const opt = n % 3 === 0 ? 2 : 0;
    const listings = await listingsOf(program, { eh: steps[0].eh, opt });
    const own = listings.filter(({ language }) => language === "ir");
    for (const [at, from] of own.entries()) {
      for (const [index, line] of from.lines.entries()) {
        if (!line.op || !line.pos) continue;
        const spot = spotOfLine(from, index);
        for (const to of listings.slice(at + 1)) {
          const where = `${name}: ${line.text.trim()} from ${from.key} to ${to.key}`;
          const found = linesOf(spot, to).map((each) => to.lines[each]);
          for (const each of found) assert.deepEqual(each.pos, line.pos, `${where} lights ${each.text}`);
          if (found.length === 0) assert.match(whyAbsent(spot, to, true), /optimised away/, where);
          // Without LLVM's optimiser, an operation that does something must leave code of its own.
          if (opt === 0 && from === own.at(-1) && /^(call|get|set|new|add|div|builtin)\b/.test(line.op)) {
            assert.ok(
              found.some((each) => each.id === line.id),
              `${where} is lost`,
            );
            tally.computing++;
          }
          tally.found += found.length;
        }
      }
    }
  }
  assert.ok(tally.found > 10_000 && tally.computing > 200, JSON.stringify(tally));
});

scenario("a value is followed by what it is, and not by its name", async (open) => {
  const visitor = await open("/");
  await visitor.pick("roots");
  await visitor.all(IR).filter({ hasText: "fdiv" }).locator(".t-value").first().click();
  await visitor.sees(".meaning", /is on \d lines/);
  await visitor.pick("llvm");
  await visitor.sees(`${IR}.selected`, /^[^\n]*fdiv[^\n]*$/);
  await visitor.sees(".source-selected", /^n\s*\/\s*2$/);

  await visitor.all(".pane-source .cm-content").press("Control+Home");
  await visitor.page.keyboard.insertText("// a new first line\n");
  await visitor.settled();
  await visitor.lacks(`${IR}.selected, .source-selected`);
});

scenario("a merged block is found, a removed instruction says so, and the graph follows a coroutine", async (open) => {
  const visitor = await open(linkTo(PROGRAM, { pass: "ssa", function: "attempt" }));
  await visitor.all('[data-block="try"] .heading').click({ force: true });
  await visitor.pick("simplify");
  await visitor.sees(`${IR}.selected`, /@parse/);
  await visitor.pick("ssa");
  await visitor
    .all(IR)
    .filter({ hasText: /jump -> finally.dispatch/ })
    .locator(".t-op")
    .click();
  await visitor.pick("simplify");
  await visitor.sees(".meaning", /optimised away|no source position/);

  await visitor.page.goto(
    visitor.page
      .url()
      .replace(/\/#.*/, linkTo("async function f() { await 1; }\nf();", { pass: "suspends", function: "f" })),
  );
  await visitor.sees(IR, /func @f/);
  await visitor.pick("coroutines");
  await eventually(async () => assert.equal(await visitor.page.getByLabel("Function").inputValue(), "f.resume"));
  await visitor.sees('[aria-label="Function"] option', /@f, line 1/);
});

scenario("one of LLVM's passes keeps its function under other options and on side B", async (open) => {
  const visitor = await open(
    linkTo(PROGRAM, { pass: "llvm", function: "attempt", diff: true }, { options: { opt: 2 } }),
  );
  const first = visitor.all(".pass.inner").first();
  await first.click();
  await visitor.sees(".diff-summary", /^\+\d?\d −\d?\d lines against LLVM IR/);
  assert.ok(
    (await visitor.all(`${IR}:not(.added):not(.removed)`).count()) > (await visitor.all(`${IR}.added`).count()),
  );
  await visitor.all(".pass.inner").filter({ hasText: "InstCombine" }).first().click();
  await visitor.sees(".gutter-source", /7/);
  await visitor.choose("Exception strategy", "table");
  await visitor.sees(IR, /invoke/);
  await visitor.sees('.pass[aria-selected="true"] .name', /^InstCombine$/);
  await visitor.button("Compare").click();
  await visitor.sees('[aria-label="Side B"] .cm-line', /define .*@js\.attempt/);
  await visitor.choose("B: Optimisation", "-O0");
  await visitor.sees('[aria-label="Side B"]', /instructions in @attempt.*no stage opt\/InstCombine\/attempt/s);

  await visitor.page.goto(
    visitor.page
      .url()
      .replace(/\/#.*/, linkTo(PROGRAM, { pass: "opt/0", function: "module" }, { options: { opt: 2 } })),
  );
  await visitor.sees('.pass.inner[aria-selected="true"]', /\w/);
});

scenario("both halves of a comparison are of one program, and scroll together", async (open) => {
  const visitor = await open(linkTo('console.log("older")', { pass: "roots" }));
  await visitor.button("Compare").click();
  await visitor.sees('[aria-label="Side B"] .cm-line', /older/);
  await visitor.button("End the comparison").click();
  await visitor.type(PROGRAM);
  await visitor.sees(IR, /attempt/);
  await visitor.type("let = ;");
  await visitor.sees(".staleness", /errors/);
  await visitor.button("Compare").click();
  await visitor.sees('[aria-label="Side B"] .cm-line', /attempt/);

  const top = (side) => visitor.all(`[aria-label="Side ${side}"] .cm-scroller`).evaluate((each) => each.scrollTop);
  await visitor.all('[aria-label="Side A"] .cm-scroller').hover();
  await visitor.page.mouse.wheel(0, 300);
  await eventually(async () => assert.ok((await top("B")) > 200));
  await visitor.page.mouse.wheel(0, -5000);
  await eventually(async () => assert.equal(await top("B"), 0));
});

scenario("a listing's download is a file that LLVM's tools read", async (open) => {
  const doctor = execFileSync(join(root, "bin/unwind"), ["doctor"], { encoding: "utf8" });
  const llc = /^\s*llc.*\s(\/\S+)$/m.exec(doctor)[1];
  const visitor = await open(linkTo(PROGRAM, {}, { options: { eh: "table" } }));
  for (const [stage, tool, ...flags] of [
    ["llvm", llc, "-filetype=null"],
    ["asm/x86-64", llc.replace(/llc(?=[^/]*$)/, "llvm-mc"), "-triple=x86_64", "-filetype=null"],
  ]) {
    await visitor.pick(stage);
    await visitor.button("More listing actions").click();
    const { path } = await visitor.download("Download");
    assert.equal(execFileSync(tool, [...flags, path], { encoding: "utf8" }), "");
  }
});
