/**
 * A cycle whose model may take hours, or never come back. It holds the cycle lock only while it begins and while it is
 * saved, and writes nothing in between. So it keeps nobody waiting, and dropping it leaves no trace.
 */

import { phasesFor } from "../../phases";
import { readBranchRecords } from "../automation/branches";
import { GitSync } from "../automation/git-sync";
import { forgottenSignature } from "../open/forgotten-marks";
import { OpenBrain } from "../open/open-brain";
import type { CycleReport, EngineOptions, RunOptions } from "../types/engine";
import { asOnlyCycle, followPrivacy, runPhases } from "./run";

/** Gives nothing, and saves nothing, where another cycle has run meanwhile. */
export type Saving = () => Promise<CycleReport | undefined>;

export interface UnlockedCycle {
  /** Settles once the phases have run. */
  readonly ran: Promise<Saving>;
  /** Whether it must begin again: another cycle has run, or it holds text that the brain no longer shares. */
  isOutdatedBy(current: OpenBrain): boolean;
}

/**
 * Whatever the person has automated, this cycle accepts, commits, pulls and pushes nothing. It makes one call at a time,
 * so that the same replies always lead to the same requests.
 */
export async function beginUnlocked(engine: EngineOptions, options: RunOptions): Promise<UnlockedCycle> {
  const phases = phasesFor(options);
  const settings = { ...engine.settings, concurrentCalls: 1 };
  const open = new OpenBrain({ ...engine, settings, automation: undefined, github: undefined });
  const footing = await asOnlyCycle(open, async () => {
    await followPrivacy(open);
    return footingOf(open);
  });
  const { notes } = open.shared;
  const onBranches = await readBranchRecords(open, { online: false });
  return {
    ran: runPhases(open, phases, options, onBranches, false).then(
      ({ conclude }): Saving =>
        () =>
          asOnlyCycle(open, async () => (footingOf(open) === footing ? conclude(new GitSync(open)) : undefined)),
    ),
    isOutdatedBy: (current: OpenBrain): boolean =>
      footingOf(current) !== footing ||
      notes.some(({ path, written }) => {
        const now = current.shared.note(path);
        return !now || (now.written !== written && now.written !== now.text);
      }),
  };
}

/** Changes when a cycle is recorded, a source is forgotten, or the settings change. */
function footingOf({ state, settings: all }: OpenBrain): string {
  const { concurrentCalls: _overridden, ...settings } = all;
  return JSON.stringify([state.list("cycles"), state.list("local/cycles"), forgottenSignature(state), settings]);
}
