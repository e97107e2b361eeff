/** Keeps the names of private notes out of the records that go into git. */
import { existsSync } from "node:fs";
import { posix } from "node:path";
import type { SharedView } from "../../brain/shared-view";
import { decisionSchema } from "../../review/decision";
import { isSharedDecision } from "../../review/sharing";
import { isPack, type StoredRecord } from "../../review/state/packs";
import { type CycleRecord, cycleSchema, type Reading } from "../../review/state/records";
import { asWrites, commit } from "../../review/state/transaction";
import type { OpenBrain } from "../open/open-brain";

/** A cycle's record without its readings of private notes. */
export function sharedCycle(cycle: CycleRecord, shared: SharedView): CycleRecord {
  return { ...cycle, readings: shared.onlyFrom(cycle.readings, pathsIn) };
}

/** A cycle that looked at private notes also has a whole record, which stays on this machine. */
export function writeCycle({ state, shared }: OpenBrain, cycle: CycleRecord): void {
  const forGit = sharedCycle(cycle, shared);
  const name = `cycles/${cycle.id}.json`;
  if (forGit.readings.length < cycle.readings.length || state.has(`local/${name}`)) state.write(`local/${name}`, cycle);
  state.write(name, forGit);
}

/** Takes back what these uncommitted records say of notes that have since become private. Gives whether a file went. */
export function withdrawPrivate(open: OpenBrain, names: readonly string[]): boolean {
  const { state, shared } = open;
  let hasRemoved = false;
  for (const name of names.flatMap((each) => (isPack(each) ? unpackPrivate(open, each) : each))) {
    hasRemoved ||= !names.includes(name);
    // A record whose file has gone is uncommitted too, and may be found in a pack.
    if (!existsSync(state.file(name))) continue;
    const cycle = name.startsWith("cycles/") ? state.read(name, cycleSchema) : undefined;
    if (cycle && sharedCycle(cycle, shared).readings.length < cycle.readings.length) {
      if (!state.has(`local/${name}`)) state.write(`local/${name}`, cycle);
      state.write(name, sharedCycle(cycle, shared));
    }
    const decision = name.startsWith("decisions/") ? state.read(name, decisionSchema) : undefined;
    if (decision && !isSharedDecision(decision, shared)) {
      state.write(`local/${name}`, state.read(`local/${name}`, decisionSchema) ?? decision);
      state.remove(name);
      hasRemoved = true;
    }
  }
  return hasRemoved;
}

/** Whether a shared record names a note that has become private since it was written. */
export function namesPrivate(name: string, record: StoredRecord, shared: SharedView): boolean {
  const cycle = name.startsWith("cycles/") ? cycleSchema.safeParse(record).data : undefined;
  if (cycle) return sharedCycle(cycle, shared).readings.length < cycle.readings.length;
  const decision = name.startsWith("decisions/") ? decisionSchema.safeParse(record).data : undefined;
  return decision !== undefined && !isSharedDecision(decision, shared);
}

/** Gives the records of a pack that name a private note their own files again, and returns their names. */
function unpackPrivate({ state, shared }: OpenBrain, pack: string): string[] {
  const folder = posix.dirname(pack);
  const all = [...(state.packsIn(folder).get(pack) ?? [])];
  const going = all.filter(([name, record]) => namesPrivate(name, record, shared));
  if (going.length === 0) return [];
  const rest = state.packing(folder, new Map(all.filter((each) => !going.includes(each))));
  const loose = going.map(([name, record]) => state.change(name, record));
  commit(state, asWrites(state, [...loose, rest, state.change(pack)]));
  return going.map(([name]) => name);
}

/** A reading names a note as its source, or as its mark, where an id may stand before it. */
function pathsIn({ source, mark }: Reading): string[] {
  return [source, mark, mark.slice(mark.indexOf(" ") + 1)];
}
