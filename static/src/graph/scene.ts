/** What the graph pane draws, before it has been laid out. */

import { blame } from "../listing/paint.ts";
import type { Row } from "../model/diff.ts";
import { span } from "../model/spot.ts";
import type { Edge, Func, Graph, GraphNode, Listing } from "../server/types.ts";

export interface Box {
  name: string;
  region?: number;
  /** Its instructions. One with no index stands for those that were left out. */
  rows: Row[];
  /** The lines of the listing that it stands for. */
  start: number;
  end: number;
  change?: "added" | "removed" | "changed";
  foreign?: boolean;
  unreachable?: boolean;
  /** It runs only after a guard has failed. */
  general?: boolean;
  /** What stands beside its name. */
  note?: string;
}

export interface Arrow extends Edge {
  change?: "added" | "removed";
}

export interface Scene {
  function: string;
  listing: Listing;
  boxes: Box[];
  arrows: Arrow[];
  regions: NonNullable<Graph["regions"]>;
  /** The most characters of an instruction that are drawn. */
  columns: number;
}

export interface SceneChoices {
  dominators: boolean;
  namesOnly: boolean;
  /** The rows of a diff, and the listing that they were compared with. */
  diff?: { rows: Row[]; baseline: Listing };
}

/** Past this many blocks, only their names are drawn. */
export const MOST_DETAILED_BLOCKS = 120;
const MOST_ROWS = 24;
const MOST_COLUMNS = 40;

export const edgeKey = (edge: Edge): string => `${edge.from}\n${edge.to}\n${edge.kind}`;

function edgesOf(graph: Graph, dominators: boolean): Edge[] {
  if (!dominators) return graph.edges;
  return graph.nodes.flatMap((node) =>
    node.idom ? [{ from: node.idom, to: node.name, kind: "normal" as const }] : [],
  );
}

function shorten(rows: Row[]): Row[] {
  if (rows.length <= MOST_ROWS) return rows;
  const kept = MOST_ROWS / 2 - 1;
  return [
    ...rows.slice(0, kept),
    { index: -1, line: { text: `… ${rows.length - 2 * kept} more` } },
    ...rows.slice(-kept),
  ];
}

/** Gives each node its rows of a diff, among them the removed instructions that were in its block. */
function diffRowsByNode(rows: Row[]): (node: GraphNode) => Row[] {
  const place = new Map(rows.map((row, n) => [row.index, n]));
  return (node) => {
    const first = place.get(node.start) ?? 0;
    let last = place.get(node.end - 1) ?? -1;
    const block = rows[first]?.line.block;
    while (rows[last + 1]?.change === "removed" && rows[last + 1].line.block === block) last++;
    return rows.slice(first, last + 1).filter((row) => row.change !== "removed" || row.line.block === block);
  };
}

export function sceneOf(listing: Listing, func: Func, { dominators, namesOnly, diff }: SceneChoices): Scene {
  const { graph } = func;
  const brief = namesOnly || dominators || graph.nodes.length > MOST_DETAILED_BLOCKS;
  const earlier =
    diff && (diff.baseline.functions.find((each) => each.name === func.name)?.graph ?? { nodes: [], edges: [] });
  const earlierNames = new Set(earlier?.nodes.map((node) => node.name));
  const rowsOf = diff
    ? diffRowsByNode(diff.rows)
    : (node: GraphNode) => span(node).map((index): Row => ({ index, line: listing.lines[index] }));

  const boxes = graph.nodes.map((node): Box => {
    const rows = node.foreign ? [] : rowsOf(node).filter((row) => row.line.op);
    const changed = rows.some((row) => row.change) ? "changed" : undefined;
    const unreachable = !node.idom && !node.foreign && node !== graph.nodes[0];
    const blamed = [...new Set(span(node).flatMap((index) => blame(listing, index) ?? []))];
    const notes = [
      node.foreign && "in another function",
      unreachable && "unreachable",
      node.general && "general",
      ...blamed.map((what) => (what === "use" ? "rejected here" : "defined here")),
    ];
    return {
      ...node,
      note: notes.filter(Boolean).join(", "),
      region: dominators ? undefined : node.region,
      unreachable,
      rows: brief ? [] : shorten(rows),
      change: earlier && !earlierNames.has(node.name) ? "added" : changed,
    };
  });
  const arrows: Arrow[] = edgesOf(graph, dominators).map((edge) => ({ ...edge }));

  if (earlier) {
    const names = new Set(graph.nodes.map((node) => node.name));
    for (const name of earlierNames) {
      if (!names.has(name)) boxes.push({ name, rows: [], start: 0, end: 0, change: "removed" });
    }
    const before = new Map(edgesOf(earlier, dominators).map((edge) => [edgeKey(edge), edge]));
    for (const arrow of arrows) {
      if (!before.delete(edgeKey(arrow))) arrow.change = "added";
    }
    for (const edge of before.values()) arrows.push({ ...edge, change: "removed" });
  }
  const regions = dominators ? [] : (graph.regions ?? []);
  return { function: func.name, listing, boxes, arrows, regions, columns: MOST_COLUMNS };
}

export const SIGNS = { added: "+ ", removed: "− ", changed: "± " };

export function titleOf(box: Box): string {
  return clip((box.change ? SIGNS[box.change] : "") + box.name, MOST_COLUMNS);
}

export function labelOf(arrow: Arrow): string {
  return ((arrow.change ? SIGNS[arrow.change] : "") + (arrow.label ?? "")).trim();
}

/** A call's targets, which its edges show, and its callee as written. Without them boxes are narrower. */
const SAID_BY_EDGES = /(?<=call.*) \("[^"]*"\)|(?<=^(?:%|branch|switch).*) -> [^"]*$/g;

export function textOf(row: Row, { columns }: Scene): string {
  const text = row.line.text.trim().replace(/\s+/g, " ");
  return clip((row.change ? SIGNS[row.change] : "") + (row.change ? text : text.replace(SAID_BY_EDGES, "")), columns);
}

function clip(text: string, columns: number): string {
  const characters = [...text];
  return characters.length > columns ? `${characters.slice(0, columns - 1).join("")}…` : text;
}
