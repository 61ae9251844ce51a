/** A side is one compile as the panes show it. There is a second while two are compared. */

import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { serverBusy } from "../server/call.ts";
import { info } from "../server/info.ts";
import { type Answer, resource } from "../server/resource.ts";
import type { BackendReply, Func, Listing, Program, StageSummary, Target, ViewReply } from "../server/types.ts";
import { diffRows, plainRows, type Row } from "./diff.ts";
import { linesOf } from "./spot.ts";
import { compare, diff, func, hover, pass, program, selection, target } from "./state.ts";

export interface ViewRequest extends Program {
  stage: string;
  target?: Target;
}

export interface Shown extends Answer<ViewRequest, ViewReply> {
  listing: Listing;
}

/** LLVM's stages are `llvm`, `opt/N` for each of its passes, `opt`, and `asm/TARGET`. */
export function isBackend(stage: string): boolean {
  return /^(llvm|opt|asm)(\/|$)/.test(stage);
}

const BACKEND_IDLE_MS = 1200;
/** A program of more instructions keeps LLVM busy for seconds, so its rows wait until one is chosen. */
const MOST_MEASURED_UNASKED = 2000;

const BACKEND_STAGES: StageSummary[] = [
  {
    name: "llvm",
    title: "LLVM IR",
    purpose: "The last stage as LLVM IR. Each JavaScript operation is a call of the runtime.",
  },
  { name: "opt", title: "opt", purpose: "LLVM IR after all of LLVM's own passes, which run only at -O2." },
  { name: "asm/wasm", title: "Wasm", purpose: "WebAssembly from llc, whose blocks and loops are structured again." },
  { name: "asm/x86-64", title: "x86-64", purpose: "x86-64 assembly from llc." },
  { name: "asm/aarch64", title: "AArch64", purpose: "AArch64 assembly from llc." },
];

function requestFor(compiled: Program | undefined, stage: string | undefined): ViewRequest | undefined {
  if (!compiled || !stage) return undefined;
  return { ...compiled, stage, target: /^(llvm|opt)/.test(stage) ? target.value : undefined };
}

function programKey(request: Program): string {
  return JSON.stringify([request.source, request.filename, request.options]);
}

/** Wasm's wrappers and the entry point have no source, and come last. */
function interestOf(func: Func): number {
  return /^(try|unwind)\./.test(func.name) ? 0 : 1 + new Set(func.graph.edges.map((edge) => edge.kind)).size;
}

export class Side {
  readonly view;
  readonly backend;
  /** The last view that had a listing. It stays while the source has errors. */
  readonly shown = signal<Shown>();
  readonly listing = computed(() => this.shown.value?.listing);
  /** Each request compiles again, so the first timings for a program are kept, to hold them still. */
  private readonly ownStages = signal<{ key: string; stages: StageSummary[] }>();
  /** What the listing is compared with while differences are shown. */
  readonly baseline: ReadonlySignal<Listing | undefined>;

  constructor(compiled: () => Program | undefined, stage: () => string, against?: Side) {
    this.view = resource<ViewRequest, ViewReply>("/view", () => requestFor(compiled(), stage()));
    // While the source has errors, the passes of the last good program can still be walked.
    const lastGood = resource<ViewRequest, ViewReply>("/view", () =>
      this.view.current.value?.reply.status === "refused" ? requestFor(this.shown.value?.request, stage()) : undefined,
    );
    effect(() => this.show(this.view.latest.value));
    effect(() => this.show(lastGood.current.value));
    const urgent = computed(() => isBackend(stage()) || compare.value !== undefined);
    this.backend = resource<Program & { target: Target; sizes: boolean }, BackendReply>(
      "/view/backend",
      () => {
        const { request, reply } = this.shown.value ?? {};
        if (!request || reply?.failure || !compiled()) return undefined;
        if (!urgent.value && serverBusy.value) return undefined;
        if (!urgent.value && (reply?.stages.at(-1)?.instructions ?? 0) > MOST_MEASURED_UNASKED) return undefined;
        return {
          source: request.source,
          filename: request.filename,
          options: request.options,
          target: target.value,
          sizes: compare.value !== undefined,
        };
      },
      { delay: () => (urgent.value ? 0 : BACKEND_IDLE_MS), awaited: urgent },
    );
    const previous = resource<ViewRequest, ViewReply>("/view", () =>
      diff.value && !compare.value ? requestFor(this.shown.value?.request, this.previousStage.value?.name) : undefined,
    );
    this.baseline = computed(() => {
      const other = compare.value ? against?.listing.value : previous.current.value?.reply.listing;
      return diff.value && other?.language === this.listing.value?.language ? other : undefined;
    });
  }

