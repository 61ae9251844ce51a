import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { storageFailed } from "../links/storage.ts";
import { messageOf, serverBusy, serverLost } from "../server/call.ts";
import { whyMissing } from "../server/info.ts";
import { compilerLoading } from "../site/compiler.ts";
import { isSite } from "../site/where.ts";
import { Button } from "./controls.tsx";

/** The last thing that went wrong, until it is dismissed. */
export const mishap = signal<string>();

/** Reports it if what a button started fails. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: unknown) => {
    mishap.value = messageOf(error);
  });
}

const toldOfTools = signal(false);

export function Notices(): JSX.Element {
  const missing = !toldOfTools.value && !isSite && whyMissing("wasm");
  return (
    <div role="alert">
      {serverLost.value && (
        <p class="notice bad">
          <span>
            <strong>The server cannot be reached.</strong>{" "}
            {!storageFailed.value && "Your text is saved in this browser. "}The page keeps trying.
          </span>
        </p>
      )}
      {serverBusy.value && !serverLost.value && (
        <p class="notice warn">
          <span>
            <strong>The server is busy.</strong> Results may take a few seconds to follow your edits.
          </span>
        </p>
      )}
      {compilerLoading.value !== undefined && (
        <p class="notice">
          <span>Loading the compiler into this tab. It is needed only once.</span>
          <progress aria-label="Loading the compiler" value={compilerLoading.value} />
        </p>
      )}
      {storageFailed.value && (
        <p class="notice warn">
          This browser will not store your text, so it is lost on a reload. Share can save it as a file.
        </p>
      )}
      {mishap.value && (
        <p class="notice bad">
          <span>{mishap.value}</span>
          <Button
            icon="close"
            label="Dismiss"
            onClick={() => {
              mishap.value = undefined;
            }}
          />
        </p>
      )}
      {missing && (
        <p class="notice warn">
          <span>
            <strong>{whyMissing("vm") ? "Programs cannot run just now:" : "Programs run on the VM only."}</strong>{" "}
            {missing}
          </span>
          <Button
            icon="close"
            label="Dismiss"
            onClick={() => {
              toldOfTools.value = true;
            }}
          />
        </p>
      )}
    </div>
  );
}
