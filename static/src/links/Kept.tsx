/** The lists of what this browser keeps: its short links, and its edits to links, lessons and files. */

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { Button } from "../ui/controls.tsx";
import { dialog } from "../ui/viewport.ts";
import { type Edits, keptEdits, titleOf, whenOf } from "./edits.ts";
import { visitProgram } from "./session.ts";
import { deleteLink, type OwnLink, ownLinks } from "./short.ts";

export function OwnLinks({ report }: { report: (error: unknown) => void }): JSX.Element | null {
  // A deleted link keeps its row, or the second click of a double click would land on the next one.
  const deleted = useSignal<OwnLink[]>([]);
  const rows = [...ownLinks.value.filter(({ id }) => !deleted.value.some((each) => each.id === id)), ...deleted.value];
  const order = useSignal(ownLinks.peek().map(({ id }) => id)).value;
  rows.sort((a, b) => order.indexOf(a.id) - order.indexOf(b.id));
  const remove = (link: OwnLink): void => {
    deleted.value = [...deleted.value, link];
    deleteLink(link).catch((error: unknown) => {
      deleted.value = deleted.value.filter((each) => each !== link);
      report(error);
    });
  };
  if (rows.length === 0) return null;
  return (
    <details class="field">
      <summary>Short links made in this browser ({ownLinks.value.length})</summary>
      {rows.map((link) => {
        const gone = deleted.value.includes(link);
        return (
          <p key={link.id} class="group kept">
            <span class="kept-title">
              {gone ? <s>{link.title ?? link.url}</s> : <a href={link.url}>{link.title ?? link.url}</a>}
              <small class="quiet">{[link.made && whenOf(link.made), link.id].filter(Boolean).join(" · ")}</small>
            </span>
            <Button label={`Delete ${link.id}`} disabled={gone} onClick={() => remove(link)}>
              {gone ? "Deleted" : "Delete"}
            </Button>
          </p>
        );
      })}
    </details>
  );
}

export function KeptEdits(): JSX.Element | null {
  const open = ({ source, filename, options }: Edits): void => {
    dialog.value = undefined;
    visitProgram({ source, filename, options }, {});
  };
  if (keptEdits.value.length === 0) return null;
  return (
    <details class="field">
      <summary>Your edits to links, lessons and files ({keptEdits.value.length})</summary>
      {keptEdits.value.map((edits) => (
        <p key={edits.key} class="group kept">
          <span class="kept-title">
            {titleOf(edits)}
            <small class="quiet">{whenOf(edits.saved)}</small>
          </span>
          <Button label={`Open the edits of ${whenOf(edits.saved)}`} onClick={() => open(edits)}>
            Open
          </Button>
        </p>
      ))}
    </details>
  );
}
