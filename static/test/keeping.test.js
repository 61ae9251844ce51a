// Nothing is lost, and nothing is published, by surprise.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, linkTo, scenario, scratch, site, startServer, stopServer } from "./harness.js";

const prints = (word) => `console.log("${word}")`;

scenario("Share stores nothing until asked, and a double click deletes one link", async (open) => {
  const visitor = await open(linkTo(prints("first")));
  const stores = [];
  visitor.page.on("request", (request) => request.url().endsWith("/shares") && stores.push(request));
  await visitor.button("Share").click();
  await visitor.download("Download a repro file");
  assert.equal(stores.length, 0);
  const first = await visitor.shortLink();
  await visitor.button("Close").click();
  await visitor.type(prints("second"));
  const second = await visitor.shortLink();

  await visitor.page.getByText("Short links made in this browser").click();
  await visitor.sees(".kept a", /^main\.ts: console\.log\("second"\)\nmain\.ts: console\.log\("first"\)$/);
  await visitor.button(`Delete ${second.split("/").at(-1)}`).dblclick({ delay: 200 });
  await eventually(async () => assert.equal((await fetch(second)).status, 404));
  assert.equal((await fetch(first)).status, 200);
  assert.equal(stores.length, 2);
});

scenario("Share never hands out a link that another tab has deleted", async (open) => {
  const visitor = await open(linkTo(prints("mine")));
  const link = await visitor.shortLink();
  const other = await visitor.newTab("/");
  await other.button("Share").click();
  await other.page.getByText("Short links made in this browser").click();
  await other.button(`Delete ${link.split("/").at(-1)}`).click();
  await visitor.button("Make a short link").waitFor();
  const again = await visitor.shortLink();
  assert.equal((await fetch(again)).status, 200);
});

scenario("edits to a link outlast Undo, the tab and the link itself", async (open) => {
  const owner = await open(linkTo(prints("theirs")));
  const link = await owner.shortLink();
  const home = await open();
  let visitor = await home.newTab(link);
  await visitor.sees(".stdout", /^theirs/);
  await visitor.type(prints("edited"));
  await visitor.button("Undo my edits").click();
  await visitor.sees(".stdout", /^theirs/);
  await visitor.button("Restore my edits").click();
  await visitor.sees(".stdout", /^edited/);

  await visitor.page.close();
  visitor = await home.newTab(link);
  await visitor.sees(".stdout", /^theirs/);
  await visitor.button("Restore my edits").click();
  await visitor.sees(".stdout", /^edited/);

  await owner.page.getByText("Short links made in this browser").click();
  await owner.button(`Delete ${link.split("/").at(-1)}`).click();
  await eventually(async () => assert.equal((await fetch(link)).status, 404));
  await visitor.page.reload();
  await visitor.sees(".notice.bad", /no such share.*your edits/);
  await visitor.sees(".stdout", /^edited/);

  await home.button("Share").click();
  await home.page.getByText("Your edits to links").click();
  await home.page.getByRole("button", { name: /^Open the edits/ }).click();
  await home.sees(".stdout", /^edited/);
});

scenario("a second tab leaves the draft's options alone", async (open) => {
  const first = await open();
  await first.sees(".stdout", /finally/);
  const second = await first.newTab("/");
  await second.sees(".stdout", /finally/);
  await first.choose("Exception strategy", "table");
  await second.pick("flatten");
  await first.page.reload();
  for (const tab of [first, second]) await tab.sees(".header :checked + span", /^table/);
});

scenario("opening a file again shows the file", async (open) => {
  const path = join(scratch, "opened.ts");
  writeFileSync(path, prints("saved"));
  const visitor = await open();
  for (const edit of [true, false]) {
    const [chooser] = await Promise.all([visitor.page.waitForEvent("filechooser"), visitor.button("Open…").click()]);
    await chooser.setFiles(path);
    await visitor.sees(".stdout", /^saved/);
    await (edit ? visitor.type(prints("edited")) : visitor.button("Restore my edits").click());
    await visitor.sees(".stdout", /^edited/);
  }
});

scenario("an address that was mangled on its way opens, or says that it cannot", async (open) => {
  const visitor = await open(linkTo(prints("whole")).replace("=", "%3D"));
  await visitor.sees(".stdout", /^whole/);
  const reader = await open(`${await visitor.shortLink()}/`);
  await reader.sees(".stdout", /^whole/);
  await reader.page.goto(`${site.origin}/#something`);
  await reader.sees(".notice.bad", /no link that Unwind knows/);
});

scenario("a short link and Share both come through an outage", async (open) => {
  const visitor = await open(linkTo(prints("patient")));
  await visitor.sees(".stdout", /^patient/);
  await visitor.button("Share").click();
  await stopServer();
  await visitor.button("Make a short link").click();
  await visitor.sees("dialog .problem", /cannot be reached.*Trying again/);
  await startServer(new URL(site.origin).host);
  const link = await visitor.shortLink();

  const reader = await open();
  const problem = {
    status: 503,
    headers: { "Retry-After": "1" },
    json: { detail: "The share database is not available." },
  };
  await reader.page.route("**/shares/*", (route) => route.fulfill(problem), { times: 2 });
  await reader.page.goto(link);
  await reader.sees(".notice.bad", /database is not available.*as soon as it can/);
  await reader.sees(".stdout", /^patient/);
  await reader.lacks(".notice.bad");
});

scenario("a function that is typed key by key has the braces that were typed", async (open) => {
  const visitor = await open(linkTo(""));
  await visitor.all(".pane-source .cm-content").click();
  await visitor.page.keyboard.type('function f() {\nif (f) {\nconsole.log("typed");\n}\n}\nf();');
  await visitor.sees(".stdout", /^typed/);
  assert.equal((await visitor.source()).split("}").length - 1, 2);
});
