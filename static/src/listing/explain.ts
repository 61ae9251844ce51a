/** What the tooltip over an opcode or a value says. */

import { functionAt, linesOf } from "../model/spot.ts";
import { opcodes } from "../server/info.ts";
import type { Listing } from "../server/types.ts";
import { FOREIGN_OPCODES } from "./opcodes.ts";
import { symbolNamed } from "./symbols.ts";
import { defines, hasValues, type Token } from "./tokens.ts";

export interface Explanation {
  title: string;
  text: string;
  code?: string[];
}

const MOST_USES = 6;

export function explainOpcode(name: string, language: Listing["language"]): Explanation | undefined {
  if (language !== "ir") {
    // x86 mnemonics end in the size of their operands.
    const text =
      FOREIGN_OPCODES[language].get(name) ?? FOREIGN_OPCODES[language].get(name.replace(/[bwlq]$|^[if]\d\d\./, ""));
    return text ? { title: name, text } : undefined;
  }
  const op = opcodes.value.get(name);
  return (
    op && { title: `${name} ${op.signature}`, text: op.doc.replaceAll("`", "") + (op.throws ? " It can throw." : "") }
  );
}

export function explain(listing: Listing, index: number, token: Token): Explanation | undefined {
  if (token.kind === "op") return explainOpcode(token.text, listing.language);
  if (token.kind === "unwind")
    return { title: token.text, text: "If this instruction throws, control goes to the block named after “unwind”." };
  const symbol = listing.language === "ir" ? undefined : symbolNamed(token.text);
  if (symbol) return { title: token.text, text: symbol.doc.replaceAll("`", "") };
  const owner = functionAt(listing, index);
  if (token.kind !== "value" || !owner || !hasValues(listing.language)) return undefined;
  const lines = linesOf({ kind: "value", function: owner.name, name: token.text }, listing).map(
    (at) => listing.lines[at],
  );
  const definition = lines.find((line) => defines(line, token.text));
  if (!definition) return undefined;
  const uses = lines.filter((line) => line !== definition);
  const where = `${definition.block ? `in ${definition.block}` : "on entry"}${definition.pos ? `, from line ${definition.pos[0]}` : ""}`;
  return {
    title: definition.text.trim(),
    text: `Defined ${where}. ${uses.length === 1 ? "1 use" : `${uses.length} uses`}${uses.length > 0 ? ":" : "."}`,
    code: [
      ...uses.slice(0, MOST_USES).map((line) => `${line.block}: ${line.text.trim()}`),
      ...(uses.length > MOST_USES ? ["…"] : []),
    ],
  };
}

/** Builds a tooltip from text nodes alone, so that a program's text is never read as markup. */
export function tooltipOf({ title, text, code = [] }: Explanation): HTMLElement {
  const box = document.createElement("div");
  box.className = "tip";
  for (const [tag, content] of [["strong", title], ["p", text], ...code.map((line) => ["code", line])]) {
    if (content) box.appendChild(document.createElement(tag)).textContent = content;
  }
  return box;
}
