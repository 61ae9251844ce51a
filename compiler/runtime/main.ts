// The runtime's files, in the order in which their top levels run. That happens once, before the
// snapshot is taken, and makes the built-in objects.
//
// The files share one namespace, so they need no imports. A file may use the names of its own folder
// and of the folders before it. The build refuses a name from a later folder, unless its comment
// has the tag @upcall.

// heap: cells, the allocator, the collector, strings and hash tables.
import "./heap/layout.ts";
import "./heap/values.ts";
import "./heap/allocator.ts";
import "./heap/collector.ts";
import "./heap/strings.ts";
import "./heap/slices.ts";
import "./heap/intern.ts";
import "./heap/table.ts";
import "./heap/symbols.ts";
import "./heap/output.ts";

// objects: shapes, properties, functions, conversions and errors.
import "./objects/shapes.ts";
import "./objects/shape-tree.ts";
import "./objects/objects.ts";
import "./objects/arrays.ts";
import "./objects/properties.ts";
import "./objects/descriptors.ts";
import "./objects/exotic.ts";
import "./objects/caches.ts";
import "./objects/keys.ts";
import "./objects/functions.ts";
import "./objects/classes.ts";
import "./objects/conversions.ts";
import "./objects/operators.ts";
import "./objects/errors.ts";
import "./objects/intrinsics.ts";
import "./objects/bound.ts";
import "./objects/sloppy.ts";
import "./objects/proxy.ts";
import "./objects/missing.ts";
import "./objects/stand-ins.ts";
import "./objects/makers.ts";

// iteration: iterators, generators, collections and disposal.
import "./iteration/iteration.ts";
import "./iteration/generators.ts";
import "./iteration/iterators.ts";
import "./iteration/arguments.ts";
import "./iteration/collections.ts";
import "./iteration/set-algebra.ts";
import "./iteration/weak.ts";
import "./iteration/disposal.ts";

// async: jobs, promises, async functions, tasks and timers.
import "./async/jobs.ts";
import "./async/promises.ts";
import "./async/promise-statics.ts";
import "./async/coroutines.ts";
import "./async/async-generators.ts";
import "./async/async-iteration.ts";
import "./async/tasks.ts";
import "./async/timers.ts";
import "./async/finalization.ts";

// lib: the rest of the standard library.
import "./lib/program.ts";
import "./lib/common.ts";
import "./lib/error.ts";
import "./lib/coded-errors.ts";
import "./lib/stack.ts";
import "./lib/float.ts";
import "./lib/bignum.ts";
import "./lib/number-parse.ts";
import "./lib/text.ts";
import "./lib/object.ts";
import "./lib/function.ts";
import "./lib/reflect.ts";
import "./lib/script.ts";
import "./lib/symbol.ts";
import "./lib/digits.ts";
import "./lib/number-print.ts";
import "./lib/locale.ts";
import "./lib/number.ts";
import "./lib/exponential.ts";
import "./lib/power.ts";
import "./lib/trigonometry.ts";
import "./lib/math.ts";
import "./lib/unicode.ts";
import "./lib/collation.ts";
import "./lib/string.ts";
import "./lib/string-search.ts";
import "./lib/string-html.ts";
import "./lib/array-like.ts";
import "./lib/array.ts";
import "./lib/array-change.ts";
import "./lib/array-callback.ts";
import "./lib/sort.ts";
import "./lib/calendar.ts";
import "./lib/date-print.ts";
import "./lib/date-tokens.ts";
import "./lib/date-parse.ts";
import "./lib/date.ts";
import "./lib/iterator.ts";
import "./lib/disposable.ts";
import "./lib/console-table.ts";
import "./lib/inspect-text.ts";
import "./lib/process.ts";
import "./lib/process-events.ts";
import "./lib/console.ts";
import "./lib/inspect.ts";
import "./lib/inspect-heading.ts";
import "./lib/json-stringify.ts";
import "./lib/json-parse.ts";
import "./lib/data.ts";
import "./lib/encoding.ts";
import "./lib/clone.ts";

// regexp: regular expressions, from the parser to the matcher.
import "./regexp/sets.ts";
import "./regexp/properties.ts";
import "./regexp/parse.ts";
import "./regexp/classes.ts";
import "./regexp/bytecode.ts";
import "./regexp/guards.ts";
import "./regexp/matcher.ts";
import "./regexp/exec.ts";
import "./regexp/regexp.ts";
import "./regexp/methods.ts";

// bigint: integers of any size.
import "./bigint/limbs.ts";
import "./bigint/arithmetic.ts";
import "./bigint/bigint.ts";

// binary: ArrayBuffer, the typed arrays and DataView.
import "./binary/buffer.ts";
import "./binary/views.ts";
import "./binary/typed-array.ts";
import "./binary/typed-methods.ts";
import "./binary/access.ts";
import "./binary/data-view.ts";
import "./binary/base64.ts";
import "./binary/copies.ts";

// node: Node's modules, and the classes that it has from the web.
import "./node/modules.ts";
import "./node/classes.ts";
import "./node/dom-exception.ts";
import "./node/events.ts";
import "./node/abort.ts";
import "./node/timers.ts";
import "./node/text-codec.ts";
import "./node/deep-equal.ts";
import "./node/assertion-diff.ts";
import "./node/assertion-error.ts";
import "./node/assert-throws.ts";
import "./node/assert.ts";
import "./node/util.ts";
import "./node/platform.ts";
import "./node/shell.ts";

// optimised: the instructions that the passes of -O2 bring in.
import "./optimised/tests.ts";
import "./optimised/objects.ts";
import "./optimised/elements.ts";
import "./optimised/typed.ts";

// run: the entry points that the engines call.
import "./run/preview.ts";
import "./run/inspection.ts";
import "./run/run.ts";

listMissing(embed("missing.txt"));
