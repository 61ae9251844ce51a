import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { choosePass, markedPass, skipping, unfold, walkPasses } from "../model/actions.ts";
import { skippedIn } from "../model/options.ts";
import { mainSide, type Side } from "../model/side.ts";
import { inputOf, isBackend, isStep, passOf } from "../model/stages.ts";
import { options, pane } from "../model/state.ts";
import { info } from "../server/info.ts";
import type { Options, StageSummary } from "../server/types.ts";
import { isSite } from "../site/where.ts";
import { Button, type Choice, classes, Select } from "./controls.tsx";
import { Pane } from "./Pane.tsx";
import { passBeingRead } from "./PassSource.tsx";
import { room } from "./viewport.ts";

export function signed(change: number): string {
  return change === 0 ? "±0" : `${change > 0 ? "+" : "−"}${Math.abs(change)}`;
}

/** The size where a language begins, and after that its change. */
function sizeOf(stage: StageSummary, stages: StageSummary[]): string {
  if (stage.rejected) return "✗";
  if (stage.instructions === undefined) return "";
  if (stage.skipped) return "off";
  if (stage.unchanged) return "=";
  if (stage.function) return signed(stage.change ?? 0);
  const before = inputOf(stage.name, stages, false);
  return before?.instructions === undefined
    ? String(stage.instructions)
    : signed(stage.instructions - before.instructions);
}

function timeOf({ milliseconds }: StageSummary): string {
  if (!milliseconds) return "";
  return milliseconds.toFixed(milliseconds < 1 ? 2 : milliseconds < 10 ? 1 : 0);
}

const idOf = (name: string): string => `pass-${name.replaceAll("/", "-")}`;

interface RunsBoxProps {
  side: Side;
  pass: string;
  label: string;
  onChange: (options: Options) => void;
}

/** The checkbox of an optional pass. */
export function RunsBox({ side, pass, label, onChange }: RunsBoxProps): JSX.Element {
  return (
    <input
      type="checkbox"
      aria-label={label}
      title={`${pass} is optional. Clear this to compile without it.`}
      checked={!skippedIn(side.options.value).includes(pass)}
      disabled={side.isPast(pass)}
      onChange={(event) => onChange(skipping(side.options.value, pass, !event.currentTarget.checked))}
    />
  );
}

/** A row of a list box can hold no controls, so these lie over it. */
function RowControls({ stage, row, marked }: { stage: StageSummary; row: number; marked: boolean }): JSX.Element {
  const pass = info.value?.passes.find(({ name }) => name === stage.name);
  const open = mainSide.stages.value.some(({ name }) => isStep(name) && passOf(name) === stage.name);
  return (
    <div class="row-controls" style={{ gridRow: row }}>
      {pass?.optional && (
        <RunsBox
          side={mainSide}
          pass={pass.name}
          label={`Run ${pass.name}`}
          onChange={(next) => {
            options.value = next;
          }}
        />
      )}
      <span class="spacer" />
      {marked && (
        <Button
          icon="code"
          label={`Read the source of ${stage.name}`}
          onClick={() => {
            passBeingRead.value = stage.name;
          }}
        />
      )}
      {pass?.steps && !stage.skipped && !stage.rejected && row > 1 && (
        <Button
          icon={open ? "down" : "right"}
          label={`Steps of ${pass.name}`}
          expanded={open}
          onClick={() => unfold(pass.name, !open)}
        />
      )}
    </div>
  );
}

export function BackendTrouble({ side }: { side: Side }): JSX.Element | null {
  const trouble = side.backendTrouble.value;
  if (!trouble) return null;
  return (
    <p class="staleness" role="status">
      <strong>LLVM's rows are incomplete.</strong> {trouble}
    </p>
  );
}

export function PassesPane(): JSX.Element {
  const stages = mainSide.stages.value;
  const marked = markedPass();
  const withoutLLVM = stages.find(({ name }) => name === "llvm")?.unavailable;
  useEffect(() => {
    document.getElementById(idOf(marked))?.scrollIntoView({ block: "nearest" });
  }, [marked, stages.length]);
  const moves: Record<string, number> = {
    ArrowUp: -1,
    ArrowLeft: -1,
    ArrowDown: 1,
    ArrowRight: 1,
    Home: -Infinity,
    End: Infinity,
  };
  const heading = (
    <>
      <span class="spacer" />
      <span class="column" title="Instructions, or their change">
        size
      </span>
      <span class="column" title="Milliseconds">
        ms
      </span>
    </>
  );
  return (
    <Pane name="passes" title="Passes" label="Passes" tools={heading}>
      <div class="pass-rows">
        <div
          class="passes"
          style={{ gridRow: `1 / span ${Math.max(1, stages.length)}` }}
          role="listbox"
          tabIndex={0}
          aria-label="Passes. The arrow keys walk them."
          aria-activedescendant={stages.some((stage) => stage.name === marked) ? idOf(marked) : undefined}
          onKeyDown={(event) => {
            if (!Object.hasOwn(moves, event.key)) return;
            event.preventDefault();
            walkPasses(moves[event.key]);
          }}
        >
          {stages.map((stage) => (
            // biome-ignore lint/a11y/useKeyWithClickEvents: the list takes the keys
            <div
              key={stage.name}
              id={idOf(stage.name)}
              role="option"
              tabIndex={-1}
              aria-selected={stage.name === marked}
              aria-disabled={stage.unavailable !== undefined}
              title={
                stage.unavailable ??
                `${stage.title ?? stage.name}: ${stage.purpose}${stage.unchanged ? " It changed nothing here." : ""}`
              }
              class={classes(
                "pass",
                (stage.unchanged || stage.skipped) && "unchanged",
                stage.rejected && "rejected",
                (stage.function || isStep(stage.name)) && "inner",
                ["llvm", "asm/wasm", "wat"].includes(stage.name) && "first",
              )}
              onClick={(event) => {
                event.currentTarget.parentElement?.focus();
                if (stage.unavailable) return;
                choosePass(stage.name);
                if (room.value === "single") pane.value = "ir";
              }}
            >
              <span class="name">{isStep(stage.name) ? stage.name.split("/")[1] : (stage.title ?? stage.name)}</span>
              <span class="column">{sizeOf(stage, stages)}</span>
              <span class="column">{timeOf(stage)}</span>
              {room.value === "single" && <span class="about">{stage.unavailable ?? stage.purpose}</span>}
            </div>
          ))}
        </div>
        {stages.map(
          (stage, at) =>
            !isBackend(stage.name) && (
              <RowControls key={stage.name} stage={stage} row={at + 1} marked={stage.name === marked} />
            ),
        )}
      </div>
      {isSite && withoutLLVM && room.value !== "single" && <p class="rows-note quiet">{withoutLLVM}</p>}
      <BackendTrouble side={mainSide} />
    </Pane>
  );
}

export function stageChoices(stages: StageSummary[]): Choice<string>[] {
  return stages.map((stage) => ({
    value: stage.name,
    text: `${stage.function ? `${passOf(stage.name).replace("mir", "llc")}: ` : ""}${stage.title ?? stage.name}`,
    disabled: stage.unavailable !== undefined,
  }));
}

export function StagePicker(): JSX.Element {
  return (
    <div class="group stage-picker">
      <Button icon="left" label="Previous pass" hint="Previous pass ([)" onClick={() => walkPasses(-1)} />
      <Select
        label="Stage"
        code
        value={markedPass()}
        choices={stageChoices(mainSide.stages.value)}
        onChange={choosePass}
      />
      <Button icon="right" label="Next pass" hint="Next pass (])" onClick={() => walkPasses(1)} />
    </div>
  );
}
