/** `unwind check` and `unwind reduce`, for the program as it stands. They are slow, so they wait to be asked. */

import { batch, effect, signal, untracked } from "@preact/signals";
import type { JSX } from "preact";
import { visitProgram } from "../links/session.ts";
import { choosePass, select } from "../model/actions.ts";
import { type CheckFinding, placeOf } from "../model/finding.ts";
import { llvmLanguageOf } from "../model/language.ts";
import { flagsOf, givenFor, isIR, readOptions } from "../model/options.ts";
import { wholeLine } from "../model/spot.ts";
import { diff, finding, func, language, lastFinding, options, pane, program, target } from "../model/state.ts";
import { resource } from "../server/resource.ts";
import { type Fault, type Program, type Schemas, TARGETS, type Target } from "../server/types.ts";
import { Button, classes, Scroll } from "../ui/controls.tsx";

type CheckReply = Schemas["DiagnoseCheckResponse"];
type ReduceReply = Schemas["DiagnoseReduceResponse"];

const MARKS = { ok: "✓", fault: "✗", inconclusive: "?", skipped: "–" };

const asked = signal<{ job: "check" | "reduce"; program: Program; target?: Target }>();
const requestFor = (job: string) => (): (Program & { target?: Target }) | undefined =>
  asked.value?.job === job ? { ...asked.value.program, target: asked.value.target } : undefined;
/** LLVM IR, C and C++ are checked on both native targets, unless it is Wasm that is on display. */
const targetToCheck = (): Target | undefined => (language.value && target.value === "wasm" ? "wasm" : undefined);
const checking = resource<Program, CheckReply>("/check", requestFor("check"), { uncached: true, progress: true });
const reducing = resource<Program, ReduceReply>("/reduce", requestFor("reduce"), { uncached: true, progress: true });

// A verdict is about one program, and goes when that changes. A fault names its own options, and
// stays while they are tried out.
effect(() => {
  const about = asked.value?.program;
  if (!about || JSON.stringify(about) === JSON.stringify(program.value)) return;
  if (finding.value?.source !== about.source) asked.value = undefined;
});

effect(() => {
  const answer = checking.current.value;
  const fault = answer?.reply.fault;
  if (fault) lastFinding.value = { fault, source: answer.request.source, recorded: false };
});

// A link's word for a fault is shown at once, and then put to the test.
effect(() => {
  if (lastFinding.value?.recorded) untracked(() => finding.value && startCheck());
});

export function startCheck(): void {
  batch(() => {
    asked.value = { job: "check", program: program.value, target: targetToCheck() };
    checking.refresh();
  });
}

export function startReduce(): void {
  batch(() => {
    asked.value = { job: "reduce", program: program.value, target: targetToCheck() };
    reducing.refresh();
  });
}

function show(fault: Fault): void {
  batch(() => {
    options.value = readOptions(fault.options);
    target.value = TARGETS.find((each) => fault.tool && each === fault.target) ?? target.value;
    choosePass(fault.stage ?? fault.pass);
    func.value = fault.function ?? func.value;
    diff.value = true;
    pane.value = "ir";
    if (fault.line) select({ kind: "source", range: wholeLine(fault.line) });
  });
}

function Found({ fault, source, recorded }: CheckFinding): JSX.Element {
  return (
    <>
      <p class="verdict bad">
        {recorded && "The link reports this: "}
        <strong>✗ Fault in {placeOf(fault, isIR(source))}</strong>, with{" "}
        <code>{flagsOf(fault.options, !!language.value)}</code>: {fault.message}{" "}
        <Button onClick={() => show(fault)}>Show it</Button>
      </p>
      {!!fault.details?.length && <pre class="commands">{fault.details.join("\n")}</pre>}
      {!!fault.commands?.length && (
        <>
          <h3>With LLVM's tools alone</h3>
          <pre class="commands">{fault.commands.join("\n")}</pre>
        </>
      )}
    </>
  );
}

function Verdict({ reply }: { reply: CheckReply }): JSX.Element {
  const open = reply.steps.filter(({ result }) => result !== "ok").length;
  return (
    <>
      {!reply.fault && (
        <p class={classes("verdict", reply.status !== "ok" && "bad")}>
          {reply.status === "ok" ? <strong>✓ No fault found{finding.value && " today"}.</strong> : reply.message}
          {reply.status === "ok" &&
            open > 0 &&
            ` But ${open} of ${reply.steps.length} steps were skipped or inconclusive.`}
        </p>
      )}
      <div>
        {reply.steps.map(({ name, result, note }) => (
          <p key={name}>
            {MARKS[result]} {name}: {result}
            {note && <span class="quiet"> ({note})</span>}
          </p>
        ))}
      </div>
    </>
  );
}

function Reduced({ request, reply }: { request: Program; reply: ReduceReply }): JSX.Element {
  const { fault, source } = reply;
  if (!fault)
    return <p class="verdict">{reply.message ?? "The check finds no fault, so there is nothing to reduce."}</p>;
  const lines = (text: string): number => text.trimEnd().split("\n").length;
  const open = (): void =>
    visitProgram(
      { source, filename: reply.filename ?? request.filename, options: givenFor(source, readOptions(fault.options)) },
      {
        pass: fault.stage ?? fault.pass,
        target: fault.tool && fault.target,
        function: fault.function,
        finding: fault,
        tab: "check",
      },
    );
  return (
    <>
      <p class="verdict">
        <strong>
          {reply.filename && llvmLanguageOf(request) !== ".ll"
            ? `Reduced to ${lines(source)} lines of LLVM IR`
            : `Reduced from ${lines(request.source)} lines to ${lines(source)}`}
        </strong>{" "}
        in {reply.tries} tries, with the same fault in <code>{fault.pass}</code>.{" "}
        {!reply.complete && "Time ran out, so it may shrink further. "}
        {fault.tool &&
          fault.kind === "behaviour" &&
          "Cutting a program can make its behaviour undefined, so read it before you report it. "}
        <Button onClick={open}>Open it</Button>
      </p>
      <pre class="commands">{source}</pre>
    </>
  );
}

export function Check(): JSX.Element {
  const busy = checking.pending.value || reducing.pending.value;
  const [checked, reduced] = [checking.current.value, reducing.current.value];
  return (
    <Scroll label="Check and reduce" name="panel">
      <div class="group">
        <Button disabled={busy} onClick={startCheck}>
          Check the compiler
        </Button>
        <Button disabled={busy} onClick={startReduce}>
          Reduce the program
        </Button>
        {busy && (
          <Button
            onClick={() => {
              asked.value = undefined;
            }}
          >
            Stop
          </Button>
        )}
      </div>
      <div class="findings" role="status">
        {!asked.value && !finding.value && (
          <p class="quiet">
            {language.value
              ? "Check runs LLVM's verifiers after each of its passes, and compares the output at -O0 with that of the chosen pipeline."
              : "Check verifies every stage, compiles twice, runs the VM after every pass and runs every engine and strategy."}{" "}
            It names the first pass at fault. Reduce shrinks the program while that fault remains.
          </p>
        )}
        {busy && (
          <p>{checking.pending.value ? "Checking, which takes some seconds…" : "Reducing, which can take a minute…"}</p>
        )}
        {busy && <p class="quiet">{checking.progress.value ?? reducing.progress.value ?? "Waiting to start."}</p>}
        <p class="problem">{checking.error.value ?? reducing.error.value}</p>
        {reduced && <Reduced {...reduced} />}
        {finding.value && <Found {...finding.value} />}
        {checked && <Verdict reply={checked.reply} />}
      </div>
    </Scroll>
  );
}