  private show(answer: Answer<ViewRequest, ViewReply> | undefined): void {
    if (!answer?.reply.listing || answer.reply === this.shown.peek()?.reply) return;
    const { listing, stages } = answer.reply;
    const key = programKey(answer.request);
    batch(() => {
      this.shown.value = { ...answer, listing };
      if (this.ownStages.peek()?.key !== key) this.ownStages.value = { key, stages };
    });
  }

  /** Why the view is not of the program as it is now, if it is not and will not be. */
  readonly trouble = computed((): string | undefined => {
    if (this.view.error.value) return this.view.error.value;
    const reply = this.view.latest.value?.reply;
    if (!reply || reply.listing) return undefined;
    return reply.status === "refused" ? "The source has errors." : reply.message;
  });

  /** The function on display: the chosen one, or else the one with the most kinds of edge. */
  readonly func = computed((): Func | undefined => {
    const functions = this.listing.value?.functions ?? [];
    const most = functions.reduce((best, each) => Math.max(best, interestOf(each)), 0);
    const named = (name: string | undefined): Func | undefined => functions.find((each) => each.name === name);
    return (
      named(func.value) ??
      named(func.value.replace(/\.resume$/, "")) ??
      named(this.listing.value?.findings?.[0]?.function) ??
      functions.findLast((each) => interestOf(each) === most)
    );
  });

  /** What the verifier found in the function on display or, failing that, anywhere. */
  readonly finding = computed(() => {
    const findings = this.listing.value?.findings;
    return findings?.find((each) => each.function === this.func.value?.name) ?? findings?.[0];
  });

  /** Every stage from `build` to assembly. Of LLVM's passes it has those that changed the function. */
  readonly stages = computed((): StageSummary[] => {
    const own = this.ownStages.value?.stages ?? info.value?.passes ?? [];
    const failed = this.shown.value?.reply.failure !== undefined;
    const measured = failed ? [] : (this.backend.latest.value?.reply.stages ?? []);
    const fresh = this.backend.current.value !== undefined;
    const backend = BACKEND_STAGES.flatMap((stage) => [
      ...measured.filter((each) => stage.name === "opt" && each.function && each.function === this.func.value?.name),
      {
        ...(fresh ? measured.find((each) => each.name === stage.name) : undefined),
        ...stage,
        ...(failed ? { unavailable: "An earlier pass failed." } : {}),
      },
    ]);
    return [...own, ...backend];
  });

  readonly stage = computed(() => this.stages.value.find((each) => each.name === this.shown.value?.reply.stage));

  /** The stage that the shown one was made from, if it is in the same language. */
  readonly previousStage = computed((): StageSummary | undefined => {
    const name = this.shown.value?.reply.stage ?? "";
    const stages = this.stages.value;
    if (name === "llvm" || name.startsWith("asm/")) return undefined;
    if (name === "opt") return stages.find((each) => each.name === "llvm");
    return stages[stages.findIndex((each) => each.name === name) - 1];
  });

  readonly rows = computed((): Row[] => {
    const listing = this.listing.value;
    if (!listing) return [];
    return this.baseline.value ? diffRows(this.baseline.value, listing) : plainRows(listing);
  });

  readonly hovered = computed(() => new Set(this.listing.value && linesOf(hover.value, this.listing.value)));
  readonly selected = computed(() => new Set(this.listing.value && linesOf(selection.value, this.listing.value)));
}

/** Set once a draft or a link has been read, so that nothing is compiled before. */
export const opened = signal(false);

export const mainSide = new Side(
  () => (opened.value ? program.value : undefined),
  () => pass.value,
);

export const otherSide = new Side(
  () => compare.value && { ...program.value, options: compare.value.options },
  () => compare.value?.pass || pass.value,
  mainSide,
);
