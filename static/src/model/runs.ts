import { computed } from "@preact/signals";
import { info, whyMissing } from "../server/info.ts";
import { resource } from "../server/resource.ts";
import { ENGINES, type Engine, type Program, type RunResult } from "../server/types.ts";
import { isBackend, mainSide, opened } from "./side.ts";
import { engine, pass, program } from "./state.ts";

interface RunRequest extends Program {
  target: Engine;
  after?: string;
}

const RUN_DELAY_MS = 60;

/** The engine whose result a link records. */
export const firstEngine = computed<Engine | undefined>(() =>
  engine.value === "" || engine.value === "all" ? info.value?.defaultTarget : engine.value,
);

export const chosenEngines = computed<readonly Engine[]>(() => {
  if (engine.value === "all") return ENGINES;
  return firstEngine.value ? [firstEngine.value] : [];
});

/** The VM on its own runs the stage on display, if that is one that it can run. */
function stageToRun(): string | undefined {
  if (engine.value !== "vm" || isBackend(pass.value)) return undefined;
  return mainSide.stages.value.find((stage) => stage.name === pass.value && !stage.rejected)?.name;
}

function runOn(target: Engine) {
  return resource<RunRequest, RunResult>(
    "/run",
    () =>
      opened.value && chosenEngines.value.includes(target) && !whyMissing(target)
        ? { ...program.value, target, after: stageToRun() }
        : undefined,
    { delay: () => RUN_DELAY_MS, uncached: true },
  );
}

export const runs = { vm: runOn("vm"), wasm: runOn("wasm"), "x86-64": runOn("x86-64"), aarch64: runOn("aarch64") };

/** Whether two runs did the same. If `a` kept only the start of its output, only that is compared. */
export function agree(a: RunResult, b: RunResult): boolean {
  const same = (x: string, y: string): boolean => (a.truncated ? y.startsWith(x) : x === y);
  return a.status === b.status && a.exitCode === b.exitCode && same(a.stdout, b.stdout) && same(a.stderr, b.stderr);
}

export function fateOf(result: RunResult): string {
  const fates = { refused: "refused", limit: "stopped at a limit", "internal-error": "internal error" };
  return result.status === "exited" || result.status === "ok" ? `exit ${result.exitCode}` : fates[result.status];
}
