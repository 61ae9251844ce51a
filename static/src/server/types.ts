/** Short names for the shapes of the HTTP API. `make api-types` writes api.ts from the server's own types. */

import {
  type components,
  engineValues,
  finallyStyleValues,
  nativeTargetValues,
  strategyValues,
  targetValues,
} from "./api.ts";

export type Schemas = components["schemas"];

export const STRATEGIES = strategyValues;
export const FINALLY_STYLES = finallyStyleValues;
export const LEVELS = [0, 1, 2, 3] as const;
export const TARGETS = targetValues;
export const NATIVE_TARGETS = nativeTargetValues;
export const ENGINES = engineValues;
export type Target = Schemas["Target"];
export type Engine = Schemas["Engine"];

/** The options as a request gives them. One that is left out comes from an IR header, or is the default. */
export type GivenOptions = Schemas["CompilerOptionsInput"];
/** The options as the page holds them: every one has a value. */
export type Options = Required<Omit<GivenOptions, "optGiven">>;

export interface Program {
  source: string;
  filename: string;
  options: GivenOptions;
}

export type Diagnostic = Schemas["CompilerDiagnostic"];

export type Line = Schemas["ViewLine"];
/** Line, column, end line and end column. They count from 1, and the end is exclusive. */
export type Range = NonNullable<Line["pos"]>;
export type Edge = Schemas["ViewEdge"];
export type EdgeKind = Edge["kind"];
export type GraphNode = Schemas["ViewNode"];
export type Graph = Schemas["ViewGraph"];
export type Func = Schemas["ViewFunction"];
export type Finding = Schemas["ViewFinding"];
/** The page adds `key`, which is the same for two listings of one source only if their names are. */
export type Listing = Schemas["ViewListing"] & { key?: string };
export type StageSummary = Schemas["StageSummary"];
export type ViewReply = Schemas["ViewResponse"];
export type BackendReply = Schemas["BackendResponse"];

export type RunReply = Schemas["RunResponse"];
/** A run that has just been made, or one that a link recorded. */
export type RunResult = Schemas["ReproResult"] & Partial<RunReply>;

export type Frame = Schemas["TraceFrame"];
/** The state just before one instruction. Its numbers point into the listing and the trace's tables. */
export type Step = Schemas["TraceStep"];
export type StepEvent = NonNullable<Step["event"]>;
export type TraceReply = Schemas["TraceResponse"];

export type Fault = Schemas["DiagnoseFault"];
export type Info = Schemas["Info"];
export type Opcode = Schemas["Opcode"];

/** What a short link, a fragment link and a repro file all hold. */
export type Repro = Omit<Schemas["Share"], "id" | "createdAt" | keyof Program> & Program;
