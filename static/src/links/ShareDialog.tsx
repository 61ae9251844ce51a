import { useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useMemo } from "preact/hooks";
import { caption } from "../model/state.ts";
import { messageOf } from "../server/call.ts";
import { homePath, isSite } from "../site/where.ts";
import { Button, Dialog } from "../ui/controls.tsx";
import { dialog } from "../ui/viewport.ts";
import { copy, download } from "./files.ts";
import { KeptEdits, OwnLinks } from "./Kept.tsx";
import { bugReport } from "./report.ts";
import { currentRepro, fragmentOf } from "./repro.ts";
import { type OwnLink, ownLinks, persistently, shorten } from "./short.ts";

function CopyButton({ text, label, children }: { text: string; label: string; children: string }): JSX.Element {
  const outcome = useSignal("");
  const report = (message: string) => (): void => {
    outcome.value = message;
    setTimeout(() => {
      outcome.value = "";
    }, 2000);
  };
  return (
    <Button label={label} disabled={!text} onClick={() => copy(text).then(report("✓ Copied"), report("Not allowed"))}>
      <span aria-live="polite">{outcome.value || children}</span>
    </Button>
  );
}

interface FieldProps {
  label: string;
  about: string;
  /** Until there is a text, the children stand in its place. */
  text: string | undefined;
  children?: ComponentChildren;
}

function Field({ label, about, text, children }: FieldProps): JSX.Element {
  return (
    <div class="field">
      <h3>{label}</h3>
      <p class="quiet">{about}</p>
      <div class="group">
        {text === undefined ? (
          children
        ) : (
          <>
            <input
              type="text"
              readOnly
              aria-label={label}
              value={text}
              onFocus={(event) => event.currentTarget.select()}
            />
            <CopyButton text={text} label={`Copy: ${label}`}>
              Copy
            </CopyButton>
          </>
        )}
      </div>
    </div>
  );
}

function Caption({ onChange }: { onChange: () => void }): JSX.Element {
  const { title, note } = caption.value;
  const change = (part: Partial<typeof caption.value>): void => {
    caption.value = { ...caption.value, ...part };
    onChange();
  };
  return (
    <details class="field" open={useMemo(() => Boolean(title || note), []) || undefined}>
      <summary>Add a title and a note</summary>
      <div class="group">
        <input
          type="text"
          aria-label="Title"
          placeholder="Title"
          maxLength={200}
          value={title}
          onInput={(event) => change({ title: event.currentTarget.value })}
        />
      </div>
      <div class="group">
        <textarea
          aria-label="Note"
          placeholder="What should its reader look at?"
          maxLength={4000}
          rows={2}
          value={note}
          onInput={(event) => change({ note: event.currentTarget.value })}
        />
      </div>
    </details>
  );
}

export function ShareDialog(): JSX.Element {
  const repro = useMemo(currentRepro, [caption.value]);
  const fragment = useMemo(() => fragmentOf(repro), [repro]);
  const short = useSignal<OwnLink>();
  const making = useSignal(false);
  const problem = useSignal("");
  const report = (error: unknown): void => {
    problem.value = messageOf(error);
  };
  const keepTrying = (why: string): boolean => {
    problem.value = `${why} Trying again…`;
    return dialog.value === "share";
  };
  const makeShortLink = async (): Promise<void> => {
    making.value = true;
    try {
      short.value = await persistently(() => shorten(repro), keepTrying);
      problem.value = "";
      requestAnimationFrame(() =>
        document.querySelector<HTMLElement>('dialog input[aria-label="Short link"]')?.focus(),
      );
    } catch (error) {
      report(error);
    }
    making.value = false;
  };
  // This tab or another may delete it.
  useSignalEffect(() => {
    if (!ownLinks.value.some(({ id }) => id === short.peek()?.id)) short.value = undefined;
  });

  const long = location.origin + homePath + fragment;
  const embed = short.value ? short.value.url.replace("/s/", "/embed/") : `${location.origin}/embed${fragment}`;
  return (
    <Dialog
      title="Share"
      onClose={() => {
        dialog.value = undefined;
      }}
    >
      <p role="alert" class="problem">
        {problem.value}
      </p>
      <Caption
        onChange={() => {
          short.value = undefined;
        }}
      />
      {!isSite && (
        <Field
          label="Short link"
          text={short.value?.url}
          about="Stores the program on this server, with its options, the view, what Check found and today's result. Anyone who has the link can read it."
        >
          <Button primary disabled={making.value} onClick={makeShortLink}>
            {making.value ? "Making it…" : "Make a short link"}
          </Button>
        </Field>
      )}
      <Field
        label="Self-contained link"
        text={long}
        about="Carries everything after the #, so nothing is stored on the server."
      />
      {!isSite && (
        <Field
          label="Embed"
          text={`<iframe src="${embed}" title="Unwind" width="100%" height="520" loading="lazy"></iframe>`}
          about="A compact, live playground for a course page."
        />
      )}{" "}
      <div class="field">
        <h3>Report a bug</h3>
        <p class="quiet">
          <code>unwind run</code> and <code>unwind check</code> take the repro file.
        </p>
        <div class="group">
          <CopyButton text={bugReport(repro, short.value?.url ?? long)} label="Copy a Markdown report">
            Copy a Markdown report
          </CopyButton>
          <Button onClick={() => download("repro.unwind.json", `${JSON.stringify(repro, null, 2)}\n`)}>
            Download a repro file
          </Button>
        </div>
      </div>
      <OwnLinks report={report} />
      <KeptEdits />
    </Dialog>
  );
}
