import assert from "node:assert/strict";
import { linkTo, scenario } from "./harness.js";

const shell = (visitor) => visitor.page.getByRole("checkbox", { name: "shell", exact: true });
const language = (visitor) => visitor.page.getByLabel("Language", { exact: true }).inputValue();

scenario("a run that dies on print offers the shell, and a link remembers it", async (open) => {
  const visitor = await open(linkTo('print("hello");', {}, { filename: "main.js", target: "vm" }));
  await visitor.sees(".stderr", /print is not defined/);
  assert.equal(await shell(visitor).isChecked(), false);
  await visitor.button("Add them").click();
  await visitor.sees(".stdout", /^hello\n$/);
  await visitor.lacks(".offer");

  const reader = await open(await visitor.shortLink());
  await reader.sees(".stdout", /^hello\n$/);
  assert.equal(await shell(reader).isChecked(), true);
  await shell(reader).click();
  await reader.sees(".stderr", /print is not defined/);
});

scenario("a module that fails where a script would not offers the switch", async (open) => {
  const running = await open(linkTo("n = 1;\nconsole.log(n);", {}, { filename: "main.js", target: "vm" }));
  await running.button("Run it as a script (.cjs)").click();
  await running.sees(".stdout", /^1\n$/);
  assert.equal(await language(running), ".cjs");

  const compiling = await open(linkTo("with ({ n: 2 }) console.log(n);", {}, { target: "vm" }));
  await compiling.button("Run it as a script (.cts)").click();
  await compiling.sees(".stdout", /^2\n$/);
  assert.equal(await language(compiling), ".cts");
  await compiling.lacks(".offer");
});
