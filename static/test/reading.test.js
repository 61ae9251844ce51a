import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { eventually, linkTo, OUTPUT, PROGRAM, scenario, site, unwind } from "./harness.js";

const IR = ".pane-ir .cm-line";
const attempt = (view = {}, options = {}) => linkTo(PROGRAM, { function: "attempt", ...view }, { options });

scenario("it opens on an example that has run, and follows what is typed", async (open) => {
  const visitor = await open();
  await visitor.sees(".stdout", /finally 8\n4\n/);
  assert.match(await visitor.source(), /try \{[\s\S]*finally \{/);

  await visitor.type(PROGRAM);
  await visitor.sees(".stdout", OUTPUT);
  await visitor.sees(".fates", /Wasm in wazero: exit 0/);
  await visitor.pick("build");
  await visitor.sees(IR, /try\.finally \{/);
  await visitor.all(".region").first().waitFor();
  await visitor.pick("ssa");
  await visitor.sees(IR, /func @attempt[\s\S]*unwind finally\.pad/);
  await visitor.sees(".edge.unwind text", /unwind/);
  await visitor.sees(".edge.cleanup text", /cleanup/);
  const dashes = (kind) =>
    visitor
      .all(`.edge.${kind} .line`)
      .first()
      .evaluate((line) => getComputedStyle(line).strokeDasharray);
  assert.notEqual(await dashes("unwind"), await dashes("normal"));
  await visitor.sees(".legend", /normal.*unwind.*cleanup.*resume/);
});

scenario("the arrow keys walk from build to assembly, and the function and block stay", async (open) => {
  const visitor = await open(attempt({ pass: "flatten" }));
  await visitor.all('[data-block="finally.pad"] .heading').click({ force: true });
  await visitor.all("#pass-flatten").click();
  const info = await (await fetch(`${site.origin}/api/v1/info`)).json();
  const passes = execFileSync(unwind, ["passes"], { encoding: "utf8" })
    .trim()
    .split("\n")
    .filter((name) => !info.passes.find((pass) => pass.name === name).level); // The others have no row at -O0.
  for (const name of [
    ...passes.slice(passes.indexOf("ssa")),
    "LLVM IR",
    "opt",
    "Machine IR",
    "Wasm",
    "x86-64",
    "AArch64",
  ]) {
    await visitor.page.keyboard.press("ArrowDown");
    await visitor.sees('.pass[aria-selected="true"] .name', new RegExp(`^${name}$`));
    await visitor.settled();
    await visitor.sees(".node.selected .name", /^finally\.pad$/);
    await visitor.sees(`${IR}.selected`, /finally\.pad/);
    await visitor.sees(".edge.unwind", /to finally\.pad/);
    await visitor.sees(".purpose", /\w+ \w+/);
  }
  await visitor.sees("#pass-ssa", /^ssa−\d+\d\.\d+$/);
  await visitor.sees(".pass.unchanged .name", /coroutines/);
  await visitor.page.keyboard.press("Home");
  await visitor.sees(IR, /try\.finally/);
});

scenario("LLVM's own passes are listed at -O2, each with its diff and graph", async (open) => {
  const visitor = await open(attempt({ pass: "llvm", diff: true }, { opt: 2, eh: "table" }));
  await visitor.sees(IR, /invoke/);
  await visitor.all(".pass.inner").filter({ hasText: "InstCombine" }).first().click();
  await visitor.sees(".purpose", /Rewrites short sequences.*lines against/);
  await visitor.sees(".edge.unwind text", /unwind/);
  await visitor.pick("asm/x86-64");
  await visitor.sees(".call-sites", /\.Ltmp\d+ line 7/);
});

scenario("a diff shows in the text and on the graph", async (open) => {
  const visitor = await open(attempt({ pass: "exceptions" }));
  await visitor.button("Diff").click();
  await visitor.sees(`${IR}.added`, /exn\.pending/);
  await visitor.sees(`${IR}.removed`, /unwind finally\.pad/);
  await visitor.sees(".gutter-sign", /−[\s\S]*\+/);
  await visitor.sees(".row.added text", /^\+ .*exn\.pending/m);
  await visitor.sees(".node.added .name", /^\+ propagate$/m);
  await visitor.pick("simplify");
  await visitor.sees(".node.removed .name", /^− /);
});

scenario("pointing in one pane lights the others", async (open) => {
  const visitor = await open(attempt({ pass: "ssa" }));
  const call = visitor.all(IR).filter({ hasText: '("parse")' });
  await call.locator(".t-op").hover();
  await visitor.sees(".source-hovered", /^parse\n?\(text\)$/);
  await visitor.sees(".row.hovered title", /\("parse"\)/);
  await visitor.sees(".tip", /Calls a function with a receiver/);

  await call.locator(".t-value").first().hover();
  await visitor.sees(".tip", /Defined in .*line 7\. 1 use:.*add/);
  await visitor.sees(".value-use", /^%\S+$/);

  await visitor.all(".pane-source .cm-line").nth(9).getByText('"finally"').hover();
  await visitor.sees(`${IR}.hovered`, /"finally"/);
  await visitor.all(".pane-source .cm-line").nth(6).getByText("parse").hover();
  await visitor.sees(".pane-source .tip", /\(text: string\).* number/);

  await visitor.all(".pane-source .cm-line").nth(1).click();
  await visitor.sees(".row.selected title", /throw "empty"/);
  await visitor.pick("asm/aarch64");
  await visitor.all(`${IR}.selected`).last().hover();
  await eventually(async () =>
    assert.ok(await visitor.all(".pane-source .cm-line").nth(1).locator(".source-hovered").count()),
  );
});

scenario("the graph pans, zooms, fits, shows dominators and exports", async (open) => {
  const visitor = await open(attempt({ pass: "ssa" }));
  await visitor.all(".node").first().waitFor();
  const camera = async () => (await visitor.all(".camera").getAttribute("transform")).match(/-?[\d.]+/g).map(Number);
  await visitor.button("Fit").click();
  const fitted = await camera();
  await visitor.button("Zoom in").click();
  await eventually(async () => assert.ok((await camera())[2] > fitted[2]));
  const [x] = await camera();
  await visitor.all(".graph-frame").hover();
  await visitor.page.mouse.down();
  const box = await visitor.all(".graph-frame").boundingBox();
  await visitor.page.mouse.move(box.x + box.width / 2 + 80, box.y + box.height / 2, { steps: 2 });
  await visitor.page.mouse.up();
  assert.equal(Math.round((await camera())[0] - x), 80);
  await visitor.all(".graph-frame").press("0");
  await eventually(async () => assert.deepEqual(await camera(), fitted));

  await visitor.button("More graph actions").click();
  assert.match(`${(await visitor.download("Export DOT")).content}`, /^digraph "attempt"[\s\S]*class=unwind/);
  await visitor.button("More graph actions").click();
  assert.match(`${(await visitor.download("Export SVG")).content}`, /<svg[\s\S]*finally\.pad/);

  await visitor.button("Dominators").click();
  await visitor.lacks(".edge.unwind");
  assert.equal(await visitor.all(".edge").count(), (await visitor.all(".node").count()) - 1);
});

scenario("the page answers while a function of 300 blocks is laid out", async (open) => {
  const body = Array.from({ length: 110 }, (_, n) => `if (x === ${n}) log(${n});`).join("\n");
  const source = `function log(n) { console.log(n); }\nfunction big(x) { try {\n${body}\n} catch { return 1; } }\nbig(7);`;
  const visitor = await open(linkTo(source, { function: "big", engine: "vm" }));
  await visitor.sees(".stdout", /^7\n$/);
  await eventually(async () => assert.ok((await visitor.all(".node").count()) >= 300));
  await visitor.sees(".graph-status", /only their names/);
  assert.ok(visitor.page.workers().some((worker) => worker.url().endsWith("layout.worker.js")));
});

scenario("two strategies stand side by side with their sizes", async (open) => {
  const visitor = await open(attempt());
  await visitor.button("Compare").click();
  await visitor.sees('[aria-label="Side A"] .cm-line', /exn\.pending/);
  await visitor.sees('[aria-label="Side B"] .cm-line', /landingpad/);
  await visitor.sees('[aria-label="Side B"] .sizes', /instructions\d+ −\d+.*x86-64 bytes\d+ [+−]\d+/);
  await visitor.choose("B: Exception strategy", "sjlj");
  await visitor.choose("Compare as", "Graph");
  await visitor.sees('[aria-label="Side B"] .edge.unwind text', /longjmp/);
});

scenario("all four engines agree, and a disagreement is marked", async (open) => {
  const visitor = await open(attempt());
  await visitor.page.getByLabel("Engine").selectOption("all");
  await visitor.sees(".fates", /✓ All 4 engines agree/);
  await visitor.sees(".stdout", OUTPUT);
  await visitor.page.route("**/run", async (route) => {
    const json = await (await route.fetch()).json();
    await route.fulfill({ json: json.target === "aarch64" ? { ...json, stdout: "odd\n" } : json });
  });
  await visitor.page.keyboard.press("ControlOrMeta+Enter");
  await visitor.sees(".fates", /✗ The engines disagree.*≠ AArch64/);
  await visitor.sees(".output h3", /^VM, Wasm, x86-64\nAArch64$/);
});

scenario("downloads are real files, and come with their commands", async (open) => {
  const visitor = await open(attempt({ tab: "build" }));
  const wasm = await visitor.download("Download the Wasm module");
  assert.ok(WebAssembly.validate(wasm.content));
  await visitor.sees(".commands", /unwind build main\.ts --target wasm[\s\S]*llc[\s\S]*wasm-ld/);
  for (const [name, machine, host] of [
    ["x86-64", 62, "x64"],
    ["AArch64", 183, "arm64"],
  ]) {
    const { path, content } = await visitor.download(`Download the ${name} ELF`);
    assert.equal(content.readUInt16LE(18), machine);
    chmodSync(path, 0o755);
    if (process.arch === host) assert.match(execFileSync(path, { encoding: "utf8" }), OUTPUT);
  }
  assert.match(`${(await visitor.download("Download the LLVM IR")).content}`, /define .*@js\.attempt/);
});

scenario("the IR of a stage can be edited and compiled", async (open) => {
  const visitor = await open(attempt({ pass: "ssa" }));
  await visitor.button("More listing actions").click();
  await visitor.button("Edit this IR and compile it").click();
  await visitor.sees(".pane-source .cm-line", /^unwind-ir 1/);
  await visitor.lacks("#pass-build");
  await visitor.settled();
  await visitor.sees(".stdout", OUTPUT);
});

scenario("markup in strings, names and output is plain text", async (open) => {
  const markup = `<img src=x onerror=alert(1)>&amp;"\\\\N</svg>`;
  const source = `const o = { '${markup}'(s) { throw s; } };\ntry { o['${markup}']('<b>') } finally { console.log('${markup}'); }`;
  const visitor = await open(linkTo(source, { function: "module" }, { filename: "<i>.ts", version: "<u>1</u>" }));
  await visitor.sees(".stdout", /^<img src=x onerror=alert\(1\)>&amp;"\\N<\/svg>\n$/);
  await visitor.sees(".stderr", /<b>/);
  await visitor.sees(IR, /<img src=x/);
  await visitor.sees(".row title", /<img src=x onerror=alert\(1\)>&amp;/);
  await visitor.sees(".visit", /<u>1<\/u>/);
  await visitor.button("More graph actions").click();
  const svg = `${(await visitor.download("Export SVG")).content}`;
  assert.match(svg, /&lt;img src=x onerror=alert\(1\)&gt;&amp;amp;/);
  await visitor.tab("Step");
  await visitor.button("Next handler").click();
  await visitor.sees(".fact.alarming", /<b>/);
  assert.equal(await visitor.all("#app img[src=x], #app b, #app i, #app u").count(), 0);
});
