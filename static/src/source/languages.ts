/** The languages that an editor offers, and their colours. */

import { javascript } from "@codemirror/lang-javascript";
import { StreamLanguage } from "@codemirror/language";
import type { Extension } from "@codemirror/state";

export const LANGUAGES = [
  { value: ".ts", text: "TypeScript" },
  { value: ".js", text: "JavaScript" },
  { value: ".cts", text: "TypeScript script" },
  { value: ".cjs", text: "JavaScript script" },
  { value: ".uir", text: "Unwind IR" },
  { value: ".ll", text: "LLVM IR" },
  { value: ".c", text: "C" },
  { value: ".cpp", text: "C++" },
];

export function withExtension(filename: string, extension: string): string {
  return filename.replace(/(\.[\w+]+)?$/, extension);
}

/** Colours by the first pattern that matches. Only a block comment outlasts its line. */
function colouring(line: string, rules: [RegExp, string | null][]): Extension {
  return StreamLanguage.define({
    languageData: { commentTokens: { line } },
    startState: () => ({ inComment: false }),
    token(stream, state) {
      if (state.inComment || (line === "//" && stream.match("/*"))) {
        state.inComment = !stream.match(/^.*?\*\//);
        if (state.inComment) stream.skipToEnd();
        return "comment";
      }
      const rule = rules.find(([pattern]) => stream.match(pattern));
      if (!rule) stream.next();
      return rule?.[1] ?? null;
    },
  });
}

const llvm = colouring(";", [
  [/^;.*/, "comment"],
  [/^@(?:[-\w$.]+|"[^"]*")/, "variableName.function"],
  [/^[%!#](?:[-\w$.]+|"[^"]*")|^[-\w$.]+:/, null],
  [/^c?"[^"]*"?/, "string"],
  [/^(?:i\d+|ptr|void|half|float|double|label|token|metadata)\b/, "typeName"],
  [/^(?:-?\d[\w.+]*|true|false|null|undef|poison|zeroinitializer)\b/, "number"],
  [/^\w+/, "keyword"],
]);

const C_KEYWORDS =
  "break case catch class co_await co_return co_yield const constexpr continue default delete do else enum explicit " +
  "extern for friend goto if inline namespace new noexcept operator private protected public restrict return sizeof " +
  "static struct switch template this throw try typedef typename union using virtual volatile while";

const c = colouring("//", [
  [/^\/\/.*/, "comment"],
  [/^#\s*\w+(?:\s*<.*?>)?/, "keyword"],
  [/^"(?:[^"\\]|\\.)*"?|^'(?:[^'\\]|\\.)*'/, "string"],
  [new RegExp(`^(?:${C_KEYWORDS.replaceAll(" ", "|")})\\b`), "keyword"],
  [/^(?:auto|bool|char|double|float|int|long|short|signed|unsigned|void|\w+_t)\b/, "typeName"],
  [/^(?:\d[\w.']*|true|false|nullptr|NULL)\b/, "number"],
  [/^\w+(?=\()/, "variableName.function"],
  [/^\w+/, null],
]);

export function syntaxOf(extension: string): Extension {
  return (
    { ".uir": [], ".ll": llvm, ".c": c, ".cpp": c }[extension] ?? javascript({ typescript: extension.endsWith("ts") })
  );
}
