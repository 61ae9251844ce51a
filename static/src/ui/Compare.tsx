/** Two compiles of the same source, side by side. */

import type { JSX } from "preact";
import { FunctionPicker } from "../graph/GraphPane.tsx";
import { GraphView } from "../graph/GraphView.tsx";
import { CallSites, DiffSummary, Failure, ListingView } from "../listing/ListingPane.tsx";
import { toggleCompare } from "../model/actions.ts";
import { mainSide, otherSide, type Side } from "../model/side.ts";
import { compare, compareGraphs, diff, options } from "../model/state.ts";
import { TARGETS } from "../server/types.ts";
import { Button, classes, Segments, Select, Toggle } from "./controls.tsx";
import { OptionControls } from "./Options.tsx";
import { Pane, Staleness } from "./Pane.tsx";
import { StagePicker, signed, stageChoices } from "./Passes.tsx";

function measures(side: Side): [string, number | undefined][] {
  const listing = side.listing.value;
  const bytes = TARGETS.map((target): [string, number | undefined] => {
    const stage = side.stages.value.find((each) => each.name === `asm/${target}`);
    return [`${stage?.title} bytes`, stage?.codeBytes];
  });
  return [["instructions", listing?.lines.filter((line) => line.op).length], ...bytes];
}

function Sizes({ side }: { side: Side }): JSX.Element {
  const base = side === otherSide ? measures(mainSide) : [];
  return (
    <dl class="sizes" aria-label="Code size">
      {measures(side).map(([name, size], n) => {
        const other = base[n]?.[1];
        return (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              {size ?? (side.backend.pending.value ? "…" : "–")}{" "}
              {size !== undefined && other !== undefined && <small>{signed(size - other)}</small>}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

function Half({ side, name, controls }: { side: Side; name: string; controls: JSX.Element }): JSX.Element {
  return (
    <section
      class={classes("half", side.trouble.value && "stale")}
      aria-label={`Side ${name}`}
      aria-busy={side.view.pending.value}
    >
      <div class="bar wrap">
        <h3>{name}</h3>
        {controls}
      </div>
      <Sizes side={side} />
      <Staleness side={side} />
      <Failure side={side} />
      {compareGraphs.value ? <GraphView side={side} /> : <ListingView side={side} label={`Listing ${name}`} />}
      {!compareGraphs.value && <CallSites side={side} />}
      {side.baseline.value && (
        <p class="meaning">
          <DiffSummary side={side} against="A" />
        </p>
      )}
    </section>
  );
}

export function ComparePane(): JSX.Element | null {
  const other = compare.value;
  if (!other) return null;
  const plain = !options.value.inject && !other.options.inject;
  const stages = stageChoices(otherSide.stages.value).map((choice) => ({ ...choice, text: `B at ${choice.text}` }));
  const tools = (
    <>
      <StagePicker />
      <Select
        label="Stage of side B"
        value={other.pass}
        choices={[{ value: "", text: "B at the same stage" }, ...stages]}
        onChange={(pass) => {
          compare.value = { ...other, pass };
        }}
      />
      <FunctionPicker side={mainSide} />
      <span class="spacer" />
      <Segments
        label="Compare as"
        value={compareGraphs.value ? "graph" : "text"}
        choices={[
          { value: "text", text: "Text" },
          { value: "graph", text: "Graph" },
        ]}
        onChange={(form) => {
          compareGraphs.value = form === "graph";
        }}
      />
      <Toggle state={diff} hint="Show how B differs from A (D)">
        Diff
      </Toggle>
      <Button icon="close" label="End the comparison" onClick={toggleCompare} />
    </>
  );
  return (
    <Pane name="ir" label="Comparison" tools={tools}>
      <div class="halves">
        <Half
          side={mainSide}
          name="A"
          controls={
            <OptionControls
              side="A"
              plain={plain}
              options={options.value}
              onChange={(next) => {
                options.value = next;
              }}
            />
          }
        />
        <Half
          side={otherSide}
          name="B"
          controls={
            <OptionControls
              side="B"
              plain={plain}
              options={other.options}
              onChange={(next) => {
                compare.value = { ...other, options: next };
              }}
            />
          }
        />
      </div>
    </Pane>
  );
}
