// Exported sites, on a file server that knows nothing of Unwind.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { promisify } from "node:util";
import { decompress } from "fzstd";
import { lessons } from "./catalogue.js";
import { api, eventually, root, scenario, scratch, unwind } from "./harness.js";
import { lowered } from "./student.js";

const FILE = join(root, "testdata/course/lesson.md");
const UNDER = "/~teacher/week 1/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

let exports = 0;

/** Exports lessons, and serves them under a path until the test ends. */
async function publish(t, files, settings = {}) {
  const folder = join(scratch, `site-${++exports}`);
  const env = { ...process.env, ...settings };
  const { stderr: said } = await promisify(execFile)(unwind, ["export", ...files, "-o", folder], { env });
  const asked = [];
  const server = createServer(async ({ url }, response) => {
    const path = decodeURIComponent(url);
    const name = path.slice(UNDER.length) || "index.html";
    asked.push(path);
    const content = path.startsWith(UNDER) && (await readFile(join(folder, name)).catch(() => undefined));
    response.writeHead(content ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(content || undefined);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  t.after(stop);
  const strays = () =>
    asked.filter((path) => !path.startsWith(UNDER) || !existsSync(join(folder, path.slice(UNDER.length))));
  const hasCompiler = () => asked.some((path) => path.includes("/compiler/"));
  return { address: `http://127.0.0.1:${server.address().port}${UNDER}`, folder, said, strays, hasCompiler, stop };
}

const EDITED = `function parse(text: string) {
  if (!text) throw "nothing";
}
try { parse(""); } catch (error) { console.log("caught", error); }
`;

scenario("a lesson is written, exported, edited, stepped and passed with no server", async (open, t) => {
  const teacher = await open();
  await teacher.button("Lessons").click();
  await teacher.button("Write a lesson").click();
  await teacher.all(".writer .cm-content").click();
  await teacher.page.keyboard.press("ControlOrMeta+a");
  await teacher.page.keyboard.insertText(readFileSync(FILE, "utf8"));
  await teacher.pick("asm/aarch64");
  await teacher.button("Add this view as a step").click();
  await teacher.sees(".lesson-preview h4", /5\. Step 5/);
  const { path } = await teacher.download("Download the lesson");
  const { address, said, strays, hasCompiler, stop } = await publish(t, [path]);
  assert.doesNotMatch(said, /read-only|left out/);

  const student = await open(`${address}#lesson=ways-out/5`);
  await student.sees(".pane-ir .cm-line", /\bbl\s/);
  await student.sees(".stdout", /caught odd/);
  assert.ok(!hasCompiler(), "reading a step loaded the compiler");

  await student.pick("flatten");
  await student.type(EDITED);
  await student.sees(".stdout", /^caught nothing\n$/);
  await student.sees(".pane-graph .edge.unwind", /to catch/);
  await student.tab("Step");
  await student.settled();
  await student.button("Next throw").click();
  await student.sees(".moment", /@parse/);
  await student.button("Next handler").click();
  await student.sees(".edge.unwind.taken", /to catch/);
  await student.tab("Check");
  await student.button("Check the compiler").click();
  await student.sees(".verdict", /No fault/);
  await student.sees(".pane-passes", /What LLVM makes needs a server/);

  await student.tab("Output");
  await student.type("for (;;);");
  await student.sees(".pane-ir .cm-line", /loop\.step/);
  await student.type('console.log("alive");');
  await student.sees(".stdout", /^alive\n$/);

  await student.page.evaluate(() => navigator.serviceWorker.ready);
  await eventually(async () => {
    const kept = await student.page.evaluate(async () =>
      (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => url),
    );
    assert.equal(kept.filter((url) => url.includes("/compiler/")).length, 3);
  });
  stop();
  const offline = await student.newTab(`${address}#lesson=ways-out/4`);
  await offline.type(lowered({ onReturn: false }));
  await offline.button("Check my lowering").click();
  await offline.sees(".question .verdict", /Not so.*return 1/s);
  await offline.type(lowered());
  await offline.button("Check my lowering").click();
  await offline.sees(".question .verdict", /Right/);
  assert.deepEqual(strays(), []);
});

scenario("without the compiler a site still shows every step, and says that it is read-only", async (open, t) => {
  const chosen = lessons.filter(({ name }) =>
    ["two-phases", "duplicate-or-dispatch", "wasm-exceptions"].includes(name),
  );
  const files = chosen.map(({ name }) => join(root, `static/lessons/${name}.md`));
  const { address, said, strays } = await publish(t, files, { UNWIND_SITE: scratch });
  assert.match(said, /read-only.*make site/);
  const visitor = await open(address);
  await visitor.sees(".guide", /1 of/);
  for (const { name, steps } of chosen) {
    for (const [n, step] of steps.entries()) {
      await visitor.page.goto(`${address}#lesson=${name}/${n + 1}`);
      await eventually(async () => assert.equal(await visitor.text(".guide h2"), step.title));
      await visitor.settled();
      assert.doesNotMatch(await visitor.text("main"), /read-only|needs a server/, `${name}, step ${n + 1}`);
      if (step.unwinder) await visitor.sees(".pane-dock", /Frames, innermost first/);
    }
  }
  await visitor.type("console.log(2);");
  await visitor.sees("main", /read-only/);
  assert.deepEqual(strays(), []);
});

/** Starts the site's own worker, and gives the page a function that calls it. */
async function startWorker() {
  const { compiler } = await (await fetch("site.json")).json();
  const bytes = async (name) => (await fetch(`${name}.unpacked`)).arrayBuffer();
  const worker = new Worker("assets/compiler.worker.js", { type: "module" });
  const send = (message) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => ("crash" in data ? reject(data.crash) : "reply" in data && resolve(data.reply));
      worker.postMessage(message);
    });
  const module = await WebAssembly.compile(await bytes(compiler.module));
  await send({ module, runtime: await bytes(compiler.runtime), glue: new URL(compiler.glue, location.href).href });
  window.inTab = (path, request) => send({ path, body: JSON.stringify(request) });
}

scenario("in the tab every test program prints what Node prints, from the server's very IR", async (open, t) => {
  const { address, folder: exported } = await publish(t, [FILE]);
  const { compiler } = JSON.parse(readFileSync(join(exported, "site.json")));
  for (const name of [compiler.module, compiler.runtime])
    writeFileSync(join(exported, `${name}.unpacked`), decompress(readFileSync(join(exported, name))));
  const { page } = await open(address);
  await page.evaluate(startWorker);
  const inTab = async (...call) => JSON.parse(await page.evaluate((given) => window.inTab(...given), call)).result;
  const folder = join(root, "testdata/programs");
  const names = readdirSync(folder).filter((name) => /\.[jt]s$/.test(name));
  assert.ok(names.length > 100);
  for (const [n, filename] of names.entries()) {
    const beside = (extension) => join(folder, filename.replace(/\.\w+$/, extension));
    const options = { eh: ["check", "sjlj", "table"][n % 3], finally: ["dispatch", "duplicate"][n % 2] };
    const program = { source: readFileSync(join(folder, filename), "utf8"), filename, options };
    const [own, servers] = await Promise.all([inTab("/compile", program), api("/compile", program)]);
    const texts = ({ stages }) => stages.map(({ ir }) => ir);
    assert.deepEqual(texts(own), texts(servers), filename);
    assert.ok(texts(own).every(Boolean) && own.status === "ok", filename);
    const { stdout, exitCode, message } = await inTab("/run", { ...program, target: "vm" });
    const status = existsSync(beside(".exit")) ? Number(readFileSync(beside(".exit"), "utf8")) : 0;
    assert.deepEqual(
      { stdout, exitCode },
      { stdout: readFileSync(beside(".out"), "utf8"), exitCode: status },
      `${filename}: ${message}`,
    );
  }
});
