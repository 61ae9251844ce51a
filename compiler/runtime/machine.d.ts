// The types and intrinsics of the runtime's dialect. docs/runtime.md gives its rules.

type i32 = number;
type i64 = number;
type f64 = number;
/** An address. It is an i32 that the collector does not see. */
type ptr = number;
/** Any JavaScript value. */
// biome-ignore lint/suspicious/noExplicitAny: the runtime handles values whose type it tests by tag
type value = any;
/** An address, or a value that carries one. A value keeps its cell alive up to the access. */
type Base = ptr | value;

// Memory. Offsets are never negative, and narrow loads are zero-extended.
declare function loadU8(base: Base, offset: i32): i32;
declare function loadU16(base: Base, offset: i32): i32;
declare function loadI32(base: Base, offset: i32): i32;
declare function loadI64(base: Base, offset: i32): i64;
declare function loadF64(base: Base, offset: i32): f64;
declare function loadValue(base: Base, offset: i32): value;
declare function storeU8(base: Base, offset: i32, x: i32): void;
declare function storeU16(base: Base, offset: i32, x: i32): void;
declare function storeI32(base: Base, offset: i32, x: i32): void;
declare function storeI64(base: Base, offset: i32, x: i64): void;
declare function storeF64(base: Base, offset: i32, x: f64): void;
declare function storeValue(base: Base, offset: i32, x: value): void;
/** Copies bytes between ranges that may overlap. */
declare function memCopy(to: ptr, from: ptr, bytes: i32): void;
declare function memFill(to: ptr, byte: i32, bytes: i32): void;

// Boxing.
declare const hole: value;
/** The low 32 bits of a value: its address or payload. */
declare function address(v: value): ptr;
declare function isNumber(v: value): boolean;
declare function hasTag(v: value, tag: i32): boolean;
/** A value's tag. For a number it is above 15 when compared unsigned. */
declare function tagOf(v: value): i32;
declare function makeValue(tag: i32, payload: i32): value;
/** Unboxes a value that is known to be a number. */
declare function asNumber(v: value): f64;
declare function sameBits(a: value, b: value): boolean;
declare function bitsOf(v: value): i64;
declare function valueOfBits(bits: i64): value;
declare function f64Bits(x: f64): i64;
declare function f64FromBits(bits: i64): f64;

// Conversions. A double is cut toward zero, and gives any integer at all when it is out of range.
declare function toI32(x: i64 | f64 | boolean): i32;
declare function toI64(x: i32 | f64): i64;
declare function toF64(x: i32 | i64): f64;
declare function zeroExtend(x: i32): i64;
declare function unsignedToF64(x: i32 | i64): f64;

// Arithmetic that has no operator. The integer forms take two i32 or two i64.
declare function unsignedLess(a: i32 | i64, b: i32 | i64): boolean;
declare function unsignedDiv(a: i32 | i64, b: i32 | i64): i32 | i64;
declare function unsignedRem(a: i32 | i64, b: i32 | i64): i32 | i64;
declare function leadingZeros(x: i32 | i64): i32 | i64;
declare function sqrt(x: f64): f64;
declare function floor(x: f64): f64;
declare function ceil(x: f64): f64;
declare function trunc(x: f64): f64;
declare function abs(x: f64): f64;
declare function roundToFloat32(x: f64): f64;

// Calls and the stack.
/** Calls a function as (callee, this, argc), or a resume function as (frame, value, mode). */
declare function callCode(code: i32, a: value, b: value, c: i32): value;
/** How many arguments the enclosing JavaScript function was given. */
declare function argumentCount(): i32;
/** The end of the shadow stack, this function's roots included. */
declare function stackTop(): ptr;
/** The line of the program that the innermost user function is at. */
declare function currentLine(): i32;
/** Keeps a value alive up to this point. */
declare function keep(v: value): void;
/** Throws without recording the line, for an exception that is only passing through. */
declare function rethrow(exception: value): never;
declare function unreachable(): never;

// The host.
declare function hostWrite(fd: i32, bytes: ptr, length: i32): void;
declare function hostExit(status: i32): never;
/** Makes memory up to `end` usable, or reports that it cannot. New memory is zero. */
declare function hostGrow(end: ptr): boolean;
/** The real time, in milliseconds since 1970. */
declare function hostClock(): f64;

/** The contents of a file beside the runtime's source, as a string constant. */
declare function embed(name: string): string;
