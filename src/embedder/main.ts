/**
 * The only program that loads the local model. As a worker thread, it answers each text with its vector. As a process,
 * it does one job of `engine/meaning/background.ts`, which it reads from standard input.
 */
import { constants, setPriority } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setFlagsFromString } from "node:v8";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { attempt, messageOf } from "../base";
import { doJob, type Job } from "../engine/meaning/background";
import type { WorkerReply } from "../model/meaning/local-embedder";
import { loadNetwork } from "../model/meaning/network";

const RUNTIME = join(__dirname, "onnx");

// V8 would optimise much of the runtime just for loading the model, which takes three times as long as answering one
// question. With this, it optimises only the loops that run hot. Electron's flags are not ours to change.
if (!process.versions.electron) setFlagsFromString("--wasm-tiering-budget=200000000");

async function serve(port: MessagePort): Promise<void> {
  const network = await loadNetwork(workerData, RUNTIME);
  let last = Promise.resolve();
  port.on("message", (text: string) => {
    last = last.then(async () => {
      const reply = await network(text).then(
        (vector): WorkerReply => ({ vector }),
        (error: unknown): WorkerReply => ({ failure: messageOf(error) }),
      );
      port.postMessage(reply);
    });
  });
}

async function work(): Promise<void> {
  // Whoever started this waits until the job has been read.
  const job = (await json(process.stdin)) as Job;
  attempt(() => setPriority(constants.priority.PRIORITY_LOW));
  await doJob(job, () => loadNetwork(job.model.folder, RUNTIME));
}

void (parentPort ? serve(parentPort) : work());
