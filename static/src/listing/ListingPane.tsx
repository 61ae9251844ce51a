import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { copy, download } from "../links/files.ts";
import { visitProgram } from "../links/session.ts";
import { select } from "../model/actions.ts";
import { givenFor, readOptions } from "../model/options.ts";
import { mainSide, type Shown, type Side, stageOfKey } from "../model/side.ts";
import { linesOf, nameIn, type Spot, spotOfLine, whyAbsent } from "../model/spot.ts";
import { hasDetails, isProduct } from "../model/stages.ts";
import { details, diff, selection, target } from "../model/state.ts";
import { call } from "../server/call.ts";
import { ENGINE_NAMES } from "../server/info.ts";
import { TARGETS, type ViewReply } from "../server/types.ts";
import { Button, Menu, Select, Toggle } from "../ui/controls.tsx";
import { attempt } from "../ui/Notices.tsx";
import { Pane, Staleness } from "../ui/Pane.tsx";
import { StagePicker } from "../ui/Passes.tsx";
import { symbolBeingRead } from "../ui/PassSource.tsx";
import { NativeTargetPicker } from "../unwinder/Unwinder.tsx";
import { explainOpcode } from "./explain.ts";
import { type KnownSymbol, symbolOn } from "./symbols.ts";
import { mountListing } from "./view.ts";

/** The stage as its tools read it. A listing leaves out positions, declarations, directives and metadata. */
async function fileOf(shown: Shown, stage = shown.reply.stage): Promise<string> {
  // Assembly is for the target in its name, and other stages for the one in their request.
  const machine =
    TARGETS.find((each) => shown.reply.stage === `asm/${each}`) ?? (shown.reply.stage === "wat" ? "wasm" : undefined);
  const request = { ...shown.request, stage, target: machine ?? shown.request.target, file: true };
  const { text, message } = await call<ViewReply>("/view", request);
  if (text === undefined) throw new Error(message);
  return text;
}

const EXTENSIONS = { ir: "uir", llvm: "ll", mir: "txt", asm: "s", wat: "wat", tables: "txt" };

async function save(shown: Shown): Promise<void> {
  download(`${shown.reply.stage.replaceAll("/", "-")}.${EXTENSIONS[shown.listing.language]}`, await fileOf(shown));
}

/** Opens the stage as source. After LLVM IR there is none that could be, so there it opens what llc was given. */
async function edit(shown: Shown): Promise<void> {
  const { language } = shown.listing;
  const source = await fileOf(shown, language === "ir" || language === "llvm" ? shown.reply.stage : "opt");
  const options = givenFor(source, { ...readOptions(shown.reply.options), clangFlags: "" });
  const [filename, pass] = language === "ir" ? ["main.uir", shown.reply.stage] : ["main.ll", "llvm"];
  visitProgram({ source, filename, options }, { pass, function: mainSide.func.value?.name });
}

export function ListingView({ side, label }: { side: Side; label: string }): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (parent.current ? mountListing(parent.current, side, label) : undefined), [side, label]);
  return <div class="code" ref={parent} />;
}

/** Says why the compile stopped, and leads to the lines that the verifier names. */
export function Failure({ side }: { side: Side }): JSX.Element | null {
  const shown = side.shown.value;
  if (!shown?.reply.failure) return null;
  const { listing, reply } = shown;
  if (reply.failure?.tool)
    return (
      <div class="failure" role="alert">
        <strong>{reply.message}</strong>
        <p>This is what {reply.failure.tool} was given. Check gives the commands that repeat it, and can reduce it.</p>
      </div>
    );
  const finding = side.finding.value;
  const jump = (index: number, text: string): JSX.Element | false =>
    index >= 0 && <Button onClick={() => select(spotOfLine(listing, index))}>{text}</Button>;
  return (
    <div class="failure" role="alert">
      <strong>
        {reply.status === "refused" ? (
          "The verifier rejects this IR."
        ) : (
          <>
            {finding ? "The verifier rejected what" : "The compile stops at"} <code>{shown.reply.failure.pass}</code>
            {finding ? " made." : "."}
          </>
        )}
      </strong>{" "}
      {finding ? `In @${finding.function}: ${finding.message}.` : reply.message?.split("\n")[0]}
      {finding?.path && (
        <p>
          A path that avoids the definition: <code>{finding.path.join(" → ")}</code>
        </p>
      )}
      {finding && (
        <p class="group">
          {jump(finding.definition, "Show the definition")}
          {jump(finding.use, finding.definition >= 0 ? "Show the use" : "Show the instruction")}
          {(listing.findings?.length ?? 0) > 1 && (
            <span>and {(listing.findings?.length ?? 0) - 1} more, marked with !</span>
          )}
        </p>
      )}
    </div>
  );
}

export function DiffSummary({ side, against }: { side: Side; against: string }): JSX.Element {
  const count = (change: string): number => side.rows.value.filter((row) => row.change === change).length;
  return (
    <span class="diff-summary">
      <span class="plus">+{count("added")}</span> <span class="minus">−{count("removed")}</span> lines against {against}
      .
    </span>
  );
}

