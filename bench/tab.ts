/**
 * Edits a program in an exported site, in Chromium: tab.ts ADDRESS PROGRAM. For each number on standard
 * input it types the program with that seed, and prints the milliseconds until its output was shown.
 */

import { chromium } from "playwright-core";

declare const process: { argv: string[]; env: Record<string, string | undefined>; stdin: AsyncIterable<Uint8Array> };

/** Runs in the page. The promise is in an object, so that the caller can wait for the watch to be set. */
function watchFor(lastLine: string): { shown: Promise<{ milliseconds: number; output: string }> } {
  let typed: number | undefined;
  document.addEventListener(
    "beforeinput",
    () => {
      typed = performance.now();
    },
    { once: true, capture: true },
  );
  const shown = new Promise<{ milliseconds: number; output: string }>((resolve, reject) => {
    const observer = new MutationObserver(() => {
      const text = document.querySelector(".stdout")?.textContent;
      if (!text?.endsWith(lastLine)) return;
      observer.disconnect();
      if (typed === undefined) reject(new Error("The output changed, but no input was seen."));
      else resolve({ milliseconds: performance.now() - typed, output: text.slice(0, -lastLine.length) });
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    setTimeout(() => reject(new Error("The edit gave no output in two minutes.")), 120_000);
  });
  return { shown };
}

const [address, program] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
await page.goto(address);
await page.locator(".stdout").waitFor();
for await (const line of process.stdin) {
  const seed = new TextDecoder().decode(line).trim();
  await page.locator(".pane-source .cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  const watch = await page.evaluateHandle(watchFor, `${seed}\n`);
  await page.keyboard.insertText(`${program.replace("seed = 1000", `seed = ${seed}`)}console.log(seed);\n`);
  const result = await watch.evaluate(({ shown }) => shown);
  // The next contestant must not share the machine with this edit's listing and graph.
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
  console.log(JSON.stringify(result));
}
await browser.close();
