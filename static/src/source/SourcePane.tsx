import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { filename } from "../model/state.ts";
import { Select } from "../ui/controls.tsx";
import { Pane } from "../ui/Pane.tsx";
import { diagnostics, editor, extension, reveal } from "./editor.ts";
import { LANGUAGES, withExtension } from "./languages.ts";
import { ScriptOffer } from "./Offers.tsx";

const MOST_DIAGNOSTICS = 50;

function Diagnostics(): JSX.Element {
  const errorsFirst = diagnostics.value.toSorted(
    (a, b) => Number(b.severity === "error") - Number(a.severity === "error"),
  );
  const hidden = errorsFirst.length - MOST_DIAGNOSTICS;
  return (
    <ul class="diagnostics" aria-label="Diagnostics" aria-live="polite">
      {errorsFirst.slice(0, MOST_DIAGNOSTICS).map(({ severity, message, line, column }) => (
        <li key={`${line}:${column}:${message}`} class={severity}>
          <button type="button" onClick={() => reveal(line, column)}>
            <strong>{severity}</strong>{" "}
            <code>
              {line}:{column}
            </code>{" "}
            {message}
          </button>
        </li>
      ))}
      {hidden > 0 && <li class="quiet">and {hidden} more</li>}
    </ul>
  );
}

export function SourcePane(): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    parent.current?.append(editor.dom);
    editor.requestMeasure();
  }, []);
  const tools = (
    <>
      <span class="spacer" />
      <Select
        label="Language"
        value={extension.value}
        choices={LANGUAGES}
        onChange={(next) => {
          filename.value = withExtension(filename.value, next);
        }}
      />
    </>
  );
  return (
    <Pane name="source" title="Source" label="Source" tools={tools}>
      <div class="code" ref={parent} />
      <Diagnostics />
      {diagnostics.value.some(({ hint }) => hint === "script") && <ScriptOffer />}
    </Pane>
  );
}
