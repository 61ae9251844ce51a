// Starts bin/unwind and Chromium for one file of tests. CHROMIUM names a browser that is not on PATH.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { deflateRawSync } from "node:zlib";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const unwind = join(root, "bin/unwind");
export const scratch = mkdtempSync(join(tmpdir(), "unwind-page-"));

const PATIENCE_MS = 30_000;

export const site = { origin: "" };
let server;
let browser;

function findChromium() {
  const candidates = process.env.PATH.split(delimiter).map((directory) => join(directory, "chromium"));
  const found = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(found, "The page's tests need chromium on PATH; `make test` installs it.");
  return found;
}

export async function startServer(address = "127.0.0.1:0", settings = {}) {
  const env = { ...process.env, ...settings };
  server = spawn(unwind, ["serve", "--addr", address, "--database", join(scratch, "shares.db")], { env });
  let said = "";
  site.origin = await new Promise((resolve, reject) => {
    const listen = (chunk) => {
      said += chunk;
      const origin = /serving on (http:\/\/[\d.:]+)/.exec(said)?.[1];
      if (origin) resolve(origin);
    };
    server.stdout.on("data", listen);
    server.stderr.on("data", listen);
    server.on("error", reject).on("exit", () => reject(new Error(`The server ended:\n${said}`)));
  });
}

export async function stopServer() {
  if (server.exitCode !== null || !server.kill()) return;
  await once(server, "exit");
}

before(async () => {
  const args = ["--disable-gpu", "--disable-quic"];
  [browser] = await Promise.all([chromium.launch({ executablePath: findChromium(), args }), startServer()]);
});

after(async () => {
  await browser?.close();
  await stopServer();
  rmSync(scratch, { recursive: true, force: true });
});

/** Retries assertions until they hold. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(40);
    }
  }
}

/** The page as a visitor uses it. */
class Visitor {
  constructor(page) {
    this.page = page;
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  all(selector) {
    return this.page.locator(selector);
  }

  async text(selector) {
    const texts = await this.all(selector).allTextContents();
    return texts.join("\n").replaceAll("\u00a0", " ");
  }

  sees(selector, pattern) {
    return eventually(async () =>
      assert.match(await this.text(selector), pattern, `${selector} should match ${pattern}`),
    );
  }

  lacks(selector) {
    return eventually(async () => assert.equal(await this.all(selector).count(), 0, `${selector} should be gone`));
  }

  source() {
    return this.text(".pane-source .cm-line");
  }

  async type(text) {
    await this.all(".pane-source .cm-content").click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async pick(pass) {
    await this.all(`#pass-${pass.replace("/", "-")}`).click();
    await this.settled();
  }

  choose(group, name) {
    return this.page.getByRole("radiogroup", { name: group, exact: true }).getByRole("radio", { name }).check();
  }

  tab(name) {
    return this.page.getByRole("tab", { name, exact: true }).click();
  }

  async settled() {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.lacks('[aria-busy="true"]');
  }

  async download(button) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    const path = join(scratch, file.suggestedFilename());
    await file.saveAs(path);
    return { path, content: readFileSync(path) };
  }
}

/** A link that carries its program, made without the page's own code. */
export function linkTo(source, view = {}, more = {}) {
  return `/#v1=${deflateRawSync(JSON.stringify({ unwindRepro: 1, source, view, ...more })).toString("base64url")}`;
}

/**
 * A test that gets `open`, which loads an address in a fresh browser profile. It also fails on a
 * script error, a breach of the content security policy, or a request to another host.
 */
export function scenario(name, body) {
  test(name, async (t) => {
    const [contexts, faults] = [[], []];
    const open = async (address = "/", settings = {}) => {
      const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...settings });
      contexts.push(context);
      context.setDefaultTimeout(PATIENCE_MS);
      context.on("weberror", (error) => faults.push(error.error().stack));
      context.on("console", (message) => {
        if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
          faults.push(message.text());
      });
      context.on("request", (request) => {
        if (!/^(http:\/\/127\.0\.0\.1:|blob:|data:)/.test(request.url())) faults.push(`requested ${request.url()}`);
      });
      const page = await context.newPage();
      await page.goto(new URL(address, site.origin).href);
      return new Visitor(page);
    };
    try {
      await body(open, t);
      assert.deepEqual(faults, []);
    } finally {
      await Promise.all(contexts.map((context) => context.close()));
    }
  });
}

export const PROGRAM = `function parse(text: string) {
  if (text === "") throw "empty";
  return Number(text);
}
function attempt(text: string) {
  try {
    const value = parse(text);
    return value + 1;
  } finally {
    console.log("finally");
  }
}
console.log(attempt("41"));
try { attempt(""); } catch (error) { console.log("caught", error); }
`;

export const OUTPUT = /^finally\n42\nfinally\ncaught empty\n$/;
