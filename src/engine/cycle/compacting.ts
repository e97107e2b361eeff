/** Packs old records at the end of a cycle, so that the state does not gain files for ever. No record is lost. */

import { posix } from "node:path";
import { Refusal } from "../../base";
import type { FileChange } from "../../review/proposal";
import { bindingOf, JOURNAL_FOLDER } from "../../review/state/journal-pages";
import { PACKED_FOLDERS, SHARED_FOLDERS, type StoredRecord } from "../../review/state/packs";
import { asWrites, commit } from "../../review/state/transaction";
import type { OpenBrain } from "../open/open-brain";
import { namesPrivate } from "../queue/shared-records";

const DAY = 86_400_000;
/** Packing starts when a cycle's record is this old, and takes all that is older than `KEPT_DAYS`. */
const DUE_DAYS = 35;
const KEPT_DAYS = 14;
/** Fewer records than this are not worth a pack. */
const FEWEST = 4;

/** A failure leaves the state as it was, and the next cycle tries again. */
export async function compact(open: OpenBrain): Promise<void> {
  const { state } = open;
  // Where records reach git by pull requests, the working tree's copies must stay as they were committed.
  const folders = PACKED_FOLDERS.filter((folder) => !open.options.github || !SHARED_FOLDERS.includes(folder));
  if (!isDue(open, folders)) return;
  try {
    await open.writing(() => {
      const changes = folders.flatMap((folder) => packingOf(open, folder));
      if (changes.length > 0) commit(state, asWrites(state, changes));
    });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    open.notice(`Old records were not packed. ${error.message}`);
  }
}

/** The name of a cycle's record starts with its day, so a file is opened only if it is old. */
function isDue(open: OpenBrain, folders: readonly string[]): boolean {
  const { state } = open;
  const day = timeBefore(open, DUE_DAYS).slice(0, 10).replaceAll("-", "");
  return ["cycles", JOURNAL_FOLDER]
    .flatMap((folder) => (folders.includes(folder) ? state.listLoose(folder) : []))
    .some((name) => posix.basename(name) < day && !namesPrivate(name, state.readWhole(name) ?? {}, open.shared));
}

function packingOf(open: OpenBrain, folder: string): FileChange[] {
  const { state } = open;
  const limit = timeBefore(open, KEPT_DAYS);
  const records = new Map<string, StoredRecord>();
  for (const name of state.listLoose(folder)) {
    const { filler, version, ...record } = state.readWhole(name) ?? {};
    // A shared record with no filler cannot stay beside removed ones, or git would take it for one of them, renamed.
    const isRecent = typeof record.at === "string" && record.at >= limit;
    const stays = isRecent && (filler !== undefined || !SHARED_FOLDERS.includes(folder));
    // Packing would put a private note's name into a new commit.
    if (version !== undefined && !stays && !namesPrivate(name, record, open.shared)) records.set(name, record);
  }
  if (records.size < FEWEST) return [];
  const names = [...records.keys()];
  const cycles = folder === JOURNAL_FOLDER ? names.map((name) => posix.basename(name, ".json")) : [];
  return [state.packing(folder, records), ...names.map((name) => state.change(name)), ...bindingOf(state, cycles)];
}

function timeBefore(open: OpenBrain, days: number): string {
  return new Date(open.now().getTime() - days * DAY).toISOString();
}
