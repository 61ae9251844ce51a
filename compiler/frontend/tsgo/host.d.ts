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
}

declare function setTimeout(callback: (...args: any[]) => void, ms?: number, ...args: any[]): NodeJS.Timeout;
declare function setInterval(callback: (...args: any[]) => void, ms?: number, ...args: any[]): NodeJS.Timeout;
declare function setImmediate(callback: (...args: any[]) => void, ...args: any[]): NodeJS.Timeout;
declare function clearTimeout(timer: NodeJS.Timeout | number | undefined): void;
declare function clearInterval(timer: NodeJS.Timeout | number | undefined): void;
declare function clearImmediate(timer: NodeJS.Timeout | undefined): void;
declare function queueMicrotask(callback: () => void): void;
declare function structuredClone<T>(value: T): T;

declare module "unwind:gc" {
  export function gc(): void;
  export function preserve(...values: unknown[]): Disposable;
}

declare module "unwind:task" {
  export function go<A extends any[]>(task: (...args: A) => unknown, ...args: A): void;
  export function pause(): void;
  export function sleep(ms: number): void;
}
