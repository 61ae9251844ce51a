// The core of the runtime. Its files import one another through this one.
// biome-ignore-all assist/source/organizeImports: this is the order in which their top levels run

// These make no objects.
export * from "./arrays.ts";
export * from "./caches.ts";
export * from "./classes.ts";
export * from "./collector.ts";
export * from "./conversions.ts";
export * from "./disposal.ts";
export * from "./errors.ts";
export * from "./functions.ts";
export * from "./heap.ts";
export * from "./intern.ts";
export * from "./iteration.ts";
export * from "./keys.ts";
export * from "./layout.ts";
export * from "./objects.ts";
export * from "./operators.ts";
export * from "./output.ts";
export * from "./preview.ts";
export * from "./properties.ts";
export * from "./run.ts";
export * from "./shapes.ts";
export * from "./strings.ts";
export * from "./table.ts";
export * from "./tasks.ts";
export * from "./values.ts";

// Each group of the rest builds on the groups before it.
export * from "./symbols.ts";

export * from "./intrinsics.ts";

export * from "./async-generators.ts";
export * from "./bound.ts";
export * from "./generators.ts";
export * from "./iterators.ts";
export * from "./jobs.ts";
export * from "./missing.ts";
export * from "./promises.ts";

export * from "./collections.ts";
export * from "./promise-statics.ts";

export * from "./set-algebra.ts";
export * from "./timers.ts";
export * from "./weak.ts";
