/**
 * A lock file that names its owner, so that a dead owner's lock is taken over at once.
 * Locks that only age would make every run after a crash wait, and would expire during a long, busy phase.
 */
import { randomUUID } from "node:crypto";
import { rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { codeOf, Refusal } from "../../brain/refusal";
import { readIfPresent } from "./disk";
import { STATE_VERSION, type State } from "./state";

/** An owner that shows no sign of life for this long is dead, whatever now has its process id. */
const SILENCE_MS = 10 * 60_000;
const HEARTBEAT_MS = 30_000;
/** A lock is made and written in one go; one that stays unreadable was cut off. */
const UNWRITTEN_MS = 2_000;

const ownerSchema = z.object({ pid: z.number().int().positive(), host: z.string() });
type Owner = z.infer<typeof ownerSchema>;

/** `cycle` is held for a whole cycle and refuses a second. `write` is held briefly, and is waited for. */
export async function withLock<Result>(
  state: State,
  name: "cycle" | "write",
  work: () => Result | Promise<Result>,
): Promise<Result> {
  state.prepare();
  const file = state.file(`local/${name}.lock`);
  const mine = JSON.stringify({ version: STATE_VERSION, pid: process.pid, host: hostname(), token: randomUUID() });
  const deadline = Date.now() + 120_000;
  while (!create(file, mine)) {
    const holder = holderOf(file);
    if (holder === "dead") takeOver(file, mine);
    else if ((name === "cycle" && holder) || Date.now() > deadline) {
      const doing = name === "cycle" ? "Another cycle is running on" : "Another Sleep Cycle is writing to";
      const which = holder ? ` (process ${holder.pid})` : "";
      throw new Refusal(`${doing} this brain${which}. Try again when it has finished.`);
    }
    await sleep(15);
  }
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

function create(file: string, owner: string): boolean {
  try {
    writeFileSync(file, owner, { flag: "wx" });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

/** Under a second lock, so that of two who find the owner dead, the slower does not remove the faster's. */
function takeOver(file: string, owner: string): void {
  const guard = `${file}.takeover`;
  if (create(guard, owner)) {
    if (holderOf(file) === "dead") rmSync(file, { force: true });
    rmSync(guard, { force: true });
  } else if (holderOf(guard) === "dead") rmSync(guard, { force: true });
}

function ownerIn(lock: string | undefined): Owner | undefined {
  try {
    return ownerSchema.parse(JSON.parse(lock ?? ""));
  } catch {
    return undefined;
  }
}

/** Nothing where the lock is just changing hands. */
function holderOf(file: string): Owner | "dead" | undefined {
  const lock = readIfPresent(file);
  const owner = ownerIn(lock);
  const silence = Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  if (!owner) return silence > UNWRITTEN_MS ? "dead" : undefined;
  const isDead = silence > SILENCE_MS || (owner.host === hostname() && !isAlive(owner.pid));
  if (!isDead) return owner;
  // An owner that finished and exited just now looks dead too, but the lock is then gone, or the next one's.
  return readIfPresent(file) === lock ? "dead" : undefined;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
