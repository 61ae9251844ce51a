/** The compiler's options, as the page, a request, an IR header and the command line each spell them. */

import { FINALLY_STYLES, type GivenOptions, LEVELS, type Options, STRATEGIES } from "../server/types.ts";
import { fieldsOf, oneOf, textOr } from "./stored.ts";

/** What a request says for "no bug" and "skip nothing", when an IR header may say otherwise. */
const NONE = "none";

export function readOptions(stored: unknown): Options {
  const fields = fieldsOf(stored);
  const names = (value: unknown): string => (value === NONE ? "" : textOr(value, ""));
  const eh = oneOf(fields.eh, STRATEGIES, "check");
  return {
    eh,
    wasmEH: eh === "table" && fields.wasmEH === "direct" ? "direct" : "wrapped",
    finally: oneOf(fields.finally, FINALLY_STYLES, "dispatch"),
    opt: oneOf(fields.opt, LEVELS, 0),
    inject: names(fields.inject),
    skip: names(fields.skip),
    shell: fields.shell === true,
    optSize: fields.optSize === true,
    passes: textOr(fields.passes, ""),
    llcFlags: textOr(fields.llcFlags, ""),
    clangFlags: textOr(fields.clangFlags, ""),
    llvm: Number.isInteger(fields.llvm) ? (fields.llvm as number) : 0,
  };
}

/** A level as it follows -O. */
export type Level = "0" | "1" | "2" | "3" | "s";

export function levelOf({ opt, optSize }: Options): Level {
  return optSize ? "s" : (String(opt) as Level);
}

export function withLevel(chosen: Options, level: Level): Options {
  return { ...chosen, opt: level === "s" ? 2 : Number(level), optSize: level === "s" };
}

/** The options that few programs have. One that is not set is left out. */
function choicesIn({ shell, optSize, passes, llcFlags, clangFlags, llvm }: Options): Partial<Options> {
  const all = Object.entries({ shell, optSize, passes, llcFlags, clangFlags, llvm });
  return Object.fromEntries(all.map(([name, value]) => [name, value || undefined]));
}

export function isIR(text: string): boolean {
  return /^[^\S\n]*[^;\s].*/m.exec(text)?.[0].trimStart().startsWith("unwind-ir ") ?? false;
}

/** The `options` line of IR text. Other source has none. */
export function headerOf(text: string): string | undefined {
  return isIR(text) ? /^[^\S\n]*options ([^;\n]*)/m.exec(text)?.[1] : undefined;
}

export function readHeader(header: string | undefined): Options {
  const fields = Object.fromEntries((header ?? "").split(/\s+/).map((pair) => pair.replaceAll('"', "").split("=")));
  return readOptions({ ...fields, opt: Number(fields.opt), wasmEH: fields.wasm });
}

/** The options of a stored program. Those that it does not give are its header's. */
export function storedOptions(text: string, stored: unknown, defaultsCount: boolean): Options {
  const fields = fieldsOf(stored);
  const defaults = fieldsOf(readOptions({}));
  const isGiven = ([name, value]: [string, unknown]): boolean => {
    if (value !== defaults[name]) return true;
    // Older documents spell out every option, and mean by a default that the header decides.
    return value !== "" && (fields.optGiven === true || (defaultsCount && name !== "opt"));
  };
  return readOptions({ ...readHeader(headerOf(text)), ...Object.fromEntries(Object.entries(fields).filter(isGiven)) });
}

/** The options for a request. For IR text every one is marked as given, so that what the page shows is used. */
export function givenFor(text: string, chosen: Options): GivenOptions {
  const { wasmEH } = readOptions(chosen); // Only `table` has the choice.
  if (!isIR(text))
    return {
      ...chosen,
      ...choicesIn(chosen),
      skip: chosen.skip || undefined,
      wasmEH: wasmEH === "direct" ? wasmEH : undefined,
    };
  return {
    ...chosen,
    ...choicesIn(chosen),
    wasmEH,
    optGiven: true,
    inject: chosen.inject || NONE,
    skip: chosen.skip || NONE,
  };
}

export function skippedIn(chosen: Options): string[] {
  return chosen.skip.split(",").filter(Boolean);
}

export function shellWord(text: string): string {
  return /^[\w./]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function flagsForLLVM(chosen: Options): string {
  const texts = Object.entries({
    passes: chosen.passes,
    "llc-flags": chosen.llcFlags,
    "clang-flags": chosen.clangFlags,
  });
  const flags = texts.flatMap(([name, text]) => (text ? `--${name}=${shellWord(text)}` : []));
  return [`-O${levelOf(chosen)}`, ...flags, ...(chosen.llvm ? [`--llvm ${chosen.llvm}`] : [])].join(" ");
}

/** The options as the command line takes them. To LLVM IR, C and C++ only LLVM's own matter. */
export function flagsOf(given: GivenOptions, onlyLLVM = false): string {
  const forLLVM = flagsForLLVM(readOptions(given));
  if (onlyLLVM) return forLLVM;
  const { eh, finally: style, skip, inject, wasmEH, shell } = readOptions(given);
  const direct = wasmEH === "direct" ? " --wasm-eh direct" : "";
  return `--eh ${eh}${direct} --finally ${style} ${forLLVM}${skip && ` --skip ${skip}`}${inject && ` --inject ${inject}`}${shell ? " --shell" : ""}`;
}
