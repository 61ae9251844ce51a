// The core of the runtime. Its files import one another through this one, which alone sets the order
// in which their top levels run.

// These have no top level to run.
export * from "./arrays.ts";
// Iterators, coroutines and promises.
export * from "./async-generators.ts";
export * from "./bound.ts";
export * from "./caches.ts";
export * from "./classes.ts";
// What builds on iterators and promises.
export * from "./collections.ts";
export * from "./collector.ts";
export * from "./conversions.ts";
export * from "./disposal.ts";
export * from "./errors.ts";
export * from "./functions.ts";
export * from "./generators.ts";
export * from "./heap.ts";
export * from "./intern.ts";
// The objects that all others are made from.
export * from "./intrinsics.ts";
export * from "./iteration.ts";
export * from "./iterators.ts";
export * from "./jobs.ts";
export * from "./keys.ts";
export * from "./layout.ts";
export * from "./missing.ts";
export * from "./objects.ts";
export * from "./operators.ts";
export * from "./output.ts";
export * from "./preview.ts";
export * from "./promise-statics.ts";
export * from "./promises.ts";
export * from "./properties.ts";
export * from "./run.ts";
// What builds on collections.
export * from "./set-algebra.ts";
export * from "./shapes.ts";
export * from "./strings.ts";
// The rest make objects, each group from those of the groups before it.
export * from "./symbols.ts";
export * from "./table.ts";
export * from "./tasks.ts";
export * from "./timers.ts";
export * from "./values.ts";
export * from "./weak.ts";
