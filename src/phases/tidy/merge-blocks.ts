/** `prune` for knowledge that is kept as blocks in one file. Whatever leaves it goes, whole, to its archive. */
import { compareDays } from "../../base/dates";
import { hashOf } from "../../base/hash";
import { clipped, counted, oneLine } from "../../base/wording";
import { type Entry, entriesOf, standingEntries } from "../../brain/notes/entries";
import type { Layout } from "../../brain/notes/layout";
import type { Note } from "../../brain/notes/note";
import { comparable } from "../../markdown/quotation";
import { estimateTokens } from "../../model/spend";
import type { Choice, Draft, Operation } from "../../review/proposal";
import { mayAgree, overlap, saysTheSame } from "../../search/sameness";
import { termSet } from "../../search/terms";
import { blockEvidence } from "../shared/changes";
import { busyIn, leaving } from "../shared/pending";
import type { PhaseContext } from "../shared/phase";
import { archiveOf, archiving } from "./archive";

/** Entries with no tag in common are one cluster from this overlap on. */
const RELATED = 0.3;

/** Only entries with the same words in the same order merge. One word may reverse a decision, so the rest are asked. */
export async function mergeBlocks(note: Note, context: PhaseContext): Promise<number> {
  const { brain, settings } = context;
  const isBusy = busyIn(note.path, context);
  const free = standingEntries(note, brain)
    .filter((entry) => !isBusy(entry.text))
    .map((entry) => ({ entry, says: entry.says, words: termSet(entry.says) }))
    .sort((a, b) => byDate(b.entry, a.entry));
  const taken = new Set<Entry>();
  let proposed = 0;
  for (const [at, newer] of free.entries()) {
    for (const older of free.slice(at + 1)) {
      if (taken.has(newer.entry) || proposed >= settings.pruneMerges) break;
      if (taken.has(older.entry) || overlap(newer.words, older.words) < settings.entrySimilarity) continue;
      const isSame = saysTheSame(newer.says, older.says);
      // With a model, `reconcile` asks about these.
      if (!isSame && context.judge && !mayAgree(newer.says, older.says)) continue;
      const obvious = comparable(newer.entry.body) === comparable(older.entry.body);
      const { status } = await context.propose(
        isSame
          ? { ...mergeOf(newer.entry, older.entry, brain.layout), obvious }
          : questionOf(newer.entry, older.entry, brain.layout),
      );
      if (status !== "queued") continue;
      proposed++;
      taken.add(newer.entry).add(older.entry);
    }
  }
  return proposed;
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
    about: hashOf(comparable(other.text)),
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
  const shown = (entry: Entry, length: number): string =>
    `“${clipped(oneLine(entry.says), length)}” (${entry.date ?? "undated"})`;
  const keeping = (kept: Entry, other: Entry, age: string): Choice => ({
    kind: "merge",
    title: `Keep the ${age}: ${shown(kept, 160)}`,
    reason: `${shown(other, 400)} moves, whole, to ${archiveOf(other, layout).path}.`,
    evidence,
    operations: archiving([other], layout),
  });
  return {
    kind: "question",
    about: hashOf(comparable(older.text)),
    title: `Two entries on “${clipped(newer.title, 80)}” differ. Which should stay?`,
    reason: `${shown(newer, 400)} is much like ${shown(older, 400)}, but may not mean the same. Nothing changes until you choose.`,
    targets: [],
    evidence,
    choices: [
      keeping(newer, older, "newer"),
      keeping(older, newer, "older"),
      { kind: "merge", title: "Keep both", reason: "Nothing changes.", evidence: [], operations: [] },
    ],
  };
}

/** Superseded entries go first. A cluster is as old as its newest entry, and the newest cluster always stays. */
export async function keepBudget(note: Note, context: PhaseContext): Promise<number> {
  const { layout } = context.brain;
  const budget = context.settings.entryTokens;
  const total = estimateTokens(note.text);
  if (total <= budget) return 0;
  context.remark(`${note.path} holds about ${total} tokens, and its budget is ${budget}.`);
  const [gone, isBusy] = [leaving(note.path, context), busyIn(note.path, context)];
  const size = (texts: Iterable<string>): number => estimateTokens([...texts].join("\n\n"));
  const staying = entriesOf(note, layout).filter(({ text }) => !gone.has(text));
  const clusters = [
    staying.filter(({ standing }) => standing === "superseded"),
    ...clustersOf(staying.filter(({ standing }) => standing === "holds")).slice(0, -1),
  ];
  let excess = total - size(gone) - budget;
  let proposed = 0;
  for (const cluster of clusters.map((entries) => entries.filter(({ text }) => !isBusy(text)))) {
    const newest = cluster.at(-1);
    if (excess <= 0) break;
    if (!newest) continue;
    const kind = newest.standing === "superseded" ? "superseded " : "";
    const texts = cluster.map(({ text }) => text);
    const { status } = await context.propose({
      kind: "archive",
      about: hashOf(comparable(texts.join("\n"))),
      title: `Archive ${counted(cluster.length, `${kind}entry`, `${kind}entries`)}: “${clipped(newest.title, 70)}”`,
      reason: `${note.path} is over its budget of ${budget} tokens, and nothing in it is older. They move, whole, to ${archiveOf(newest, layout).path}.`,
      targets: [],
      operations: archiving(cluster, layout),
    });
    // A rejected cluster counts too: refusing one must not put the next on the block.
    if (status !== "refused") excess -= size(texts);
    if (status === "queued") proposed++;
  }
  return proposed;
}

/** Oldest first. An entry joins the first cluster whose founder has its first tag, or is like it. */
function clustersOf(entries: readonly Entry[]): Entry[][] {
  const clusters: { tag: string | undefined; words: Set<string>; members: Entry[] }[] = [];
  for (const entry of entries.toSorted(byDate)) {
    const [words, tag] = [termSet(entry.says), entry.tags[0]];
    const own = clusters.find((each) => (tag && each.tag === tag) || overlap(words, each.words) >= RELATED);
    if (own) own.members.push(entry);
    else clusters.push({ tag, words, members: [entry] });
  }
  // One tag on every entry says nothing.
  const groups = clusters.length === 1 ? entries.map((entry) => [entry]) : clusters.map(({ members }) => members);
  return groups.sort((a, b) => byDate(a.at(-1), b.at(-1)));
}

function byDate(a: Entry | undefined, b: Entry | undefined): number {
  return compareDays(a?.date, b?.date) || (a?.start ?? 0) - (b?.start ?? 0);
}
