import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { call, messageOf, send } from "../server/call.ts";
import type { Repro } from "../server/types.ts";
import { Button, Dialog } from "../ui/controls.tsx";
import { dialog } from "../ui/viewport.ts";
import { copy, download } from "./files.ts";
import { bugReport, currentRepro, fragmentOf } from "./repro.ts";
import { load, save } from "./storage.ts";

interface Created {
  id: string;
  url: string;
  deleteToken: string;
}

/** The links made in this browser, newest first. Only it has the tokens that delete them. */
function ownLinks(): Created[] {
  const links = load("local", "links");
  return Array.isArray(links) ? links : [];
}

/** Sharing the same thing twice gives the same link. */
const made = new Map<string, Promise<Created>>();

function shorten({ source, filename, options, target, view }: Repro): Promise<Created> {
  const request = { source, filename, options, target, view };
  const key = JSON.stringify(request);
  const link =
    made.get(key) ??
    call<Created>("/shares", request).then((created) => {
      save("local", "links", [created, ...ownLinks()]);
      return created;
    });
  made.set(key, link);
  link.catch(() => made.delete(key));
  return link;
}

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

function Field({ label, about, text }: { label: string; about: string; text: string }): JSX.Element {
  return (
    <div class="field">
      <h3>{label}</h3>
      <p class="quiet">{about}</p>
      <div class="group">
        <input type="text" readOnly aria-label={label} value={text} onFocus={(event) => event.currentTarget.select()} />
        <CopyButton text={text} label={`Copy: ${label}`}>
          Copy
        </CopyButton>
      </div>
    </div>
  );
}

export function ShareDialog(): JSX.Element {
  const repro = useMemo(currentRepro, []);
  const fragment = useMemo(() => fragmentOf(repro), [repro]);
  const short = useSignal<Created>();
  const problem = useSignal("");
  const links = useSignal(ownLinks());
  const report = (error: unknown): void => {
    problem.value = messageOf(error);
  };
  useEffect(() => {
    shorten(repro).then((created) => {
      short.value = created;
      links.value = ownLinks();
    }, report);
  }, []);

  const remove = async ({ id, deleteToken }: Created): Promise<void> => {
    await send(`/shares/${id}`, undefined, { method: "DELETE", headers: { Authorization: `Bearer ${deleteToken}` } });
    links.value = ownLinks().filter((link) => link.id !== id);
    save("local", "links", links.value);
    made.clear();
    if (short.value?.id === id) short.value = undefined;
  };
  const long = `${location.origin}/${fragment}`;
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
      <Field
        label="Short link"
        text={short.value?.url ?? ""}
        about="Restores the source, options, panes, pass, selection and step, and records today's result. Anyone who has it can read the program."
      />
      <Field label="Self-contained link" text={long} about="Carries everything after the #, so it needs no database." />
      <Field
        label="Embed"
        text={`<iframe src="${embed}" title="Unwind" width="100%" height="520" loading="lazy"></iframe>`}
        about="A compact, live playground for a course page."
      />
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
      {links.value.length > 0 && (
        <details class="field">
          <summary>Short links made in this browser ({links.value.length})</summary>
          {links.value.map((link) => (
            <p key={link.id} class="group">
              <a href={link.url}>{link.url}</a>
              <span class="spacer" />
              <Button label={`Delete ${link.id}`} onClick={() => remove(link).catch(report)}>
                Delete
              </Button>
            </p>
          ))}
        </details>
      )}
    </Dialog>
  );
}
