/** One click to the setting that a pasted program seems to have been written for. */

import type { JSX } from "preact";
import { extensionOf } from "../model/language.ts";
import { filename, options, source } from "../model/state.ts";
import { Button } from "../ui/controls.tsx";
import { withExtension } from "./languages.ts";

export function ScriptOffer(): JSX.Element {
  const isTyped = extensionOf({ filename: filename.value, source: source.peek() }).endsWith("ts");
  const extension = isTyped ? ".cts" : ".cjs";
  const accept = (): void => {
    filename.value = withExtension(filename.value, extension);
  };
  return (
    <p class="staleness offer">
      This file is a module, and may be meant as a script.{" "}
      <Button onClick={accept}>Run it as a script ({extension})</Button>
    </p>
  );
}

function ShellOffer(): JSX.Element {
  const accept = (): void => {
    options.value = { ...options.value, shell: true };
  };
  return (
    <p class="staleness offer">
      Node has no <code>print</code> or <code>alert</code>. <Button onClick={accept}>Add them</Button>
    </p>
  );
}

/** The offer for the hint with which the runtime has ended a run's standard error, if it has. */
export function OfferAfter({ stderr }: { stderr: string }): JSX.Element | null {
  const last = stderr.trimEnd().split("\n").at(-1) ?? "";
  if (last.startsWith("Hint: Node has no print or alert.") && !options.value.shell) return <ShellOffer />;
  return last.startsWith("Hint: this file is a module.") ? <ScriptOffer /> : null;
}
