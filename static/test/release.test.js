// What a release's page stored opens whole. testdata/release/README.md describes the files.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, root, scenario, site } from "./harness.js";

const releases = join(root, "testdata/release");

async function showsWhole(visitor, { source, options, view, result }) {
  const { page } = visitor;
  const pressed = (name) => visitor.button(name).getAttribute("aria-pressed");
  await eventually(async () => {
    assert.equal(await visitor.text(".header :checked + span"), `${options.eh}\n${options.finally}\n-O${options.opt}`);
    assert.match(
      await visitor.text('[aria-label="Side B"] :checked + span'),
      new RegExp(`^${view.compare.options.eh}`),
    );
    assert.equal(await page.getByLabel("Stage", { exact: true }).inputValue(), view.pass);
    assert.equal(await page.getByLabel("Stage of side B").inputValue(), view.compare.pass);
    assert.equal(await pressed("Diff"), "true");
    assert.match(await visitor.text(".count"), new RegExp(`^${view.step}/`));
    assert.match(await visitor.text('[aria-label="Side A"] .cm-line.current'), /landingpad/);
  });
  await visitor.button("End the comparison").click();
  assert.equal(await pressed("Dominators"), "true");
  assert.equal(
    await page.getByRole("separator", { name: "Width of the IR" }).getAttribute("aria-valuenow"),
    `${view.sizes.ir}`,
  );
  await visitor.tab("Output");
  await eventually(async () => assert.equal(await visitor.text(".stdout"), result.stdout));
  assert.equal(await visitor.stored(), source);
}

for (const release of readdirSync(releases, { withFileTypes: true }).filter((each) => each.isDirectory())) {
  const path = (name) => join(releases, release.name, name);
  const read = (name) => readFileSync(path(name), "utf8");

  scenario(`a link, a repro file and a draft of ${release.name} open whole`, async (open) => {
    const document = JSON.parse(read("source.unwind.json"));
    const linked = await open(`/${new URL(read("source.link").trim()).hash}`);
    await showsWhole(linked, document);
    await linked.sees(".visit", /The result is the same today/);

    const filed = await open();
    const [chooser] = await Promise.all([filed.page.waitForEvent("filechooser"), filed.button("Open…").click()]);
    await chooser.setFiles(path("source.unwind.json"));
    await showsWhole(filed, document);

    const localStorage = Object.entries(JSON.parse(read("local-storage.json"))).map(([name, value]) => ({
      name,
      value,
    }));
    const drafted = await open("/", {
      storageState: { cookies: [], origins: [{ origin: site.origin, localStorage }] },
    });
    await showsWhole(drafted, document);
    await drafted.page.reload();
    await drafted.sees(".header :checked + span", /^table\nduplicate/);
    await drafted.button("Share").click();
    await drafted.sees("dialog summary", /Short links made in this browser \(2\)/);
  });

  scenario(`a link of ${release.name} to IR text keeps the strategy in its header`, async (open) => {
    const visitor = await open(`/${new URL(read("ir.link").trim()).hash}`);
    await visitor.sees(".header :checked + span", /^sjlj/);
    await visitor.sees(".visit", /The result is the same today/);
  });
}
