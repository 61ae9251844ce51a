import { preserve } from "unwind:gc";
import { go, pause } from "unwind:task";

class Resource {
  #name: string;
  constructor(name: string) { this.#name = name; }
  get name() { return this.#name; }
  [Symbol.dispose]() { console.log("close", this.#name); }
}
class Stream extends Resource {
  static opened = 0;
  size = ++Stream.opened * 1.5;
  async [Symbol.asyncDispose]() { console.log("flush", await super.name); }
}

function* count(limit: number) {
  try { for (let i = 0; i < limit; i++) yield i; } finally { console.log("stopped"); }
}

function first(fail: boolean) {
  using file = new Resource("file");
  using _ = preserve(file);
  for (const n of count(3)) {
    if (fail) throw new RangeError(`at ${n}`);
    if (n > 0) return n;
  }
}

async function* lines() {
  await using stream = new Stream("stream");
  yield* [stream.size, first(false)];
}

/*async*/ function worker(name: string) {
  try { /*await*/ pause(); first(true); } catch (error) { console.log(name, String(error)); }
}

go(worker, "task");
for await (const line of lines()) console.log({ line });
process.exitCode = 3;
