import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { eventually, linkTo, OUTPUT, PROGRAM, root, scenario, site, unwind } from "./harness.js";

async function share(visitor, field) {
  await visitor.shortLink();
  return visitor.page.getByRole("textbox", { name: field, exact: true }).inputValue();
}

scenario("both kinds of link restore everything in a fresh profile", async (open) => {
  const author = await open();
  await author.type(PROGRAM);
  await author.choose("Exception strategy", "table");
  await author.choose("Finally style", "duplicate");
  await author.sees(".stdout", OUTPUT);
  await author.pick("exceptions");
  await author.tab("Step");
  await author.button("Next handler").click();
  await author.all(".pane-source .cm-line").nth(6).click();
  await author.page.getByRole("separator", { name: "Width of the IR" }).press("ArrowRight");
  const state = async (visitor) => ({
    source: await visitor.source(),
    options: await visitor.text(".header :checked + span"),
    pass: await visitor.text('.pass[aria-selected="true"] .name'),
    selection: await visitor.text(".row.selected title"),
    step: await visitor.text(".count, .pane-ir .cm-line.current"),
    width: (await visitor.all(".pane-ir").boundingBox()).width,
  });
  await author.sees(".row.selected title", /invoke call/);
  const expected = await state(author);
  assert.match(expected.step, /landingpad/);

  for (const field of ["Short link", "Self-contained link"]) {
    const reader = await open(await share(author, field));
    await eventually(async () => assert.deepEqual(await state(reader), expected));
    await reader.sees(".visit", /Made with Unwind \S+\. ✓ The result is the same today/);
  }
});

scenario("a link says when today's result differs", async (open) => {
  const result = { target: "vm", status: "exited", exitCode: 0, stdout: "then\n", stderr: "" };
  const visitor = await open(linkTo('console.log("now")', {}, { version: "0.0.1", result }));
  await visitor.sees(".visit", /Made with Unwind 0\.0\.1\. ≠ Today's result differs/);
  await visitor.button("Show both").click();
  await visitor.sees("dialog .stdout", /^then\n\nnow\n$/);
});

scenario("a version 1 link still opens, and a damaged or missing one says so", async (open) => {
  const fixture = new URL(readFileSync(join(root, "web/repro/testdata/v1.link"), "utf8").trim());
  const visitor = await open(`/${fixture.hash}`);
  await visitor.sees(".stdout", /^finally\nrésultat\n$/);
  await visitor.sees('.pass[aria-selected="true"] .name', /^finally$/);

  const nonsense = { pass: 7, sizes: { ir: -5 }, step: "x", selection: { kind: "source" }, compare: 1, tab: {} };
  await visitor.page.goto(site.origin + linkTo("console.log(1)", nonsense, { options: { eh: [] }, result: 3 }));
  await visitor.sees(".stdout", /^1\n$/);
  for (const [address, message] of [
    [`/${fixture.hash.slice(0, 60)}`, /damaged or was cut short/],
    ["/#v9=abc", /newer release/],
    ["/s/aaaaaaaaaaaaaaaa", /no such share/],
  ]) {
    await visitor.page.goto(site.origin + address);
    await visitor.sees(".notice.bad", message);
  }
});

scenario("the draft outlives a reload, a link and a lesson", async (open) => {
  const visitor = await open();
  await visitor.type('console.log("mine")');
  await visitor.page.reload();
  await visitor.sees(".stdout", /^mine\n$/);

  await visitor.page.goto(site.origin + linkTo('console.log("theirs")'));
  await visitor.sees(".stdout", /^theirs\n$/);
  await visitor.type('console.log("edited")');
  await visitor.page.reload();
  await visitor.sees(".stdout", /^edited\n$/);
  await visitor.page.goto(`${site.origin}/#lesson=landing-pads`);
  await visitor.type("// scribble");
  await visitor.button("Leave the lesson for my draft").click();
  await visitor.sees(".stdout", /^mine\n$/);
  await visitor.page.goto(site.origin);
  await visitor.sees(".stdout", /^mine\n$/);
});

scenario("a repro file runs on the command line and opens in the page; a report is Markdown", async (open) => {
  const visitor = await open(linkTo(`${PROGRAM}// \`\`\``), { permissions: ["clipboard-read", "clipboard-write"] });
  await visitor.sees(".stdout", OUTPUT);
  const link = await share(visitor, "Short link");
  const { path } = await visitor.download("Download a repro file");
  for (const argument of [path, await share(visitor, "Self-contained link")]) {
    assert.match(execFileSync(unwind, ["run", argument], { encoding: "utf8" }), OUTPUT);
  }
  await visitor.button("Copy a Markdown report").click();
  await visitor.sees("dialog", /✓ Copied/);
  const report = await visitor.page.evaluate(() => navigator.clipboard.readText());
  assert.match(report, /^### Program\n\n````ts\nfunction parse.*--eh check.*on Wasm: exit 0\n\n```text\nfinally\n42/s);
  assert.ok(report.includes(`(${link})`));

  await visitor.page.getByText("Short links made in this browser").click();
  await visitor.button(`Delete ${link.split("/").at(-1)}`).click();
  await eventually(async () => assert.equal((await fetch(link)).status, 404));

  const reader = await open();
  const [chooser] = await Promise.all([reader.page.waitForEvent("filechooser"), reader.button("Open…").click()]);
  await chooser.setFiles(path);
  await reader.sees(".stdout", OUTPUT);

  const [again] = await Promise.all([reader.page.waitForEvent("filechooser"), reader.button("Open…").click()]);
  await again.setFiles({ name: "a.json", mimeType: "application/json", buffer: Buffer.from('{"unwindRepro": 1,\n}') });
  await reader.sees(".notice", /not valid JSON.*line 2 column 1/);
});

scenario("the embed runs inside another site's page", async (open) => {
  const author = await open(linkTo(PROGRAM, { function: "attempt" }));
  const html = await share(author, "Embed");
  const course = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(html));
  await once(course.listen(0, "127.0.0.1"), "listening");
  try {
    const student = await open(`http://127.0.0.1:${course.address().port}/`);
    const frame = student.page.frameLocator("iframe");
    assert.match(await frame.locator(".stdout").textContent(), OUTPUT);
    await frame.locator(".edge.unwind").first().waitFor({ state: "attached" });
    assert.match(await frame.getByRole("link", { name: "Open in Unwind" }).getAttribute("href"), /^\/#v1=/);
  } finally {
    course.close().closeAllConnections();
  }
});
