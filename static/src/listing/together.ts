/** Makes the two listings of a comparison scroll together: to the same function, and as far through it. */

import { type EditorView, ViewPlugin } from "@codemirror/view";
import { paintField } from "./paint.ts";

const views = new Set<EditorView>();

/** The listing that the visitor is scrolling. The page also scrolls listings, and those lead nothing. */
let leader: EditorView | undefined;

/** The top and the height of each function, in pixels. */
function extentsOf(view: EditorView): { name: string; top: number; height: number }[] {
  const { listing, rows } = view.state.field(paintField);
  const rowOf = new Map(rows.map((row, n) => [row.index, n]));
  const functions = listing?.functions ?? [];
  const tops = functions.map(
    ({ start }) => view.lineBlockAt(view.state.doc.line((rowOf.get(start) ?? 0) + 1).from).top,
  );
  const end = view.lineBlockAt(view.state.doc.length).bottom;
  return functions.map(({ name }, n) => ({ name, top: tops[n], height: (tops[n + 1] ?? end) - tops[n] }));
}

function follow(from: EditorView, to: EditorView): void {
  const y = from.scrollDOM.scrollTop;
  const here = extentsOf(from).findLast(({ top }) => top <= y);
  const there = extentsOf(to).find(({ name }) => name === here?.name);
  if (!here)
    to.scrollDOM.scrollTop = y; // Both start with their header.
  else if (there) to.scrollDOM.scrollTop = there.top + ((y - here.top) / here.height) * there.height;
}

export const scrollingTogether = ViewPlugin.define((view) => {
  const listening = new AbortController();
  const on = (type: string, listener: () => void): void =>
    view.scrollDOM.addEventListener(type, listener, { signal: listening.signal, passive: true });
  for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) {
    on(type, () => {
      leader = view;
    });
  }
  on("scroll", () => {
    if (leader !== view) return;
    for (const other of views) if (other !== view) follow(view, other);
  });
  views.add(view);
  return {
    update({ docChanged }) {
      if (docChanged) leader = undefined;
    },
    destroy() {
      views.delete(view);
      listening.abort();
    },
  };
});
