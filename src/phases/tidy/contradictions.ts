/** Which statements might disagree, and the question to ask where they do. */
import { compareDays } from "../../base/dates";
import { clipped, oneLine } from "../../base/wording";
import { holdsBlocks } from "../../brain/notes/entries";
import type { Shared } from "../../brain/shared-view";
import { withoutLinks } from "../../markdown/links";
import { comparable } from "../../markdown/quotation";
import { placeOf } from "../../review/claims/claim";
import type { Choice, ClaimsOperation, Draft, SupersedeOperation } from "../../review/proposal";
import { TextIndex } from "../../search/text-index";
import { unpromotedEntries } from "../knowledge/recurring";
import {
  blockStatement,
  observationsIn,
  pendingStatements,
  type Statement,
  sharedStatements,
  standingKnowledge,
  statementsOf,
} from "../knowledge/statements";
import type { PhaseContext } from "../shared/phase";
import { summaryCheck } from "./summary-check";

/** The older first. An undated statement counts as the older. */
export type StatementPair = readonly [Shared<Statement>, Shared<Statement>];

export interface Comparison {
  readonly statement: Shared<Statement>;
  readonly pairs: readonly StatementPair[];
}

/** By key, every place where a statement stands or is proposed. The first is in a knowledge note. */
export type Places = ReadonlyMap<string, readonly [Shared<Statement>, ...Statement[]]>;

export function placesOf(context: PhaseContext): Places {
  const { brain, shared, queue } = context;
  const places = new Map<string, [Shared<Statement>, ...Statement[]]>();
  const stated = [
    ...pendingStatements(context, "knowledge").filter(({ path }) => !queue.holds(path)),
    ...standingKnowledge(context).flatMap((note) => statementsOf(note, context)),
    // A journal may have said otherwise since the knowledge was written.
    ...unpromotedEntries(context).map((entry) => ({
      ...blockStatement(entry),
      key: entry.key,
      topic: entry.tags[0] ?? "journal",
      isEpisode: true,
    })),
  ];
  for (const each of sharedStatements(stated, shared))
    if (!places.get(each.key)?.push(each)) places.set(each.key, [each]);
  const syntheses = [...brain.notes.values()].filter((note) => note.type === "synthesis" && note.editable);
  for (const each of [
    ...syntheses.flatMap((note) => observationsIn(note, brain)),
    ...pendingStatements(context, "synthesis"),
  ])
    places.get(each.key)?.push(each);
  return places;
}

/** Each statement not yet checked, with its nearest from other sources: pending claims first, then the newest. */
export function* comparisonsOf(places: Places, context: PhaseContext): Generator<Comparison> {
  const { readings, settings, brain } = context;
  // Blocks share one file, so each is a source of its own. They are checked often, so they are checked narrowly.
  const isBlock = ({ path }: Statement): boolean => holdsBlocks(path, brain.layout);
  const originOf = (each: Statement): string => (isBlock(each) ? placeOf(each.evidence) : each.cites);
  const all = [...places.values()].map(([first]) => first);
  const due = all.filter(({ key }) => readings.marks("reconcile", key).length === 0);
  if (due.length === 0) return;
  const documents = new Map(
    all.map(({ key, topic, says, evidence }) => [
      key,
      { key, title: "", body: `${topic} ${oneLine(says)} ${oneLine(evidence.quote)}` },
    ]),
  );
  const index = new TextIndex([...documents.values()]);
  for (const statement of due.sort((a, b) => Number(!a.proposal) - Number(!b.proposal) || byDate(b, a))) {
    const document = documents.get(statement.key);
    const least = isBlock(statement) ? settings.entryConflictSimilarity : settings.reconcileSimilarity;
    const isRival = (key: string): boolean => {
      const other = places.get(key)?.[0];
      if (!other || originOf(other) === originOf(statement)) return false;
      const older = byDate(statement, other) < 0 ? statement : other;
      return !older.isEpisode && comparable(other.says) !== comparable(statement.says);
    };
    const pairs = (document ? index.similar(document, settings.reconcileNeighbours, isRival) : [])
      .filter(({ score }) => score >= least)
      .flatMap(({ key }) => places.get(key)?.[0] ?? [])
      .map((other): StatementPair => (byDate(statement, other) < 0 ? [statement, other] : [other, statement]));
    if (pairs.length > 0) yield { statement, pairs };
  }
}

