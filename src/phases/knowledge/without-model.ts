/**
 * With no model, `consolidate` keeps the items that the writer marked. `marks.ts` finds them, `routine.ts` and
 * `lasting.ts` sift them, `subjects.ts` says what each is about, and `homes.ts` where it goes. This file leaves out
 * repeats, and proposes the rest.
 */

import { counted, groupBy, memoized } from "../../base";
import { bodyOf, type Note } from "../../brain/notes/note";
import { quotationsIn } from "../../brain/notes/observation";
import { holdsClaims, observationsOf, quotableBody } from "../../brain/sources";
import { type Block, codeIn, outlineOf, sentencesOf } from "../../markdown";
import { type Claim, quotationsOf } from "../../review/claims/claim";
import { Repeats } from "../../search";
import { countQueued, pendingOperations } from "../shared/pending";
import { limit, type PhaseContext } from "../shared/phase";
import type { Episode } from "./episodes";
import { type Batch, homeOf, kindOf, ownLog } from "./homes";
import { isLasting, isRule, type Marked } from "./lasting";
import { blocksAbove, headingLabel, isPlainLabel, marksIn, withoutLabel } from "./marks";
import { withoutRoutine } from "./routine";
import { type Subject, subjectFinder } from "./subjects";
import { noteDraft, READING_PHASES } from "./topics";
import { plainWords, verbatimClaim, writable } from "./verbatim";

/** What a log's headings say when they name no subject: a time, a count, or the kind of entry. */
const LOG_HEADING =
  /\d:\d\d|\d{4}|\d ?[ap]m\b|^\W*\d|\b(?:attempt|step|phase|part|round|day|week)\W*\d|\b(?:notes?|logs?|today|journal|morning|afternoon|evening|(?:over)?night|work|misc|summary|sessions?|checkpoint|updates?|agenda|discussion|minutes|daily|\w+day)\b/i;
const LONGEST_HEADING = 60;
/** Code of three parts or more, such as a command with its flags. */
const LONG_CODE = /\w\W+\w+\W+\w/;

interface Item extends Marked {
  readonly episode: Episode;
  readonly claim: Claim;
  readonly subject?: Subject;
}

/** Proposes the marked items, each subject's together. */
export async function proposeMarkedNotes(episodes: readonly Episode[], context: PhaseContext): Promise<void> {
  const { brain, known, settings } = context;
  const marked = withoutRoutine(episodes.flatMap((episode) => itemsIn(episode, context)));
  const { fresh = [], seen = [] } = Object.fromEntries(
    groupBy(marked, ({ claim }) => (known.isQuoted(claim.evidence) ? "seen" : "fresh")),
  );
  const subjectOf = subjectFinder(context);
  const candidates = fresh
    .filter(isLasting)
    .map((item) => ({ ...item, subject: subjectOf(item.note, item.mark) }))
    .flatMap((item) => (item.subject ? item : (standingAlone(item, context) ?? [])));
  if (candidates.length === 0) return;

  const isNew = new Set(unsaid(candidates, seen, context));
  const groups = groupBy(
    candidates.filter((item) => isNew.has(item)),
    (item) => `${brain.layout.vaultOf?.(item.note.path)} ${groupOf(item, context)}`,
  );
  const queued = countQueued(context);
  for (const [index, items] of [...groups.values()].entries()) {
    if (queued() >= limit(context, settings.markedNotes)) {
      context.next(`Consolidate what is marked on ${counted(groups.size - index, "more topic")}.`);
      break;
    }
    const claims = await writable(
      items.map(({ claim }) => claim),
      context,
    );
    const [first] = items;
    if (!first || claims.length === 0) continue;
    const kinds = new Set(items.map(({ mark }) => kindOf(mark.label)));
    const batch: Batch = { subject: first.subject, source: first.note, kinds, claims };
    const how = "marked by the writer and taken word for word";
    const draft = noteDraft(context, homeOf(batch, context), claims, { how, stamp: false });
    await context.propose({ ...draft, joins: READING_PHASES });
  }
}

function itemsIn(episode: Episode, { brain }: PhaseContext): Item[] {
  const { note } = episode;
  return marksIn(quotableBody(note), note.title).map((mark) => {
    const claim = verbatimClaim(episode, mark, brain);
    return { episode, note, mark, claim, says: withoutLabel(plainWords(claim.evidence.quote, brain)) };
  });
}

