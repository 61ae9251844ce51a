import { signal } from "@preact/signals";
import type { Layout, Rect } from "./layout.ts";

const MARGIN = 14;
const SMALLEST = 0.02;
const LARGEST = 3;
/** A graph opens no smaller than this, so that its text can be read. */
const READABLE = 0.68;
/** One that cannot be seen whole anyway opens at a size that is easy to read. */
const COMFORTABLE = 0.9;

/** How wide a graph may be if a pane is to show all of it at a size that can be read. */
export function readableWidth(pane: number): number {
  return (pane - 2 * MARGIN) / READABLE;
}

/** The pan and zoom of a graph. */
export class Camera {
  readonly view = signal({ x: 0, y: 0, scale: 1 });
  /** Whether the visitor has moved it, after which it is not fitted again behind their back. */
  moved = false;
  width = 0;
  height = 0;
  /** How much larger than usual everything is, as on a projector. */
  magnification = 1;

  /** Shows the whole graph or, if it must stay `readable`, all of its width or at least its entry. */
  fit(layout: Layout, readable = false): void {
    const across = (this.width - 2 * MARGIN) / layout.width;
    const whole = Math.min(across, (this.height - 2 * MARGIN) / layout.height, 1.15 * this.magnification);
    const [least, comfortable] = [READABLE * this.magnification, COMFORTABLE * this.magnification];
    const partial = across < least ? comfortable : Math.min(across, comfortable);
    const scale = readable && whole < least ? partial : Math.max(whole, SMALLEST);
    const spare = this.width - layout.width * scale;
    const entry = layout.boxes[0];
    const centred = entry ? this.width / 2 - (entry.x + entry.width / 2) * scale : 0;
    const x = spare >= 2 * MARGIN - 1 ? spare / 2 : Math.max(spare - MARGIN, Math.min(MARGIN, centred));
    this.view.value = { x, y: MARGIN, scale };
    this.moved = false;
  }

  pan(dx: number, dy: number): void {
    const { x, y, scale } = this.view.peek();
    this.view.value = { x: x + dx, y: y + dy, scale };
    this.moved = true;
  }

  /** Zooms about a point of the pane, by default its middle. */
  zoom(factor: number, aboutX = this.width / 2, aboutY = this.height / 2): void {
    const { x, y, scale } = this.view.peek();
    const ratio = Math.max(SMALLEST, Math.min(LARGEST, scale * factor)) / scale;
    this.view.value = { x: aboutX - (aboutX - x) * ratio, y: aboutY - (aboutY - y) * ratio, scale: scale * ratio };
    this.moved = true;
  }

  /** Keeps a box at the same point of the pane while the layout around it changes. */
  follow(from: Rect, to: Rect): void {
    const { x, y, scale } = this.view.peek();
    this.view.value = { x: x + (from.x - to.x) * scale, y: y + (from.y - to.y) * scale, scale };
  }

  /** Pans as little as it takes to show a box. */
  reveal(box: Rect, layout: Layout): void {
    const { x, y, scale } = this.view.peek();
    const shift = (start: number, size: number, room: number): number => {
      if (start >= 0 && start + size <= room) return 0;
      const slack = Math.max(MARGIN, Math.min(60, (room - size) / 2));
      return start < 0 || size > room ? slack - start : room - slack - size - start;
    };
    const dx = shift(x + box.x * scale, box.width * scale, this.width);
    const dy = shift(y + box.y * scale, box.height * scale, this.height);
    // It goes no further than the graph's edge, which would leave part of the pane empty.
    const within = (start: number, size: number, room: number): number =>
      size + 2 * MARGIN <= room ? (room - size) / 2 : Math.max(room - size - MARGIN, Math.min(MARGIN, start));
    if (!dx && !dy) return;
    this.view.value = {
      x: dx ? within(x + dx, layout.width * scale, this.width) : x,
      y: dy ? within(y + dy, layout.height * scale, this.height) : y,
      scale,
    };
  }

  /** Pans by dragging and scrolling, and zooms by pinching and by scrolling with Ctrl. Returns what undoes it. */
  attach(element: HTMLElement): () => void {
    const controller = new AbortController();
    const listening = { signal: controller.signal, passive: false };
    const pointers = new Map<number, PointerEvent>();
    let travelled = 0;
    const zoomAt = (factor: number, clientX: number, clientY: number): void => {
      const { left, top } = element.getBoundingClientRect();
      this.zoom(factor, clientX - left, clientY - top);
    };
    const onDown = (event: PointerEvent): void => {
      if (event.button === 0) pointers.set(event.pointerId, event);
      travelled = 0;
    };
    const onMove = (event: PointerEvent): void => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      const other = [...pointers.values()].find((each) => each !== last);
      pointers.set(event.pointerId, event);
      travelled += Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY);
      if (travelled < 4) return;
      // Capturing also keeps the end of a drag from being a click on a block.
      element.setPointerCapture(event.pointerId);
      this.pan((event.clientX - last.clientX) / pointers.size, (event.clientY - last.clientY) / pointers.size);
      if (!other) return;
      const gap = (from: PointerEvent): number =>
        Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY) || 1;
      zoomAt(gap(event) / gap(last), (event.clientX + other.clientX) / 2, (event.clientY + other.clientY) / 2);
    };
    const onWheel = (event: WheelEvent): void => {
      event.preventDefault();
      if (event.ctrlKey || event.metaKey)
        zoomAt(2 ** (-Math.max(-30, Math.min(30, event.deltaY)) / 90), event.clientX, event.clientY);
      else this.pan(-event.deltaX, -event.deltaY);
    };
    element.addEventListener("pointerdown", onDown, listening);
    element.addEventListener("pointermove", onMove, listening);
    element.addEventListener("wheel", onWheel, listening);
    for (const end of ["pointerup", "pointercancel"] as const) {
      window.addEventListener(end, (event) => pointers.delete(event.pointerId), listening);
    }
    return () => controller.abort();
  }
}
