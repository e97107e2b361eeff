/** Keeps the names of private notes out of the records that go into git. */
import type { SharedView } from "../../brain/shared-view";
import { decisionSchema } from "../../review/decision";
import { isSharedDecision } from "../../review/sharing";
import { type CycleRecord, cycleSchema, type Reading } from "../../review/state/records";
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
  for (const name of names) {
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

/** A reading names a note as its source, or as its mark, where an id may stand before it. */
function pathsIn({ source, mark }: Reading): string[] {
  return [source, mark, mark.slice(mark.indexOf(" ") + 1)];
}
