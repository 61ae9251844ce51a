/**
 * Asks Graphviz where a scene's boxes and arrows go. It is told only their sizes, and the page draws
 * them itself, so no text of the program passes through DOT or through generated markup.
 */

import { graphviz } from "./graphviz.ts";
import { labelOf, MOST_DETAILED_BLOCKS, type Scene, textOf, titleOf } from "./scene.ts";

export const ROW_HEIGHT = 16;
export const TITLE_HEIGHT = 21;
export const PADDING = 7;

export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Route {
  path: string;
  label?: [number, number];
  /** Where the name of its target stands, if it stops short of it. */
  stub?: [number, number];
}

/** A scene with a place for each of its boxes, arrows and regions, in the same order. */
export interface Layout {
  scene: Scene;
  width: number;
  height: number;
  boxes: Rect[];
  arrows: (Route | undefined)[];
  regions: (Rect | undefined)[];
}

interface GraphvizJSON {
  bb: string;
  objects?: { name: string; bb?: string; pos?: string; width?: string; height?: string }[];
  edges?: { id: string; pos?: string; lp?: string }[];
}

const POINTS_PER_INCH = 72;
const ruler = document.createElement("canvas").getContext("2d");

function widthOf(text: string): number {
  return ruler ? ruler.measureText(text).width : text.length * 7.3;
}

const MOST_EDGES_IN = 12;

/**
 * The arrows that stop short, at their target's name. A landing pad can have hundreds of edges from
 * far above it, which no reader can follow and which take Graphviz minutes. The first and
 * the last are kept whole.
 */
function stubsOf(scene: Scene): Set<number> {
  const incoming = new Map<string, number[]>(scene.boxes.map((box) => [box.name, []]));
  scene.arrows.forEach((arrow, n) => {
    incoming.get(arrow.to)?.push(n);
  });
  return new Set([...incoming.values()].flatMap((edges) => (edges.length > MOST_EDGES_IN ? edges.slice(1, -1) : [])));
}

function dotOf(scene: Scene): string {
  if (ruler) ruler.font = `12px ${getComputedStyle(document.documentElement).getPropertyValue("--mono")}`;
  const inches = (points: number): string => (points / POINTS_PER_INCH).toFixed(3);
  const ids = new Map(scene.boxes.map((box, n) => [box.name, n]));
  const contents: string[][] = [[], ...scene.regions.map(() => [])];
  scene.boxes.forEach((box, n) => {
    const heading = box.note ? `${titleOf(box)}  ${box.note}` : titleOf(box);
    const width = Math.max(widthOf(heading), ...box.rows.map((row) => widthOf(textOf(row, scene)))) + 2 * PADDING + 2;
    const height = TITLE_HEIGHT + (box.rows.length > 0 ? box.rows.length * ROW_HEIGHT + 6 : 0);
    contents[box.region ?? 0].push(`n${n} [width=${inches(width)}, height=${inches(height)}]`);
  });
  const stubs = stubsOf(scene);
  for (const n of stubs) {
    const { from, to } = scene.arrows[n];
    contents[scene.boxes[ids.get(from) ?? 0].region ?? 0].push(`s${n} [width=${inches(widthOf(to))}, height=0.2]`);
  }
  // A region comes after the one around it, so going backwards closes the inner ones first.
  for (let n = scene.regions.length; n > 0; n--) {
    contents[scene.regions[n - 1].parent ?? 0].push(`subgraph cluster${n} { margin=7\n${contents[n].join("\n")} }`);
  }
  const large = scene.boxes.length > MOST_DETAILED_BLOCKS;
  const arrows = scene.arrows.map((arrow, n) => {
    const label = "x".repeat(labelOf(arrow).length + 1);
    const weight = ["unwind", "guard"].includes(arrow.kind) || arrow.later || arrow.change === "removed" ? 1 : 4;
    const room = label.length > 1 && !large ? `, label=${label}` : "";
    const end = stubs.has(n) ? `s${n}` : `n${ids.get(arrow.to)}`;
    return `n${ids.get(arrow.from)} -> ${end} [id=${n}, weight=${weight}${room}${arrow.later ? ", constraint=false" : ""}]`;
  });
  return `digraph {
    graph [nodesep=0.22, ranksep=${large ? 0.4 : 0.2}${large ? ", nslimit=1, nslimit1=1, mclimit=0.2" : ""}]
    node [shape=box, fixedsize=true, label=""]
    edge [fontname=Courier, fontsize=11, arrowsize=0.8]
    ${contents[0].join("\n")}
    ${arrows.join("\n")}
  }`;
}

