/** The languages that go straight to LLVM's tools. internal/llvmopts/language.go knows them in the same way. */

/** A language of LLVM's, by the extension that the page gives it. */
export type LLVMLanguage = ".ll" | ".c" | ".cpp";

const EXTENSIONS: [RegExp, LLVMLanguage][] = [
  [/\.ll$/i, ".ll"],
  [/\.c$/i, ".c"],
  [/\.(cpp|cc|cxx|c\+\+)$/i, ".cpp"],
];

const IR_OPENING =
  /^(?:\s*;.*\n)*\s*(?:source_filename = "|target (?:triple|datalayout) = "|(?:define|declare) [^@\n=:/'"`]*@[-\w$."]|[@%][-\w$."]+ = |\$[-\w$."]+ = comdat )/;
const C_OPENING = /^(?:\s*\/\/.*\n|\s*\/\*(?:[^*]|\*+[^*/])*\*+\/)*\s*#\s*include\s*[<"]/;

/** Text that is pasted has no name, so its first line counts too. */
export function llvmLanguageOf({ filename, source }: { filename: string; source: string }): LLVMLanguage | undefined {
  const named = EXTENSIONS.find(([pattern]) => pattern.test(filename))?.[1];
  if (named) return named;
  if (IR_OPENING.test(source)) return ".ll";
  return C_OPENING.test(source) ? ".cpp" : undefined;
}

/** The extension that stands for a program's language, whichever that is. */
export function extensionOf(program: { filename: string; source: string }): string {
  return llvmLanguageOf(program) ?? /\.(uir|[cm]?js|cts)$/.exec(program.filename)?.[0].replace("m", "") ?? ".ts";
}
