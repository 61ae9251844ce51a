import type { Line, Listing } from "../server/types.ts";

export type TokenKind =
  "plain" | "string" | "comment" | "value" | "symbol" | "number" | "op" | "unwind" | "type" | "label";

export interface Token {
  kind: TokenKind;
  text: string;
  from: number;
}

const NAME = String.raw`[\p{L}\p{N}\p{M}_$.]+`;
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"?`;

function lexer(comment: string, value: string): RegExp {
  const parts = {
    comment,
    value,
    symbol: `@(?:${NAME}|${QUOTED})`,
    string: QUOTED,
    number: String.raw`[#$u]?-?(?:0x[\dA-Fa-f]+|\d[\d.]*(?:e[+-]?\d+)?)(?!\w)`,
    word: NAME,
  };
  return new RegExp(
    Object.entries(parts)
      .map(([name, pattern]) => `(?<${name}>${pattern})`)
      .join("|"),
    "gu",
  );
}

const LEXERS = {
  ir: lexer(";.*", `[%$]${NAME}`),
  llvm: lexer(";.*", `%(?:${NAME}(?:-${NAME})*|${QUOTED})`),
  mir: lexer("(?:;|^#).*", `[%$]${NAME}`),
  asm: lexer("(?:# |//).*", String.raw`%\w+|\b[xwd]\d\d?\b`),
  wat: lexer(";;.*", `\\$${NAME}`),
  tables: lexer("# .*", String.raw`\bCFA\b`),
};

/** Whether the values of a language are variables that can be followed, and not registers. */
export function hasValues(language: Listing["language"]): boolean {
  return language === "ir" || language === "llvm";
}

const TYPES = /^(i\d+|f64|ptr|token|value|void|double|label|undefined|null|true|false|hole|undef|poison)$/;

/** Splits a line into pieces that together are all of it. */
export function tokenize(line: Line, language: Listing["language"]): Token[] {
  const tokens: Token[] = [];
  let done = 0;
  let sawOp = false;
  for (const match of line.text.matchAll(LEXERS[language])) {
    const text = match[0];
    const group = Object.keys(match.groups ?? {}).find((name) => match.groups?.[name] !== undefined);
    let kind = group === "word" ? "plain" : (group as TokenKind);
    if (!line.op && group !== "value" && done === 0 && line.text[match.index + text.length] === ":") kind = "label";
    else if (group === "word" && text === line.op && !sawOp) kind = "op";
    else if (group === "word" && (text === "unwind" || text === "invoke") && line.op) kind = "unwind";
    else if (group === "word" && TYPES.test(text)) kind = "type";
    sawOp ||= kind === "op";
    if (kind === "plain") continue;
    if (match.index > done) tokens.push({ kind: "plain", text: line.text.slice(done, match.index), from: done });
    tokens.push({ kind, text, from: match.index });
    done = match.index + text.length;
  }
  if (done < line.text.length) tokens.push({ kind: "plain", text: line.text.slice(done), from: done });
  return tokens;
}

/** Whether a line is where a value or a slot comes into being. */
export function defines(line: Line, name: string): boolean {
  const text = line.text.trimStart();
  return [`${name} =`, `${name}:`, `slot ${name}:`, "func @", "define "].some((start) => text.startsWith(start));
}
