/** `prune` for the files that hold blocks: knowledge and journals. Whatever leaves one goes, whole, to its archive. */

import { addTo, clipped, compareDays, counted, daysBetween, groupBy, hashOf, oneLine } from "../../base";
import { type Archive, type Entry, entriesOf, standingEntries } from "../../brain/notes/entries";
import type { Layout } from "../../brain/notes/layout";
import { isEpisode, type Note } from "../../brain/notes/note";
import { comparable } from "../../markdown";
import { redact } from "../../model/secrets/redact";
import { estimateTokens } from "../../model/spend";
import { aboutWords } from "../../review/identity";
import type { Choice, Draft, Operation } from "../../review/proposal";
import { mayAgree, overlap, saysTheSame, termSet } from "../../search";
import { dueTopics, type JournalEntry, journalEntries, promotedTest } from "../knowledge/recurring";
import { blockEvidence, noChange } from "../shared/changes";
import { filesOfBlocks } from "../shared/notes";
import { busyIn, countQueued, leaving } from "../shared/pending";
import type { PhaseContext } from "../shared/phase";
import { isRuleEntry } from "../shared/rules";

/** Entries with no tag in common are one cluster from this overlap on. */
const RELATED = 0.3;

/** Merges entries with the same words in one order. A word may reverse a decision, so near copies are asked about. */
export async function mergeBlocks(note: Note, context: PhaseContext): Promise<void> {
  const { brain, settings } = context;
  const isBusy = busyIn(note.path, context);
  const free = standingEntries(note, brain)
    .filter((entry) => !isBusy(entry.text))
    .map((entry) => ({ entry, says: entry.says, words: termSet(entry.says) }))
    .sort((a, b) => byDate(b.entry, a.entry));
  const taken = new Set<Entry>();
  const queued = countQueued(context);
  for (const [at, newer] of free.entries()) {
    for (const older of free.slice(at + 1)) {
      if (taken.has(newer.entry) || queued() >= settings.pruneMerges) break;
      if (taken.has(older.entry) || overlap(newer.words, older.words) < settings.entrySimilarity) continue;
      const isSame = saysTheSame(newer.says, older.says);
      // With a model, `reconcile` asks about these.
      if (!isSame && context.judge && !mayAgree(newer.says, older.says)) continue;
      const obvious = comparable(newer.entry.body) === comparable(older.entry.body);
      const pair = [newer.entry, older.entry, brain.layout] as const;
      const { status } = await context.propose(isSame ? { ...mergeOf(...pair), obvious } : questionOf(...pair));
      if (status === "queued") taken.add(newer.entry).add(older.entry);
    }
  }
}

function mergeOf(kept: Entry, other: Entry, layout: Layout): Draft {
  const gained = ["Why", "How to apply"].flatMap((label) => {
    const line = new RegExp(`^\\*\\*${label}:\\*\\*.*`, "m");
    return line.test(kept.text) ? [] : (line.exec(other.text)?.[0] ?? []);
  });
  const { path } = kept.note;
  const completing: Operation = { op: "replace", path, find: kept.text, text: [kept.text, ...gained].join("\n\n") };
  return {
    kind: "merge",
    about: aboutWords(other.text),
    exactAbout: hashOf(comparable(other.text)),
    title: `Merge two entries on “${clipped(kept.title, 80)}”`,
    reason: `The entry of ${kept.date ?? "no date"} stays${gained.length > 0 ? ", and gains the other's explanation" : ""}. That of ${other.date ?? "no date"} moves to ${archiveOf(other, layout).path}.`,
    targets: [],
    evidence: [kept, other].map(blockEvidence),
    operations: [...archiving([other], layout), ...(gained.length > 0 ? [completing] : [])],
  };
}