const numbers = (text: string): number[] => text.split(",").map(Number);

/** Reads a point. Graphviz's y points up. */
function flip(text: string, height: number): [number, number] {
  const [x, y] = numbers(text.replace("e,", ""));
  return [x, Math.round((height - y) * 10) / 10];
}

/** Reads a spline, "e,X,Y X,Y X,Y…", whose first point is the tip of the arrow. */
function routeOf(pos: string, labelAt: string | undefined, height: number): Route {
  const [tip, start, ...curve] = pos.split(" ").map((point) => flip(point, height));
  const middle = curve[Math.floor(curve.length / 2)];
  return { path: `M${start}C${curve.join(" ")}L${tip}`, label: labelAt ? flip(labelAt, height) : middle };
}

const CACHED_LAYOUTS = 40;
const cache = new Map<string, GraphvizJSON>();

/** With fewer characters than this, an instruction cannot be recognised. */
const FEWEST_COLUMNS = 22;

/** Lays a scene out, with shorter lines in its boxes if that is what it takes to keep it within a width. */
export async function layOutWithin(scene: Scene, width: number, signal: AbortSignal): Promise<Layout> {
  const full = await layOut(scene, signal);
  const columns = Math.floor((0.9 * scene.columns * width) / full.width);
  if (full.width <= width || columns < FEWEST_COLUMNS || scene.boxes.length > MOST_DETAILED_BLOCKS) return full;
  const narrow = await layOut({ ...scene, columns }, signal);
  return narrow.width < full.width ? narrow : full;
}

async function layOut(scene: Scene, signal: AbortSignal): Promise<Layout> {
  const dot = dotOf(scene);
  const placed: GraphvizJSON = cache.get(dot) ?? JSON.parse(await graphviz({ dot, format: "json0" }, signal));
  if (cache.size >= CACHED_LAYOUTS) cache.clear();
  cache.set(dot, placed);

  const [, , width, height] = numbers(placed.bb);
  const objects = new Map(placed.objects?.map((object) => [object.name, object]));
  const edges = new Map(placed.edges?.map((edge) => [Number(edge.id), edge]));
  const boxes = scene.boxes.map((_, n): Rect => {
    const object = objects.get(`n${n}`);
    const [x, y] = numbers(object?.pos ?? "0,0");
    const [across, down] = [object?.width, object?.height].map((inches) => Number(inches) * POINTS_PER_INCH);
    return { x: x - across / 2, y: height - y - down / 2, width: across, height: down };
  });
  const regions = scene.regions.map((_, n): Rect | undefined => {
    const bounds = objects.get(`cluster${n + 1}`)?.bb;
    if (!bounds) return undefined;
    const [left, bottom, right, top] = numbers(bounds);
    return { x: left, y: height - top, width: right - left, height: top - bottom };
  });
  const arrows = scene.arrows.map((_, n) => {
    const edge = edges.get(n);
    const stub = objects.get(`s${n}`)?.pos;
    return edge?.pos
      ? { ...routeOf(edge.pos, edge.lp, height), stub: stub ? flip(stub, height) : undefined }
      : undefined;
  });
  return { scene, width, height, boxes, arrows, regions };
}
