/** What Check found. It is part of the view, so that links and reports carry it. */

import type { Fault } from "../server/types.ts";
import { flagsOf, readOptions } from "./options.ts";
import { fieldsOf, textOr, textsIn } from "./stored.ts";

export interface CheckFinding {
  fault: Fault;
  /** The program that it is about. */
  source: string;
  /** It was read from a link, and this page has not yet seen it for itself. */
  recorded: boolean;
}

export function readFault(stored: unknown): Fault | undefined {
  const fields = fieldsOf(stored);
  if (typeof fields.pass !== "string" || typeof fields.message !== "string") return undefined;
  return {
    kind: textOr(fields.kind, "") as Fault["kind"],
    pass: fields.pass,
    message: fields.message,
    function: textOr(fields.function, "") || undefined,
    line: Number.isInteger(fields.line) ? (fields.line as number) : undefined,
    details: textsIn(fields.details),
    tool: textOr(fields.tool, "") || undefined,
    stage: textOr(fields.stage, "") || undefined,
    target: textOr(fields.target, "") || undefined,
    commands: textsIn(fields.commands),
    options: readOptions(fields.options),
  };
}

/** Where a fault is. The lines in IR text's positions are those of the source that it was made from. */
export function placeOf(fault: Fault, inIR: boolean): string {
  const line = fault.line && `${inIR ? "source line" : "line"} ${fault.line}`;
  const pass = fault.pass === fault.tool ? fault.tool : `${fault.tool ? `${fault.tool}'s ` : ""}pass ${fault.pass}`;
  return [
    pass,
    fault.function && `function @${fault.function}`,
    line,
    fault.tool && fault.target && `on ${fault.target}`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function describeFault(fault: Fault, inIR: boolean, onlyLLVM: boolean): string {
  return [
    `Fault in ${placeOf(fault, inIR)}, with ${flagsOf(fault.options, onlyLLVM)}: ${fault.message}`,
    ...(fault.details ?? []),
  ].join("\n");
}
