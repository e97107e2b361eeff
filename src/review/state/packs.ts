/**
 * A pack is one file that holds many old records of its folder, each under the name that its own file had. A pack is
 * never changed, only replaced by one with a new name, and readers take the union of all. So clones may pack the same
 * records independently, and git has nothing to merge.
 */

import { createHash, randomBytes } from "node:crypto";

/** The folders of records that go into git. */
export const SHARED_FOLDERS = ["decisions", "undone", "cycles", "asked", "overruled", "withheld"];
/** The folders that may hold packs. */
export const PACKED_FOLDERS = [...SHARED_FOLDERS, "local/decisions", "local/cycles", "local/history", "local/journal"];

/** A record as it is stored, whatever its folder. */
export type StoredRecord = Readonly<Record<string, unknown>>;
/** Records by their names, which include the folder. */
export type Records = ReadonlyMap<string, StoredRecord>;

export function isPack(name: string): boolean {
  return /(?:^|\/)packed\.\w+\.json$/.test(name);
}

/** The name is random, since git refuses to pull over an untracked file even where the two are the same. */
export function newPackIn(folder: string): string {
  return `${folder}/packed.${randomBytes(6).toString("hex")}.json`;
}

export function isStoredRecord(value: unknown): value is StoredRecord {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** What a pack's data holds. Nothing if it is not a pack. */
export function recordsIn(pack: unknown): Records | undefined {
  if (!isStoredRecord(pack) || !isStoredRecord(pack.records)) return undefined;
  return new Map(
    Object.entries(pack.records).filter((each): each is [string, StoredRecord] => isStoredRecord(each[1])),
  );
}

const FILLER_SIGNS = ".,:;-_=+";

/**
 * Git takes a new file for a renamed one if half of it is the same, and records are much alike. Where two clones have
 * packed the same record, that would be a conflict. So more than half of a shared record is filler that no other has.
 */
export function fillerFor(name: string, text: string): string {
  const outputLength = Math.ceil(Buffer.byteLength(text) * 1.25);
  const bytes = createHash("shake256", { outputLength }).update(name).digest();
  return Buffer.from(bytes.map((byte) => FILLER_SIGNS.charCodeAt(byte % FILLER_SIGNS.length))).toString("latin1");
}