/**
 * An item with no subject, made to stand away from its place: the heading that says what it is about becomes its
 * lead-in. An agent heads much of its log with "Lessons", so of an agent's lists only the rules are kept.
 */
function standingAlone(item: Item, { brain }: PhaseContext): Item | undefined {
  const { episode, note, mark, says } = item;
  const textOf = ({ start, end }: Block): string => bodyOf(note).slice(start, end);
  const headings = blocksAbove(mark.block)
    .filter(({ kind, level }) => kind === "heading" && level > 1)
    .map(textOf)
    .filter((text) => text !== note.title && !(headingLabel(text) && isPlainLabel(text)));
  const withLeadIns = (leadIns: readonly string[]): Item => ({
    ...item,
    claim: verbatimClaim(episode, { ...mark, leadIns }, brain),
  });
  // A rule is meant for other places than the one in which it was learned.
  if (isRule(says)) {
    const isLabel = (text: string): boolean => kindOf(mark.label) === "Lesson" && headingLabel(text) !== undefined;
    return withLeadIns(mark.leadIns?.filter((text) => !isLabel(text)) ?? []);
  }
  if (brain.layout.isFastMoving && !mark.explicit && headings.length > 0) return undefined;
  const heading = headings.find((text) => !headingLabel(text));
  if (!heading || mark.leadIns?.length || heading.length > LONGEST_HEADING || LOG_HEADING.test(heading)) return item;
  return withLeadIns([heading]);
}

/** The items that neither knowledge, the queue, a decided item, their page nor a fuller item says already. */
function unsaid(items: readonly Item[], seen: readonly Item[], context: PhaseContext): Item[] {
  const { brain } = context;
  const said = new Repeats();
  const statementOf = ({ claim, says }: Item): string => `${claim.leadIn ?? ""} ${says}`;
  // Two rules on the very same command or file are one lesson, however they are worded.
  const ruled = new Set<string>();
  const codeOfRule = (text: string): string[] =>
    isRule(text) ? codeIn(text).filter((code) => LONG_CODE.test(code)) : [];
  const add = (text: string): void => {
    said.add(withoutLabel(plainWords(text, brain)));
    for (const code of codeOfRule(text)) ruled.add(code);
  };
  const addPage = memoized((page: Note): boolean => {
    const body = bodyOf(page);
    for (const { start, end } of outlineOf(body)) {
      const sentences = sentencesOf(body, [start, end]);
      for (const range of sentences.length > 1 ? [[start, end], ...sentences] : sentences) add(body.slice(...range));
    }
    return true;
  });
  for (const note of brain.notes.values()) {
    if (holdsClaims(note))
      for (const each of observationsOf(note, brain))
        if (!each.superseded) for (const { quote } of quotationsIn(each)) add(quote ?? each.text);
    // An agent loads its startup file, and the charters beside it, in every session.
    if (brain.layout.startup && !note.path.includes("/")) addPage(note);
  }
  for (const { claims } of pendingOperations(context, "claims"))
    for (const { quote } of claims.flatMap(quotationsOf)) add(quote);
  for (const item of seen) add(statementOf(item));
  for (const { subject, note, mark } of items) {
    const log = (): string =>
      ownLog({ source: note, kinds: new Set([kindOf(mark.label)]), claims: [] }, context)?.path ?? "";
    const page = subject ?? brain.notes.get(log());
    if (typeof page === "object" && page !== note) addPage(page);
  }

  // Of two tellings, the one with a subject is kept, else the fuller, else the older.
  const ranked = items
    .toReversed()
    .sort((a, b) => Number(!a.subject) - Number(!b.subject) || b.says.length - a.says.length);
  return ranked.filter((item) => {
    const isDecision = item.mark.label === "Decision";
    if (said.has(isDecision && item.mark.leadIns?.length ? statementOf(item) : item.says, !isDecision)) return false;
    if (!isDecision && codeOfRule(item.says).some((code) => ruled.has(code))) return false;
    add(item.mark.leadIns?.length ? statementOf(item) : item.says);
    return true;
  });
}

/** What the items of one proposal share: their subject, or else their month, and their kind where it has its own place. */
function groupOf({ subject, note, mark, claim }: Item, context: PhaseContext): string {
  if (subject) return typeof subject === "string" ? `name ${subject.toLowerCase()}` : `page ${subject.path}`;
  const log = ownLog({ source: note, kinds: new Set([kindOf(mark.label)]), claims: [] }, context);
  return `log ${log?.path} ${log?.section} ${claim.evidence.date?.slice(0, 7)}`;
}
