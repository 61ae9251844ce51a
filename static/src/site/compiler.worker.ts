/** Runs cmd/unwind-tab. */

export interface Start {
  module: WebAssembly.Module;
  runtime: ArrayBuffer;
  /** The address of Go's wasm_exec.js, which must be of the Go that built the module. */
  glue: string;
}

export interface Job {
  path: string;
  body: string;
}

export type FromWorker = { reply: string } | { progress: string } | { crash: string };

/** What the glue and the module add to the global object, and what the module finds there. */
const scope = globalThis as unknown as {
  Go: new () => { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
  unwindRuntime: Uint8Array;
  unwindCall(path: string, body: string, onProgress: (line: string) => void): string | undefined;
  postMessage(message: FromWorker): void;
};

async function start({ module, runtime, glue }: Start): Promise<string> {
  await import(glue);
  const go = new scope.Go();
  scope.unwindRuntime = new Uint8Array(runtime);
  void go.run(await WebAssembly.instantiate(module, go.importObject)); // It runs until main waits for calls.
  return "";
}

function work({ path, body }: Job): string {
  const reply = scope.unwindCall(path, body, (progress) => scope.postMessage({ progress }));
  if (reply === undefined) throw new Error("It ran out of memory.");
  return reply;
}

addEventListener("message", async ({ data }: MessageEvent<Start | Job>) => {
  try {
    scope.postMessage({ reply: "module" in data ? await start(data) : work(data) });
  } catch (error) {
    scope.postMessage({ crash: String(error) });
  }
});
