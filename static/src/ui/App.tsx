/** Arranges the panes for the room that there is. */

import type { ComponentChildren, JSX } from "preact";
import { Dock } from "../dock/Dock.tsx";
import { Arrowheads } from "../graph/Drawing.tsx";
import { GraphPane } from "../graph/GraphPane.tsx";
import { AnswersDialog } from "../lessons/AnswersDialog.tsx";
import { Guide } from "../lessons/Guide.tsx";
import { LessonsDialog } from "../lessons/LessonsDialog.tsx";
import { presenting, stepRead } from "../lessons/reading.ts";
import { panesFor } from "../lessons/steps.ts";
import { Writer, writing } from "../lessons/Writer.tsx";
import { ShareDialog } from "../links/ShareDialog.tsx";
import { Caption, VisitBar } from "../links/VisitBar.tsx";
import { ListingPane } from "../listing/ListingPane.tsx";
import { compare, enlarged, type PaneName, pane, sizes } from "../model/state.ts";
import { SourcePane } from "../source/SourcePane.tsx";
import { ComparePane } from "./Compare.tsx";
import { type Choice, classes, Tabs } from "./controls.tsx";
import { Header } from "./Header.tsx";
import { HelpDialog } from "./keys.tsx";
import { Notices } from "./Notices.tsx";
import { Splitter } from "./Pane.tsx";
import { PassesPane } from "./Passes.tsx";
import { PassSourceDialog, passBeingRead, SymbolSourceDialog, symbolBeingRead } from "./PassSource.tsx";
import { dialog, embedded, room } from "./viewport.ts";

const PANE_TABS: Choice<PaneName>[] = [
  { value: "source", text: "Source" },
  { value: "passes", text: "Passes" },
  { value: "ir", text: "IR" },
  { value: "graph", text: "CFG" },
  { value: "dock", text: "Run" },
];

function OnePane({ name }: { name: PaneName }): JSX.Element {
  if (name === "source") return <SourcePane />;
  if (name === "passes") return <PassesPane />;
  if (name === "dock") return <Dock />;
  if (compare.value) return <ComparePane />;
  return name === "ir" ? <ListingPane /> : <GraphPane alone />;
}

function Part({ share, down, children }: { share?: number; down?: boolean; children: ComponentChildren }): JSX.Element {
  return (
    <div class={classes("part", down && "down")} style={{ flex: share ? `0 1 ${share}%` : undefined }}>
      {children}
    </div>
  );
}

function TabbedPanes({ tabs, otherwise }: { tabs: Choice<PaneName>[]; otherwise: PaneName }): JSX.Element {
  const name = tabs.some((tab) => tab.value === pane.value) ? pane.value : otherwise;
  // On a phone the output stays in view below the source, and the stepper below what it moves through.
  return (
    <Part down>
      <div class="part down" id="shown-pane" role="tabpanel" aria-label="The chosen pane">
        <OnePane name={name} />
        {room.value === "single" && name !== "dock" && name !== "passes" && <Dock brief={name} />}
      </div>
      <nav class="pane-tabs" aria-label="Panes">
        <Tabs
          label="Panes"
          panel="shown-pane"
          value={name}
          choices={tabs}
          onChange={(next) => {
            pane.value = next;
          }}
        />
      </nav>
    </Part>
  );
}

function Stages(): JSX.Element {
  if (room.value === "double") return <TabbedPanes tabs={PANE_TABS.slice(1, 4)} otherwise="graph" />;
  if (compare.value) return <ComparePane />;
  return (
    <Part>
      <Part share={sizes.value.ir}>
        <ListingPane />
      </Part>
      <Splitter size="ir" label="Width of the IR" />
      <GraphPane alone={false} />
    </Part>
  );
}

function Workspace(): JSX.Element {
  if (room.value === "single") return <TabbedPanes tabs={PANE_TABS} otherwise="source" />;
  if (enlarged.value && pane.value !== "passes") return <OnePane name={pane.value} />;
  // IR that is being written needs more width than the source usually has.
  if (stepRead.value && (presenting.value || stepRead.value.question?.kind === "lowering"))
    return (
      <>
        {panesFor(stepRead.value).map((name) => (
          <OnePane key={name} name={name} />
        ))}
      </>
    );
  return (
    <>
      <Part down share={sizes.value.source}>
        <Part share={sizes.value.editor}>
          <SourcePane />
          {room.value === "full" && <PassesPane />}
        </Part>
        <Splitter size="editor" label="Height of the source" />
        <Dock />
      </Part>
      <Splitter size="source" label="Width of the source" />
      <Stages />
    </>
  );
}

export function App(): JSX.Element {
  return (
    <div class={classes("app", room.value, presenting.value && "presenting")}>
      {!presenting.value && <Header />}
      <Notices />
      {!embedded && <VisitBar />}
      <Caption />
      {writing.value && !presenting.value && <Writer />}
      <Guide />
      <main class="part">
        <Workspace />
      </main>
      {dialog.value === "lessons" && <LessonsDialog />}
      {dialog.value === "answers" && <AnswersDialog />}
      {dialog.value === "share" && <ShareDialog />}
      {dialog.value === "help" && <HelpDialog />}
      {passBeingRead.value && <PassSourceDialog name={passBeingRead.value} />}
      {symbolBeingRead.value && <SymbolSourceDialog name={symbolBeingRead.value} />}
      <Arrowheads />
    </div>
  );
}
