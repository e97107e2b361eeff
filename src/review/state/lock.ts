/**
 * A lock file that names its owner, so that a dead owner's lock is taken over at once.
 * Locks that only age would make every run after a crash wait, and would expire during a long, busy phase.
 */
import { randomUUID } from "node:crypto";
import { rmSync, utimesSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, Refusal } from "../../base/refusal";
import { readIfPresent } from "./disk";
import { holderOf, thisProcess } from "./lock-owner";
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

/** Under a second lock, so that of two who find the owner dead, the slower does not remove the faster's. */
async function takeOver(file: string, owner: string): Promise<void> {
  const guard = `${file}.takeover`;
  if (create(guard, owner)) {
    if ((await holderOf(file)) === "dead") rmSync(file, { force: true });
    rmSync(guard, { force: true });
  } else if ((await holderOf(guard)) === "dead") rmSync(guard, { force: true });
}