/** The entry that stays gains nothing from the other, whose explanation may argue for the opposite. */
function questionOf(newer: Entry, older: Entry, layout: Layout): Draft {
  const evidence = [newer, older].map(blockEvidence);
  const quoted = (entry: Entry, length: number): string =>
    `“${clipped(oneLine(entry.says), length)}” (${entry.date ?? "undated"})`;
  const keeping = (kept: Entry, other: Entry, age: string): Choice => ({
    kind: "merge",
    title: `Keep the ${age}: ${quoted(kept, 160)}`,
    reason: `${quoted(other, 400)} moves, whole, to ${archiveOf(other, layout).path}.`,
    evidence,
    operations: archiving([other], layout),
  });
  return {
    kind: "question",
    topic: "near-duplicates",
    worth: 0.6,
    about: aboutWords(older.text),
    exactAbout: hashOf(comparable(older.text)),
    title: `Two entries on “${clipped(newer.title, 80)}” differ. Which should stay?`,
    reason: `${quoted(newer, 400)} is much like ${quoted(older, 400)}, but may not mean the same. Nothing changes until you choose.`,
    targets: [],
    evidence,
    choices: [keeping(newer, older, "newer"), keeping(older, newer, "older"), noChange("Keep both", "merge")],
  };
}

/** Archives entries while a file is over budget: the superseded, then the oldest clusters, rules last. The newest stay. */
export async function keepBudget(note: Note, context: PhaseContext): Promise<void> {
  const { layout } = context.brain;
  const budget = context.settings.entryTokens;
  const total = estimateTokens(note.text);
  if (total <= budget) return;
  context.remark(`${note.path} holds about ${total} tokens, and its budget is ${budget}.`);
  const [gone, isBusy] = [leaving(note.path, context), busyIn(note.path, context)];
  const size = (texts: Iterable<string>): number => estimateTokens([...texts].join("\n\n"));
  const staying = entriesOf(note, layout).filter(({ text }) => !gone.has(text));
  const holding = staying.filter(({ standing }) => standing === "holds");
  const clusters = [
    staying.filter(({ standing }) => standing === "superseded"),
    ...clustersOf(holding.filter((each) => !isRuleEntry(each))).slice(0, -1),
    ...clustersOf(holding.filter(isRuleEntry)).slice(0, -1),
  ];
  let excess = total - size(gone) - budget;
  for (const cluster of clusters.map((entries) => entries.filter(({ text }) => !isBusy(text)))) {
    const newest = cluster.at(-1);
    if (excess <= 0) break;
    if (!newest) continue;
    const kind = newest.standing === "superseded" ? "superseded " : "";
    const texts = cluster.map(({ text }) => text);
    const names = cluster.map(({ title }) => `“${title}”`).join(", ");
    const { status } = await context.propose({
      kind: "archive",
      about: aboutWords(texts.join("\n")),
      exactAbout: hashOf(comparable(texts.join("\n"))),
      title: `Archive ${counted(cluster.length, `${kind}entry`, `${kind}entries`)}: “${clipped(newest.title, 70)}”`,
      reason: `${note.path} is over its budget of ${budget} tokens, and the oldest go first, rules last. These move, whole, to ${archiveOf(newest, layout).path}: ${names}.`,
      targets: [],
      operations: archiving(cluster, layout),
    });
    // A rejected cluster counts as gone too, or rejecting one would only bring a proposal to archive the next.
    if (status !== "refused") excess -= size(texts);
  }
}

/** Groups entries, oldest group first. Each joins the first group whose first entry has its tag or is like it. */
function clustersOf(entries: readonly Entry[]): Entry[][] {
  const clusters: { tag: string | undefined; words: Set<string>; members: Entry[] }[] = [];
  for (const entry of entries.toSorted(byDate)) {
    const [words, tag] = [termSet(entry.says), entry.tags[0]];
    const own = clusters.find((each) => (tag && each.tag === tag) || overlap(words, each.words) >= RELATED);
    if (own) own.members.push(entry);
    else clusters.push({ tag, words, members: [entry] });
  }
  // If all entries fall into one group, such as by a tag that all have, each is a group of its own.
  const groups = clusters.length === 1 ? entries.map((entry) => [entry]) : clusters.map(({ members }) => members);
  return groups.sort((a, b) => byDate(a.at(-1), b.at(-1)));
}

function byDate(a: Entry | undefined, b: Entry | undefined): number {
  return compareDays(a?.date, b?.date) || (a?.start ?? 0) - (b?.start ?? 0);
}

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
