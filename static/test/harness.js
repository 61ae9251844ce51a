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
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const unwind = join(root, "bin/unwind");
export const scratch = mkdtempSync(join(tmpdir(), "unwind-page-"));

const PATIENCE_MS = 30_000;

export const site = { origin: "" };
let server;
let browser;

/** The browser that a variable names, or else the first of some names on PATH. */
export function findBrowser(variable, ...names) {
  const candidates = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = process.env[variable] ?? candidates.find(existsSync);
  assert.ok(found, `The page's tests need ${names[0]} on PATH; \`make test\` installs it.`);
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

export async function restartServer(settings) {
  await stopServer();
  await startServer(undefined, settings);
}

/** Calls the API as a program would. */
export async function api(path, request) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
  const response = await fetch(`${site.origin}/api/v1${path}`, post);
  assert.equal(response.status, 200, path);
  return response.json();
}

before(async () => {
  const args = ["--disable-gpu", "--disable-quic"];
  [browser] = await Promise.all([
    chromium.launch({ executablePath: findBrowser("CHROMIUM", "chromium"), args }),
    startServer(),
  ]);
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

  /** The whole source. The editor draws only the lines in view, so this takes it from a link. */
  async stored() {
    await this.button("Share").click();
    const link = await this.page.getByRole("textbox", { name: "Self-contained link", exact: true }).inputValue();
    await this.button("Close").click();
    return JSON.parse(inflateRawSync(Buffer.from(link.split("#v1=")[1], "base64url"))).source;
  }

  /** Opens Share, if it is not open, and asks for a short link, if there is none. */
  async shortLink() {
    if ((await this.all("dialog").count()) === 0) await this.button("Share").click();
    await this.all("dialog .field").first().waitFor();
    if ((await this.button("Make a short link").count()) > 0) await this.button("Make a short link").click();
    return this.page.getByRole("textbox", { name: "Short link", exact: true }).inputValue();
  }

  /** Another tab of the same browser profile. */
  async newTab(address) {
    const page = await this.page.context().newPage();
    await page.goto(new URL(address, site.origin).href);
    return new Visitor(page);
  }

  async type(text) {
    await this.all(".pane-source .cm-content").click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async pick(pass) {
    await this.all(`#pass-${pass.replaceAll("/", "-")}`).click();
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
