/** The names in LLVM IR and assembly that belong to the runtime or the system. */

import { computed } from "@preact/signals";
import { mainSide } from "../model/side.ts";
import { resource } from "../server/resource.ts";
import type { Line, Schemas } from "../server/types.ts";

export type KnownSymbol = Schemas["SymbolList"]["symbols"][number];

const list = resource<null, Schemas["SymbolList"]>("/symbols", () =>
  (mainSide.listing.value?.language ?? "ir") === "ir" ? undefined : null,
);

const byName = computed(() => new Map(list.latest.value?.reply.symbols.map((symbol) => [symbol.name, symbol])));

/** Looks a name up as any of the languages spells it. */
export function symbolNamed(name: string): KnownSymbol | undefined {
  return byName.value.get(name.replace(/^[@$]/, ""));
}

/** The first such name on a line. */
export function symbolOn(line: Line): KnownSymbol | undefined {
  return (line.text.match(/[\w.]+/g) ?? []).map(symbolNamed).find(Boolean);
}
