import awaitInsideFinally from "../../lessons/await-inside-finally.md";
import callFrameInformation from "../../lessons/call-frame-information.md";
import callSiteTables from "../../lessons/call-site-tables.md";
import cleanupsAndCallResults from "../../lessons/cleanups-and-call-results.md";
import costOfAThrow from "../../lessons/cost-of-a-throw.md";
import directWasm from "../../lessons/direct-wasm.md";
import duplicateOrDispatch from "../../lessons/duplicate-or-dispatch.md";
import errorFlags from "../../lessons/error-flags.md";
import blockIdCollision from "../../lessons/faults/block-id-collision.md";
import mapOrder from "../../lessons/faults/map-order.md";
import phiDominance from "../../lessons/faults/phi-dominance.md";
import resultInRegion from "../../lessons/faults/result-in-region.md";
import skippedFinally from "../../lessons/faults/skipped-finally.md";
import staleSideTable from "../../lessons/faults/stale-side-table.md";
import tokenThroughPhic from "../../lessons/faults/token-through-phic.md";
import keepAliveTokens from "../../lessons/keep-alive-tokens.md";
import landingPads from "../../lessons/landing-pads.md";
import returnThroughFinally from "../../lessons/return-through-finally.md";
import setjmpAndPhic from "../../lessons/setjmp-and-phic.md";
import tailSuspensions from "../../lessons/tail-suspensions.md";
import twoPhases from "../../lessons/two-phases.md";
import wasmExceptions from "../../lessons/wasm-exceptions.md";
import zeroCostTables from "../../lessons/zero-cost-tables.md";
import { type Lesson, parseLesson } from "./parse.ts";

/** In the order of the course. A lesson's name is in links to it, so it never changes. */
export const LESSONS: Lesson[] = [
  parseLesson("landing-pads", landingPads),
  parseLesson("return-through-finally", returnThroughFinally),
  parseLesson("duplicate-or-dispatch", duplicateOrDispatch),
  parseLesson("cleanups-and-call-results", cleanupsAndCallResults),
  parseLesson("error-flags", errorFlags),
  parseLesson("zero-cost-tables", zeroCostTables),
  parseLesson("two-phases", twoPhases),
  parseLesson("call-site-tables", callSiteTables),
  parseLesson("call-frame-information", callFrameInformation),
  parseLesson("setjmp-and-phic", setjmpAndPhic),
  parseLesson("cost-of-a-throw", costOfAThrow),
  parseLesson("wasm-exceptions", wasmExceptions),
  parseLesson("direct-wasm", directWasm),
  parseLesson("await-inside-finally", awaitInsideFinally),
  parseLesson("tail-suspensions", tailSuspensions),
  parseLesson("keep-alive-tokens", keepAliveTokens),
];

export const FAULTS: Lesson[] = [
  parseLesson("stale-side-table", staleSideTable),
  parseLesson("result-in-region", resultInRegion),
  parseLesson("token-through-phic", tokenThroughPhic),
  parseLesson("map-order", mapOrder),
  parseLesson("block-id-collision", blockIdCollision),
  parseLesson("phi-dominance", phiDominance),
  parseLesson("skipped-finally", skippedFinally),
];

const ALL = [...LESSONS, ...FAULTS];

export function findLesson(name: string): Lesson | undefined {
  return ALL.find((lesson) => lesson.name === name);
}

export function lessonAfter(lesson: Lesson): Lesson | undefined {
  return ALL[ALL.indexOf(lesson) + 1];
}
