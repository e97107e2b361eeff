/**
 * A lock file that names its owner, so that a dead owner's lock is taken over at once.
 * A lock that expired by age alone would make every run after a crash wait, and would expire during a long, busy phase.
 */

import { randomUUID } from "node:crypto";
import { rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { attempt, codeOf, once, Refusal } from "../../base";
import { readIfPresent } from "./disk";
import { STATE_VERSION, type State } from "./state";

const HEARTBEAT_MS = 30_000;
const PATIENCE_MS = 120_000;
/** A longer wait is announced. */
const QUIET_MS = 5_000;

type LockName = "cycle" | "write";

/** `cycle` is held for a whole cycle and refuses a second. `write` is held briefly, and is waited for. */
export async function withLock<Result>(
  state: State,
  name: LockName,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  state.prepare();
  const file = state.file(`local/${name}.lock`);
  const mine = JSON.stringify({ version: STATE_VERSION, ...thisProcess(), token: randomUUID() });
  await acquire(file, mine, name, state.notice);
  const heartbeat = setInterval(
    () => readIfPresent(file) === mine && utimesSync(file, new Date(), new Date()),
    HEARTBEAT_MS,
  ).unref();
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    if (readIfPresent(file) === mine) rmSync(file);
  }
}

async function acquire(file: string, mine: string, name: LockName, notice: (message: string) => void): Promise<void> {
  const start = Date.now();
  let isAnnounced = false;
  while (!create(file, mine)) {
    const holder = await holderOf(file);
    const waited = Date.now() - start;
    if (holder === "dead") await takeOver(file, mine);
    else {
      const doing = name === "cycle" ? "Another cycle is running on" : "Another Sleep Cycle is writing to";
      const busy = `${doing} this brain${holder ? ` (process ${holder.pid})` : ""}.`;
      if ((name === "cycle" && holder) || waited > PATIENCE_MS)
        throw new Refusal(`${busy} Try again when it has finished.`, name === "cycle" ? "cycle-running" : "refused");
      if (waited > QUIET_MS && !isAnnounced) {
        isAnnounced = true;
        notice(`${busy} Waiting for up to ${PATIENCE_MS / 60_000} minutes.`);
      }
    }
    await sleep(15);
  }
}

function create(file: string, owner: string): boolean {
  try {
    writeFileSync(file, owner, { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** Removes a dead owner's lock. A second lock keeps a slower process from removing a faster one's new lock. */
async function takeOver(file: string, owner: string): Promise<void> {
  const guard = `${file}.takeover`;
  if (create(guard, owner)) {
    if ((await holderOf(file)) === "dead") rmSync(file, { force: true });
    rmSync(guard, { force: true });
  } else if ((await holderOf(guard)) === "dead") rmSync(guard, { force: true });
}

/** After this long without a heartbeat, the owner's process id may belong to another process. */
const SILENCE_MS = 10 * 60_000;
/** A lock is made and written in one go; one that stays unreadable was cut off. */
const UNWRITTEN_MS = 2_000;
/** The system's account of when a process started is coarse, and moves when the clock is set. */
const START_SLACK_MS = 60_000;

const ownerSchema = once(() =>
  z.object({ pid: z.number().int().positive(), host: z.string(), started: z.number().optional() }),
);
type Owner = z.infer<ReturnType<typeof ownerSchema>>;

function thisProcess(): Owner {
  return { pid: process.pid, host: hostname(), started: Math.round(performance.timeOrigin) };
}

/** Who holds a lock, and whether that process still exists. Nothing where the lock is just changing hands. */
async function holderOf(file: string): Promise<Owner | "dead" | undefined> {
  const lock = readIfPresent(file);
  const owner = attempt(() => ownerSchema().parse(JSON.parse(lock ?? "")));
  const silence = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  if (!owner) return silence > UNWRITTEN_MS ? "dead" : undefined;
  const isHere = owner.host === hostname();
  const isAlive = silence > SILENCE_MS ? isHere && (await isPaused(owner)) : !isHere || exists(owner.pid);
  if (isAlive) return owner;
  // An owner that finished and exited just now looks dead too, but the lock is then gone, or the next one's.
  return readIfPresent(file) === lock ? "dead" : undefined;
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Whether the process with the owner's id is the owner itself, stopped or on a machine that slept. */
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
