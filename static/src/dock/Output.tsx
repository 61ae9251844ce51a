import type { JSX } from "preact";
import { outputHidden } from "../lessons/reading.ts";
import { clipped } from "../links/report.ts";
import { select } from "../model/actions.ts";
import { compareRuns, fateOf, started } from "../model/agreement.ts";
import { chosenEngines, firstEngine, runs } from "../model/runs.ts";
import { wholeLine } from "../model/spot.ts";
import { engine, language, realClock } from "../model/state.ts";
import { ENGINE_NAMES, whyMissing } from "../server/info.ts";
import { ENGINES, type Engine, type RunResult } from "../server/types.ts";
import { OfferAfter } from "../source/Offers.tsx";
import { Button, classes, Scroll, Select } from "../ui/controls.tsx";
import { Patience } from "../ui/Pane.tsx";

/** Laying out a megabyte of text would stall typing, so the middle of a flood is left out. */
const SHOWN_CHARACTERS = 60_000;

export function Streams({ result }: { result: Pick<RunResult, "stdout" | "stderr"> }): JSX.Element {
  if (outputHidden.value) return <p class="streams quiet">The output is hidden until you have predicted it.</p>;
  return (
    <div class="streams">
      {result.stdout && <pre class="stdout">{clipped(result.stdout, SHOWN_CHARACTERS)}</pre>}
      {result.stderr && (
        <div class="stderr">
          <p>standard error</p>
          <pre>{clipped(result.stderr, SHOWN_CHARACTERS)}</pre>
        </div>
      )}
      {!result.stdout && !result.stderr && <p class="quiet">No output.</p>}
    </div>
  );
}

export function EnginePicker(): JSX.Element {
  const choices = ENGINES.filter((value) => value !== "vm" || !language.value || engine.value === "vm").map(
    (value) => ({
      value,
      text: `Run on ${ENGINE_NAMES[value]}${whyMissing(value) ? " (missing)" : ""}`,
    }),
  );
  return (
    <Select<Engine | "all" | "browser">
      label="Engine"
      value={engine.value || (firstEngine.value ?? "wasm")}
      choices={[
        ...choices,
        { value: "browser", text: "This browser" },
        { value: "all", text: language.value ? "Run on both native" : "Run on all four" },
      ]}
      onChange={(next) => {
        engine.value = next;
      }}
    />
  );
}

function Fate({ name, odd }: { name: Engine; odd: boolean }): JSX.Element {
  const run = runs[name];
  const answer = run.current.value;
  const failed = run.error.value ?? whyMissing(name);
  const fate = failed ? "did not run" : answer ? fateOf(answer.reply) : "running…";
  return (
    <span class={classes("fate", answer && (fate === "exit 0" && !odd ? "good" : "bad"))}>
      {odd && "≠ "}
      {name === "wasm" ? "Wasm in wazero" : ENGINE_NAMES[name]}
      {answer?.reply.execution === "emulated" && started(answer.reply) && " under qemu"}
      {answer?.request.after && ` after ${answer.request.after}`}: {fate}
    </span>
  );
}

/** Stays in view below the output, however long that is. */
function Limits({ results }: { results: RunResult[] }): JSX.Element {
  const stopped = new Map(results.flatMap((each) => (each.status === "limit" ? [[each.message, each.line]] : [])));
  return (
    <>
      {[...stopped].map(([message, line]) => (
        <p key={message} class="staleness limit">
          <strong>Stopped.</strong> {message}.{" "}
          {line && <Button onClick={() => select({ kind: "source", range: wholeLine(line) })}>Show line {line}</Button>}
        </p>
      ))}
    </>
  );
}

/** Says which clock a program's times come from, and offers the other. */
function Clock({ results }: { results: RunResult[] }): JSX.Element | null {
  const real = realClock.value;
  if (language.value && !results.some((result) => result.virtualClock)) return null;
  if (language.value)
    return <p class="staleness clock">The program read the virtual clock, so its times are not measurements.</p>;
  if (!real && !results.some((result) => result.virtualClock)) return null;
  const emulated = results.some((result) => result.execution === "emulated");
  const flip = (): void => {
    realClock.value = !real;
  };
  return (
    <p class="staleness clock">
      {real ? "The clock is real." : "The program read the virtual clock, so its times are not measurements."}{" "}
      {real && emulated && "Under qemu, times say nothing of a processor's. "}
      <Button onClick={flip}>Use the {real ? "virtual" : "real"} clock</Button>
    </p>
  );
}

/** Sorts results into groups within which no two are known to differ. The largest comes first. */
function groupsOf(results: RunResult[]): RunResult[][] {
  const groups: RunResult[][] = [];
  // A group is shown by its first member, which should be the one that got furthest.
  const furthestFirst = results.toSorted(
    (a, b) => Number(a.status === "limit") - Number(b.status === "limit") || b.stdout.length - a.stdout.length,
  );
  for (const result of furthestFirst) {
    const group = groups.find((members) => members.every((each) => compareRuns(each, result) !== "different"));
    if (group) group.push(result);
    else groups.push([result]);
  }
  return groups.sort((a, b) => b.length - a.length);
}

function Verdict({ groups }: { groups: RunResult[][] }): JSX.Element | null {
  const ran = groups.map((group) => group.filter(started)).filter((group) => group.length > 0);
  const count = ran.flat().length;
  if (count < 2) return null;
  if (ran.length > 1) return <strong class="fate bad">✗ The engines disagree</strong>;
  if (ran[0].some(({ status }) => status === "limit"))
    return <strong class="fate">? The engines agree as far as each got</strong>;
  return <strong class="fate good">✓ All {count} engines agree</strong>;
}

export function Output(): JSX.Element {
  const engines = chosenEngines.value;
  const pending = engines.some((name) => runs[name].pending.value);
  const results = engines.flatMap(
    (name) =>
      (runs[name].current.value ?? (runs[name].error.value || whyMissing(name) ? undefined : runs[name].latest.value))
        ?.reply ?? [],
  );
  const groups = groupsOf(results);
  // While replies are on their way, the old ones would look like a disagreement.
  const shown = pending ? groups.slice(0, 1) : groups;
  const problems = new Set(engines.flatMap((name) => runs[name].error.value ?? whyMissing(name) ?? []));
  return (
    <>
      <Scroll label="Output" name={classes("output", pending && "waiting")}>
        {[...problems].map((problem) => (
          <p key={problem} class="problem">
            {problem}
          </p>
        ))}
        {shown.map((group) => (
          <div key={group[0].target}>
            {shown.length > 1 && <h3>{group.map((result) => ENGINE_NAMES[result.target]).join(", ")}</h3>}
            <Streams result={group[0]} />
          </div>
        ))}
      </Scroll>
      {pending ? <Patience /> : <Limits results={results} />}
      {!pending && !outputHidden.value && results[0]?.status === "exited" && <OfferAfter stderr={results[0].stderr} />}
      {!pending && <Clock results={results} />}
      <p class="fates" role="status" aria-busy={pending}>
        {!pending && <Verdict groups={groups} />}
        {engines.map((name) => (
          <Fate
            key={name}
            name={name}
            odd={shown
              .slice(1)
              .flat()
              .some((result) => result.target === name)}
          />
        ))}
      </p>
    </>
  );
}
