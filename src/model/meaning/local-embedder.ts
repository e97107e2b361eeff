/** Asks the local model from a worker thread, so that whoever asks goes on answering meanwhile. */
import { Worker } from "node:worker_threads";
import { messageOf } from "../../base";
import type { Embedder } from "./embedder";
import type { LocalModel } from "./local-model";

/** The worker holds some hundreds of megabytes, which it gives back after this long without work. */
const IDLE_MS = 120_000;

/** The worker answers each text with one of these, in order. */
export type WorkerReply = { readonly vector: Float32Array } | { readonly failure: string };

/** By the model's folder and id. The engines of one process share them. */
const workers = new Map<string, ModelWorker>();

export function localEmbedder(model: LocalModel): Embedder {
  const key = `${model.folder}\n${model.id}`;
  return {
    name: model.id,
    async embed(texts, signal): Promise<Float32Array[]> {
      const vectors: Float32Array[] = [];
      // One at a time, so that a question never waits behind a cycle's many texts.
      for (const text of texts) {
        signal?.throwIfAborted();
        const worker = workers.get(key) ?? new ModelWorker(model, () => workers.delete(key));
        workers.set(key, worker);
        vectors.push(await worker.ask(text));
      }
      return vectors;
    },
  };
}

class ModelWorker {
  private readonly thread: Worker;
  private readonly waiting: ((reply: WorkerReply) => void)[] = [];
  private idle: NodeJS.Timeout | undefined;
  private hasEnded = false;

  constructor(
    { program, folder }: LocalModel,
    private readonly onEnd: () => void,
  ) {
    this.thread = new Worker(program, { workerData: folder, execArgv: [] });
    this.thread.on("message", (reply: WorkerReply) => this.take(reply));
    this.thread.on("error", (error) => this.end(messageOf(error)));
    this.thread.on("exit", () => this.end("it stopped"));
  }

  async ask(text: string): Promise<Float32Array> {
    clearTimeout(this.idle);
    this.thread.ref();
    this.thread.postMessage(text);
    const reply = await new Promise<WorkerReply>((resolve) => this.waiting.push(resolve));
    if ("failure" in reply) throw new Error(`The local model failed: ${reply.failure.replace(/\.$/, "")}.`);
    return reply.vector;
  }

  private take(reply: WorkerReply): void {
    if ("failure" in reply) this.end(reply.failure);
    else this.waiting.shift()?.(reply);
    if (this.waiting.length > 0 || this.hasEnded) return;
    this.thread.unref();
    this.idle = setTimeout(() => this.end("it was idle"), IDLE_MS).unref();
  }

  private end(failure: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.onEnd();
    for (const resolve of this.waiting.splice(0)) resolve({ failure });
    void this.thread.terminate();
  }
}
