/** The SVG for a laid-out scene. */

import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { blame } from "../listing/paint.ts";
import { tokenize } from "../listing/tokens.ts";
import type { Row } from "../model/diff.ts";
import { mainSide, type Side } from "../model/side.ts";
import { span } from "../model/spot.ts";
import { currentStep, edgesTaken } from "../model/trace.ts";
import type { EdgeKind } from "../server/types.ts";
import { classes } from "../ui/controls.tsx";
import { type Layout, PADDING, type Rect, ROW_HEIGHT, type Route, TITLE_HEIGHT } from "./layout.ts";
import { type Arrow, type Box, edgeKey, labelOf, type Scene, textOf, titleOf } from "./scene.ts";

/** Each kind has its own arrowhead and line as well as its own colour. */
const ARROWHEADS: Record<EdgeKind, string> = {
  normal: "M1 1.5L10 5L1 8.5Z",
  unwind: "M1.5 1.2L9.5 5L1.5 8.8Z",
  cleanup: "M-1 5L4.5 0.5L10 5L4.5 9.5Z",
  resume: "M3 5a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  guard: "M3.5 1.8H10V8.2H3.5Z",
};

export const EDGE_KINDS = Object.keys(ARROWHEADS) as EdgeKind[];

/** The arrowheads, which every graph and legend on the page refers to. */
export function Arrowheads(): JSX.Element {
  return (
    <svg class="definitions" aria-hidden="true">
      {EDGE_KINDS.map((kind) => (
        <marker
          key={kind}
          id={`head-${kind}`}
          class={`head ${kind}`}
          markerWidth="11"
          markerHeight="10"
          refX="9.5"
          refY="5"
          orient="auto"
          markerUnits="userSpaceOnUse"
        >
          <path d={ARROWHEADS[kind]} />
        </marker>
      ))}
    </svg>
  );
}

function RowText({ row, scene, y }: { row: Row; scene: Scene; y: number }): JSX.Element {
  const tokens = tokenize({ ...row.line, text: textOf(row, scene) }, scene.listing.language);
  return (
    <text x={PADDING} y={y + 12}>
      {tokens.map((token) =>
        token.kind === "plain" ? (
          token.text
        ) : (
          <tspan key={token.from} class={`t-${token.kind}`}>
            {token.text}
          </tspan>
        ),
      )}
    </text>
  );
}

interface BlockProps {
  side: Side;
  scene: Scene;
  box: Box;
  rect: Rect;
}

function Block({ side, scene, box, rect }: BlockProps): JSX.Element {
  // One string, so that a block is drawn again only when its own lines change.
  const lit = useComputed(() => {
    if (side.listing.value !== scene.listing) return "";
    const current = side === mainSide ? currentStep.value?.at : undefined;
    const state = (index: number): string =>
      classes(
        side.hovered.value.has(index) && "hovered",
        side.selected.value.has(index) && "selected",
        index === current && "current",
      );
    return span(box).map(state).join(",");
  }).value;
  const states = lit.split(",");
  const findings = scene.listing.findings?.filter((finding) => finding.function === scene.function) ?? [];
  const blamed = span(box).some((index) => blame(scene.listing, index));
  const name = classes(
    "node",
    box.change,
    box.unreachable && "unreachable",
    box.general && "general",
    ...["hovered", "selected", "current"].filter((state) => lit.includes(state)),
    (box.foreign || blamed || findings.some((finding) => finding.block === box.name)) && "blamed",
  );
  return (
    <g class={name} data-block={box.name} transform={`translate(${rect.x} ${rect.y})`}>
      <rect class="body" width={rect.width} height={rect.height} rx="5" />
      <rect class="heading" x="1" y="1" width={rect.width - 2} height={TITLE_HEIGHT - 2} rx="4" />
      <text class="name" x={PADDING} y="14.5">
        {titleOf(box)}
      </text>
      {box.rows.map((row, n) => {
        const y = TITLE_HEIGHT + 2 + n * ROW_HEIGHT;
        const what = blame(scene.listing, row.index);
        return (
          <g
            key={n}
            class={classes("row", row.change, states[row.index - box.start], what && `blamed-${what}`)}
            data-line={row.index}
          >
            <title>{row.line.text.trim()}</title>
            <rect x="1" y={y} width={rect.width - 2} height={ROW_HEIGHT} />
            <RowText row={row} scene={scene} y={y} />
          </g>
        );
      })}
      <rect class="outline" width={rect.width} height={rect.height} rx="5" />
      {lit.includes("current") && (
        <text class="note" x="-4" y="15">
          ▶
        </text>
      )}
      {box.note && (
        <text class="note" x={rect.width - PADDING} y="14.5">
          {box.note}
        </text>
      )}
    </g>
  );
}

function Link({
  arrow,
  route,
  taken,
  onPath,
}: {
  arrow: Arrow;
  route: Route;
  taken: boolean;
  onPath: boolean;
}): JSX.Element {
  const label = [onPath && "!", taken && "▶", labelOf(arrow)].filter(Boolean).join(" ");
  return (
    <g
      class={classes("edge", arrow.kind, arrow.change, taken && "taken", onPath && "on-path")}
      data-from={arrow.from}
      data-to={arrow.to}
    >
      <title>{`${arrow.kind} edge from ${arrow.from} to ${arrow.to}`}</title>
      {(taken || onPath || arrow.change === "added") && <path class="glow" d={route.path} />}
      <path class="reach" d={route.path} />
      <path class="line" d={route.path} marker-end={`url(#head-${arrow.kind})`} />
      {route.stub && (
        <text class="stub" x={route.stub[0]} y={route.stub[1] + 4}>
          {arrow.to}
        </text>
      )}
      {label && route.label && (
        <text x={route.label[0]} y={route.label[1] + 4}>
          {label}
        </text>
      )}
    </g>
  );
}

function Links({ side, layout }: { side: Side; layout: Layout }): JSX.Element {
  const { scene } = layout;
  const stepping = side === mainSide && side.func.value?.name === scene.function;
  const taken = new Set(stepping ? edgesTaken.value.map(edgeKey) : []);
  const paths =
    scene.listing.findings?.flatMap((finding) =>
      finding.function === scene.function && finding.path ? [finding.path] : [],
    ) ?? [];
  return (
    <g>
      {scene.arrows.map((arrow, n) => {
        const route = layout.arrows[n];
        const onPath = paths
          .slice(0, 1)
          .some((path) => path.some((name, at) => name === arrow.from && path[at + 1] === arrow.to));
        return route && <Link key={n} arrow={arrow} route={route} taken={taken.has(edgeKey(arrow))} onPath={onPath} />;
      })}
    </g>
  );
}

let drawings = 0;

export function Drawing({ side, layout }: { side: Side; layout: Layout }): JSX.Element {
  // A block's computed state is made once, so each layout gets blocks of its own.
  return (
    <g key={drawings++}>
      {layout.regions.map((rect, n) => rect && <rect key={n} class="region" rx="8" {...rect} />)}
      <Links side={side} layout={layout} />
      {layout.scene.boxes.map((box, n) => (
        <Block key={box.name} side={side} scene={layout.scene} box={box} rect={layout.boxes[n]} />
      ))}
    </g>
  );
}
