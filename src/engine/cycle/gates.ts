/** Whether a scheduled cycle is due. No model is asked, and no file's time is looked at: a fresh checkout has none. */

import { statSync } from "node:fs";
import { join } from "node:path";
import { counted } from "../../base";
import { probeOf } from "../../brain/layouts";
import { holdsBlocks, standingEntries } from "../../brain/notes/entries";
import { isEpisode, isWork } from "../../brain/notes/note";
import { affectIsDue } from "../../phases/dream/affect";
import type { Outside } from "../../phases/shared/outside";
import { StoredNotebook } from "../../review/state/notebook";
import { type CycleRecord, readQueue, seenMark } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import type { CycleReport, RunOptions } from "../types/engine";
import type { Gates } from "../types/orientation";

const HOUR = 3_600_000;
/** A success dated further ahead than this came from a wrong clock, and must not hold up every later cycle. */
const CLOCK_SKEW = 24 * HOUR;

export async function checkGates(open: OpenBrain, outside: Outside, cycles: readonly CycleRecord[]): Promise<Gates> {
  const { minHours, minSessions } = open.settings;
  const now = open.now().getTime();
  const last = cycles
    .filter(({ succeeded, at }) => succeeded && Date.parse(at) <= now + CLOCK_SKEW)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
    .at(-1);
  const seen = seenBy(cycles);
  const notebook = new StoredNotebook(open.state.withoutWriting());
  const seenUntil = ({ id }: { readonly id: string }): number =>
    last && seen.has(seenMark(id)) ? Date.parse(last.at) : Number.NEGATIVE_INFINITY;
  // A raised flag, or corrections that no successful cycle has seen, cannot wait for the usual gates.
  const affect = { settings: open.settings, now: open.now(), notebook, outside };
  const urgent = flagIsDue(open, last) ?? (await affectIsDue(affect, seenUntil));
  if (urgent) return { due: true, reason: urgent };

  const hours = last ? Math.max(0, now - Date.parse(last.at)) / HOUR : Number.POSITIVE_INFINITY;
  const since = last
    ? `The last successful cycle was ${counted(Math.floor(hours), "hour")} ago`
    : "No cycle has succeeded yet";
  if (hours < minHours) {
    const waitsFor = counted(Math.ceil(minHours - hours), "hour");
    return { due: false, reason: `${since}, and minHours is ${minHours}.`, waitsFor };
  }
  if (minSessions === 0) return { due: true, reason: `${since}.` };
  const { transcripts, episodes } = await newSources(open, outside, cycles);
  const count = transcripts.length + episodes.length;
  const hasTranscripts = (await outside.transcripts()) !== undefined;
  const sorts = [
    hasTranscripts && counted(transcripts.length, "new transcript"),
    (!hasTranscripts || episodes.length > 0) && counted(episodes.length, "new episode"),
  ];
  const found = `${count === 1 ? "is" : "are"} ${sorts.filter(Boolean).join(" and ")}`;
  if (count >= minSessions) return { due: true, reason: `${since}, and there ${found}.` };
  const waitsFor = counted(minSessions - count, "more source");
  return { due: false, reason: `There ${found}, and minSessions is ${minSessions}.`, waitsFor };
}

function seenBy(cycles: readonly CycleRecord[]): Set<string> {
  return new Set(cycles.flatMap((cycle) => (cycle.succeeded && cycle.seen?.split(" ")) || []));
}

export function notDue(open: OpenBrain, { dryRun = false }: RunOptions, reason: string): CycleReport {
  const { figures } = open.health();
  return {
    ...{ ran: false, reason, id: "", at: open.now().toISOString(), cancelled: false, dryRun, model: null },
    ...{ phases: [], proposed: 0, proposals: [], planned: [], read: [], leftOut: [], next: [] },
    pending: [...readQueue(open.state.withoutWriting()).values()].filter(({ held }) => !held).length,
    before: figures,
    projected: figures,
    usage: { calls: 0, inputTokens: 0, outputTokens: 0, cachedTokens: 0 },
  };
}

/** The transcripts and the episodes that no successful cycle has seen. Each is a short hash. */
export async function newSources(
  { brain }: OpenBrain,
  outside: Outside,
  cycles: readonly CycleRecord[],
): Promise<Record<"transcripts" | "episodes", string[]>> {
  const seen = seenBy(cycles);
  const unseen = (names: readonly string[]): string[] =>
    [...new Set(names.map(seenMark))].filter((mark) => !seen.has(mark));
  const episodes = [...brain.notes.values()]
    .filter((note) => isEpisode(note) && (!isWork(note) || note.status === "done"))
    .flatMap((note) =>
      holdsBlocks(note.path, brain.layout) ? standingEntries(note, brain).map(({ text }) => text) : [note.path],
    );
  const { transcripts = [] } = (await outside.transcripts()) ?? {};
  return { transcripts: unseen(transcripts.map(({ id }) => id)), episodes: unseen(episodes) };
}

/**
 * A layout's tool may ask for a cycle with a flag file. That file is never changed, so a cycle records these two marks
 * instead. The flag counts as new only when both differ: it was written again, and another session has ended.
 */
export function flagMarks({ layout, root }: OpenBrain): string[] {
  const flag = layout.raisedFlag?.(probeOf(root));
  if (!flag) return [];
  const written = statSync(join(root, flag.file), { throwIfNoEntry: false })?.mtimeMs;
  return [`flag after ${flag.occasion}`, `flag written ${written}`].map(seenMark);
}

function flagIsDue(open: OpenBrain, last: CycleRecord | undefined): string | undefined {
  const marks = flagMarks(open);
  const isNew = marks.length > 0 && !marks.some((mark) => last?.seen?.includes(mark));
  return isNew ? "The store's own flag asks for a cycle." : undefined;
}
