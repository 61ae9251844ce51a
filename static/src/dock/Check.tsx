/** `unwind check` and `unwind reduce`, for the program as it stands. They are slow, so they wait to be asked. */

import { batch, effect, signal } from "@preact/signals";
import type { JSX } from "preact";
import { visitProgram } from "../links/session.ts";
import { choosePass, select } from "../model/actions.ts";
import { wholeLine } from "../model/spot.ts";
import { diff, flagsOf, options, pane, program, readOptions } from "../model/state.ts";
import { resource } from "../server/resource.ts";
import type { Options, Outcome, Program } from "../server/types.ts";
import { Button, classes, Scroll } from "../ui/controls.tsx";

interface Fault {
  pass: string;
  function?: string;
  line?: number;
  message: string;
  details?: string[];
  options: Options;
}

interface CheckReply extends Outcome {
  steps: { name: string; result: keyof typeof MARKS; note?: string }[];
  fault?: Fault;
}

interface ReduceReply extends Outcome {
  source: string;
  fault?: Fault;
  tries: number;
  complete: boolean;
}

const MARKS = { ok: "✓", fault: "✗", inconclusive: "?", skipped: "–" };

const asked = signal<{ job: "check" | "reduce"; program: Program }>();
const requestFor = (job: string) => (): Program | undefined =>
  asked.value?.job === job ? asked.value.program : undefined;
const checking = resource<Program, CheckReply>("/check", requestFor("check"), { uncached: true, progress: true });
const reducing = resource<Program, ReduceReply>("/reduce", requestFor("reduce"), { uncached: true, progress: true });

// A verdict is about one program, and goes when that changes.
effect(() => {
  if (asked.value && JSON.stringify(asked.value.program) !== JSON.stringify(program.value)) asked.value = undefined;
});

export function startCheck(): void {
  batch(() => {
    asked.value = { job: "check", program: program.value };
    checking.refresh();
  });
}

export function startReduce(): void {
  batch(() => {
    asked.value = { job: "reduce", program: program.value };
    reducing.refresh();
  });
}

function show(fault: Fault): void {
  batch(() => {
    options.value = readOptions(fault.options);
    choosePass(fault.pass);
    diff.value = true;
    pane.value = "ir";
    if (fault.line) select({ kind: "source", range: wholeLine(fault.line) });
  });
}

function Verdict({ reply }: { reply: CheckReply }): JSX.Element {
  const { fault } = reply;
  return (
    <>
      <div class={classes("verdict", reply.status !== "ok" && "bad")}>
        {!fault && (reply.status === "ok" ? <strong>✓ No fault found.</strong> : reply.message)}
        {fault && (
          <p>
            <strong>
              ✗ Fault in pass <code>{fault.pass}</code>
            </strong>
            {fault.function && (
              <>
                , function <code>@{fault.function}</code>
              </>
            )}
            {fault.line && `, line ${fault.line}`}, with <code>{flagsOf(readOptions(fault.options))}</code>:{" "}
            {fault.message} <Button onClick={() => show(fault)}>Show it</Button>
          </p>
        )}
      </div>
      {fault?.details && <pre class="commands">{fault.details.join("\n")}</pre>}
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
    visitProgram({ ...request, source, options: readOptions(fault.options) }, { pass: fault.pass });
  return (
    <>
      <p class="verdict">
        <strong>
          Reduced from {lines(request.source)} lines to {lines(source)}
        </strong>{" "}
        in {reply.tries} tries, with the same fault in <code>{fault.pass}</code>.{" "}
        {!reply.complete && "Time ran out, so it may shrink further. "}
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
        {!asked.value && (
          <p class="quiet">
            Check verifies every stage, compiles twice, runs the VM after every pass and runs every engine and strategy.
            It names the first pass at fault. Reduce shrinks the program while that fault remains.
          </p>
        )}
        {busy && (
          <p>{checking.pending.value ? "Checking, which takes some seconds…" : "Reducing, which can take a minute…"}</p>
        )}
        {busy && <p class="quiet">{checking.progress.value ?? reducing.progress.value ?? "Waiting to start."}</p>}
        <p class="problem">{checking.error.value ?? reducing.error.value}</p>
        {checked && <Verdict reply={checked.reply} />}
        {reduced && <Reduced {...reduced} />}
      </div>
    </Scroll>
  );
}
