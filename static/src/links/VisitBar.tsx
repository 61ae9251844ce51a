import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { Streams } from "../dock/Output.tsx";
import { agree, fateOf } from "../model/runs.ts";
import { readOptions, restoreProgram, source } from "../model/state.ts";
import { ENGINE_NAMES, info, whyMissing } from "../server/info.ts";
import { resource } from "../server/resource.ts";
import type { Repro, RunResult } from "../server/types.ts";
import { Button, Dialog } from "../ui/controls.tsx";
import { hasDraft, keepAsDraft, navigate, visit } from "./session.ts";

/** The link's own program, run again as it was recorded, whatever the visitor has changed since. */
const today = resource<unknown, RunResult>("/run", () => {
  const repro = visit.value?.kind === "link" ? visit.value.repro : undefined;
  if (!repro?.result || !info.value) return undefined;
  const target = whyMissing(repro.result.target) ? "vm" : repro.result.target;
  return { source: repro.source, filename: repro.filename, options: readOptions(repro.options), target };
});

function Record({ repro }: { repro: Repro }): JSX.Element | null {
  const comparing = useSignal(false);
  const [then, now] = [repro.result, today.current.value?.reply];
  const made = repro.version ? `Made with Unwind ${repro.version}.` : "";
  if (!then || !now) return <span>{made}</span>;
  if (agree(then, now)) return <span>{made} ✓ The result is the same today.</span>;
  return (
    <>
      <span>
        {made} <strong class="differs">≠ Today's result differs.</strong>
      </span>
      <Button
        onClick={() => {
          comparing.value = true;
        }}
      >
        Show both
      </Button>
      {comparing.value && (
        <Dialog
          title="Then and now"
          onClose={() => {
            comparing.value = false;
          }}
        >
          <h3>
            When the link was made: {repro.version}, {ENGINE_NAMES[then.target]}, {fateOf(then)}
          </h3>
          <Streams result={then} />
          <h3>
            Today: {info.value?.version}, {ENGINE_NAMES[now.target]}, {fateOf(now)}
          </h3>
          <Streams result={now} />
        </Dialog>
      )}
    </>
  );
}

export function VisitBar(): JSX.Element | null {
  if (visit.value?.kind !== "link") return null;
  const { repro } = visit.value;
  const edited = source.value !== repro.source.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const keep = (): void => {
    if (!hasDraft() || confirm("Replace your own draft with this program?")) keepAsDraft();
  };
  return (
    <aside class="notice visit" aria-label="About this link">
      <span>
        <strong>Opened from a link or a file.</strong> Your own draft is untouched.
      </span>
      <Record repro={repro} />
      <span class="spacer" />
      {edited && <Button onClick={() => restoreProgram(repro)}>Undo my edits</Button>}
      <Button onClick={keep}>Make this my draft</Button>
      <Button onClick={() => navigate("")}>Back to my draft</Button>
    </aside>
  );
}
