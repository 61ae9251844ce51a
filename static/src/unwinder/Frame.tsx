/** What the unwinder read about one frame: the return address, and the rows of both tables for it. */

import type { ComponentChildren, JSX } from "preact";
import type { Recording, UnwindStep } from "./recording.ts";
import { hex } from "./words.ts";

function Fact({ name, children }: { name: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="fact">
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** A few lines of assembly, of which one is lit. */
function Excerpt({ lines, from, lit, to }: { lines: string[]; from: number; lit: number; to: number }): JSX.Element {
  const plain = (start: number, end: number): string => lines.slice(Math.max(0, start), end).join("\n");
  return (
    <pre class="excerpt">
      {plain(from, lit)}
      <mark>{lines[lit]}</mark>
      {plain(lit + 1, to + 1)}
    </pre>
  );
}

function CallFrame({ cfi }: { cfi: NonNullable<UnwindStep["cfi"]> }): JSX.Element {
  return (
    <Fact name={`CFI row, from ${hex(cfi.offset)}`}>
      <div>
        CFA = {cfi.cfa}
        {cfi.value && ` = ${cfi.value}`}
      </div>
      {cfi.restores.map(({ register, from, value }) => (
        <div key={register}>
          {register} ← {from}
          {value && ` = ${value}`}
        </div>
      ))}
    </Fact>
  );
}

function CallSite({ step: { site, asked } }: { step: UnwindStep }): JSX.Element {
  return (
    <Fact name="Call-site row">
      {site && `${hex(site.start)}..${hex(site.end)}: `}
      {site?.pad && `pad ${hex(site.pad)}, action ${site.action}, `}
      {site?.meaning ?? (asked ? "No row matches." : "The function has no table.")}
    </Fact>
  );
}

export function Frame({ run, step }: { run: Recording; step: UnwindStep }): JSX.Element {
  const lines = run.listings.find(({ symbol }) => symbol === step.symbol)?.lines;
  const call = step.instruction;
  const pad = step.verdict === "land" ? (step.site?.padInstruction ?? -1) : -1;
  return (
    <dl class="frame">
      <Fact name="Return address">
        {step.address} = {step.symbol}
        {hex(step.offset)}
        {lines && call >= 0 && <Excerpt lines={lines} from={call - 1} lit={call} to={call + 1} />}
      </Fact>
      {(step.phase === "search" || step.phase === "cleanup") && <CallSite step={step} />}
      {lines && pad >= 0 && (
        <Fact name="Landing pad">
          <Excerpt lines={lines} from={pad} lit={pad} to={pad + 2} />
        </Fact>
      )}
      {step.cfi && <CallFrame cfi={step.cfi} />}
    </dl>
  );
}
