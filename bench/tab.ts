/**
 * Edits a program in an exported site, in Chromium: tab.ts ADDRESS PROGRAM. For each number on standard
 * input it types the program with that seed, and prints the milliseconds until its output was shown.
 */

import { chromium } from "playwright-core";

declare const process: { argv: string[]; env: Record<string, string | undefined>; stdin: AsyncIterable<Uint8Array> };

/** Runs in the page. */
function watchFor(lastLine: string): Promise<{ milliseconds: number; output: string }> {
  let typed = 0;
  document.addEventListener(
    "beforeinput",
    () => {
      typed = performance.now();
    },
    { once: true, capture: true },
  );
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      const shown = document.querySelector(".stdout")?.textContent;
      if (!shown?.endsWith(lastLine)) return;
      observer.disconnect();
      resolve({ milliseconds: performance.now() - typed, output: shown.slice(0, -lastLine.length) });
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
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
  const shown = page.evaluate(watchFor, `${seed}\n`);
  await page.keyboard.insertText(`${program.replace("seed = 1000", `seed = ${seed}`)}console.log(seed);\n`);
  const result = await shown;
  // The next contestant must not share the machine with this edit's listing and graph.
  await page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
  console.log(JSON.stringify(result));
}
await browser.close();
