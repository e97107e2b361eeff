/** Whether a scheduled cycle is due. No model is asked, and no file's time is looked at: a fresh checkout has none. */
import { hashOf } from "../../brain/hash";
import { isEpisode, isWork } from "../../brain/note";
import { counted } from "../../brain/wording";
import type { Outside } from "../../phases/outside";
import type { CycleRecord } from "../../review/store/records";
import type { CycleReport, RunOptions } from "../api";
import type { OpenBrain } from "../open-brain";
import { affectReason } from "./affect-gate";
import type { Due } from "./api";
import { flagIsDue } from "./store-flag";

const HOUR = 3_600_000;
/** A success dated further ahead than this came from a wrong clock, and must not hold up every later cycle. */
const CLOCK_SKEW = 24 * HOUR;

/** Gives a sentence where a cycle is due whatever the gates say. `last` is the last successful cycle. */
type ExtraReason = (open: OpenBrain, last: CycleRecord | undefined) => string | undefined;

/** The place for every other reason to be due, such as a store's own flag. */
const EXTRA_REASONS: readonly ExtraReason[] = [flagIsDue];

export async function dueness(open: OpenBrain, outside: Outside, cycles: readonly CycleRecord[]): Promise<Due> {
  const { minHours, minSessions } = open.settings;
  const now = open.now().getTime();
  const last = cycles
    .filter(({ succeeded, at }) => succeeded && Date.parse(at) <= now + CLOCK_SKEW)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
    .at(-1);
  for (const reasonFor of EXTRA_REASONS) {
    const reason = reasonFor(open, last);
    if (reason) return { due: true, reason };
  }
  const affect = await affectReason(open, outside, cycles, last);
  if (affect) return { due: true, reason: affect };

  const hours = last ? Math.max(0, now - Date.parse(last.at)) / HOUR : Number.POSITIVE_INFINITY;
  const since = last
    ? `The last successful cycle was ${counted(Math.floor(hours), "hour")} ago`
    : "No cycle has succeeded yet";
  if (hours < minHours) return { due: false, reason: `${since}, and minHours is ${minHours}.` };
  if (minSessions === 0) return { due: true, reason: `${since}.` };
  const { noun, marks } = await newSources(open, outside, cycles);
  const found = `${marks.length === 1 ? "is" : "are"} ${counted(marks.length, `new ${noun}`)}`;
  return marks.length < minSessions
    ? { due: false, reason: `There ${found}, and minSessions is ${minSessions}.` }
    : { due: true, reason: `${since}, and there ${found}.` };
}

export function notDue(open: OpenBrain, { dryRun = false }: RunOptions, reason: string): CycleReport {
  const { figures } = open.health();
  return {
    ...{ ran: false, reason, id: "", at: open.now().toISOString(), cancelled: false, dryRun, model: null },
    ...{ phases: [], proposed: 0, proposals: [], planned: [], read: [], leftOut: [], next: [] },
    pending: open.state.list("local/queue").length,
    before: figures,
    projected: figures,
    usage: { calls: 0, inputTokens: 0, outputTokens: 0, cachedTokens: 0 },
  };
}

/** The transcripts, or without any configured the episodes, that no successful cycle has seen. Each is a short hash. */
export async function newSources(
  { brain }: OpenBrain,
  outside: Outside,
  cycles: readonly CycleRecord[],
): Promise<{ noun: "transcript" | "episode"; marks: string[] }> {
  const seen = new Set(cycles.flatMap((cycle) => (cycle.succeeded && cycle.seen?.split(" ")) || []));
  const discovery = await outside.transcripts();
  const journal = brain.layout.store?.journal;
  const names = discovery
    ? discovery.transcripts.map(({ id }) => id)
    : [...brain.notes.values()]
        .filter((note) => isEpisode(note) && (!isWork(note) || note.status === "done"))
        .flatMap(({ path, text }) =>
          journal?.paths.includes(path)
            ? journal.read(text).flatMap(({ role, whole }) => (role === "record" ? [whole] : []))
            : [path],
        );
  const marks = new Set(names.map((name) => hashOf(name).slice(0, 10)));
  return { noun: discovery ? "transcript" : "episode", marks: [...marks].filter((mark) => !seen.has(mark)) };
}
