import { computed, effect, signal } from "@preact/signals";
import { load, save } from "../links/storage.ts";
import { isSite } from "../site/where.ts";

export const embedded = !isSite && /^\/embed(\/|$)/.test(location.pathname);

const width = signal(window.innerWidth);
window.addEventListener("resize", () => {
  width.value = window.innerWidth;
});

/** How many panes there is room for: all of them, two columns, or one pane. */
export const room = computed(() => {
  if (width.value < 640) return "single";
  return width.value < 1060 || embedded ? "double" : "full";
});

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const chosenTheme = load("local", "theme");
export const dark = signal(chosenTheme ? chosenTheme === "dark" : prefersDark.matches);
prefersDark.addEventListener("change", () => {
  if (!load("local", "theme")) dark.value = prefersDark.matches;
});
effect(() => {
  document.documentElement.dataset.theme = dark.value ? "dark" : "light";
});

export function toggleTheme(): void {
  dark.value = !dark.value;
  save("local", "theme", dark.value ? "dark" : "light");
}

export const dialog = signal<"lessons" | "answers" | "share" | "help">();
