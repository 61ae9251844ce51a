// LLVM IR and C++ as source, and LLVM's pipeline.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, linkTo, OUTPUT, PROGRAM, root, scenario } from "./harness.js";

const programOf = (name) => readFileSync(join(root, "testdata/llvm", name), "utf8");

async function tellLLVM(visitor, field, text, button = "LLVM's options") {
  await visitor.button(button).click();
  await visitor.page.getByLabel(field).fill(text);
  await visitor.page.keyboard.press("Enter");
  await visitor.button("Close").click();
}

async function editAsLLVM(visitor) {
  await visitor.button("More listing actions").click();
  await visitor.button("Edit this LLVM IR").click();
  await eventually(async () => assert.equal(await visitor.page.getByLabel("Language").inputValue(), ".ll"));
  await visitor.settled();
}

// With no pass to lower the coroutine, llc crashes on it. At -O0 and at every other level it compiles.
const COROUTINE = `define i32 @sum(i32 %a, i32 %b) {
  %total = add i32 %a, %b
  ret i32 %total
}

define ptr @task(i32 %n) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %size = call i64 @llvm.coro.size.i64()
  %memory = call ptr @malloc(i64 %size)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %memory)
  ret ptr %handle
}

declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare i64 @llvm.coro.size.i64()
declare ptr @llvm.coro.begin(token, ptr)
declare ptr @malloc(i64)
`;

scenario("pasted IR that fails under a pipeline is checked, reduced and shared", async (open) => {
  const visitor = await open();
  await visitor.type(COROUTINE);
  await visitor.sees(".pane-ir .cm-line", /define ptr @task/);
  await visitor.pick("asm/x86-64");
  await visitor.sees(".pane-ir .cm-line", /task:/);
  await visitor.lacks(".failure");

  await tellLLVM(visitor, "Pipeline for opt", "sroa,simplifycfg");
  await visitor.sees(".failure", /LLVM fails in llc's pass .*, function @task/);
  await visitor.tab("Check");
  await visitor.button("Check the compiler").click();
  const finding = /Fault in llc's pass X86 DAG->DAG Instruction Selection, function @task.*--passes='sroa,simplifycfg'/;
  await visitor.sees(".verdict.bad", finding);
  await visitor.button("Reduce the program").click();
  await visitor.sees(".verdict", /Reduced from 18 lines to \d+ in/);
  await visitor.button("Open it").click();
  await eventually(async () => assert.doesNotMatch(await visitor.source(), /@sum|@malloc/));
  await visitor.sees(".findings", /llc -verify-machineinstrs: fault/);
  const [seen, source] = [await visitor.text(".verdict.bad"), await visitor.source()];
  assert.match(seen, finding);

  const reader = await open(await visitor.shortLink());
  await reader.sees(".findings", /llc -verify-machineinstrs: fault/); // Its own server has checked it again.
  assert.equal(await reader.text(".verdict.bad"), seen);
  assert.equal(await reader.source(), source);
  await reader.sees(
    ".findings .commands",
    /# LLVM \d+\.\d+\.\d+, with the source in reduced\.ll\nopt -passes=sroa,simplifycfg .*\nllc -O0/,
  );
  await reader.sees(".visit", /Its LLVM was \d+\./);
});

scenario("errors in LLVM IR are marked in the editor, and Windows is shown but not run", async (open) => {
  const visitor = await open(linkTo("define i32 @f() {\n  ret i32 %nope\n}\n", {}, { filename: "a.ll" }));
  await visitor.sees(".diagnostics", /2:11 use of undefined value/);
  await visitor.sees(".cm-lintRange-error", /^%nope$/);

  const options = { clangFlags: "--target=x86_64-pc-windows-msvc" };
  const view = { pass: "asm/x86-64", function: "nested" };
  const windows = await open(linkTo(programOf("freestanding.cpp"), view, { filename: "a.cpp", options }));
  await windows.sees(".purpose", /Assembly for x86_64-pc-windows-msvc/);
  assert.equal(await windows.page.getByLabel("Function", { exact: true }).inputValue(), "nested");
  await windows.sees(".edge.unwind text", /unwind/);
  await windows.sees(".stderr", /can be shown, but not run here/);
});

scenario("llc's passes have rows and diffs, and any row's LLVM IR can be edited and run", async (open) => {
  const visitor = await open(linkTo(PROGRAM, { function: "attempt" }, { options: { eh: "table", opt: 0 } }));
  await visitor.pick("mir");
  await visitor.pick("mir/regallocfast/attempt");
  await visitor.button("Diff").click();
  await visitor.sees(".diff-summary", /\+\d+ −\d+ lines against twoaddressinstruction/);
  await visitor.sees(".edge.unwind text", /unwind/);
  await editAsLLVM(visitor);
  await visitor.sees(".fate", /x86-64.*: exit 0/);
  await visitor.sees(".stdout", OUTPUT);
});

scenario("side B can have its own source, which a link keeps", async (open) => {
  const visitor = await open(linkTo(PROGRAM, { pass: "llvm" }));
  await visitor.button("Compare").click();
  await visitor.button("B's source").click();
  await visitor.page.getByLabel("Source of side B").click();
  await visitor.page.keyboard.press("ControlOrMeta+a");
  await visitor.page.keyboard.insertText(programOf("terminate.cpp").replace(/^.*\n/, ""));
  await visitor.page.getByLabel("B: Function").selectOption("wall");
  const reader = await open(await visitor.shortLink());
  await reader.sees('[aria-label="Listing B"] .cm-line', /invoke void @_Z7throwerv\(\) ; thrower/);
  await reader.sees('[aria-label="Listing A"] .cm-line', /@js\./);
  await reader.sees(".stdout", OUTPUT);
});