function Purpose(): JSX.Element {
  const [stage, previous] = [mainSide.stage.value, mainSide.previousStage.value];
  const machine = mainSide.machine.value;
  return (
    <p class="purpose">
      {machine?.fixed && <code>{machine.triple} </code>}
      {!machine?.fixed && /^(llvm|mir)$/.test(mainSide.listing.value?.language ?? "") && (
        <Select
          label="Target of the LLVM IR"
          value={target.value}
          choices={TARGETS.map((value) => ({ value, text: `for ${ENGINE_NAMES[value]}` }))}
          onChange={(value) => {
            target.value = value;
          }}
        />
      )}
      {stage?.name === "tables" && <NativeTargetPicker />}
      {stage?.purpose} {stage?.skipped && <strong>It is skipped, so this is the IR before it. </strong>}
      {stage?.unchanged && <strong>It changed nothing here. </strong>}
      {diff.value && previous && mainSide.baseline.value && (
        <DiffSummary side={mainSide} against={previous.title ?? previous.name} />
      )}
      {diff.value && previous && !mainSide.baseline.value && "Comparing…"}
      {diff.value && !previous && stage && <strong>No earlier stage is in this language, so there is no diff.</strong>}
    </p>
  );
}

/** The unwinder's table for the function on display, decoded. */
export function CallSites({ side }: { side: Side }): JSX.Element | null {
  const table = side.shown.value?.reply.callSites?.find((each) => each.function === side.func.value?.name);
  if (!table) return null;
  const place = (label: string, line: number | undefined): JSX.Element => (
    <button
      type="button"
      class="link"
      onClick={() => select({ kind: "text", function: table.function, any: [`${label}:`] })}
    >
      <code>{label}</code>
      {line ? ` line ${line}` : ""}
    </button>
  );
  return (
    <details class="call-sites" open>
      <summary>Call-site table of @{table.function}</summary>
      <table>
        <thead>
          <tr>
            <th>A throw from</th>
            <th>up to</th>
            <th>lands at</th>
            <th>for a</th>
          </tr>
        </thead>
        <tbody>
          {table.sites.map((site) => (
            <tr key={site.begin}>
              <td>{place(site.begin, site.line)}</td>
              <td>{place(site.end, undefined)}</td>
              <td>{site.pad ? place(site.pad, site.padLine) : "the caller"}</td>
              <td>{site.pad && (site.catches ? "catch" : "cleanup")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </details>
  );
}

/** Whether the stage on display comes after the one at which a spot was selected. */
function isLaterThan(spot: Spot): boolean {
  const names = mainSide.stages.value.map(({ name }) => name);
  const from = "key" in spot && spot.key ? stageOfKey(spot.key) : "";
  const here = mainSide.shown.value?.reply.stage ?? "";
  return names.indexOf(here) > names.indexOf(from) && !(isProduct(here) && isProduct(from));
}

function SymbolMeaning({ name, doc, hasSource }: KnownSymbol): JSX.Element {
  const open = (): void => {
    symbolBeingRead.value = name;
  };
  return (
    <>
      {hasSource ? (
        <button type="button" class="link" title="Read its source" onClick={open}>
          <code>{name}</code>
        </button>
      ) : (
        <code>{name}</code>
      )}{" "}
      {doc.replaceAll("`", "")}
    </>
  );
}

/** What a tooltip would say about the selection, for those who use the keyboard or a touch screen. */
function Meaning(): JSX.Element {
  const [listing, spot] = [mainSide.listing.value, selection.value];
  const lines = listing ? linesOf(spot, listing).map((index) => listing.lines[index]) : [];
  const held = spot?.kind === "line" ? (lines.find((line) => line.text === spot.text) ?? lines[0]) : undefined;
  const op = held?.op;
  const symbol = held && listing?.language !== "ir" ? symbolOn(held) : undefined;
  const explanation = listing && op ? explainOpcode(op, listing.language) : undefined;
  const value = spot?.kind === "value" && listing && nameIn(spot, listing)?.name;
  let text: ComponentChildren = <>Point at a line to see its counterparts, or click to hold them.</>;
  if (symbol) text = <SymbolMeaning {...symbol} />;
  else if (explanation)
    text = (
      <>
        <code>{op}</code> {explanation.text}
      </>
    );
  else if (spot && listing && lines.length === 0) text = whyAbsent(spot, listing, isLaterThan(spot));
  else if (value)
    text = (
      <>
        <code>{value}</code> is on {lines.length} lines: boxed where defined, underlined where used.
      </>
    );
  else if (spot && listing)
    text = <>{lines.length === 1 ? "1 line matches" : `${lines.length} lines match`} the selection at this stage.</>;
  return (
    <p class="meaning" role="status">
      {text}
    </p>
  );
}

export function ListingPane(): JSX.Element {
  const shown = mainSide.shown.value;
  const tools = (
    <>
      <StagePicker />
      <span class="spacer" />
      {shown && hasDetails(shown.reply.stage) && (
        <Toggle
          state={details}
          hint={
            shown.listing.language === "asm"
              ? "Show the .cfi directives"
              : shown.reply.machine
                ? "Show the module's types, globals and declarations"
                : "Show the lines that keep the depth, the roots and the source line"
          }
        >
          {shown.listing.language === "asm" ? "CFI" : "Unfold"}
        </Toggle>
      )}
      <Toggle state={diff} hint="Show what this pass changed (D)">
        Diff
      </Toggle>
      {shown && (
        <Menu label="More listing actions" icon="more">
          <Button onClick={() => attempt(fileOf(shown).then(copy))}>Copy</Button>
          <Button onClick={() => attempt(save(shown))}>Download</Button>
          <Button onClick={() => attempt(edit(shown))}>
            {shown.listing.language === "ir" ? "Edit this IR and compile it" : "Edit this LLVM IR"}
          </Button>
        </Menu>
      )}
    </>
  );
  return (
    <Pane name="ir" title="IR" label="IR after the chosen pass" tools={tools} side={mainSide}>
      <Staleness side={mainSide} />
      <Purpose />
      <Failure side={mainSide} />
      <ListingView side={mainSide} label="Listing" />
      <CallSites side={mainSide} />
      <Meaning />
    </Pane>
  );
}
