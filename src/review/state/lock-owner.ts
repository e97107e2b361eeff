/** Who holds a lock file, and whether that process still exists. */

import { statSync } from "node:fs";
import { hostname } from "node:os";
import * as z from "zod";
import { codeOf } from "../../base/refusal";
import { readIfPresent } from "./disk";

/** After this long with no sign of life, the owner's process id no longer vouches for it. */
const SILENCE_MS = 10 * 60_000;
/** A lock is made and written in one go; one that stays unreadable was cut off. */
const UNWRITTEN_MS = 2_000;
/** The system's account of when a process started is coarse, and moves when the clock is set. */
const START_SLACK_MS = 60_000;

const ownerSchema = z.object({ pid: z.number().int().positive(), host: z.string(), started: z.number().optional() });
export type Owner = z.infer<typeof ownerSchema>;

export function thisProcess(): Owner {
  return { pid: process.pid, host: hostname(), started: Math.round(performance.timeOrigin) };
}

/** Nothing where the lock is just changing hands. */
export async function holderOf(file: string): Promise<Owner | "dead" | undefined> {
  const lock = readIfPresent(file);
  const owner = ownerIn(lock);
  const silence = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  if (!owner) return silence > UNWRITTEN_MS ? "dead" : undefined;
  const isHere = owner.host === hostname();
  const isAlive = silence > SILENCE_MS ? isHere && (await isPaused(owner)) : !isHere || exists(owner.pid);
  if (isAlive) return owner;
  // An owner that finished and exited just now looks dead too, but the lock is then gone, or the next one's.
  return readIfPresent(file) === lock ? "dead" : undefined;
}

function ownerIn(lock: string | undefined): Owner | undefined {
  try {
    return ownerSchema.parse(JSON.parse(lock ?? ""));
  } catch {
    return undefined;
  }
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** A stopped process, or one on a machine that slept, will go on writing. Another that has its id by now will not. */
async function isPaused({ pid, started }: Owner): Promise<boolean> {
  if (started === undefined || !exists(pid)) return false;
  try {
    const { default: usageOf } = await import("pidusage");
    const { timestamp, elapsed } = await usageOf(pid);
    return Math.abs(timestamp - elapsed - started) < START_SLACK_MS;
  } catch {
    return false;
  }
}
