import type { JSX } from "preact";
import { Streams } from "../dock/Output.tsx";
import { classes, Scroll } from "../ui/controls.tsx";
import { browserBuild, browserResult } from "./run.ts";

/** Why there is nothing to run, if there is nothing. */
function whyNotBuilt(): string | undefined {
  const reply = browserBuild.current.value?.reply;
  if (!reply || reply.executable) return browserBuild.error.value;
  return reply.message ?? "The source has errors.";
}

export function BrowserOutput(): JSX.Element {
  const [result, unbuilt] = [browserResult.value, whyNotBuilt()];
  const problem = unbuilt ?? result?.problem;
  const ending = result?.exitCode === undefined ? "stopped" : `exit ${result.exitCode}`;
  const fate = unbuilt ? "did not run" : result ? ending : "running…";
  return (
    <>
      <Scroll label="Output" name="output">
        {problem && <p class="problem">{problem}</p>}
        {result && <Streams result={result} />}
      </Scroll>
      <p class="fates" role="status" aria-busy={!result && !unbuilt}>
        <span class={classes("fate", result && (result.exitCode === 0 ? "good" : "bad"))}>
          Wasm in this browser: {fate}
        </span>
        <span class="quiet">Its clock is virtual.</span>
      </p>
    </>
  );
}
