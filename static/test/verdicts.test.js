// What the page says about a run, and about the compiler.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, linkTo, PROGRAM, restartServer, root, scenario } from "./harness.js";

const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

async function report(visitor) {
  await visitor.button("Copy a Markdown report").click();
  await visitor.sees("dialog", /✓ Copied/);
  return visitor.page.evaluate(() => navigator.clipboard.readText());
}

async function editIR(visitor, change) {
  await visitor.button("More listing actions").click();
  await visitor.button("Edit this IR and compile it").click();
  await visitor.sees(".pane-source .cm-line", /^unwind-ir 1/);
  const text = await visitor.stored();
  assert.notEqual(change(text), text);
  await visitor.type(change(text));
}

scenario("a finding goes from an IR edit through Check, Reduce and Share to a fresh profile", async (open) => {
  const author = await open(linkTo(PROGRAM, { pass: "exceptions" }, { options: { eh: "sjlj" } }), CLIPBOARD);
  await editIR(author, (text) => text.replaceAll(/^ *handler\.(?!arm).*\n/gm, ""));
  await author.tab("Check");
  await author.button("Check the compiler").click();
  await author.sees(".verdict.bad", /Fault in pass exceptions.*--eh sjlj.*VM trap/);
  const trap = /VM trap: .*/.exec(await author.text(".verdict.bad"))[0];
  await author.button("Show it").click();
  await author.button("Reduce the program").click();
  await author.sees(".verdict", /Reduced from \d+ lines to \d+/);
  await author.button("Open it").click();
  await author.sees(".verdict.bad", /^✗ Fault/);
  assert.ok((await author.text(".verdict.bad")).includes(trap));
  const reduced = await author.stored();

  await author.tab("Output");
  const link = await author.shortLink();
  assert.match(await report(author), new RegExp(`What Check finds\\s+\`+text\\nFault in pass exceptions.*${trap}`));
  const reader = await open(link);
  await reader.sees(".visit", /✗ (The link reports|Check finds) a fault in pass exceptions/);
  await reader.sees(".visit", /Check finds/);
  await reader.all(".visit .link").click();
  assert.ok((await reader.text(".verdict.bad")).includes(trap));
  assert.equal(await reader.stored(), reduced);
});

scenario("IR that the verifier rejects is drawn, marked and reduced", async (open) => {
  const visitor = await open(linkTo(PROGRAM, { pass: "ssa" }));
  await editIR(visitor, (text) => text.replace("return %result", "return %value"));
  await visitor.sees(".failure", /The verifier rejects this IR\. In @attempt/);
  await visitor.sees(".node.blamed .note", /rejected here/);
  await visitor.tab("Check");
  await visitor.button("Reduce the program").click();
  await visitor.sees(".verdict", /Reduced from \d+ lines to \d+ in .*same fault/);
  await visitor.sees(".commands", /return %value/);
});

scenario("a link's finding is shown before the server has checked it, and is not taken on trust", async (open) => {
  const finding = { kind: "behaviour", pass: "ssa", message: "<b>made up</b>", options: {} };
  const visitor = await open(linkTo("console.log(1);", { finding, tab: "check" }));
  await visitor.sees(".verdict.bad", /The link reports this: ✗ Fault in pass ssa.*<b>made up/);
  await visitor.sees(".verdict", /No fault found today/);
});

scenario("the page names the options that IR text is compiled with", async (open) => {
  const lowered = readFileSync(join(root, "testdata/faults/buffer-left-armed.uir"), "utf8");
  const early = readFileSync(join(root, "testdata/release/dc1761a/ir/sjlj-ssa.uir"), "utf8");
  const visitor = await open("/", CLIPBOARD);
  await visitor.type(early);
  await visitor.sees(".header :checked + span", /^sjlj\nduplicate/);
  await visitor.pick("exceptions");
  await visitor.choose("Exception strategy", "check");
  await visitor.sees(".pane-ir .cm-line", /exn\.pending/);
  await visitor.page.reload();
  await visitor.sees(".pane-ir .cm-line", /exn\.pending/);
  const reader = await open(await visitor.shortLink());
  await reader.sees(".pane-ir .cm-line", /exn\.pending/);
  await visitor.button("Close").click();

  await visitor.page.goto(new URL(linkTo(lowered, {}, { options: { eh: "table" } }), visitor.page.url()).href);
  await visitor.sees(".header :checked:disabled + span", /^sjlj/);
  await visitor.button("Share").click();
  assert.match(await report(visitor), /with `--eh sjlj/);
});

scenario("a report keeps the end of a long output, and says which stage ran", async (open) => {
  const source = 'for (let i = 0; i < 2000; i++) console.log(i);\nthrow new Error("the end");';
  const visitor = await open(linkTo(source, { engine: "vm", pass: "ssa" }), CLIPBOARD);
  await visitor.sees(".stderr", /the end/);
  await visitor.button("Share").click();
  assert.match(await report(visitor), /characters are not shown.*\n1999\n.*Error: the end.*after the pass `ssa`/s);
});

scenario("engines are said to agree only if they ran, and to differ only if they did", async (open) => {
  await restartServer({ UNWIND_TIMEOUT: "1s", UNWIND_MAX_OUTPUT: "0" });
  const visitor = await open(linkTo("let = ;", { engine: "all" }));
  await visitor.sees(".fates", /^VM: refused.*AArch64: refused$/);

  await visitor.type("let n = 0;\nfor (;;) if (++n % 1e6 === 0) console.log(n);");
  await visitor.sees(".fates", /^\? The engines agree as far as each got.*VM: stopped at the run-time limit/);
  await visitor.sees(".limit", /run time limit: .* at line 2/);
  await visitor.button("Show line 2").click();
  await visitor.sees(".source-selected", /for/);
  const reader = await open(await visitor.shortLink());
  await reader.sees(".visit", /A limit cut the run short/);
});

scenario("LLVM's rows say why they are missing, and Build forgets an old error", async (open) => {
  const visitor = await open(linkTo("let = ;", { tab: "build" }));
  const message = "compile time limit: compiling took longer than 10s";
  await visitor.page.route("**/view/backend", (route) =>
    route.fulfill({ json: { status: "limit", limit: "compile-time", message, diagnostics: [], stages: [] } }),
  );
  await visitor.button("Download the Wasm module").click();
  await visitor.sees(".panel", /Nothing was built/);
  await visitor.type(PROGRAM);
  await eventually(async () => assert.doesNotMatch(await visitor.text(".panel"), /Nothing was built/));
  await visitor.pick("llvm");
  await visitor.sees(".pane-passes", /LLVM's rows are incomplete\. compile time limit/);
  await visitor.choose("Exception strategy", "table");
  await visitor.download("Download the Wasm module");
  await visitor.sees(".panel", /new exception instructions.*Node 26 runs it/);
});
