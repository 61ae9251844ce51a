// What a program may use beside ECMAScript's library. These types serve warnings and hovers only.

/** biome-ignore-all lint/suspicious/noExplicitAny: callbacks take whatever their callers give */

declare const console: Record<
  | "log"
  | "info"
  | "debug"
  | "warn"
  | "error"
  | "trace"
  | "assert"
  | "table"
  | "dir"
  | "group"
  | "groupCollapsed"
  | "groupEnd"
  | "count"
  | "countReset"
  | "time"
  | "timeLog"
  | "timeEnd",
  (...data: unknown[]) => void
>;

declare const process: {
  argv: string[];
  env: Record<string, string | undefined>;
  exitCode: number | undefined;
  stdout: { write(text: string): boolean };
  stderr: { write(text: string): boolean };
  exit(status?: number): never;
  on(event: string, listener: (...args: any[]) => void): typeof process;
  once(event: string, listener: (...args: any[]) => void): typeof process;
  off(event: string, listener: (...args: any[]) => void): typeof process;
  nextTick<A extends any[]>(callback: (...args: A) => void, ...args: A): void;
};

declare const performance: { now(): number };

declare namespace NodeJS {
  interface Timeout {
    ref(): this;
    unref(): this;
    hasRef(): boolean;
  }
}

interface ErrorConstructor {
  captureStackTrace(target: object, above?: unknown): void;
  stackTraceLimit: number;
}

declare function setTimeout(callback: (...args: any[]) => void, ms?: number, ...args: any[]): NodeJS.Timeout;
declare function setInterval(callback: (...args: any[]) => void, ms?: number, ...args: any[]): NodeJS.Timeout;
declare function setImmediate(callback: (...args: any[]) => void, ...args: any[]): NodeJS.Timeout;
declare function clearTimeout(timer: NodeJS.Timeout | number | undefined): void;
declare function clearInterval(timer: NodeJS.Timeout | number | undefined): void;
declare function clearImmediate(timer: NodeJS.Timeout | undefined): void;
declare function queueMicrotask(callback: () => void): void;
declare function structuredClone<T>(value: T): T;

declare class DOMException extends Error {
  constructor(message?: string, name?: string | { name?: string; cause?: unknown });
  readonly code: number;
}

declare class Event {
  constructor(type: string, options?: { bubbles?: boolean; cancelable?: boolean; composed?: boolean });
  readonly type: string;
  readonly target: EventTarget | null;
  readonly currentTarget: EventTarget | null;
  readonly cancelable: boolean;
  readonly defaultPrevented: boolean;
  readonly timeStamp: number;
  preventDefault(): void;
  stopPropagation(): void;
  stopImmediatePropagation(): void;
}

declare class CustomEvent<T = any> extends Event {
  constructor(type: string, options?: { detail?: T; cancelable?: boolean });
  readonly detail: T;
}

type EventListener = ((event: any) => void) | { handleEvent(event: any): void };

declare class EventTarget {
  addEventListener(type: string, listener: EventListener, options?: boolean | object): void;
  removeEventListener(type: string, listener: EventListener, options?: boolean | object): void;
  dispatchEvent(event: Event): boolean;
}

declare class AbortSignal extends EventTarget {
  static abort(reason?: unknown): AbortSignal;
  static timeout(ms: number): AbortSignal;
  static any(signals: Iterable<AbortSignal>): AbortSignal;
  readonly aborted: boolean;
  readonly reason: any;
  onabort: ((event: Event) => void) | null;
  throwIfAborted(): void;
}

declare class AbortController {
  readonly signal: AbortSignal;
  abort(reason?: unknown): void;
}

declare class TextEncoder {
  readonly encoding: string;
  encode(text?: string): Uint8Array<ArrayBuffer>;
  encodeInto(text: string, into: Uint8Array): { read: number; written: number };
}

declare class TextDecoder {
  constructor(encoding?: string, options?: { fatal?: boolean; ignoreBOM?: boolean });
  readonly encoding: string;
  decode(bytes?: ArrayBufferLike | ArrayBufferView, options?: { stream?: boolean }): string;
}

// What Node's modules export has the type any.
declare module "node:*";
declare module "assert";
declare module "assert/strict";
declare module "console";
declare module "process";
declare module "timers";
declare module "timers/promises";
declare module "util";

declare module "unwind:gc" {
  export function gc(): void;
  export function preserve(...values: unknown[]): Disposable;
}

declare module "unwind:task" {
  export function go<A extends any[]>(task: (...args: A) => unknown, ...args: A): void;
  export function pause(): void;
  export function sleep(ms: number): void;
}
