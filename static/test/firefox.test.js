// The main path in Firefox. Playwright needs a build of its own, so Puppeteer drives the ordinary
// one, over WebDriver BiDi. FIREFOX names one that is not on PATH.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { eventually, findBrowser, OUTPUT, site } from "./harness.js";

const TYPED = `function parse(text) { if (!text) throw "empty"; return Number(text); }
function attempt(text) { try { return parse(text) + 1; } finally { console.log("finally"); } }
function after() { return attempt("41"); }
console.log(after());
try { attempt(""); } catch (error) { console.log("caught", error); }`;

test("in Firefox a program is typed, run, read, stepped, checked and shared", async (t) => {
  const executablePath = findBrowser("FIREFOX", "firefox-esr", "firefox");
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    defaultViewport: { width: 1440, height: 900 },
  });
  t.after(() => browser.close());
  const errors = [];
  const open = async (address) => {
    const page = await (await browser.createBrowserContext()).newPage();
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(address);
    const text = (selector) =>
      page.$$eval(selector, (all) => all.map((each) => each.value ?? each.textContent).join("\n"));
    return {
      page,
      text,
      sees: (selector, pattern) => eventually(async () => assert.match(await text(selector), pattern, selector)),
      click: (selector, label) => page.locator(label ? `${selector}::-p-text(${label})` : selector).click(),
    };
  };

  const { page, text, sees, click } = await open(site.origin);
  await sees(".stdout", /finally 8/);
  await click(".pane-source .cm-content");
  await page.keyboard.down("Control");
  await page.keyboard.press("a");
  await page.keyboard.up("Control");
  await page.keyboard.type(TYPED);
  await sees(".stdout", OUTPUT);
  await click(".header label", "table");
  await click("#pass-exceptions");
  await click("[role=tab]", "Step");
  await click('[aria-label="Next handler"]:not([aria-disabled="true"])');
  await sees(".pane-ir .cm-line.current", /landingpad/);
  await sees(".edge.unwind.taken", /to finally\.pad/);
  await click("[role=tab]", "Check");
  await page.select('[aria-label="Inject a compiler bug"]', "stale-side-table");
  await sees(".failure", /verifier/);
  await click("button", "Check the compiler");
  await sees(".verdict", /Fault in pass finally/);
  await click(".header .primary");
  await click("dialog .primary");
  await sees('input[aria-label="Short link"]', /\/s\//);

  const reader = await open(await text('input[aria-label="Short link"]'));
  await reader.sees(".verdict", /Fault in pass finally/);
  await reader.sees(".node.blamed", /rejected here/);
  assert.deepEqual(errors, []);
});
