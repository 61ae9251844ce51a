import { computed } from "@preact/signals";
import { info, whyMissing } from "../server/info.ts";
import { resource } from "../server/resource.ts";
import { ENGINES, type Engine, NATIVE_TARGETS, type Program, type RunReply } from "../server/types.ts";
import { mainSide, opened } from "./side.ts";
import { isBackend } from "./stages.ts";
import { engine, language, pass, program, realClock } from "./state.ts";

interface RunRequest extends Program {
  target: Engine;
  after?: string;
  clock?: "real";
}

const RUN_DELAY_MS = 60;

/** The engine whose result a link records. */
export const firstEngine = computed<Engine | undefined>(
  () => ENGINES.find((each) => each === engine.value) ?? defaultEngine(),
);

/** LLVM IR, C and C++ have their libraries only on a native target, and may name their own. */
function defaultEngine(): Engine | undefined {
  if (!language.value) return info.value?.defaultTarget;
  const isKnown = mainSide.machine.value || !mainSide.view.pending.value;
  return isKnown ? (mainSide.fixedTarget.value ?? "x86-64") : undefined;
}

export const chosenEngines = computed<readonly Engine[]>(() => {
  if (engine.value === "all" && !language.value) return ENGINES;
  if (engine.value === "all" && !mainSide.machine.value?.fixed) return NATIVE_TARGETS;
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
