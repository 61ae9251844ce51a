/** Runs a WASI command from Unwind, which imports only these two functions, away from the page's thread. */

export type Report = { descriptor: number; bytes: Uint8Array } | { exitCode: number } | { error: string };

const BAD_DESCRIPTOR = 8;

const report = (what: Report): void => self.postMessage(what);

self.onmessage = async ({ data }: MessageEvent<Uint8Array<ArrayBuffer>>): Promise<void> => {
  let memory: WebAssembly.Memory;
  const wasi = {
    fd_write(descriptor: number, vectors: number, count: number, written: number): number {
      if (descriptor !== 1 && descriptor !== 2) return BAD_DESCRIPTOR;
      const view = new DataView(memory.buffer);
      let total = 0;
      for (let at = vectors >>> 0, n = 0; n < count; n++, at += 8) {
        const [start, length] = [view.getUint32(at, true), view.getUint32(at + 4, true)];
        report({ descriptor, bytes: new Uint8Array(memory.buffer, start, length).slice() });
        total += length;
      }
      view.setUint32(written >>> 0, total, true);
      return 0;
    },
    // An exception could be caught by the program's own catch_all, so the page ends this worker.
    proc_exit(exitCode: number): never {
      report({ exitCode });
      for (;;);
    },
  };
  try {
    const { instance } = await WebAssembly.instantiate(data, { wasi_snapshot_preview1: wasi });
    memory = instance.exports.memory as WebAssembly.Memory;
    (instance.exports._start as () => void)();
    report({ exitCode: 0 });
  } catch (error) {
    report({ error: String(error) });
  }
};
