import type { JSX } from "preact";
import { download } from "../links/files.ts";
import { chooseFunction } from "../model/actions.ts";
import { mainSide, type Side } from "../model/side.ts";
import { dominators, namesOnly } from "../model/state.ts";
import { call } from "../server/call.ts";
import type { ViewReply } from "../server/types.ts";
import { Button, Menu, Select, Toggle } from "../ui/controls.tsx";
import { attempt } from "../ui/Notices.tsx";
import { Pane, Staleness } from "../ui/Pane.tsx";
import { StagePicker } from "../ui/Passes.tsx";
import { GraphView } from "./GraphView.tsx";
import { graphviz } from "./graphviz.ts";

/** Saves the graph as `unwind ir --emit dot` writes it, or as Graphviz draws that. */
async function exportGraph(format: "svg" | "dot"): Promise<void> {
  const [shown, func] = [mainSide.shown.value, mainSide.func.value];
  if (!shown || !func) return;
  const graph = dominators.value ? "dominators" : "cfg";
  const { dot, message } = await call<ViewReply>("/view", {
    ...shown.request,
    stage: shown.reply.stage,
    graph,
    function: func.name,
  });
  if (!dot) throw new Error(message ?? "There is no graph to export.");
  const name = `${func.name}.${shown.reply.stage.replaceAll("/", "-")}.${graph}.${format}`;
  download(name, format === "svg" ? await graphviz({ dot, format }) : dot);
}

export function FunctionPicker({ side }: { side: Side }): JSX.Element {
  // The listing of one of LLVM's passes has only the function that it changed.
  const others = side.stage.value?.function
    ? side.backend.latest.value?.reply.stages.flatMap((stage) => stage.function ?? [])
    : [];
  const names = new Set([...(others ?? []), ...(side.listing.value?.functions.map(({ name }) => name) ?? [])]);
  const listing = side.listing.value;
  // Names such as @fn and @main.fn.2 say little without their line.
  const lines = new Map(
    listing?.functions.map(({ name, start, end }) => [
      name,
      listing.lines.slice(start, end).find(({ pos }) => pos)?.pos?.[0],
    ]),
  );
  const choices = [...names].map((name) => {
    const line = name === "module" ? undefined : lines.get(name);
    return { value: name, text: line ? `@${name}, line ${line}` : `@${name}` };
  });
  return (
    <Select label="Function" code value={side.func.value?.name ?? ""} choices={choices} onChange={chooseFunction} />
  );
}

export function GraphPane({ alone }: { alone: boolean }): JSX.Element {
  const tools = (
    <>
      {alone && <StagePicker />}
      <FunctionPicker side={mainSide} />
      <span class="spacer" />
      <Toggle state={dominators} hint="Show the dominator tree">
        Dominators
      </Toggle>
      <Menu label="More graph actions" icon="more">
        <Toggle state={namesOnly}>Block names only</Toggle>
        <Button onClick={() => attempt(exportGraph("svg"))}>Export SVG</Button>
        <Button onClick={() => attempt(exportGraph("dot"))}>Export DOT</Button>
      </Menu>
    </>
  );
  return (
    <Pane name="graph" title="CFG" label="Control-flow graph" tools={tools} side={mainSide}>
      <Staleness side={mainSide} />
      <GraphView side={mainSide} />
    </Pane>
  );
}
