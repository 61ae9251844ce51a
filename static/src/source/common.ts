import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, tooltips } from "@codemirror/view";

/** What the editor and the listings share. */
export function commonExtensions(label: string): Extension {
  return [
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    highlightSpecialChars(),
    tooltips({ position: "fixed" }),
  ];
}
