/** The editor of side B, once that has a source of its own. */

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { syntaxHighlighting } from "@codemirror/language";
import { Compartment } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { effect } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { extensionOf } from "../model/language.ts";
import { otherSide } from "../model/side.ts";
import { compare, type Text, TYPING_PAUSE_MS } from "../model/state.ts";
import { Select } from "../ui/controls.tsx";
import { colours, commonExtensions } from "./common.ts";
import { LANGUAGES, syntaxOf, withExtension } from "./languages.ts";

function change(part: Partial<Text>): void {
  const other = compare.value;
  if (other?.own) compare.value = { ...other, own: { ...other.own, ...part } };
}

function mount(parent: HTMLElement): () => void {
  const language = new Compartment();
  let known = compare.peek()?.own?.source ?? "";
  let timer: ReturnType<typeof setTimeout> | undefined;
  const settle = (): void => {
    clearTimeout(timer);
    timer = undefined;
    known = editor.state.doc.toString();
    change({ source: known });
  };
  const editor = new EditorView({
    parent,
    doc: known,
    extensions: [
      commonExtensions("Source of side B"),
      lineNumbers(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      language.of([]),
      syntaxHighlighting(colours),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        clearTimeout(timer);
        timer = setTimeout(settle, TYPING_PAUSE_MS);
      }),
    ],
  });
  const stop = effect(() => {
    const own = compare.value?.own;
    if (!own) return;
    // A link or a lesson's next step has brought another text.
    const changes = own.source === known ? [] : { from: 0, to: editor.state.doc.length, insert: own.source };
    known = own.source;
    editor.dispatch({ changes, effects: language.reconfigure(syntaxOf(extensionOf(own))) });
  });
  return () => {
    stop();
    if (timer) settle();
    editor.destroy();
  };
}

export function OtherLanguage({ own }: { own: Text }): JSX.Element {
  return (
    <Select
      label="B: Language"
      value={extensionOf(own)}
      choices={LANGUAGES}
      onChange={(next) => change({ filename: withExtension(own.filename, next) })}
    />
  );
}

export function OtherSource(): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (parent.current ? mount(parent.current) : undefined), []);
  const error = otherSide.view.current.value?.reply.diagnostics.find(({ severity }) => severity === "error");
  return (
    <>
      <div class="code other-source" ref={parent} />
      {error && (
        <p class="staleness" role="status">
          <strong>error</strong> {error.line}:{error.column} {error.message}
        </p>
      )}
    </>
  );
}
