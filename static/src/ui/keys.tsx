/** The keys that work anywhere, and the help that lists them. */

import type { JSX } from "preact";
import { turnPage } from "../lessons/Guide.tsx";
import { presenting } from "../lessons/reading.ts";
import { walkPasses } from "../model/actions.ts";
import { runs } from "../model/runs.ts";
import { diff, dockTab, selection } from "../model/state.ts";
import { goTo, position, stepLine } from "../model/trace.ts";
import { info } from "../server/info.ts";
import { isSite } from "../site/where.ts";
import { Dialog } from "./controls.tsx";
import { dialog } from "./viewport.ts";

export function runAgain(): void {
  for (const run of Object.values(runs)) run.refresh();
}

function stepping(move: () => void): () => void {
  return () => {
    if (dockTab.value === "step") move();
    dockTab.value = "step";
  };
}

const KEYS = new Map<string, () => void>([
  ["[", () => walkPasses(-1)],
  ["]", () => walkPasses(1)],
  [",", stepping(() => goTo(position.value - 1))],
  [".", stepping(() => goTo(position.value + 1))],
  ["<", stepping(() => stepLine(-1))],
  [">", stepping(() => stepLine(1))],
  [
    "d",
    () => {
      diff.value = !diff.value;
    },
  ],
  [
    "?",
    () => {
      dialog.value = "help";
    },
  ],
  [
    "Escape",
    () => {
      selection.value = undefined;
    },
  ],
]);

/** A presenter's remote sends the page keys. */
const PRESENTING_KEYS = new Map<string, () => void>([
  ["PageDown", () => turnPage(1)],
  ["PageUp", () => turnPage(-1)],
  [
    "Escape",
    () => {
      presenting.value = false;
    },
  ],
]);

export function onKey(event: KeyboardEvent): void {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) runAgain();
  // Some keyboards reach the brackets with AltGr, which reports both Ctrl and Alt.
  const chord = event.metaKey || (event.ctrlKey && !event.altKey);
  const typing = (event.target as Element).closest(
    ".pane-source .cm-editor, .writer .cm-editor, .cm-panel, select, input[type=text], textarea, dialog",
  );
  const presenters = presenting.value ? PRESENTING_KEYS.get(event.key) : undefined;
  const action = presenters ?? KEYS.get(event.key) ?? KEYS.get(event.key.toLowerCase());
  if (!action || chord || typing) return;
  event.preventDefault();
  action();
}

const HELP = [
  ["[  ]", "Previous and next pass. In the list of passes, so do the arrow keys."],
  ["D", "Show what the pass changed."],
  [",  .", "Step back and forward by instruction."],
  ["<  >", "Step back and forward by line."],
  ["Esc", "Clear the selection. In the editor, Esc and then Tab moves on."],
  ["Ctrl+Enter", "Run again."],
  ["Ctrl+F", "Search the source or the listing."],
  ["←↑→↓ + − 0", "In the graph: pan, zoom and fit. Or drag, and scroll with Ctrl."],
  ["PgUp  PgDn", "While presenting a lesson: the previous and next step. Esc ends it."],
  ["N  P", "In the graph: select the next and previous block."],
];

export function HelpDialog(): JSX.Element {
  return (
    <Dialog
      title="Help"
      onClose={() => {
        dialog.value = undefined;
      }}
    >
      <p>
        Unwind compiles TypeScript through its own passes and LLVM to Wasm, x86-64 and AArch64. Type a program, pick a
        pass, and point at anything to see its counterparts in the other panes. A program that it accepts behaves as it
        does under Node, and anything else is refused by name.
      </p>
      <h3>Keys, outside the editor</h3>
      <dl class="keys">
        {HELP.map(([keys, meaning]) => (
          <div key={keys}>
            <dt>
              <kbd>{keys}</kbd>
            </dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
      <p class="quiet">
        Version {info.value?.version}. {!isSite && <a href="/api/v1/openapi.json">The HTTP API</a>}
      </p>
    </Dialog>
  );
}