function byDate(a: Statement, b: Statement): number {
  return compareDays(a.evidence.date, b.evidence.date) || (a.key < b.key ? -1 : 1);
}

/** As a pair is shown. A dated side leads an undated one; in a fast-moving brain, where the later usually wins, the newer leads. */
export function asShown([older, newer]: StatementPair, { brain }: PhaseContext): StatementPair {
  return brain.layout.isFastMoving || (newer.evidence.date && !older.evidence.date) ? [newer, older] : [older, newer];
}

/** Its identity is its two quotations, so it is the same question before and after their notes are accepted. */
export function contradictionQuestion(pair: StatementPair, why: string, places: Places, context: PhaseContext): Draft {
  const [first, second] = asShown(pair, context);
  const evidence = [first, second].map((side) => side.evidence);
  return {
    kind: "question",
    title: `Which holds in “${pair[0].topic}”: ${shown(first, 50)} or ${shown(second, 50)}?`,
    reason: `${why} Nothing changes until you choose.`.trim(),
    about: "reconcile",
    targets: [...new Set(evidence.flatMap(({ origin, source }) => (origin === "note" ? [source] : [])))],
    evidence,
    choices: [
      choiceOf(first, second, places, context),
      choiceOf(second, first, places, context),
      { kind: "supersede", title: "Both hold", reason: "Neither is changed.", evidence, operations: [] },
    ],
  };
}

function choiceOf(winner: Statement, loser: Statement, places: Places, { brain, today }: PhaseContext): Choice {
  const losing = loser.isEpisode ? [] : (places.get(loser.key) ?? [loser]);
  const source = brain.notes.get(winner.cites);
  const marks = losing.map(({ path, written: { text, quote } }): SupersedeOperation => {
    const name = source ? brain.layout.link(source, path, brain) : withoutLinks(winner.cites);
    const why = `${today}, by ${name}: ${shown(winner, 200)}`;
    return { op: "supersede", path, text, quote, why, date: winner.evidence.date };
  });
  const entry = winner.isEpisode && marks.length > 0 ? [entryFor(winner, loser, today)] : [];
  const checks = [...new Set(marks.map((mark) => summaryCheck(mark, brain)))].join("");
  const further = entry.length > 0 ? " The statement that you keep gets an entry of its own." : checks;
  return {
    kind: "supersede",
    title: `Keep ${shown(winner, 120)} (${winner.evidence.date ?? "undated"})`,
    reason: loser.isEpisode
      ? "Nothing changes."
      : `Marks ${shown(loser, 120)} (${loser.evidence.date ?? "undated"}) as superseded in “${loser.topic}”. It stays in the note.${further}`,
    evidence: [winner.evidence],
    requires: [...new Set(losing.flatMap(({ proposal }) => proposal ?? []))],
    operations: [...marks, ...entry],
  };
}

/** A journal's line is not knowledge, so without an entry it would stand only as a note on what it replaces. */
function entryFor({ says, evidence }: Statement, { path, topic }: Statement, date: string): ClaimsOperation {
  return {
    op: "claims",
    path,
    type: "knowledge",
    title: topic,
    consumer: `later work on ${topic}`,
    date,
    existing: true,
    claims: [{ text: oneLine(says), evidence }],
    entry: { kind: "decision" },
  };
}

function shown({ says }: Statement, length: number): string {
  return `“${clipped(oneLine(withoutLinks(says)), length)}”`;
}
