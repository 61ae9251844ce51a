import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { chooseFile } from "../links/files.ts";
import { currentRepro, fragmentOf } from "../links/repro.ts";
import { openFile } from "../links/session.ts";
import { toggleCompare } from "../model/actions.ts";
import { mainSide } from "../model/side.ts";
import { compare, options, pane } from "../model/state.ts";
import { asset } from "../site/where.ts";
import { Button, classes } from "./controls.tsx";
import { attempt } from "./Notices.tsx";
import { OptionControls } from "./Options.tsx";
import { dark, dialog, embedded, room, toggleTheme } from "./viewport.ts";

export function Header(): JSX.Element {
  const showOptions = useSignal(false);
  const narrow = room.value === "single";
  const show = (name: typeof dialog.value) => (): void => {
    dialog.value = name;
  };
  const onCompare = (): void => {
    toggleCompare();
    if (narrow) pane.value = "ir";
  };
  const choices = (
    <OptionControls
      of={mainSide}
      onChange={(next) => {
        options.value = next;
      }}
    />
  );
  const extras = !embedded && (
    <>
      <Button pressed={compare.value !== undefined} hint="Compare two option sets side by side" onClick={onCompare}>
        Compare
      </Button>
      <Button
        hint="Open a .ts, .js, .uir, .ll, .c or .cpp file, a repro or a lesson"
        onClick={() => attempt(chooseFile().then(openFile))}
      >
        Open…
      </Button>
      <Button icon="theme" label={dark.value ? "Use the light theme" : "Use the dark theme"} onClick={toggleTheme} />
      <Button icon="help" label="Help and keys" onClick={show("help")} />
    </>
  );
  return (
    <header class={classes("header", embedded && "embedded")}>
      <h1>
        <img src={asset("icon.svg")} alt="" width="24" height="24" />
        Unwind
      </h1>
      {!embedded && (
        <Button hint="Guided lessons, and a gallery of real compiler bugs" onClick={show("lessons")}>
          Lessons
        </Button>
      )}
      {!narrow && choices}
      <span class="spacer" />
      {narrow ? (
        <Button
          expanded={showOptions.value}
          onClick={() => {
            showOptions.value = !showOptions.value;
          }}
        >
          Options
        </Button>
      ) : (
        extras
      )}
      {embedded ? (
        <a class="button" href={`/${fragmentOf(currentRepro())}`} target="_blank" rel="noopener">
          Open in Unwind
        </a>
      ) : (
        <Button primary onClick={show("share")}>
          Share
        </Button>
      )}
      {narrow && showOptions.value && (
        <div class="header-more">
          {choices}
          {extras}
        </div>
      )}
    </header>
  );
}
