/**
 * Makes many vectors in a process of its own, at the lowest priority, which goes on after a command has ended. A brain
 * has one at a time. Its claim lies beside the vectors, so that `forget`, which removes them all, also stops it.
 */
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { finished } from "node:stream/promises";
import { attempt, hashOf } from "../../base";
import { installedModel, type LocalModel } from "../../model/meaning/local-model";
import type { Network } from "../../model/meaning/network";
import { readIfPresent, removeFile } from "../../review/state/disk";
import { VectorCache } from "./vector-cache";

/** How often what has been made is stored, and the claim renewed. */
const SAVE_MS = 10_000;
/** A claim that has not been renewed for this long is of a process that has died or hangs. */
const SILENCE_MS = 120_000;

export interface Job {
  readonly model: LocalModel;
  readonly claim: { readonly file: string; readonly token: string };
  /** Each cache's folder, with the texts that it lacks. */
  readonly work: readonly { readonly folder: string; readonly texts: readonly string[] }[];
}

/** Resolves once the process has its job. Gives false where another is at work, since a later call catches up. */
export async function startJob(model: LocalModel, file: string, work: Job["work"]): Promise<boolean> {
  const renewed = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Math.abs(Date.now() - renewed) < SILENCE_MS) return false;
  // Of two that start together, the one whose token is overwritten stops.
  const job: Job = { model, claim: { file, token: randomUUID() }, work };
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, job.claim.token);
  const child = spawn(process.execPath, [model.program], {
    cwd: dirname(model.program),
    // In the editor, the executable is Electron.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  });
  await once(child, "spawn");
  await finished(child.stdin.end(JSON.stringify(job)), { readable: false });
  child.unref();
  return true;
}

/** It stops early if the claim is lost, or the model is removed or replaced. */
export async function doJob({ model, claim, work }: Job, load: () => Promise<Network>): Promise<void> {
  const holdsClaim = (): boolean => readIfPresent(claim.file) === claim.token;
  const mayGoOn = (): boolean => holdsClaim() && installedModel(model)?.id === model.id;
  try {
    const network = await load();
    for (const { folder, texts } of work) {
      const made = new Map<string, Float32Array>();
      let saved = Date.now();
      for (const [at, text] of texts.entries()) {
        made.set(hashOf(text), await network(text));
        if (Date.now() - saved < SAVE_MS && at < texts.length - 1) continue;
        if (!mayGoOn()) return;
        const file = new VectorCache(folder).add(made)();
        // A source may have been forgotten during the write.
        if (!holdsClaim()) return removeFile(file);
        utimesSync(claim.file, new Date(), new Date());
        made.clear();
        saved = Date.now();
      }
    }
  } finally {
    if (holdsClaim()) attempt(() => removeFile(claim.file));
  }
}
