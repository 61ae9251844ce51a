/** The document behind every link and repro file. web/repro reads the same format. */

import { isIR } from "../model/options.ts";
import { firstEngine, runs } from "../model/runs.ts";
import { currentView, options, programWith, source } from "../model/state.ts";
import { fieldsOf } from "../model/stored.ts";
import { messageOf } from "../server/call.ts";
import { info, releaseOf } from "../server/info.ts";
import { ENGINES, type Repro, type RunResult } from "../server/types.ts";
import { DAMAGED, pack, unpack } from "./packing.ts";

export const FRAGMENT_PREFIX = "#v1=";
const RECORDED_CHARACTERS = 2000;

function currentResult(): RunResult | undefined {
  const answer = firstEngine.value && runs[firstEngine.value].current.value;
  if (!answer || answer.request.source !== source.value) return undefined;
  // A run of an earlier stage is not what the link's reader will repeat, if a bug came after it.
  if (answer.request.after && options.value.inject) return undefined;
  const { target, status, exitCode, stdout, stderr } = answer.reply;
  const head = (text: string): string => text.slice(0, RECORDED_CHARACTERS).replace(/[\uD800-\uDBFF]$/, "");
  const truncated = Math.max(stdout.length, stderr.length) > RECORDED_CHARACTERS || undefined;
  return { target, status, exitCode, stdout: head(stdout), stderr: head(stderr), truncated };
}

export function currentRepro(): Repro {
  return {
    unwindRepro: 1,
    ...programWith(options.value, source.value),
    optionsGiven: isIR(source.value) || undefined,
    target: firstEngine.value,
    view: currentView(),
    version: info.value?.version,
    llvmVersion: releaseOf(options.value.llvm),
    result: currentResult(),
  };
}

export function fragmentOf(repro: Repro): string {
  return FRAGMENT_PREFIX + pack(JSON.stringify(repro));
}

export function readFragment(fragment: string): Repro {
  let parsed: unknown;
  try {
    parsed = JSON.parse(unpack(fragment.slice(FRAGMENT_PREFIX.length)));
  } catch {
    throw new Error(DAMAGED);
  }
  return readRepro(parsed);
}

/** Reads the text of a repro file. The browser's own message gives a syntax error's cause and position. */
export function readFile(text: string): Repro {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    throw new Error(`This file is not valid JSON: ${messageOf(error)}`);
  }
  return readRepro(parsed);
}

/** Checks what the page relies on. The program and the view are checked as they are restored. */
export function readRepro(parsed: unknown): Repro {
  const fields = fieldsOf(parsed);
  if (typeof fields.unwindRepro !== "number" || typeof fields.source !== "string")
    throw new Error("This is not an Unwind repro.");
  if (fields.unwindRepro !== 1) throw new Error("This was made by a newer release of Unwind than this server runs.");
  const result = fieldsOf(fields.result);
  const recorded =
    ENGINES.some((each) => each === result.target) &&
    typeof result.exitCode === "number" &&
    [result.status, result.stdout, result.stderr].every((text) => typeof text === "string");
  return {
    ...(parsed as Repro),
    version: typeof fields.version === "string" ? fields.version : undefined,
    llvmVersion: typeof fields.llvmVersion === "string" ? fields.llvmVersion : undefined,
    result: recorded ? (fields.result as RunResult) : undefined,
  };
}
