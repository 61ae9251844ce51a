/** A bug report in Markdown, ready for an issue tracker. */

import { fateOf, started } from "../model/agreement.ts";
import { describeFault } from "../model/finding.ts";
import { flagsOf, isIR } from "../model/options.ts";
import { runs } from "../model/runs.ts";
import { mainSide } from "../model/side.ts";
import { finding, language } from "../model/state.ts";
import { ENGINE_NAMES } from "../server/info.ts";
import { ENGINES, type Engine, type Repro } from "../server/types.ts";

const REPORTED_CHARACTERS = 2000;

/** Leaves out the middle of a long text, since an error is at its end. */
export function clipped(text: string, most: number): string {
  if (text.length <= most) return text;
  const head = text.slice(0, most / 2).replace(/[\uD800-\uDBFF]$/, "");
  const tail = text.slice(-most / 2).replace(/^[\uDC00-\uDFFF]/, "");
  return `${head}\n… ${text.length - head.length - tail.length} characters are not shown …\n${tail}`;
}

/** Fences text with more backticks than it has in a row. */
export function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, "")}\n${fence}`;
}

function runSection(engine: Engine): string[] {
  const answer = runs[engine].current.value;
  if (!answer) return [];
  const { stdout, stderr } = answer.reply;
  const stage = answer.request.after ? `after the pass \`${answer.request.after}\`` : "after all passes";
  return [
    `### What happens on ${ENGINE_NAMES[engine]}: ${fateOf(answer.reply)}`,
    fenced(clipped(stdout, REPORTED_CHARACTERS) || "(no output)", "text"),
    ...(stderr ? ["Standard error:", fenced(clipped(stderr, REPORTED_CHARACTERS), "text")] : []),
    started(answer.reply) ? `What ran is the program ${stage}.` : "The program did not get as far as running.",
  ];
}

export function bugReport(repro: Repro, link: string): string {
  const reply = mainSide.view.current.value?.reply;
  const found = finding.value;
  const onlyLLVM = language.value !== undefined;
  const extension = language.value?.slice(1).replace("ll", "llvm") ?? /\w*$/.exec(repro.filename)?.[0] ?? "";
  const failure = reply?.status === "internal-error" ? reply.failure : undefined;
  const crash = [reply, mainSide.backend.current.value?.reply].find((each) => each?.status === "llvm-fault");
  const usesLLVM = onlyLLVM || flagsOf(repro.options, true) !== "-O0" || crash !== undefined;
  const compiling = usesLLVM ? mainSide.backend.current.value?.reply.commands : undefined;
  const commands = found?.fault.commands?.length ? found.fault.commands : compiling;
  const llvm = repro.llvmVersion && commands ? ` and LLVM ${repro.llvmVersion}` : "";
  return `${[
    "### Program",
    fenced(repro.source, extension),
    `Unwind ${repro.version ?? "(version unknown)"}${llvm}, with \`${flagsOf(reply?.options ?? repro.options, onlyLLVM)}\`. [Open it in the playground](${link}).`,
    ...(found
      ? ["### What Check finds", fenced(describeFault(found.fault, isIR(repro.source), onlyLLVM), "text")]
      : []),
    ...(failure ? [`### Internal error in \`${failure.pass}\``, fenced(reply?.message ?? "", "text")] : []),
    ...(crash && !found ? ["### LLVM fails", fenced(crash.message ?? "", "text")] : []),
    ...(commands ? ["### With LLVM's tools alone", fenced(commands.join("\n"), "sh")] : []),
    ...ENGINES.flatMap(runSection),
    ...(onlyLLVM ? [] : ["### What Node does", "<!-- Paste Node's output here. -->"]),
  ].join("\n\n")}\n`;
}
