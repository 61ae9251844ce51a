import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { choosePass, markedPass, walkPasses } from "../model/actions.ts";
import { isBackend, mainSide } from "../model/side.ts";
import { pane } from "../model/state.ts";
import type { StageSummary } from "../server/types.ts";
import { Button, type Choice, classes, Select } from "./controls.tsx";
import { Pane } from "./Pane.tsx";
import { room } from "./viewport.ts";

export function signed(change: number): string {
  return change === 0 ? "±0" : `${change > 0 ? "+" : "−"}${Math.abs(change)}`;
}

/** The size where a language begins, and after that its change. */
function sizeOf(stage: StageSummary, stages: StageSummary[], at: number): string {
  if (stage.rejected) return "✗";
  if (stage.instructions === undefined) return "";
  if (stage.unchanged) return "=";
  if (stage.function) return signed(stage.change ?? 0);
  const before =
    stage.name === "opt"
      ? stages.find((each) => each.name === "llvm")
      : isBackend(stage.name)
        ? undefined
        : stages[at - 1];
  return before?.instructions === undefined
    ? String(stage.instructions)
    : signed(stage.instructions - before.instructions);
}

function timeOf({ milliseconds }: StageSummary): string {
  if (!milliseconds) return "";
  return milliseconds.toFixed(milliseconds < 1 ? 2 : milliseconds < 10 ? 1 : 0);
}

const idOf = (name: string): string => `pass-${name.replace("/", "-")}`;

export function PassesPane(): JSX.Element {
  const stages = mainSide.stages.value;
  const marked = markedPass();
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
      <div
        class="passes"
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
        {stages.map((stage, at) => (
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
              stage.unchanged && "unchanged",
              stage.rejected && "rejected",
              stage.function && "inner",
              ["llvm", "asm/wasm"].includes(stage.name) && "first",
            )}
            onClick={(event) => {
              event.currentTarget.parentElement?.focus();
              if (stage.unavailable) return;
              choosePass(stage.name);
              if (room.value === "single") pane.value = "ir";
            }}
          >
            <span class="name">{stage.title ?? stage.name}</span>
            <span class="column">{sizeOf(stage, stages, at)}</span>
            <span class="column">{timeOf(stage)}</span>
            {room.value === "single" && <span class="about">{stage.unavailable ?? stage.purpose}</span>}
          </div>
        ))}
      </div>
    </Pane>
  );
}

export function stageChoices(stages: StageSummary[]): Choice<string>[] {
  return stages.map((stage) => ({
    value: stage.name,
    text: `${stage.function ? "opt: " : ""}${stage.title ?? stage.name}`,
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
