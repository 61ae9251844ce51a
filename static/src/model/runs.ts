import { computed } from "@preact/signals";
import { info, whyMissing } from "../server/info.ts";
import { resource } from "../server/resource.ts";
import { ENGINES, type Engine, type Program, type RunReply } from "../server/types.ts";
import { mainSide, opened } from "./side.ts";
import { isBackend } from "./stages.ts";
import { engine, pass, program, realClock } from "./state.ts";

interface RunRequest extends Program {
  target: Engine;
  after?: string;
  clock?: "real";
}

const RUN_DELAY_MS = 60;

/** The engine whose result a link records. */
export const firstEngine = computed<Engine | undefined>(
  () => ENGINES.find((each) => each === engine.value) ?? info.value?.defaultTarget,
);

export const chosenEngines = computed<readonly Engine[]>(() => {
  if (engine.value === "all") return ENGINES;
  if (engine.value === "browser") return [];
  return firstEngine.value ? [firstEngine.value] : [];
});

/** The VM on its own runs the stage on display, if that is one that it can run. */
function stageToRun(): string | undefined {
  if (engine.value !== "vm" || isBackend(pass.value)) return undefined;
  return mainSide.stages.value.find((stage) => stage.name === pass.value && !stage.rejected)?.name;
}

function runOn(target: Engine) {
  return resource<RunRequest, RunReply>(
    "/run",
    () =>
      opened.value && chosenEngines.value.includes(target) && !whyMissing(target)
        ? { ...program.value, target, after: stageToRun(), clock: realClock.value ? "real" : undefined }
        : undefined,
    { delay: () => RUN_DELAY_MS, uncached: true },
  );
}

export const runs = { vm: runOn("vm"), wasm: runOn("wasm"), "x86-64": runOn("x86-64"), aarch64: runOn("aarch64") };
