/** The source of a pass or of a runtime function, for a student who has just watched it run. */

import { go } from "@codemirror/lang-go";
import { javascript } from "@codemirror/lang-javascript";
import { syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { passOf } from "../model/stages.ts";
import { info } from "../server/info.ts";
import { resource } from "../server/resource.ts";
import type { Schemas } from "../server/types.ts";
import { colours, commonExtensions } from "../source/common.ts";
import { Dialog, Select } from "./controls.tsx";

/** The pass or step whose source is open. */
export const passBeingRead = signal<string>();

/** The function of the runtime or the support code whose source is open. */
export const symbolBeingRead = signal<string>();

function SourceFile({ path, text, line }: Schemas["CompilerSourceFile"] & { line?: number }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const extensions = [
      commonExtensions(path),
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ inputmode: "none" }),
      EditorView.lineWrapping,
      lineNumbers(),
      path.endsWith(".go") ? go() : path.endsWith(".ts") ? javascript({ typescript: true }) : [],
      syntaxHighlighting(colours),
      search({ top: true }),
      keymap.of(searchKeymap),
    ];
    const view = new EditorView({ parent: parent.current ?? undefined, doc: text, extensions });
    if (line) {
      const { from, to } = view.state.doc.line(line);
      view.dispatch({
        selection: { anchor: from, head: to },
        effects: EditorView.scrollIntoView(from, { y: "center" }),
      });
      view.focus();
    }
    return () => view.destroy();
  }, [text]);
  return <div class="code pass-source" ref={parent} />;
}

export function PassSourceDialog({ name }: { name: string }): JSX.Element {
  const source = useMemo(() => resource<null, Schemas["PassSource"]>(`/passes/${passOf(name)}`, () => null), [name]);
  const steps = info.value?.passes.flatMap((pass) => pass.steps ?? []);
  const chosen = useSignal(steps?.find((step) => step.name === name)?.file);
  const files = source.current.value?.reply.files ?? [];
  const file = files.find(({ path }) => path === chosen.value) ?? files[0];
  return (
    <Dialog
      title={`The source of ${passOf(name)}`}
      onClose={() => {
        passBeingRead.value = undefined;
      }}
    >
      {!file && <p role="status">{source.error.value ?? "Loading…"}</p>}
      {file && (
        <>
          <Select
            label="File"
            code
            value={file.path}
            choices={files.map(({ path }) => ({ value: path, text: path }))}
            onChange={(path) => {
              chosen.value = path;
            }}
          />
          <SourceFile {...file} />
        </>
      )}
    </Dialog>
  );
}

export function SymbolSourceDialog({ name }: { name: string }): JSX.Element {
  const source = useMemo(() => resource<null, Schemas["SymbolSource"]>(`/symbols/${name}/source`, () => null), [name]);
  const file = source.current.value?.reply;
  return (
    <Dialog
      title={`The source of ${name}`}
      onClose={() => {
        symbolBeingRead.value = undefined;
      }}
    >
      <p role="status">{file ? `${file.path}, line ${file.line}` : (source.error.value ?? "Loading…")}</p>
      {file && <SourceFile {...file} />}
    </Dialog>
  );
}
