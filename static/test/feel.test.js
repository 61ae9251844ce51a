import assert from "node:assert/strict";
import { audit } from "./axe.js";
import { eventually, linkTo, OUTPUT, PROGRAM, scenario, site, startServer, stopServer } from "./harness.js";

const IR = ".pane-ir .cm-line";
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

for (const colorScheme of ["light", "dark"]) {
  scenario(`axe finds nothing serious in the ${colorScheme} theme`, async (open) => {
    const selection = { kind: "source", range: [7, 1, 8, 1] };
    const source = `${PROGRAM}const wrong: string = 1;\nthrow wrong;`;
    const visitor = await open(linkTo(source, { pass: "ssa", diff: true, function: "attempt", selection }), {
      colorScheme,
    });
    await visitor.sees(".stderr", /1/);
    await visitor.sees(".row.added", /phi/);
    await audit(visitor, "diff");
    await visitor.tab("Step");
    await visitor.button("Next handler").click();
    await audit(visitor, "stepper");
    await visitor.button("Compare").click();
    await audit(visitor, "comparison");
    for (const name of ["Share", "Lessons"]) {
      await visitor.button(name).click();
      await audit(visitor, name);
      await visitor.page.keyboard.press("Escape");
    }
    await visitor.page.goto(`${site.origin}/#lesson=phi-dominance/2`);
    await visitor.sees(".failure", /verifier/);
    await audit(visitor, "fault");
    await visitor.page.setViewportSize(PHONE.viewport);
    await audit(visitor, "phone");
  });
}

scenario("the theme and the panes' sizes can be changed, and are kept", async (open) => {
  const visitor = await open();
  const paper = () => visitor.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const width = async () => Math.round((await visitor.all(".pane-dock").boundingBox()).width);
  const light = await paper();
  await visitor.button("Use the dark theme").click();
  await visitor.page.getByRole("separator", { name: "Width of the source" }).hover();
  await visitor.page.mouse.down();
  await visitor.page.mouse.move(720, 400);
  await visitor.page.mouse.up();
  await visitor.page.reload();
  assert.equal(await width(), 720);
  assert.notEqual(await paper(), light);
  await visitor.button("Enlarge: Control-flow graph").click();
  await visitor.lacks(".pane-source");
  await visitor.button("Show all panes").click();
  assert.match(await visitor.source(), /function half/);
});

scenario("a phone reaches every pane without scrolling sideways", async (open) => {
  const visitor = await open("/", PHONE);
  await visitor.sees(".stdout", /finally 8/);
  for (const [tab, selector] of [
    ["Passes", "#pass-ssa"],
    ["IR", IR],
    ["CFG", ".node"],
    ["Run", ".stdout"],
    ["Source", ".cm-line"],
  ]) {
    await visitor.tab(tab);
    await visitor.all(selector).first().waitFor();
    const overflowing = await visitor
      .all("button, select")
      .evaluateAll((all) => all.filter((each) => each.getBoundingClientRect().right > 390).length);
    assert.equal(overflowing, 0, tab);
  }
  await visitor.button("Options").click();
  await visitor.choose("Exception strategy", "sjlj");
  await visitor.tab("Passes");
  await visitor.all("#pass-exceptions").tap();
  await visitor.sees(IR, /setjmp/);
});

scenario("the keyboard alone reaches every pane and selects in them", async (open) => {
  const visitor = await open();
  const { page } = visitor;
  await visitor.sees(".node", /entry/);
  const tabTo = async (label) => {
    for (let presses = 0; presses < 40; presses++) {
      if ((await page.evaluate(() => document.activeElement.ariaLabel))?.startsWith(label)) return;
      await page.keyboard.press("Escape");
      await page.keyboard.press("Tab");
    }
    assert.fail(`Tab never reached ${label}`);
  };
  await tabTo("Source.");
  await tabTo("Passes.");
  await page.keyboard.press("ArrowDown");
  await visitor.sees('.pass[aria-selected="true"] .name', /^types$/);
  await tabTo("Listing");
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.press("ArrowUp");
  await visitor.sees(".meaning", /^[a-z.]+ [A-Z]/);
  await tabTo("Graph.");
  await page.keyboard.press("n");
  await visitor.sees(".node.selected .name", /^entry$/);
  await page.keyboard.press("]");
  await visitor.sees('.pass[aria-selected="true"] .name', /^nothrow$/);
});

scenario("an error keeps the last good view, marked stale", async (open) => {
  const visitor = await open(linkTo(PROGRAM, { function: "attempt" }));
  await visitor.sees(".stdout", OUTPUT);
  await visitor.type("let x = 1;\nx = new.target;");
  await visitor.sees(".diagnostics", /error 2:5 .*new\.target/);
  await visitor.sees(".cm-lintRange-error", /new\.target/);
  await visitor.sees(".staleness", /Stale\. The source has errors/);
  await visitor.sees(IR, /func @attempt/);
  await visitor.pick("build");
  await visitor.sees(IR, /try\.finally/);
  await visitor.sees(".staleness", /Stale/);
  await visitor.type("console.log(5)");
  await visitor.lacks(".staleness");
});

scenario("a slow reply never overwrites a newer one, and an endless loop costs nothing", async (open) => {
  const visitor = await open();
  const held = [];
  await visitor.page.route(/\/(run|view)$/, async (route) => {
    if (!route.request().postData().includes("older")) return route.continue();
    const response = await route.fetch();
    held.push(() => route.fulfill({ response }).catch(() => {}));
  });
  // The page also abandons what it no longer wants. Without that, the old replies really arrive.
  await visitor.page.evaluate(() => {
    AbortController.prototype.abort = () => {};
  });
  await visitor.type('console.log("older")');
  await eventually(() => assert.equal(held.length, 2));
  await visitor.type('console.log("newer")');
  await visitor.sees(".stdout", /^newer\n$/);
  await Promise.all(held.map((release) => release()));
  await visitor.page.waitForTimeout(200);
  assert.match(await visitor.text(`.stdout, ${IR}`), /^newer\n[\s\S]*"newer"/);

  await visitor.page.reload();
  await visitor.type("while (true) {}");
  await visitor.sees(IR, /loop/);
  await visitor.sees(".fates", /running/);
  await visitor.type("console.log(2)");
  await visitor.sees(".stdout", /^2\n$/);
});

scenario("a lost server is reported, the draft survives, and the page recovers", async (open) => {
  const visitor = await open();
  await visitor.sees(".stdout", /finally/);
  await stopServer();
  await visitor.type('console.log("offline")');
  await visitor.sees(".notice.bad", /server cannot be reached.*saved in this browser/);
  await startServer(new URL(site.origin).host);
  await visitor.sees(".stdout", /^offline\n$/);
  await visitor.lacks(".notice.bad");
  await visitor.page.reload();
  assert.equal(await visitor.source(), 'console.log("offline")');
});

scenario("without LLVM it runs on the VM, and says what is missing", async (open) => {
  await stopServer();
  await startServer(undefined, { UNWIND_TOOLCHAIN: "none" });
  const visitor = await open();
  await visitor.sees(".notice.warn", /VM only.*llc/);
  await visitor.sees(".fates", /^VM.*: exit 0$/);
  await visitor.pick("llvm");
  await visitor.sees(IR, /define .*@js\.half/);
  await visitor.sees('.pass[aria-disabled="true"] .name', /^Wasm\nx86-64\nAArch64$/);
  await visitor.page.getByLabel("Engine").selectOption("wasm");
  await visitor.sees(".output", /needs .*llc/);
  await visitor.lacks(".stdout");
});
