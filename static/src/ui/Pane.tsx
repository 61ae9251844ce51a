import { batch, useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Side } from "../model/side.ts";
import { enlarged, type PaneName, pane, type Sizes, SMALLEST_SHARE, sizes } from "../model/state.ts";
import { isSite } from "../site/where.ts";
import { Button, classes } from "./controls.tsx";
import { room } from "./viewport.ts";

interface PaneProps {
  name: PaneName;
  label: string;
  title?: string;
  tools?: ComponentChildren;
  /** The compile that it shows, if it shows one. */
  side?: Side;
  children: ComponentChildren;
}

export function Pane({ name, label, title, tools, side, children }: PaneProps): JSX.Element {
  const toggleSize = (): void =>
    batch(() => {
      pane.value = name;
      enlarged.value = !enlarged.value;
    });
  return (
    <section
      class={classes("pane", `pane-${name}`, side?.trouble.value && "stale")}
      aria-label={label}
      aria-busy={side?.view.pending.value}
    >
      <div class="bar">
        {title && <h2>{title}</h2>}
        {tools}
        {name !== "passes" && room.value !== "single" && (
          <Button
            icon={enlarged.value ? "shrink" : "enlarge"}
            label={enlarged.value ? "Show all panes" : `Enlarge: ${label}`}
            onClick={toggleSize}
          />
        )}
      </div>
      {children}
    </section>
  );
}

const PATIENCE_MS = 3000;

/** Explains a wait, once it has gone on for a while. */
export function Patience(): JSX.Element | null {
  const long = useSignal(false);
  useEffect(() => {
    const timer = setTimeout(() => {
      long.value = true;
    }, PATIENCE_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!long.value || isSite) return null;
  return (
    <p class="patience" role="status">
      Still working. The first use of each target and strategy also builds its runtime, once.
    </p>
  );
}

/** Marks a view that is not of the program as it now stands. */
export function Staleness({ side }: { side: Side }): JSX.Element | null {
  const trouble = side.trouble.value;
  if (!trouble) return side.view.pending.value ? <Patience /> : null;
  return (
    <p class="staleness" role="status">
      {side.shown.value ? (
        <>
          <strong>Stale.</strong> {trouble} This is the last good view.
        </>
      ) : (
        trouble
      )}
    </p>
  );
}

const KEY_STEP = 3;

/** The handle between two panes. It sets the first one's share of their parent. */
export function Splitter({ size, label }: { size: keyof Sizes; label: string }): JSX.Element {
  const across = size === "editor";
  const resize = (share: number): void => {
    sizes.value = {
      ...sizes.value,
      [size]: Math.round(Math.max(SMALLEST_SHARE, Math.min(100 - SMALLEST_SHARE, share)) * 10) / 10,
    };
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: an hr cannot hold a value or take the focus
    <div
      class={classes("splitter", across && "across")}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={across ? "horizontal" : "vertical"}
      aria-valuenow={Math.round(sizes.value[size])}
      aria-valuemin={SMALLEST_SHARE}
      aria-valuemax={100 - SMALLEST_SHARE}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        const box = event.currentTarget.parentElement?.getBoundingClientRect();
        if (!box || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
        resize(100 * (across ? (event.clientY - box.top) / box.height : (event.clientX - box.left) / box.width));
      }}
      onKeyDown={(event) => {
        const direction = (across ? ["ArrowUp", "ArrowDown"] : ["ArrowLeft", "ArrowRight"]).indexOf(event.key);
        if (direction < 0) return;
        event.preventDefault();
        resize(sizes.value[size] + (direction === 0 ? -KEY_STEP : KEY_STEP));
      }}
    />
  );
}
