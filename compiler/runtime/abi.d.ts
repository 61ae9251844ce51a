// Code generated from compiler/abi/abi.go by "go generate ./compiler/abi". DO NOT EDIT.

declare const TAG_BOOLEAN: i32;
/** this tag and those above it carry the address of a cell */
declare const TAG_STRING: i32;
declare const TAG_SYMBOL: i32;
declare const TAG_OBJECT: i32;
/** a cell that programs never see, such as an environment */
declare const TAG_CELL: i32;
/** it differs from TagString in one bit, so that one test finds both */
declare const TAG_BIG_INT: i32;
/** i32: an exception is in flight (strategy check) */
declare const EXN_PENDING: i32;
/** i32: the source line of the last throw that was not a rethrow */
declare const EXN_LINE: i32;
/** value: the exception in flight; whoever catches it clears it */
declare const EXN_VALUE: i32;
/** value: what was thrown at ExnLine; not a root, so only compare it */
declare const EXN_ORIGIN: i32;
/** value: on Wasm, the innermost iteration that an exception must close */
declare const OPEN_ITERATIONS: i32;
/** i64: the call record of the async function that last awaited, with that line */
declare const LAST_AWAIT: i32;
declare const ARGS: i32;
declare const MAX_ARGS: i32;
/** grows up, to RuntimeData */
declare const SHADOW_STACK: i32;
/** the runtime's descriptor, globals, constants and caches */
declare const RUNTIME_DATA: i32;
/** the cells that the runtime makes before its snapshot */
declare const STATIC_HEAP: i32;
declare const PROGRAM_DATA: i32;
declare const MAX_DEPTH: i32;
/** value globals and string slots: 8-byte words that the collector marks */
declare const DESC_ROOTS_START: i32;
declare const DESC_ROOTS_END: i32;
/** where the interned string constants go, one value each */
declare const DESC_STRING_SLOTS: i32;
/** the address of each constant's text */
declare const DESC_STRING_TEXTS: i32;
declare const DESC_STRING_COUNT: i32;
/** a text: the source without its types */
declare const DESC_STRIPPED: i32;
/** a text with a unit of Hint flags for each line, or an empty one */
declare const DESC_HINTS: i32;
/** the function info of the module's top level */
declare const DESC_MAIN: i32;
declare const DESC_FLAGS: i32;
/** a text */
declare const DESC_FILENAME: i32;
/** a text, which is empty for IR input */
declare const DESC_SOURCE: i32;
/** the first address after the module's data */
declare const DESC_END: i32;
/** bytes of heap */
declare const DESC_MEMORY_LIMIT: i32;
/** the file descriptor that is told why the runtime ends a run */
declare const DESC_REASONS: i32;
/** the tree of the shapes that the program tests for, or 0 */
declare const DESC_SHAPES: i32;
/** the table of inlined lines */
declare const DESC_INLINED: i32;
/** the greatest number that is a line of the source */
declare const DESC_LAST_LINE: i32;
declare const DESC_FLAG_GC_STRESS: i32;
declare const DESC_FLAG_REAL_CLOCK: i32;
/** the module was compiled to expect BigInts */
declare const DESC_FLAG_BIG_INTS: i32;
declare const TEXT_LENGTH: i32;
declare const TEXT_UNITS: i32;
declare const CACHE_SIZE: i32;
/** a code id, which is the same on every engine */
declare const INFO_CODE: i32;
declare const INFO_FLAGS: i32;
declare const INFO_LENGTH: i32;
/** the address of the string slot that holds the name */
declare const INFO_NAME: i32;
/** where the function's text is in DescStripped */
declare const INFO_TEXT_START: i32;
declare const INFO_TEXT_END: i32;
declare const CALL_MARK: i32;
/** a text, or 0 if the function that it calls stands for it, as with the ramp of an async function */
declare const SITE_NAME: i32;
/** the function's info, or 0 if it is only called directly */
declare const SITE_INFO: i32;
/** the flags that its info has, or would have */
declare const SITE_FLAGS: i32;
/** the line in the source */
declare const INLINED_LINE: i32;
/** of the function that was inlined */
declare const INLINED_SITE: i32;
/** the line of the call, which may be an inlined one too */
declare const INLINED_CALLER: i32;
declare const INLINED_SIZE: i32;
/** the address of the string slot that holds the key which the node adds */
declare const NODE_KEY: i32;
/** the number after that of its last descendant */
declare const NODE_END: i32;
declare const NODE_SIZE: i32;
declare const INTRINSIC_PUSH: i32;
declare const INTRINSIC_POP: i32;
declare const INTRINSIC_CHAR_CODE_AT: i32;
declare const INTRINSIC_CHAR_AT: i32;
declare const INTRINSIC_FLOOR: i32;
declare const INTRINSIC_CEIL: i32;
declare const INTRINSIC_TRUNC: i32;
declare const INTRINSIC_SQRT: i32;
declare const INTRINSIC_ABS: i32;
declare const INTRINSIC_MIN: i32;
declare const INTRINSIC_MAX: i32;
declare const INTRINSIC_IMUL: i32;
declare const TYPE_UINT8: i32;
declare const TYPE_UINT16: i32;
declare const TYPE_INT32: i32;
declare const TYPE_FLOAT64: i32;
declare const TYPE_INT8: i32;
declare const TYPE_INT16: i32;
declare const TYPE_UINT32: i32;
declare const TYPE_BIG_INT64: i32;
declare const TYPE_UINT8_CLAMPED: i32;
declare const TYPE_FLOAT16: i32;
declare const TYPE_FLOAT32: i32;
declare const TYPE_BIG_UINT64: i32;
/** `new` may call it */
declare const FUNC_CONSTRUCTOR: i32;
/** it makes its own `this`, and only `new` may call it */
declare const FUNC_CLASS: i32;
declare const FUNC_GENERATOR: i32;
declare const FUNC_ASYNC: i32;
/** it runs `new.target` on entry */
declare const FUNC_NEW_TARGET: i32;
/** the console shows this class as a function */
declare const FUNC_MIXIN: i32;
/** it is sloppy code */
declare const FUNC_SLOPPY: i32;
/** a name is not defined */
declare const HINT_UNDECLARED: i32;
/** `this` is undefined */
declare const HINT_THIS: i32;
/** an assignment or a deletion fails */
declare const HINT_WRITE: i32;
declare const ENV_PARENT: i32;
declare const ENV_FIELDS: i32;
/** i32: resume point << 2 | a Suspend kind */
declare const FRAME_STATE: i32;
/** i32: the code id of the resume function */
declare const FRAME_CODE: i32;
/** value: in a task, the caller's frame */
declare const FRAME_PARENT: i32;
/** value: in a task, what replaces the callee's result, or a hole */
declare const FRAME_RESULT: i32;
declare const FRAME_FIELDS: i32;
declare const ITERATION_OUTER: i32;
declare const SUSPEND_DONE: i32;
declare const SUSPEND_YIELD: i32;
/** also a task's suspension */
declare const SUSPEND_AWAIT: i32;
/** yield*: the value is already an iterator result */
declare const SUSPEND_DELEGATE: i32;
declare const RESUME_NEXT: i32;
declare const RESUME_THROW: i32;
declare const RESUME_RETURN: i32;
/** i32: its queue */
declare const QUEUED_IN: i32;
/** value: the function that it calls, or the frame that it resumes */
declare const QUEUED_SUBJECT: i32;
/** f64: for a timer, when it is due */
declare const QUEUED_TIME: i32;
/** f64: for a timer, how many were set before it */
declare const QUEUED_ORDER: i32;
declare const QUEUED_SIZE: i32;
declare const QUEUE_TICKS: i32;
declare const QUEUE_MICROTASKS: i32;
declare const QUEUE_TIMERS: i32;
declare const QUEUE_IMMEDIATES: i32;
declare const EXIT_REFUSED: i32;
declare const EXIT_LIMIT: i32;
declare const REASON_DESCRIPTOR: i32;
declare const NOTE_VIRTUAL_CLOCK: i32;
