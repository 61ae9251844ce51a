/** The shapes of the HTTP API, as /api/v1/openapi.json describes them. */

/** Line, column, end line and end column. They count from 1, and the end is exclusive. */
export type Range = [number, number, number, number];

export const STRATEGIES = ["check", "sjlj", "table"] as const;
export const FINALLY_STYLES = ["dispatch", "duplicate"] as const;
export const LEVELS = [0, 2] as const;
export const TARGETS = ["wasm", "x86-64", "aarch64"] as const;
export const ENGINES = ["vm", ...TARGETS] as const;
export type Target = (typeof TARGETS)[number];
export type Engine = (typeof ENGINES)[number];

export interface Options {
  eh: (typeof STRATEGIES)[number];
  finally: (typeof FINALLY_STYLES)[number];
  opt: (typeof LEVELS)[number];
  inject: string;
}

export interface Program {
  source: string;
  filename: string;
  options: Options;
}

export interface Diagnostic {
  severity: "error" | "warning" | "info";
  message: string;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface Outcome {
  status: "ok" | "exited" | "refused" | "limit" | "internal-error";
  message?: string;
  diagnostics: Diagnostic[];
  failure?: { pass: string; function?: string; line?: number };
}

export interface Line {
  text: string;
  pos?: Range;
  id?: number;
  op?: string;
  block?: string;
}

export type EdgeKind = "normal" | "unwind" | "cleanup" | "resume";

export interface Edge {
  from: string;
  to: string;
  kind: EdgeKind;
  label?: string;
  later?: boolean;
}

export interface GraphNode {
  name: string;
  start: number;
  end: number;
  region?: number;
  idom?: string;
  foreign?: boolean;
}

export interface Graph {
  nodes: GraphNode[];
  edges: Edge[];
  regions?: { label: string; parent?: number }[];
}

export interface Func {
  name: string;
  pos?: Range;
  start: number;
  end: number;
  graph: Graph;
}

export interface Finding {
  message: string;
  function: string;
  block?: string;
  use: number;
  definition: number;
  path?: string[];
}

export interface Listing {
  language: "ir" | "llvm" | "asm";
  lines: Line[];
  functions: Func[];
  findings?: Finding[];
}

export interface StageSummary {
  name: string;
  title?: string;
  purpose: string;
  function?: string;
  milliseconds?: number;
  instructions?: number;
  change?: number;
  codeBytes?: number;
  unchanged?: boolean;
  rejected?: boolean;
  unavailable?: string;
}

export interface CallSite {
  begin: string;
  end: string;
  pad?: string;
  line?: number;
  padLine?: number;
}

export interface ViewReply extends Outcome {
  stages: StageSummary[];
  stage: string;
  listing?: Listing;
  callSites?: { function: string; sites: CallSite[] }[];
  dot?: string;
}

export interface BackendReply extends Outcome {
  stages: StageSummary[];
}

export interface RunResult {
  target: Engine;
  status: Outcome["status"];
  message?: string;
  stdout: string;
  stderr: string;
  exitCode: number;
  truncated?: boolean;
  execution?: "native" | "emulated";
}

export interface Frame {
  function: string;
  line: number;
}

export type StepEvent = "call" | "return" | "throw" | "handler" | "cleanup" | "suspend" | "resume";

/** The state just before one instruction. Its numbers point into the listing and the trace's tables. */
export interface Step {
  at: number;
  event?: StepEvent;
  stack: number;
  suspended: number;
  variables?: number[];
  exception?: string;
  completion?: string;
  stdout?: number;
  stderr?: number;
}

export interface TraceReply extends Outcome {
  stage: string;
  steps: Step[];
  frames: Frame[][];
  variables: { name: string; value: string }[];
  stdout: string;
  stderr: string;
  exitCode: number;
  truncated?: boolean;
  stepLimit: number;
}

export interface Info {
  version: string;
  passes: { name: string; purpose: string }[];
  faults: { name: string; pass: string; summary: string; seenIn: string }[];
  targets: { name: Engine; available: boolean; reason?: string }[];
  defaultTarget: Engine;
}

export interface Opcode {
  name: string;
  signature: string;
  doc: string;
  throws?: boolean;
}

/** What a short link, a fragment link and a repro file all hold. */
export interface Repro extends Program {
  unwindRepro: 1;
  target?: Engine;
  view?: unknown;
  version?: string;
  result?: RunResult;
}
