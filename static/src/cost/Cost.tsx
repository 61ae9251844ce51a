/** The tab that measures what each strategy costs. */

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { program } from "../model/state.ts";
import { ENGINE_NAMES } from "../server/info.ts";
import { resource } from "../server/resource.ts";
import type { Engine, Program, Schemas } from "../server/types.ts";
import { Button, Scroll } from "../ui/controls.tsx";
import { duration } from "./duration.ts";
import { Plot } from "./Plot.tsx";

type Costs = Schemas["CostResponse"];
type Row = Schemas["StrategyCost"];

/** Measuring takes many runs, so it waits for a click, and a change of the program needs another. */
const measured = signal<Program>();
const plotted = signal(false);

const costs = resource<Program, Costs>("/cost", () => (measured.value === program.value ? program.value : undefined), {
  uncached: true,
});
const curves = resource<{ source: string }, Schemas["CurvesResponse"]>("/cost/curves", () =>
  plotted.value ? { source: "" } : undefined,
);

const count = (n: number): string => n.toLocaleString("en");

const TIMES: [string, (row: Row) => string][] = [
  ["Median time", (row) => duration(row.nanoseconds)],
  ["Fastest to slowest", (row) => `${duration(row.fastest)} – ${duration(row.slowest)}`],
];

const COUNTS: [string, (row: Row) => string][] = [
  ["Flag tests", (row) => count(row.counts.flagTests)],
  ["setjmp calls", (row) => count(row.counts.setjmps)],
  ["Volatile stores", (row) => count(row.counts.volatileStores)],
  ["Frames searched", (row) => count(row.counts.framesSearched)],
  ["Frames unwound", (row) => count(row.counts.framesUnwound)],
  ["Bytes of code", (row) => count(row.codeBytes)],
  ["Bytes of tables", (row) => count(row.tableBytes)],
];

function Table({ reply: { strategies, target, emulated, options } }: { reply: Costs }): JSX.Element {
  const runs = Math.min(...strategies.map((row) => row.runs));
  const where = `${ENGINE_NAMES[target as Engine]} at -O${options?.opt ?? 0}`;
  return (
    <table class="costs">
      <caption>
        {emulated ? `On ${where}, under qemu, so there are no times.` : `On ${where}, timed over ${runs} runs or more.`}{" "}
        The counts are exact, and leave out the runtime.
      </caption>
      <thead>
        <tr>
          <td />
          {strategies.map(({ eh }) => (
            <th key={eh} scope="col">
              {eh}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...(emulated ? [] : TIMES), ...COUNTS].map(([name, cell]) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            {strategies.map((row) => (
              <td key={row.eh}>{cell(row)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Curves(): JSX.Element | null {
  const reply = curves.current.value?.reply;
  if (!plotted.value) return null;
  if (!reply || reply.message || reply.curves.length === 0) {
    return <p role="status">{curves.error.value ?? reply?.message ?? "Timing the built-in program…"}</p>;
  }
  return (
    <>
      <div class="plots">
        <Plot
          title="One call that always throws"
          axis="frames between the throw and the catch"
          series={reply.curves.map(({ eh, byDepth }) => ({ name: eh, points: byDepth }))}
        />
        <Plot
          title="One call that goes 8 frames down"
          axis="calls for each throw"
          series={reply.curves.map(({ eh, byRarity }) => ({ name: eh, points: byRarity }))}
        />
      </div>
      <details>
        <summary>The built-in program, timed on {ENGINE_NAMES[reply.target as Engine]} at -O2</summary>
        <pre class="commands">{reply.source}</pre>
      </details>
    </>
  );
}

function statusOf(reply: Costs | undefined): string | undefined {
  if (costs.pending.value) return "Running your program under each strategy…";
  if (reply) return reply.message ?? (reply.status === "refused" ? "The source has errors." : undefined);
  const invitation = "See what each strategy costs in native code: real times, exact counts and bytes.";
  return costs.error.value ?? (plotted.value ? undefined : invitation);
}

function measure(): void {
  measured.value = program.value;
  costs.refresh();
}

function plot(): void {
  plotted.value = !plotted.value;
}

export function Cost(): JSX.Element {
  const reply = costs.current.value?.reply;
  return (
    <Scroll label="Cost" name="panel">
      <div class="group wrap">
        <Button primary disabled={costs.pending.value} onClick={measure}>
          Measure this program
        </Button>
        <Button
          pressed={plotted.value}
          hint="Time a built-in program by how far and how often it throws"
          onClick={plot}
        >
          Plot depth and rarity
        </Button>
      </div>
      <p role="status">{statusOf(reply)}</p>
      <Curves />
      {reply && reply.strategies.length > 0 && <Table reply={reply} />}
    </Scroll>
  );
}
