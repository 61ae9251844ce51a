/** Two compiles side by side, of the same source unless side B is given its own. */

import type { JSX } from "preact";
import { FunctionPicker } from "../graph/GraphPane.tsx";
import { GraphView } from "../graph/GraphView.tsx";
import { CallSites, DiffSummary, Failure, ListingView } from "../listing/ListingPane.tsx";
import { toggleCompare } from "../model/actions.ts";
import { mainSide, otherSide, type Side } from "../model/side.ts";
import { compare, compareGraphs, diff, filename, options, source, type Text } from "../model/state.ts";
import { info } from "../server/info.ts";
import { type Options, TARGETS } from "../server/types.ts";
import { OtherLanguage, OtherSource } from "../source/OtherSource.tsx";
import { Button, classes, Segments, Select, Toggle } from "./controls.tsx";
import { OptionControls } from "./Options.tsx";
import { Pane, Staleness } from "./Pane.tsx";
import { BackendTrouble, RunsBox, StagePicker, signed, stageChoices } from "./Passes.tsx";

function measures(side: Side): [string, number | undefined][] {
  const bytes = TARGETS.filter((target) => !side.machine.value?.fixed || side.machine.value.target === target).map(
    (target): [string, number | undefined] => {
      const stage = side.stages.value.find((each) => each.name === `asm/${target}`);
      return [`${stage?.title} bytes`, stage?.codeBytes];
    },
  );
  // One of LLVM's passes lists a single function, so then both sides count only that one.
  const only = mainSide.stage.value?.function ?? otherSide.stage.value?.function;
  const listing = side.listing.value;
  const owner = listing?.functions.find(({ name }) => name === only);
  const lines = only ? owner && listing?.lines.slice(owner.start, owner.end) : listing?.lines;
  return [[only ? `instructions in @${only}` : "instructions", lines?.filter((line) => line.op).length], ...bytes];
}

function Sizes({ side }: { side: Side }): JSX.Element {
  const base = side === otherSide ? measures(mainSide) : [];
  return (
    <dl class="sizes" aria-label="Code size">
      {measures(side).map(([name, size]) => {
        const other = base.find(([each]) => each === name)?.[1];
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

/** Says so if a side does not have the stage that it was asked for. */
function OtherStage({ side }: { side: Side }): JSX.Element | null {
  const { request, reply } = side.shown.value ?? {};
  if (!request || !reply || request.stage === reply.stage || side === mainSide) return null;
  return (
    <p class="staleness">
      This side has no stage <code>{request.stage}</code>, so it shows <code>{reply.stage}</code>.
    </p>
  );
}

/** What the passes have to say. The source pane lists only side A's diagnostics. */
function Remarks({ side }: { side: Side }): JSX.Element | null {
  const remarks = side.view.current.value?.reply.diagnostics.filter(({ severity }) => severity === "info") ?? [];
  if (remarks.length === 0) return null;
  const [{ line, message }] = remarks;
  return (
    <p class="staleness remarks" role="status">
      Line {line}: {message}. {remarks.length > 1 && `There are ${remarks.length - 1} more remarks.`}
    </p>
  );
}

function OptionalPasses({ side, name, onChange }: Omit<HalfProps, "plain">): JSX.Element {
  return (
    <p class="optional-passes">
      {info.value?.passes
        .filter(({ optional, level = 0 }) => optional && level <= side.options.value.opt)
        .map((pass) => (
          // biome-ignore lint/a11y/noLabelWithoutControl: RunsBox is the control
          <label key={pass.name}>
            <RunsBox side={side} pass={pass.name} label={`${name}: Run ${pass.name}`} onChange={onChange} /> {pass.name}
          </label>
        ))}
    </p>
  );
}

/** What side B has once it has a source of its own. */
function SourceOfB(): JSX.Element | null {
  const other = compare.value;
  if (!other?.own) return null;
  const functions = otherSide.listing.value?.functions.map(({ name }) => ({ value: name, text: `@${name}` })) ?? [];
  return (
    <>
      <div class="bar">
        <OtherLanguage own={other.own} />
        <Select
          label="B: Function"
          code
          value={otherSide.func.value?.name ?? ""}
          choices={functions}
          onChange={(name) => {
            compare.value = { ...other, function: name };
          }}
        />
      </div>
      <OtherSource />
    </>
  );
}

interface HalfProps {
  side: Side;
  name: string;
  plain: boolean;
  onChange: (options: Options) => void;
}

function Half({ side, name, plain, onChange }: HalfProps): JSX.Element {
  return (
    <section
      class={classes("half", side.trouble.value && "stale")}
      aria-label={`Side ${name}`}
      aria-busy={side.view.pending.value}
    >
      <div class="bar wrap">
        <h3>{name}</h3>
        <OptionControls of={side} side={name} plain={plain} onChange={onChange} />
      </div>
      {side === otherSide && <SourceOfB />}
      {!side.language.value && <OptionalPasses side={side} name={name} onChange={onChange} />}
      <Sizes side={side} />
      <Staleness side={side} />
      <OtherStage side={side} />
      <Remarks side={side} />
      <BackendTrouble side={side} />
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

/** What side B's own source was when it was last put away, so that one click loses nothing. */
let lastOwn: Text | undefined;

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
      <Button
        pressed={other.own !== undefined}
        hint="Give side B a source of its own, in any language"
        onClick={() => {
          lastOwn = other.own ?? lastOwn;
          const own = other.own ? undefined : (lastOwn ?? { source: source.value, filename: filename.value });
          compare.value = { ...other, own };
        }}
      >
        B's source
      </Button>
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
          plain={plain}
          onChange={(next) => {
            options.value = next;
          }}
        />
        <Half
          side={otherSide}
          name="B"
          plain={plain}
          onChange={(next) => {
            compare.value = { ...other, options: next };
          }}
        />
      </div>
    </Pane>
  );
}
