import { hashOf } from "../../brain/hash";
import { affectIsDue } from "../../phases/dream/affect";
import type { Outside } from "../../phases/outside";
import type { CycleRecord } from "../../review/store/records";
import { StoredNotebook } from "../ledger";
import type { OpenBrain } from "../open-brain";

/** Why corrections that no successful cycle has seen make one due; nothing where they do not. */
export function affectReason(
  open: OpenBrain,
  outside: Outside,
  cycles: readonly CycleRecord[],
  last: CycleRecord | undefined,
): Promise<string | undefined> {
  const seen = new Set(cycles.flatMap((cycle) => (cycle.succeeded && cycle.seen?.split(" ")) || []));
  const notebook = new StoredNotebook(open.state.forReading());
  return affectIsDue({ settings: open.settings, now: open.now(), notebook, outside }, ({ id }) =>
    last && seen.has(hashOf(id).slice(0, 10)) ? Date.parse(last.at) : Number.NEGATIVE_INFINITY,
  );
}
