import { daysBetween } from "../../base/dates";
import { addTo } from "../../base/grouping";
import { hashOf } from "../../base/hash";
import { counted } from "../../base/wording";
import type { Archive, Entry } from "../../brain/notes/entries";
import type { Layout } from "../../brain/notes/layout";
import { isEpisode } from "../../brain/notes/note";
import { redact } from "../../model/secrets/redact";
import type { Operation } from "../../review/proposal";
import { type Logged, loggedEntries, promotedTest, ripeTopics } from "../knowledge/recurring";
import { filesOfBlocks, leaving } from "../shared/passages";
import type { PhaseContext } from "../shared/phase";

/** Old entries that were never promoted move, whole, to their month's archive. A topic that awaits a model stays. */
export async function archiveJournal(context: PhaseContext): Promise<number> {
  const { brain, settings, today } = context;
  const days = Math.max(settings.journalArchiveDays, settings.journalKeepDays);
  const isPromoted = promotedTest(context);
  const waiting = new Set(ripeTopics({ ...context, scope: {} }).flatMap(({ mark }) => mark.split(" ")));
  const pending = new Set(filesOfBlocks(brain, isEpisode).flatMap(({ path }) => [...leaving(path, context)]));
  const months = new Map<string, Logged[]>();
  for (const entry of loggedEntries(context)) {
    const stays = waiting.has(entry.key) || pending.has(entry.text) || !entry.note.editable;
    if (daysBetween(entry.date, today) <= days || stays || isPromoted(entry)) continue;
    // Moving a secret would write it to one more file.
    if ((await redact(entry.text)) !== entry.text) continue;
    addTo(months, archiveOf(entry, brain.layout).path, entry);
  }

  let proposed = 0;
  for (const [to, entries] of months) {
    const { status } = await context.propose({
      kind: "archive",
      about: hashOf(entries.map(({ key }) => key).join(" ")),
      title: `Archive ${counted(entries.length, "journal entry", "journal entries")} of ${entries[0]?.date.slice(0, 7)}`,
      reason: `They are more than ${days} days old and were not promoted. Each moves, whole, to ${to}.`,
      // The journal grows daily, and a rejection should outlast that.
      targets: [],
      obvious: true,
      operations: archiving(entries, brain.layout),
    });
    if (status === "queued") proposed++;
  }
  return proposed;
}

/** Where a block goes when it leaves its file. */
export function archiveOf(entry: Entry, layout: Layout): Archive {
  const archive = layout.divisionOf(entry.note.path)?.archiveOf?.(entry);
  if (!archive) throw new Error(`The layout ${layout.name} has no archive for ${entry.note.path}`);
  return archive;
}

/** Moves blocks, whole, to the archive that they share. */
export function archiving(entries: readonly Entry[], layout: Layout): Operation[] {
  const byFile = new Map<string, Entry[]>();
  for (const entry of entries) addTo(byFile, entry.note.path, entry);
  return Array.from(byFile, ([path, own]) => {
    const { path: to, gap, opening } = archiveOf(own[0] as Entry, layout);
    return { op: "transfer", path, to, passages: own.map(({ text }) => text), gap, opening };
  });
}
