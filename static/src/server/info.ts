import { computed, effect } from "@preact/signals";
import { resource } from "./resource.ts";
import type { Engine, Info, Opcode } from "./types.ts";

const infoResource = resource<null, Info>("/info", () => null);
const opcodeResource = resource<null, { opcodes: Opcode[] }>("/opcodes", () => null);

/** What this server has: its version, passes, faults and engines. */
export const info = computed(() => infoResource.latest.value?.reply);

/** Runners come and go, so a server that lacks an engine for want of one is asked again. */
const ASK_AGAIN_MS = 10_000;
effect(() => {
  if (!info.value?.queue || info.value.targets.every((each) => each.available)) return;
  const timer = setTimeout(infoResource.refresh, ASK_AGAIN_MS);
  return () => clearTimeout(timer);
});

export const opcodes = computed(() => new Map(opcodeResource.latest.value?.reply.opcodes.map((op) => [op.name, op])));

export const ENGINE_NAMES: Record<Engine, string> = { vm: "VM", wasm: "Wasm", "x86-64": "x86-64", aarch64: "AArch64" };

/** Why an engine cannot run here, if it cannot. */
export function whyMissing(engine: Engine): string | undefined {
  const target = info.value?.targets.find((each) => each.name === engine);
  return target && !target.available ? target.reason : undefined;
}

/** The whole version of the installed LLVM that an option chooses. */
export function releaseOf(major: number | undefined): string | undefined {
  return info.value?.llvm?.find((each) => !major || each.major === major)?.release;
}
