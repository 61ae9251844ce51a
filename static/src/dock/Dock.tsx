import type { JSX } from "preact";
import { BrowserOutput } from "../browser/BrowserOutput.tsx";
import { Cost } from "../cost/Cost.tsx";
import { type DockTab, dockTab, engine, language, type PaneName } from "../model/state.ts";
import { type Choice, Tabs } from "../ui/controls.tsx";
import { Pane } from "../ui/Pane.tsx";
import { embedded } from "../ui/viewport.ts";
import { Unwinder } from "../unwinder/Unwinder.tsx";
import { Build } from "./Build.tsx";
import { Check } from "./Check.tsx";
import { EnginePicker, Output } from "./Output.tsx";
import { StepControls, Stepper } from "./Stepper.tsx";

const TABS: Choice<DockTab>[] = [
  { value: "output", text: "Output" },
  { value: "step", text: "Step", hint: "Step forwards and backwards through a run of this stage" },
  { value: "unwinder", text: "Unwinder", hint: "Follow each throw of a real native run, frame by frame" },
  { value: "cost", text: "Cost", hint: "Measure what each strategy costs" },
  { value: "check", text: "Check", hint: "Look for a compiler bug, and reduce the program that shows it" },
  { value: "build", text: "Build", hint: "Download executables, and see the commands that made them" },
];

function AnyOutput(): JSX.Element {
  return engine.value === "browser" ? <BrowserOutput /> : <Output />;
}

const PANELS = { output: AnyOutput, step: Stepper, unwinder: Unwinder, cost: Cost, check: Check, build: Build };

/** The pane about running. With `brief`, it is only the part that helps under that pane on a phone. */
export function Dock({ brief }: { brief?: PaneName }): JSX.Element | null {
  if (brief && dockTab.value === "step")
    return (
      <div class="brief">
        <StepControls />
      </div>
    );
  if (brief)
    return brief === "source" ? (
      <div class="brief">
        <AnyOutput />
      </div>
    ) : null;
  const Panel = PANELS[dockTab.value];
  // The stepper and the costs are those of Unwind's own IR and strategies.
  const applies = ({ value }: Choice<DockTab>): boolean =>
    !language.value || !["step", "cost"].includes(value) || value === dockTab.value;
  const tools = (
    <>
      <Tabs
        label="Running"
        panel="dock-panel"
        value={dockTab.value}
        choices={
          embedded ? TABS.filter((tab) => ["output", "step", dockTab.value].includes(tab.value)) : TABS.filter(applies)
        }
        onChange={(tab) => {
          dockTab.value = tab;
        }}
      />
      <span class="spacer" />
      {dockTab.value === "output" && <EnginePicker />}
    </>
  );
  return (
    <Pane name="dock" label="Running" tools={tools}>
      <div
        class="part down"
        id="dock-panel"
        role="tabpanel"
        aria-label={TABS.find((tab) => tab.value === dockTab.value)?.text}
      >
        <Panel />
      </div>
    </Pane>
  );
}
