import { daysBetween } from "../../base/dates";
import { addTo } from "../../base/grouping";
import { hashOf } from "../../base/hash";
import { stemOf } from "../../base/names";
import { counted } from "../../base/wording";
import type { Journal } from "../../brain/notes/store";
import { redact } from "../../model/secrets/redact";
import { type Logged, loggedIn, promotedTest, ripeTopics } from "../knowledge/recurring";
import { leaving } from "../shared/passages";
import type { PhaseContext } from "../shared/phase";

/** Old entries that were never promoted move, whole, to their month's archive. A topic that awaits a model stays. */
export async function archiveJournal(journal: Journal, context: PhaseContext): Promise<number> {
  const { settings, today } = context;
  const days = Math.max(settings.journalArchiveDays, settings.journalKeepDays);
  const isPromoted = promotedTest(context);
  const waiting = new Set(ripeTopics(journal, { ...context, scope: {} }).flatMap(({ mark }) => mark.split(" ")));
  const pending = new Set(journal.paths.flatMap((path) => [...leaving(path, context)]));
  const months = new Map<string, Logged[]>();
  for (const entry of loggedIn(journal, context)) {
    const stays = waiting.has(entry.key) || pending.has(entry.whole) || !entry.note.editable;
    if (daysBetween(entry.date, today) <= days || stays || isPromoted(entry)) continue;
    // Moving a secret would write it to one more file.
    if ((await redact(entry.whole)) !== entry.whole) continue;
    addTo(months, journal.archiveFor(entry.date), entry);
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
      operations: [...new Set(entries.map(({ note }) => note.path))].map((path) => ({
        op: "transfer",
        path,
        to,
        passages: entries.filter(({ note }) => note.path === path).map(({ whole }) => whole),
        gap: "\n",
        opening: `# ${stemOf(to)}\n`,
      })),
    });
    if (status === "queued") proposed++;
  }
  return proposed;
}
