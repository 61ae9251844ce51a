/** What can truly be said about two runs of one program. */

import type { RunResult } from "../server/types.ts";
import { language } from "./state.ts";

/** `unknown` means that a limit cut a run short, and that up to there the two did the same. */
export type Agreement = "same" | "different" | "unknown";

const COMPILE_LIMITS = ["nesting", "compile-time", "compile-memory", "dump"];

/** Whether the program got as far as its first instruction. */
export function started(result: RunResult): boolean {
  const refused = result.diagnostics?.some(({ severity }) => severity === "error");
  // LLVM IR, C and C++ are also refused for having no main, or for lacking a symbol.
  if (language.value && result.status === "refused" && !result.stdout) return false;
  return !refused && !result.failure && !COMPILE_LIMITS.includes(result.limit ?? "");
}

/** If `a` kept only the start of its output, only that is compared. */
export function compareRuns(a: RunResult, b: RunResult): Agreement {
  // Where a limit stops a run depends on the engine's speed, and on how busy the machine is.
  const mayGoOn = (cut: RunResult, other: RunResult): boolean =>
    (cut.status === "limit" || cut.truncated === true) && other.stdout.startsWith(cut.stdout);
  if (a.status === "limit" || b.status === "limit") return mayGoOn(a, b) || mayGoOn(b, a) ? "unknown" : "different";
  const same = (x: string, y: string): boolean => (a.truncated ? y.startsWith(x) : x === y);
  const alike =
    a.status === b.status && a.exitCode === b.exitCode && same(a.stdout, b.stdout) && same(a.stderr, b.stderr);
  return alike ? "same" : "different";
}

export function fateOf(result: RunResult): string {
  if (result.status === "limit") return result.limit ? `stopped at the ${result.limit} limit` : "stopped at a limit";
  const fates = { refused: "refused", "internal-error": "internal error", "llvm-fault": "a fault in LLVM" };
  if (result.signal) return `ended by ${result.signal}`;
  return result.status === "exited" || result.status === "ok" ? `exit ${result.exitCode}` : fates[result.status];
}
