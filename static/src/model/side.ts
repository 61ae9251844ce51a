/** A side is one compile as the panes show it. There is a second while two are compared. */

import { batch, computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { serverBusy } from "../server/call.ts";
import { info } from "../server/info.ts";
import { type Answer, resource } from "../server/resource.ts";
import type {
  BackendReply,
  Func,
  Listing,
  Options,
  Program,
  StageSummary,
  Target,
  ViewReply,
} from "../server/types.ts";
import { diffRows, plainRows, type Row } from "./diff.ts";
import { llvmLanguageOf } from "./language.ts";
import { flagsOf, givenFor, readOptions } from "./options.ts";
import { linesOf } from "./spot.ts";
import { BACKEND_STAGES, hasDetails, inputOf, isBackend, isStep, passesFirst, passOf } from "./stages.ts";
import {
  compare,
  details,
  diff,
  func,
  hover,
  pass,
  program,
  programWith,
  selection,
  target,
  unfolded,
} from "./state.ts";

export interface ViewRequest extends Program {
  stage: string;
  target?: Target;
  open?: string;
  details?: boolean;
}

export interface Shown extends Answer<ViewRequest, ViewReply> {
  listing: Listing;
}

const BACKEND_IDLE_MS = 1200;
/** A program of more instructions keeps LLVM busy for seconds, so its rows wait until one is chosen. */
const MOST_MEASURED_UNASKED = 2000;

function requestFor(compiled: Program | undefined, asked: string | undefined): ViewRequest | undefined {
  if (!compiled || !asked) return undefined;
  const { source, filename, options } = compiled;
  const stage = llvmLanguageOf(compiled) && !isBackend(asked) ? "llvm" : asked;
  const open = [...new Set([...unfolded.value, ...(isStep(stage) ? [passOf(stage)] : [])])].sort().join() || undefined;
  const machine = /^(llvm|opt|mir|tables)/.test(stage) ? target.value : undefined;
  const detailed = (details.value && hasDetails(stage)) || undefined;
  return { source, filename, options, stage, open, target: machine, details: detailed };
}

/** What the rows of Unwind's own passes depend on. */
function rowsKey({ source, filename, options, open }: ViewRequest): string {
  return JSON.stringify([source, filename, options, open]);
}

/** The stage in a listing's key. */
export function stageOfKey(key: string): string {
  return key.split(" ")[0];
}

/** Wasm's wrappers and the entry point have no source, and come last. */
function interestOf(func: Func): number {
  return /^(try|unwind)\./.test(func.name) ? 0 : 1 + new Set(func.graph.edges.map((edge) => edge.kind)).size;
}

/** The places in one source mean nothing in another, so a listing that is not of the editor's has none. */
function withoutPlaces(listing: Listing): Listing {
  return {
    ...listing,
    key: `${listing.key} own`,
    lines: listing.lines.map(({ text, op, block }) => ({ text, op, block })),
  };
}

/** Whether a compile stopped in one of Unwind's own passes, so that LLVM was given nothing. */
function stopsBeforeLLVM(reply: ViewReply | undefined): boolean {
  return reply?.failure !== undefined && !reply.failure.tool;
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
  /** The options that the compile used. IR text that is past a pass has made that pass's choice for good. */
  readonly options: ReadonlySignal<Options>;

  /** The source's language, if it is one that goes straight to LLVM. */
  readonly language;
  /** Whether the source is another than the editor's. */
  readonly hasOwnSource;

  constructor(compiled: () => Program | undefined, stage: () => string, against?: Side) {
    this.language = computed(() => {
      const program = compiled();
      return program && llvmLanguageOf(program);
    });
    this.hasOwnSource = computed(() => against !== undefined && compare.value?.own !== undefined);
    this.view = resource<ViewRequest, ViewReply>("/view", () => requestFor(compiled(), stage()));
    this.options = computed(() => readOptions(this.view.current.value?.reply.options ?? compiled()?.options));
    // While the source has errors, the passes of the last good program can still be walked. Both
    // sides of a comparison take it from the first, so that they are of one program.
    const lastGood = resource<ViewRequest, ViewReply>("/view", () => {
      const reply = this.view.current.value?.reply;
      const good = (this.hasOwnSource.value ? this : (against ?? this)).shown.value?.request;
      if (reply?.status !== "refused" || reply.listing || !good) return undefined;
      if (llvmLanguageOf(good) !== this.language.value) return undefined;
      return requestFor({ ...good, options: givenFor(good.source, readOptions(compiled()?.options)) }, stage());
    });
    effect(() => {
      if (compiled()) this.show(this.view.current.value);
      else this.shown.value = undefined;
    });
    effect(() => this.show(lastGood.current.value));
    const urgent = computed(() => isBackend(stage()) || !!this.language.value || compare.value !== undefined);
    this.backend = resource<Program & { target: Target; sizes: boolean; machinePasses?: boolean }, BackendReply>(
      "/view/backend",
      () => {
        const { request, reply } = this.shown.value ?? {};
        if (!request || stopsBeforeLLVM(reply) || !compiled()) return undefined;
        if (!urgent.value && serverBusy.value) return undefined;
        if (!urgent.value && (reply?.stages.at(-1)?.instructions ?? 0) > MOST_MEASURED_UNASKED) return undefined;
        return {
          source: request.source,
          filename: request.filename,
          options: request.options,
          target: target.value,
          sizes: compare.value !== undefined,
          machinePasses: passOf(stage()) === "mir" || undefined,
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
    const key = rowsKey(answer.request);
    batch(() => {
      const { target: machine = "", options } = answer.request;
      const listingKey = `${answer.reply.stage} ${machine} ${flagsOf(answer.reply.options ?? options)}`;
      const keyed = { ...listing, key: listingKey };
      this.shown.value = { ...answer, listing: this.hasOwnSource.peek() ? withoutPlaces(keyed) : keyed };
      if (this.ownStages.peek()?.key !== key) this.ownStages.value = { key, stages: passesFirst(stages) };
    });
  }

  /** Why the view is not of the program as it is now, if it is not and will not be. */
  readonly trouble = computed((): string | undefined => {
    if (this.view.error.value) return this.view.error.value;
    const reply = this.view.latest.value?.reply;
    if (!reply || reply.listing) return undefined;
    return reply.diagnostics.some(({ severity }) => severity === "error") && reply.status === "refused"
      ? "The source has errors."
      : reply.message;
  });

  /** What LLVM IR, C or C++ is compiled for. */
  readonly machine = computed(() => this.shown.value?.reply.machine);
  /** The engine of the triple that the source itself names, if it names one that has an engine. */
  readonly fixedTarget = computed(() =>
    this.language.value && this.machine.value?.fixed ? this.machine.value.target : undefined,
  );

  /** Why LLVM's rows have no figures, or not all of them, if they will not get them. */
  readonly backendTrouble = computed((): string | undefined => {
    const reply = this.backend.current.value?.reply;
    if (reply && reply.status !== "ok")
      return reply.message === this.shown.value?.reply.message ? undefined : reply.message;
    return this.backend.error.value ?? reply?.stages.find((each) => each.note)?.note;
  });

  /** The function on display: the chosen one, or else the one with the most kinds of edge. */
  readonly func = computed((): Func | undefined => {
    const functions = this.listing.value?.functions ?? [];
    // Most functions of a C++ program come from its headers, and have no place in the source.
    const lines = this.machine.value && this.listing.value?.lines;
    const placed = lines ? functions.filter(({ start, end }) => lines.slice(start, end).some(({ pos }) => pos)) : [];
    const candidates = placed.length > 0 ? placed : functions;
    const most = candidates.reduce((best, each) => Math.max(best, interestOf(each)), 0);
    const named = (name: string | undefined): Func | undefined => functions.find((each) => each.name === name);
    return (
      named(this.hasOwnSource.value ? compare.value?.function : undefined) ??
      named(func.value) ??
      named(func.value.replace(/\.resume$/, "")) ??
      named(this.listing.value?.findings?.[0]?.function) ??
      named(this.shown.value?.reply.failure?.function) ??
      candidates.findLast((each) => interestOf(each) === most)
    );
  });

  /** What the verifier found in the function on display or, failing that, anywhere. */
  readonly finding = computed(() => {
    const findings = this.listing.value?.findings;
    return findings?.find((each) => each.function === this.func.value?.name) ?? findings?.[0];
  });

  /** Every stage from `build` to assembly. Of LLVM's passes it has those that changed the function. */
  readonly stages = computed((): StageSummary[] => {
    // LLVM IR, C and C++ have none of Unwind's passes, and the server says which of LLVM's stages they do have.
    const onlyLLVM = this.machine.value && this.shown.value?.reply.stages;
    const waiting = this.language.value
      ? []
      : info.value?.passes.filter(({ level = 0 }) => level <= this.options.value.opt);
    const own = onlyLLVM ? [] : (this.ownStages.value?.stages ?? waiting ?? []);
    const later = onlyLLVM?.map((row) => ({ ...BACKEND_STAGES.find(({ name }) => name === row.name), ...row }));
    const failed = stopsBeforeLLVM(this.shown.value?.reply);
    const latest = this.backend.latest.value;
    // Rows of other options would name passes that this compile may not have.
    const sameOptions = JSON.stringify(latest?.request.options) === JSON.stringify(this.shown.value?.request.options);
    const measured = failed || !sameOptions ? [] : (latest?.reply.stages ?? []);
    const fresh = this.backend.current.value !== undefined;
    // All the rest is made from the LLVM IR.
    const withoutLLVM = fresh ? measured.find((each) => each.name === "llvm")?.unavailable : undefined;
    const unavailable = failed ? "An earlier pass failed." : withoutLLVM;
    const backend = (later ?? BACKEND_STAGES).flatMap((stage) => [
      ...measured.filter(
        (each) => stage.name === passOf(each.name) && each.function && each.function === this.func.value?.name,
      ),
      {
        ...(fresh ? measured.find((each) => each.name === stage.name) : undefined),
        ...stage,
        ...(unavailable ? { unavailable } : {}),
      },
    ]);
    return [...own, ...backend];
  });

  /** Whether the source is IR text that has already been through a pass. */
  isPast(name: string): boolean {
    const order = info.value?.passes.map((each) => each.name) ?? [];
    const first = this.shown.value?.reply.stages[0]?.name ?? "";
    return order.indexOf(passOf(first)) >= order.indexOf(name) && order.includes(name);
  }

  readonly stage = computed(() => this.stages.value.find((each) => each.name === this.shown.value?.reply.stage));

  /** The stage that the shown one was made from, if it is in the same language. */
  readonly previousStage = computed(() =>
    inputOf(
      this.shown.value?.reply.stage ?? "",
      this.stages.value,
      this.options.value.opt > 0 || this.options.value.passes !== "",
    ),
  );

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
  () => {
    const { options, own } = compare.value ?? {};
    return options && (own ? { ...own, options: givenFor(own.source, options) } : programWith(options));
  },
  () => compare.value?.pass || pass.value,
  mainSide,
);
