import { HighlightStyle } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, tooltips } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { hoverOver } from "../model/actions.ts";
import type { Spot } from "../model/spot.ts";

export const colours = HighlightStyle.define([
  { tag: tags.keyword, class: "t-op" },
  { tag: [tags.string, tags.special(tags.string)], class: "t-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "t-number" },
  { tag: tags.comment, class: "t-comment" },
  { tag: [tags.typeName, tags.className], class: "t-type" },
  { tag: [tags.function(tags.variableName), tags.function(tags.definition(tags.variableName))], class: "t-symbol" },
]);

/** What the editor and the listings share. */
export function commonExtensions(label: string): Extension {
  return [
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    highlightSpecialChars(),
    tooltips({ position: "fixed" }),
  ];
}

/** Makes what is under the pointer the hovered spot. */
export function pointing(spotUnder: (event: MouseEvent, view: EditorView) => Spot | undefined): Extension {
  return EditorView.domEventHandlers({
    mouseleave: () => hoverOver(undefined),
    mousemove(event, view) {
      if (!event.isTrusted) return;
      hoverOver(spotUnder(event, view));
      if ((event.target as Node).isConnected) return;
      // Lighting the spot has replaced the element under the pointer, and a tooltip needs to know the new one.
      const { clientX, clientY } = event;
      const again = new MouseEvent("mousemove", { bubbles: true, clientX, clientY });
      requestAnimationFrame(() => document.elementFromPoint(clientX, clientY)?.dispatchEvent(again));
    },
  });
}
