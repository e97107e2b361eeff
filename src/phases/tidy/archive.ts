/**
 * Moves text out of the files that an agent loads: old journal entries to an archive, and long sections to topic files.
 */

import { daysBetween } from "../../base/dates";
import { addTo, groupBy } from "../../base/grouping";
import { hashOf } from "../../base/hash";
import { slug } from "../../base/names";
import { counted } from "../../base/wording";
import { markdownLink } from "../../brain/layouts/plain";
import { type Archive, type Entry, entriesOf } from "../../brain/notes/entries";
import type { Layout } from "../../brain/notes/layout";
import { overrun } from "../../brain/notes/memory";
import { isEpisode, type Note } from "../../brain/notes/note";
import { redact } from "../../model/secrets/redact";
import type { Operation } from "../../review/proposal";
import { dueTopics, type JournalEntry, journalEntries, promotedTest } from "../knowledge/recurring";
import { asTitle, canTakeClaims } from "../knowledge/topics";
import { filesOfBlocks, notesWhere } from "../shared/notes";
import { busyIn, leaving } from "../shared/pending";
import type { PhaseContext } from "../shared/phase";

/** A shorter section would save little more than its pointer takes. */
const LEAST_SECTION = 300;

/** Old entries that were never promoted move, whole, to their month's archive. A topic that awaits a model stays. */
export async function archiveJournal(context: PhaseContext): Promise<void> {
  const { brain, settings, today } = context;
  const days = Math.max(settings.journalArchiveDays, settings.journalKeepDays);
  const isPromoted = promotedTest(context);
  const waiting = new Set(dueTopics({ ...context, scope: {} }).flatMap(({ mark }) => mark.split(" ")));
  const pending = new Set(filesOfBlocks(brain, isEpisode).flatMap(({ path }) => [...leaving(path, context)]));
  const months = new Map<string, JournalEntry[]>();
  for (const entry of journalEntries(context)) {
    const stays = waiting.has(entry.key) || pending.has(entry.text) || !entry.note.editable;
    if (daysBetween(entry.date, today) <= days || stays || isPromoted(entry)) continue;
    // Moving a secret would write it to one more file.
    if ((await redact(entry.text)) !== entry.text) continue;
    addTo(months, archiveOf(entry, brain.layout).path, entry);
  }

  for (const [to, entries] of months) {
    await context.propose({
      kind: "archive",
      about: hashOf(entries.map(({ key }) => key).join(" ")),
      title: `Archive ${counted(entries.length, "journal entry", "journal entries")} of ${entries[0]?.date.slice(0, 7)}`,
      reason: `They are more than ${days} days old and were not promoted. Each moves, whole, to ${to}.`,
      // With the journal as a target, a rejection would end as soon as the journal grew.
      targets: [],
      obvious: true,
      operations: archiving(entries, brain.layout),
    });
  }
}

/** Where a block goes when it leaves its file. */
export function archiveOf(entry: Entry, layout: Layout): Archive {
  const archive = layout.divisionOf(entry.note.path)?.archiveOf?.(entry);
  if (!archive) throw new Error(`The layout ${layout.name} has no archive for ${entry.note.path}`);
  return archive;
}

/** Moves blocks, whole, to the archive that they share. */
export function archiving(entries: readonly Entry[], layout: Layout): Operation[] {
  const byFile = groupBy(entries, ({ note }) => note.path);
  return Array.from(byFile, ([path, own]) => {
    const { path: to, gap, opening } = archiveOf(own[0] as Entry, layout);
    return { op: "transfer", path, to, passages: own.map(({ text }) => text), gap, opening };
  });
}

/** Keeps a free-form startup file small: its largest sections move to topic files, and leave a link behind. */
export async function moveSections(note: Note, context: PhaseContext): Promise<void> {
  const { brain, settings, queue } = context;
  const { path } = note;
  const { startup } = brain.layout;
  const fault = startup && overrun(note.text, startup);
  if (fault) context.remark(`Warning: ${path} ${fault}.`);
  const budget = Math.min(settings.startupCharacters, startup?.characters ?? Number.POSITIVE_INFINITY);
  let excess = note.text.length - [...leaving(path, context)].join("").length - budget;
  if (excess <= 0) return;
  if (!context.shared.has(note)) {
    context.remark(`${path} is private, so none of it moves to a file that is not.`);
    return;
  }

  const isBusy = busyIn(path, context);
  const sections = entriesOf(note, brain.layout)
    .map(({ title, body }) => ({ title: asTitle(title), body: body.replace(/^\s*\n/, "") }))
    .filter(({ body }) => body.length >= LEAST_SECTION && !isBusy(body))
    .sort((a, b) => b.body.length - a.body.length);
  for (const { title, body } of sections) {
    if (excess <= 0) break;
    const [named] = notesWhere(
      brain,
      (each) => each !== note && canTakeClaims(each) && slug(each.title) === slug(title),
    );
    const to = named?.path ?? brain.layout.knowledgePath({ title, topic: title, wanted: false });
    if (queue.holds(to)) continue;
    const pointer = `See ${markdownLink({ ...note, path: to, title }, path)}.`;
    const passage = body.startsWith(pointer) ? body.slice(pointer.length).replace(/^\s*\n/, "") : body;
    const { status } = await context.propose({
      kind: "archive",
      about: slug(title),
      title: `Move the detail on “${title}” to ${to}`,
      reason: `${path} is loaded into every session, and is over ${budget} characters. The heading stays, with a link.`,
      targets: [path],
      operations: [
        { op: "transfer", path, to, passages: [passage], gap: "\n\n", opening: `# ${title}\n`, pointer, rebase: true },
      ],
    });
    if (status !== "refused") excess -= passage.length - pointer.length;
  }
  if (excess > 0) context.remark(`${path} stays over ${budget} characters. Only what stands under a heading can move.`);
}
