import type { JSX } from "preact";
import { agree, chosenEngines, fateOf, firstEngine, runs } from "../model/runs.ts";
import { engine } from "../model/state.ts";
import { ENGINE_NAMES, whyMissing } from "../server/info.ts";
import { ENGINES, type Engine, type RunResult } from "../server/types.ts";
import { classes, Scroll, Select } from "../ui/controls.tsx";

import { Patience } from "../ui/Pane.tsx";

/** Laying out a megabyte of text would stall typing, so the middle of a flood is left out. */
const SHOWN_CHARACTERS = 60_000;

function clipped(text: string): string {
  if (text.length <= SHOWN_CHARACTERS) return text;
  const half = SHOWN_CHARACTERS / 2;
  return `${text.slice(0, half)}\n… ${text.length - SHOWN_CHARACTERS} characters are not shown …\n${text.slice(-half)}`;
}

export function Streams({ result }: { result: Pick<RunResult, "stdout" | "stderr"> }): JSX.Element {
  return (
    <div class="streams">
      {result.stdout && <pre class="stdout">{clipped(result.stdout)}</pre>}
      {result.stderr && (
        <div class="stderr">
          <p>standard error</p>
          <pre>{clipped(result.stderr)}</pre>
        </div>
      )}
      {!result.stdout && !result.stderr && <p class="quiet">No output.</p>}
    </div>
  );
}

export function EnginePicker(): JSX.Element {
  const choices = ENGINES.map((value) => ({
    value,
    text: `Run on ${ENGINE_NAMES[value]}${whyMissing(value) ? " (missing)" : ""}`,
  }));
  return (
    <Select<Engine | "all">
      label="Engine"
      value={engine.value || (firstEngine.value ?? "wasm")}
      choices={[...choices, { value: "all", text: "Run on all four" }]}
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
      {answer?.reply.execution === "emulated" && " under qemu"}
      {answer?.request.after && ` after ${answer.request.after}`}: {fate}
    </span>
  );
}

export function Output(): JSX.Element {
  const engines = chosenEngines.value;
  const pending = engines.some((name) => runs[name].pending.value);
  const results = engines.flatMap(
    (name) =>
      (runs[name].current.value ?? (runs[name].error.value || whyMissing(name) ? undefined : runs[name].latest.value))
        ?.reply ?? [],
  );
  const groups: RunResult[][] = [];
  for (const result of results) {
    const group = groups.find(([first]) => agree(first, result));
    if (group) group.push(result);
    else groups.push([result]);
  }
  groups.sort((a, b) => b.length - a.length);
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
      {pending && <Patience />}
      <p class="fates" role="status" aria-busy={pending}>
        {results.length > 1 && !pending && (
          <strong class={classes("fate", groups.length === 1 ? "good" : "bad")}>
            {groups.length === 1 ? `✓ All ${results.length} engines agree` : "✗ The engines disagree"}
          </strong>
        )}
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
