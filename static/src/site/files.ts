/** The files of an exported site. cmd/internal/site writes them. */

import { Decompress } from "fzstd";

export interface Recorded {
  path: string;
  /** A number in the index's sources. */
  source?: number;
  body?: Record<string, unknown>;
}

export interface CompilerFiles {
  module: string;
  runtime: string;
  glue: string;
  bytes: number;
}

export interface SiteIndex {
  sources: string[];
  bundles: { file: string; requests: Recorded[] }[];
  compiler?: CompilerFiles;
  /** All but the compiler's. */
  files: string[];
}

export const INDEX_FILE = "site.json";

export async function fetchFile(name: string): Promise<Response> {
  const response = await fetch(name);
  if (!response.ok) throw new Error(`This site lacks its file ${name}.`);
  return response;
}

/** The content of a compressed file. `onBytes` is told how much of it each part was. */
export async function unpack(name: string, onBytes?: (count: number) => void): Promise<Response> {
  let decoder: Decompress;
  const decoding = new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      decoder = new Decompress((part) => part.length && controller.enqueue(part));
    },
    transform(chunk) {
      onBytes?.(chunk.length);
      decoder.push(chunk);
    },
    flush: () => decoder.push(new Uint8Array(), true),
  });
  const { body } = await fetchFile(name);
  const headers = { "Content-Type": "application/wasm" }; // Only compileStreaming looks at it.
  return new Response(body?.pipeThrough(decoding), { headers });
}
