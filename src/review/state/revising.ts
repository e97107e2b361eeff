/** The changes that revise or remove stored records, whether they are packed or not. */

import { isDeepStrictEqual } from "node:util";
import type { FileChange } from "../proposal";
import { SHARED_FOLDERS, type StoredRecord } from "./packs";
import type { State } from "./state";

/** Gives a record as it should be, or nothing if it should go. */
export type Revise = (record: StoredRecord, name: string) => object | undefined;

export function removalOf(state: State, folder: string, names: readonly string[]): FileChange[] {
  const loose = names.map((name) => state.change(name)).filter(({ before }) => before !== undefined);
  return [...loose, ...revisionOfPacks(state, folder, (record, name) => (names.includes(name) ? undefined : record))];
}

/** A shared file is never edited, since another clone may have packed it. Its revised record goes into a new pack. */
export function revisionOf(state: State, folder: string, revise: Revise): FileChange[] {
  const moved = new Map<string, StoredRecord>();
  const loose = state.listLoose(folder).flatMap((name) => {
    const { filler: _filler, ...record } = state.readWhole(name) ?? {};
    const revised = "version" in record ? revise(record, name) : record;
    if (isSame(revised, record)) return [];
    if (!revised || !SHARED_FOLDERS.includes(folder)) return state.change(name, revised);
    moved.set(name, { ...revised });
    return state.change(name);
  });
  const packed = moved.size > 0 ? [state.packing(folder, moved, true)] : [];
  return [...loose, ...packed, ...revisionOfPacks(state, folder, revise)];
}

function revisionOfPacks(state: State, folder: string, revise: Revise): FileChange[] {
  return [...state.packsIn(folder)].flatMap(([pack, records]) => {
    const revised = [...records].map(([name, record]) => ({ name, record, now: revise(record, name) }));
    if (revised.every(({ record, now }) => isSame(now, record))) return [];
    const rest = new Map(revised.flatMap(({ name, now }) => (now ? [[name, { ...now }]] : [])));
    return [state.change(pack), ...(rest.size > 0 ? [state.packing(folder, rest, true)] : [])];
  });
}

function isSame(revised: object | undefined, record: StoredRecord): boolean {
  return revised === record || isDeepStrictEqual(revised, record);
}
