/** Runs Graphviz, which can take seconds on a large graph, away from the page's own thread. */

import { Graphviz } from "@hpcc-js/wasm-graphviz";

export interface Job {
  dot: string;
  format: "json0" | "svg";
}

export type Reply = { text: string } | { error: string };

const loading = Graphviz.load();

self.onmessage = async ({ data }: MessageEvent<Job>): Promise<void> => {
  let reply: Reply;
  try {
    reply = { text: (await loading).layout(data.dot, data.format as "svg", "dot") };
  } catch (error) {
    reply = { error: String(error) };
  }
  self.postMessage(reply);
};
