// A teacher's own lesson on a server: writing it, answering it, presenting it and handing it in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { audit } from "./axe.js";
import { eventually, linkTo, root, scenario, scratch, unwind } from "./harness.js";
import { lowered } from "./student.js";

const FILE = join(root, "testdata/course/lesson.md");
const LESSON = readFileSync(FILE, "utf8");
const addressOf = (markdown) => `/#lesson1=${deflateRawSync(markdown).toString("base64url")}`;

scenario("a student answers each kind of question, and the teacher grades their file", async (open) => {
  const visitor = await open(addressOf(LESSON));
  await visitor.sees(".streams", /hidden until you have predicted/);
  await visitor.page.getByLabel("What the program prints").pressSequentially("finally\nd, 1.");
  await audit(visitor, "a prediction");
  await visitor.button("Answer").click();
  await visitor.sees(".question .verdict", /Not so.*line 2 it prints 1, where you have d, 1\./);
  await visitor.sees(".stdout", /^finally\n1\n$/);

  await visitor.button("Next").click();
  await visitor.sees(".question", /Control is in try/);
  await visitor.settled();
  await visitor
    .all(".node .name")
    .filter({ hasText: /^then$/ })
    .click();
  await visitor.button("Answer").click();
  await visitor.sees(".question .verdict", /Right.*goes to then/);

  await visitor.button("Next").click();
  await visitor.sees(".question", /^((?!is computed then).)*Answer$/s);
  await visitor.page.getByRole("radio", { name: /After finally has run/ }).check();
  await visitor.button("Answer").click();
  await visitor.sees(".question", /is computed then.*pending until then.*Right/s);
  await audit(visitor, "a choice");

  await visitor.button("Next").click();
  await visitor.button("Check my lowering").click();
  await visitor.sees(".question .verdict", /Not so.*asks for IR after finally/);
  await visitor.type(lowered({ onReturn: false }));
  await visitor.button("Check my lowering").click();
  await visitor.sees(".question .verdict", /Not so.*Show line \d+.*return 1/s);
  await visitor.type(lowered());
  await visitor.button("Check my lowering").click();
  await visitor.sees(".question .verdict", /Right.*1 further input/);

  const later = await visitor.newTab(`${addressOf(LESSON)}/4`);
  await later.sees(".pane-source .cm-line", /cleanups finally/);
  await later.button("My answers…").click();
  await later.page.getByLabel("Your name").fill("=me");
  const { path } = await later.download("Download my answers");
  const folder = join(scratch, "handed-in");
  mkdirSync(folder);
  renameSync(path, join(folder, "a.json"));
  const grades = execFileSync(unwind, ["grade", FILE, folder], { encoding: "utf8", stdio: "pipe" });
  assert.equal(grades.split("\n")[1], "a.json,'=me,3,4,0,1,1,1,");
});

scenario("a lesson opens from a file, and a stranger's runs and loads nothing", async (open) => {
  const hostile = `<script>document.title = "owned"</script>\n\n<img src="https://example.com/a.png">\n\n![b](https://example.com/b.png) [c](javascript:alert(1))`;
  const path = join(scratch, "stranger.md");
  writeFileSync(path, LESSON.replace("What does it print?", hostile));
  const visitor = await open();
  const [chooser] = await Promise.all([visitor.page.waitForEvent("filechooser"), visitor.button("Open…").click()]);
  await chooser.setFiles(path);
  await visitor.sees(".guide-text", /<script>document\.title/);
  await visitor.sees('[role="alert"]', /Line \d+: a lesson loads nothing/);
  assert.equal(await visitor.all(".guide :is(script, img, a)").count(), 0);
  assert.notEqual(await visitor.page.title(), "owned");
});

scenario("a step that is added brings back the view, and a mistake is shown on its line", async (open) => {
  const visitor = await open();
  await visitor.choose("Exception strategy", "sjlj");
  await visitor.pick("exceptions");
  await visitor.button("Diff").click();
  await visitor.button("Lessons").click();
  await visitor.button("Write a lesson").click();
  await visitor.button("Add this view as a step").click();
  await visitor.sees(".lesson-preview h4", /1\. Step 1/);
  await audit(visitor, "the editor");
  await visitor.choose("Exception strategy", "check");
  await visitor.pick("build");
  await visitor.button("Show step 1").click();
  await visitor.sees(".guide", /My lesson · 1 of 1/);
  await visitor.sees(".pane-ir .cm-line", /setjmp/);
  assert.equal(await visitor.button("Diff").getAttribute("aria-pressed"), "true");

  await visitor.all(".writer .cm-content").click();
  await visitor.page.keyboard.press("ControlOrMeta+End");
  await visitor.page.keyboard.type("\n# A second, bad title.");
  const { content } = await visitor.download("Download the lesson");
  const line = content.toString().split("\n").indexOf("# A second, bad title.") + 1;
  await visitor.sees(".writer .diagnostics", new RegExp(`Line ${line}: a lesson has one title`));
});

scenario("presenting has large type and only the step's panes, and the page keys turn it", async (open) => {
  const visitor = await open(addressOf(LESSON.replace("pass: flatten", "pass: flatten\npanes: graph")));
  const size = () => visitor.all(".guide-text").evaluate((text) => Number.parseFloat(getComputedStyle(text).fontSize));
  const usual = await size();
  await visitor.button("Present").click();
  await visitor.page.keyboard.press("PageDown");
  await visitor.sees(".guide h2", /Next/);
  await visitor.lacks(".pane-source, .pane-ir, .pane-dock");
  await visitor.sees(".pane-graph .node", /entry/);
  assert.ok((await size()) > usual * 1.3);
  await visitor.page.keyboard.press("Escape");
  await visitor.sees(".pane-source", /function pick/);
});

scenario("a plain link carries a title and a note, as text", async (open) => {
  const author = await open(linkTo("console.log(1);"));
  await author.button("Share").click();
  await author.page.getByText("Add a title and a note").click();
  await author.page.getByLabel("Title", { exact: true }).fill("A <b>bold</b> claim");
  await author.page.getByLabel("Note", { exact: true }).fill("Look at the call.");
  const long = await author.page.getByRole("textbox", { name: "Self-contained link", exact: true }).inputValue();
  for (const link of [long, await author.shortLink()]) {
    const reader = await open(link);
    await eventually(async () =>
      assert.match(await reader.text(".link-caption"), /A <b>bold<\/b> claim.*Look at the call\./s),
    );
  }
});
