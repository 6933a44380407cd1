import { on } from "node:events";
import { Worker } from "node:worker_threads";
import type { Bars, EmbeddingSource } from "@/lib/learn";
import type { FromWorker, TextExample, ToWorker, TrainedModel } from "./training-worker";

/** The share of the progress bar that reading the text takes. */
const READING = 0.3;

/** Features lie outside the heap, which holds little. Under the usual limits V8 would let garbage grow to four times that. */
const OPTIONS = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 6, maxOldGenerationSizeMb: 512 } };

/** The build puts the worker beside the server's code. Run from source, as in development, tsx compiles it. */
function startWorker() {
  if (!import.meta.url.endsWith(".ts")) return new Worker(new URL("training.js", import.meta.url), OPTIONS);
  const source = JSON.stringify(new URL("training-worker.ts", import.meta.url).href);
  const start = `import("tsx/esm/api").then((tsx) => (tsx.register(), import(${source})))`;
  return new Worker(start, { ...OPTIONS, eval: true });
}

type Work = {
  /** One page is in memory at a time. */
  pages: AsyncIterable<TextExample[]> | Iterable<TextExample[]>;
  total: number;
  bars: Bars;
  /** Where the examples' embeddings came from, if they have any. */
  source?: EmbeddingSource;
  /** If it throws, training stops. */
  onProgress: (share: number) => Promise<void>;
  signal?: AbortSignal;
};

/** Trains on a thread of its own, so that the server goes on answering. */
export async function trainOffThread({ pages, total, bars, source, onProgress, signal }: Work): Promise<TrainedModel> {
  const worker = startWorker();
  try {
    const answers = on(worker, "message", { signal }) as AsyncIterableIterator<[FromWorker]>;
    const send = (message: ToWorker) => worker.postMessage(message);
    let sent = 0;
    for await (const examples of pages) {
      send({ examples });
      await answers.next();
      await onProgress((READING * (sent += examples.length)) / total);
    }
    send({ bars, source });
    for await (const [answer] of answers) {
      if ("trained" in answer) return answer.trained;
      if ("progress" in answer) await onProgress(READING + (1 - READING) * answer.progress);
    }
    throw new Error("The training thread ended with no model.");
  } finally {
    await worker.terminate();
  }
}
