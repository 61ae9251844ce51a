import { effect, useComputed, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { hoverOver, select } from "../model/actions.ts";
import { mainSide, type Side } from "../model/side.ts";
import { anchor, type Spot, span, spotOfLine } from "../model/spot.ts";
import { dominators, namesOnly } from "../model/state.ts";
import { currentStep } from "../model/trace.ts";
import { messageOf } from "../server/call.ts";
import { Button } from "../ui/controls.tsx";
import { Camera, readableWidth } from "./camera.ts";
import { Drawing, EDGE_KINDS } from "./Drawing.tsx";
import { type Layout, layOutWithin } from "./layout.ts";
import { MOST_DETAILED_BLOCKS, sceneOf } from "./scene.ts";

const PAN_STEP = 60;
const ZOOM_STEP = 1.25;

function spotUnder(layout: Layout | undefined, event: Event): Spot | undefined {
  if (!layout || !(event.target instanceof Element)) return undefined;
  const index = Number(event.target.closest<SVGElement>("[data-line]")?.dataset.line ?? -1);
  if (index >= 0) return spotOfLine(layout.scene.listing, index);
  // An edge stands for the block that it leads to.
  const { dataset } = event.target.closest<SVGElement>("[data-block], [data-to]") ?? {};
  const block = dataset?.block ?? dataset?.to;
  const { function: name, listing } = layout.scene;
  return block === undefined ? undefined : anchor({ kind: "block", function: name, block }, listing);
}

/** The index of the box that deserves to be in view: the stepper's, the verifier's, or the selected one. */
function boxOfInterest(side: Side, layout: Layout): number {
  const { boxes, listing } = layout.scene;
  if (listing !== side.listing.value) return -1;
  const holding = (index: number | undefined): number =>
    boxes.findIndex((box) => index !== undefined && index >= box.start && index < box.end);
  const candidates = [
    holding(side === mainSide ? currentStep.value?.at : undefined),
    boxes.findIndex((box) => span(box).some((index) => side.selected.value.has(index))),
    holding(side.finding.value?.use),
  ];
  return candidates.find((index) => index >= 0) ?? -1;
}

/** Moves the camera for a new layout, so that the visitor does not lose their place. */
function reframe(camera: Camera, side: Side, old: Layout | undefined, next: Layout): void {
  const sameFunction = old?.scene.function === next.scene.function;
  if (!old || !sameFunction || !camera.moved) {
    camera.fit(next, true);
    return;
  }
  const { x, y, scale } = camera.view.peek();
  const offCentre = (n: number): number =>
    Math.hypot(x + old.boxes[n].x * scale - camera.width / 2, y + old.boxes[n].y * scale - camera.height / 2);
  const names = next.scene.boxes.map((box) => box.name);
  const chosen = names[boxOfInterest(side, next)];
  const [steady] = old.scene.boxes
    .map((box, n) => ({ n, at: names.indexOf(box.name), distance: box.name === chosen ? -1 : offCentre(n) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.distance - b.distance);
  if (steady) camera.follow(old.boxes[steady.n], next.boxes[steady.at]);
  else camera.fit(next, true);
}

export function GraphView({ side }: { side: Side }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const camera = useMemo(() => new Camera(), []);
  const layout = useSignal<Layout>();
  const status = useSignal("");

  useSignalEffect(() => {
    const [listing, func, baseline] = [side.listing.value, side.func.value, side.baseline.value];
    if (!listing || !func) return;
    if (func.graph.nodes.length === 0) {
      layout.value = undefined;
      status.value = "This stage has no graph. The assembly has one.";
      return;
    }
    const diff = baseline && { rows: side.rows.value, baseline };
    const scene = sceneOf(listing, func, { dominators: dominators.value, namesOnly: namesOnly.value, diff });
    const controller = new AbortController();
    const slow = setTimeout(() => {
      status.value = `Laying out ${scene.boxes.length} blocks…`;
    }, 300);
    const finish = (message: string, next?: Layout): void => {
      clearTimeout(slow);
      if (controller.signal.aborted) return;
      if (next) reframe(camera, side, layout.peek(), next);
      layout.value = next;
      status.value = message;
    };
    const note =
      func.graph.nodes.length > MOST_DETAILED_BLOCKS
        ? `${func.graph.nodes.length} blocks, so only their names are drawn.`
        : "";
    layOutWithin(scene, readableWidth(frame.current?.clientWidth ?? 0), controller.signal).then(
      (next) => finish(note, next),
      (error) => finish(`This graph could not be laid out. ${messageOf(error)}`),
    );
    return () => {
      clearTimeout(slow);
      controller.abort();
    };
  });

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const showInterest = (): void => {
      const box = layout.value?.boxes[boxOfInterest(side, layout.value)];
      if (box && layout.value) camera.reveal(box, layout.value);
    };
    const observer = new ResizeObserver(() => {
      camera.width = element.clientWidth;
      camera.height = element.clientHeight;
      camera.magnification = element.closest(".presenting") ? 1.5 : 1;
      if (layout.value && !camera.moved) camera.fit(layout.value, true);
      showInterest();
    });
    observer.observe(element);
    const stops = [camera.attach(element), effect(showInterest), () => observer.disconnect()];
    return () => {
      for (const stop of stops) stop();
    };
  }, []);

  const fit = (): void => {
    if (layout.value) camera.fit(layout.value);
  };
  const walkBlocks = (by: number): void => {
    if (!layout.value) return;
    const { boxes, function: name } = layout.value.scene;
    const at = boxes.findIndex((box) => span(box).some((index) => side.selected.value.has(index)));
    const box = boxes[Math.max(0, Math.min(boxes.length - 1, at + by))];
    select({ kind: "block", function: name, block: box.name });
  };
  const keys: Record<string, () => void> = {
    ArrowLeft: () => camera.pan(PAN_STEP, 0),
    ArrowRight: () => camera.pan(-PAN_STEP, 0),
    ArrowUp: () => camera.pan(0, PAN_STEP),
    ArrowDown: () => camera.pan(0, -PAN_STEP),
    "+": () => camera.zoom(ZOOM_STEP),
    "=": () => camera.zoom(ZOOM_STEP),
    "-": () => camera.zoom(1 / ZOOM_STEP),
    "0": fit,
    n: () => walkBlocks(1),
    p: () => walkBlocks(-1),
  };
  const transform = useComputed(() => {
    const { x, y, scale } = camera.view.value;
    return `translate(${x} ${y}) scale(${scale})`;
  });
  const drawing = useMemo(() => layout.value && <Drawing side={side} layout={layout.value} />, [layout.value]);
  const scene = layout.value?.scene;

  return (
    <div class="graph">
      <div
        ref={frame}
        class="graph-frame"
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that pan, zoom and walk the blocks
        tabIndex={0}
        aria-label="Graph. Arrow keys pan, plus and minus zoom, 0 fits, N and P select the next and previous block."
        onKeyDown={(event) => {
          const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
          if (!Object.hasOwn(keys, key) || event.ctrlKey || event.metaKey || event.altKey) return;
          event.preventDefault();
          keys[key]();
        }}
        onPointerOver={(event) => hoverOver(spotUnder(layout.value, event))}
        onPointerLeave={() => hoverOver(undefined)}
        onClick={(event) => event.target !== frame.current && select(spotUnder(layout.value, event))}
      >
        <svg
          role="img"
          aria-label={
            scene ? `${scene.function}: ${scene.boxes.length} blocks and ${scene.arrows.length} edges` : "No graph yet"
          }
        >
          <g class="camera" transform={transform}>
            {drawing}
          </g>
        </svg>
      </div>
      {status.value && (
        <p class="graph-status" role="status">
          {status.value}
        </p>
      )}
      <div class="graph-foot">
        {dominators.value ? (
          <p class="legend">Each block hangs from its immediate dominator.</p>
        ) : (
          <Legend hasGuards={side.func.value?.graph.edges.some(({ kind }) => kind === "guard") ?? false} />
        )}
        <div class="group">
          <Button icon="minus" label="Zoom out" onClick={keys["-"]} />
          <Button icon="plus" label="Zoom in" onClick={keys["+"]} />
          <Button hint="Show the whole graph" onClick={fit}>
            Fit
          </Button>
        </div>
      </div>
    </div>
  );
}

function Legend({ hasGuards }: { hasGuards: boolean }): JSX.Element {
  return (
    <ul class="legend" aria-label="Kinds of edge">
      {EDGE_KINDS.filter((kind) => kind !== "guard" || hasGuards).map((kind) => (
        <li key={kind}>
          <svg class={`sample ${kind}`} width="26" height="10" aria-hidden="true">
            <path class="line" d="M0 5H25" marker-end={`url(#head-${kind})`} />
          </svg>
          {kind}
        </li>
      ))}
    </ul>
  );
}
