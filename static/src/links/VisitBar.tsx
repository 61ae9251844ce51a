import { batch, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { Streams } from "../dock/Output.tsx";
import { compareRuns, fateOf } from "../model/agreement.ts";
import { placeOf } from "../model/finding.ts";
import { llvmLanguageOf } from "../model/language.ts";
import { givenFor, isIR, storedOptions } from "../model/options.ts";
import { caption, dockTab, finding, pane, source } from "../model/state.ts";
import { ENGINE_NAMES, info, releaseOf, whyMissing } from "../server/info.ts";
import { resource } from "../server/resource.ts";
import type { Repro, RunResult } from "../server/types.ts";
import { Button, Dialog, Scroll } from "../ui/controls.tsx";
import { editsOf, whenOf } from "./edits.ts";
import { hasDraft, keepAsDraft, navigate, restoreEdits, undoEdits, visit } from "./session.ts";

/** The link's own program, run again as it was recorded, whatever the visitor has changed since. */
const today = resource<unknown, RunResult>("/run", () => {
  const repro = visit.value?.kind === "link" ? visit.value.repro : undefined;
  if (!repro?.result || !info.value) return undefined;
  const target = whyMissing(repro.result.target) ? "vm" : repro.result.target;
  const options = givenFor(repro.source, storedOptions(repro.source, repro.options, repro.optionsGiven === true));
  return { source: repro.source, filename: repro.filename, options, target };
});

/** Names the link's LLVM where the program depends on which it is. */
function aboutLLVM(repro: Repro): string | undefined {
  const [then, now] = [repro.llvmVersion, releaseOf(repro.options?.llvm)];
  if (!then || !(llvmLanguageOf({ source: repro.source, filename: repro.filename ?? "" }) || repro.options?.llvm))
    return undefined;
  return now && now !== then ? `Its LLVM was ${then}, and here it is ${now}.` : `Its LLVM was ${then}.`;
}

function Record({ repro }: { repro: Repro }): JSX.Element | null {
  const comparing = useSignal(false);
  const [then, now] = [repro.result, today.current.value?.reply];
  const made = [repro.version && `Made with Unwind ${repro.version}.`, aboutLLVM(repro)].filter(Boolean).join(" ");
  if (!then || !now) return <span>{made}</span>;
  const agreement = compareRuns(then, now);
  if (agreement === "same") return <span>{made} ✓ The result is the same today.</span>;
  if (agreement === "unknown")
    return <span>{made} A limit cut the run short. As far as it got, it prints the same today.</span>;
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

/** Undoes the edits to a visit, or brings back the last ones that were kept. */
export function EditsButton({ original, undo }: { original: unknown; undo: string }): JSX.Element | null {
  if (!visit.value) return null;
  if (source.value !== visit.value.original) {
    return (
      <Button hint="Go back to the original text. Your edits can be restored." onClick={() => undoEdits(original)}>
        {undo}
      </Button>
    );
  }
  const [edits] = editsOf(visit.value.address);
  if (!edits) return null;
  return (
    <Button hint={`As they were on ${whenOf(edits.saved)}`} onClick={() => restoreEdits(edits)}>
      Restore my edits
    </Button>
  );
}

/** Whatever pane a link opens on, its reader learns at once that it is about a fault. */
function FindingLink(): JSX.Element | null {
  const found = finding.value;
  const show = (): void =>
    batch(() => {
      dockTab.value = "check";
      pane.value = "dock";
    });
  if (!found) return null;
  return (
    <button type="button" class="link differs" onClick={show}>
      ✗ {found.recorded ? "The link reports" : "Check finds"} a fault in {placeOf(found.fault, isIR(found.source))}
    </button>
  );
}

/** The author's own words, which are shown as plain text. */
export function Caption(): JSX.Element | null {
  const { title, note } = caption.value;
  if (visit.value?.kind !== "link" || !(title || note)) return null;
  return (
    <aside class="link-caption" aria-label="From the link's author">
      {title && <h2>{title}</h2>}
      {note && (
        <Scroll label="The author's note">
          <p>{note}</p>
        </Scroll>
      )}
    </aside>
  );
}

export function VisitBar(): JSX.Element | null {
  if (visit.value?.kind !== "link") return null;
  const { repro } = visit.value;
  const keep = (): void => {
    if (!hasDraft() || confirm("Replace your own draft with this program?")) keepAsDraft();
  };
  return (
    <aside class="notice visit" aria-label="About this link">
      <span>
        <strong>Opened from a link or a file.</strong> Your own draft is untouched.
      </span>
      <Record repro={repro} />
      <FindingLink />
      <span class="spacer" />
      <EditsButton original={repro} undo="Undo my edits" />
      <Button onClick={keep}>Make this my draft</Button>
      <Button onClick={() => navigate("")}>Back to my draft</Button>
    </aside>
  );
}
