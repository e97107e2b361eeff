/**
 * With no model, `consolidate` keeps the items that the writer marked. `marks.ts` finds them, `routine.ts`,
 * `lasting.ts` and `wholeness.ts` sift them, `subjects.ts` says what each is about, and `homes.ts` where it goes.
 * This file leaves out repeats, and proposes the rest.
 */

import { compareDays, counted, groupBy, memoized } from "../../base";
import { leadsNowhere } from "../../brain/health/links";
import { bodyOf, isEpisode, isRecord, isSetAside, type Note } from "../../brain/notes/note";
import { quotationsIn } from "../../brain/notes/observation";
import { holdsClaims, observationsOf, quotableBody } from "../../brain/sources";
import { type Block, codeIn, outlineOf, sentencesOf } from "../../markdown";
import { type Claim, quotationsOf } from "../../review/claims/claim";
import { sourceHash } from "../../review/identity";
import type { Operation } from "../../review/proposal";
import { coverage, Repeats, termSet, terms } from "../../search";
import { notesWhere } from "../shared/notes";
import { countQueued, pendingOperations } from "../shared/pending";
import { limit, type PhaseContext } from "../shared/phase";
import type { Episode } from "./episodes";
import { type Batch, canFile, hasLogElsewhere, homeOf, kindOf, ownLog } from "./homes";
import { isLasting, isRule, lastsFromAgent, type Marked } from "./lasting";
import { blocksAbove, headingLabel, isPlainLabel, marksIn, withoutLabel } from "./marks";
import { withoutRoutine } from "./routine";
import { type Subject, subjectFinder } from "./subjects";
import { teaches } from "./teaching";
import { type Destination, noteDraft, READING_PHASES } from "./topics";
import { plainWords, verbatimClaim, writable } from "./verbatim";
import {
  endsStory,
  isPieceOfRecord,
  isStandingOrder,
  isWriteUp,
  namesTopic,
  speaksForItself,
  topicOf,
  withoutTorn,
  withWholeLists,
} from "./wholeness";

const LONGEST_HEADING = 60;
/** The day, time or sort with which a log's heading opens, as in "[2026-04-29] NOTE | ". */
const LOG_STAMP = /^\P{L}*(?:\p{Lu}+ \| )?/u;
/** Code of three parts or more, such as a command with its flags. */
const LONG_CODE = /\w\W+\w+\W+\w/;
/** How many items with no subject may await review for one note. More would not be read. */
const MOST_UNSORTED = 15;
/** How many items with no label and no subject one episode may give. */
const MOST_LOOSE = 4;
/** So many later episodes put one far back. */
const FAR_BACK = 10;
/** A line is on the same matter as an item if it has so many of the item's terms, and at least half of them. */
const SAME_MATTER = 3;
/** A page has taken up a decision if it has this share of its terms. */
const TAKEN_UP = 0.75;

interface Item extends Marked {
  readonly episode: Episode;
  readonly claim: Claim;
  /** A rule as it reads with all that introduces it. */
  readonly inPlace?: Claim;
  readonly subject?: Subject;
}

/** Proposes the marked items, each subject's together. */
export async function proposeMarkedNotes(episodes: readonly Episode[], context: PhaseContext): Promise<void> {
  const { brain, known, settings } = context;
  // An agent's owner archives a log once its lessons have been taken, or no longer hold.
  const current = brain.layout.isFastMoving ? episodes.filter(({ note }) => !isSetAside(note)) : episodes;
  const found = current.flatMap((episode) => itemsIn(episode, context));
  const marked = withoutRoutine(
    found,
    episodes.map(({ note }) => note),
  );
  const { fresh = [], seen = [] } = Object.fromEntries(
    groupBy(marked, ({ claim }) => (known.isQuoted(claim.evidence) ? "seen" : "fresh")),
  );
  const subjectOf = subjectFinder(context);
  const wasDeclined = declinedBacklog(context);
  const lasting = marked.filter(
    (item) =>
      isLasting(item) &&
      !isPieceOfRecord(item) &&
      (!brain.layout.isFastMoving || lastsFromAgent(item) || teaches(item)),
  );
  const whole = new Set(withWholeLists(withoutTorn(lasting, found)));
  const withSubject = (item: Item): Item => ({ ...item, subject: subjectOf(item.note, item.mark, leansOnStory(item)) });
  const placed = fresh
    .filter((item) => whole.has(item))
    .map(withSubject)
    .filter((item) => !isShownUnderPage(item, context) && !isTakenUp(item, context) && !hasBrokenLink(item, context))
    .flatMap((item) => (item.subject ? underItsTopic(item, context) : (standingAlone(item, context) ?? [])));
  const isLeftOver = leftoverTest(seen, withSubject, context);
  const candidates = withoutReports(placed).filter((item) => (item.subject || !wasDeclined(item)) && !isLeftOver(item));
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
    await proposeTogether(items, context);
  }
}

/** An episode that lists many things with neither a label nor a subject is a report, and is itself the page on them. */
function withoutReports(items: readonly Item[]): Item[] {
  const loose = items.filter((item) => !item.subject && !item.mark.explicit && !teaches(item));
  const reports = [...groupBy(loose, ({ note }) => note).values()].filter(({ length }) => length > MOST_LOOSE);
  const left = new Set(reports.flat());
  return items.filter((item) => !left.has(item));
}

/**
 * Once the owner has decided what a source gives a page, it gives that page no more until it changes. Only what waited
 * behind a full proposal still comes, if that was accepted.
 */
function leftoverTest(
  seen: readonly Item[],
  withSubject: (item: Item) => Item,
  context: PhaseContext,
): (item: Item) => boolean {
  const { queue, brain } = context;
  const final = queue.decided.filter(
    ({ kind, verdict, claims }) => kind === "note" && (verdict === "rejected" || claims.length < MOST_UNSORTED),
  );
  const decided = new Set(final.flatMap(({ basis }) => Object.values(basis)));
  const bySource = groupBy(seen, ({ note }) => note);
  const settledPages = memoized((note: Note): Set<string> => {
    const own = bySource.get(note) ?? [];
    const isSettled = own.length > 0 && decided.has(sourceHash(brain, note.path));
    return new Set(isSettled ? own.map((item) => groupOf(withSubject(item), context)) : []);
  });
  return (item: Item): boolean => settledPages(item.note).has(groupOf(item, context));
}

/** Whoever has rejected a full page of the newest items does not want the older ones that waited behind it. */
function declinedBacklog({ queue, brain }: PhaseContext): (item: Item) => boolean {
  const full = queue.decided.filter(
    ({ kind, verdict, claims }) => kind === "note" && verdict === "rejected" && claims.length === MOST_UNSORTED,
  );
  const sources = new Set(full.flatMap(({ claims }) => claims.map(({ source }) => brain.notes.get(source))));
  const newest = Math.max(...[...sources].flatMap((note) => (note ? brain.roughDay(note, "ended") : [])));
  return ({ note }: Item): boolean => !sources.has(note) && brain.roughDay(note, "ended") <= newest;
}

/** Of items with no subject, only the newest are proposed, and the rest wait until those have been reviewed. */
async function proposeTogether(items: readonly Item[], context: PhaseContext): Promise<void> {
  const [first] = items;
  if (!first) return;
  const batchOf = (some: readonly Item[], claims: readonly Claim[]): Batch => ({
    subject: first.subject,
    source: first.note,
    kinds: new Set(some.map(({ mark }) => kindOf(mark.label))),
    binds: some.every(binds),
    claims,
  });
  const { path } = homeOf(
    batchOf(
      items,
      items.slice(0, MOST_UNSORTED).map(({ claim }) => claim),
    ),
    context,
  );
  const waiting = pendingOperations(context, "claims").flatMap((each) => (each.path === path ? each.claims : []));
  const room = first.subject ? items.length : MOST_UNSORTED - waiting.length;
  const fitting: Item[] = [];
  for (const item of items.toSorted((a, b) => compareDays(b.claim.evidence.date, a.claim.evidence.date))) {
    if (fitting.length >= room) {
      context.next(`Consolidate more marked items, once those for ${path} have been reviewed.`);
      break;
    }
    if ((await writable([item.claim], context)).length > 0) fitting.push(item);
  }
  const taken = withWholeLists(fitting);
  if (taken.length === 0) return;
  // Items that share a lead-in stand together, so that it is written once. A rule then stays under it too.
  const placeOf = ({ evidence, leadIn = "" }: Claim): string => `${evidence.source} ${leadIn}`;
  const places = new Set(taken.map(({ claim }) => placeOf(claim)));
  const placed = taken.map(({ claim, inPlace }) => (inPlace && places.has(placeOf(inPlace)) ? inPlace : claim));
  const claims = [...groupBy(placed, placeOf).values()].flat();
  const how = "marked by the writer and taken word for word";
  const batch = batchOf(taken, claims);
  const home = homeOf(batch, context);
  if (!home.existing && ((!first.subject && hasLogElsewhere(batch, context)) || isLoneAndOld(taken, context))) return;
  const draft = noteDraft(context, home, claims, { how, stamp: false });
  const operations = [...(draft.operations ?? []), ...announcing(home, context)];
  await context.propose({ ...draft, operations, joins: READING_PHASES });
}

/** One remark from far back in a long diary does not earn a page. It waits until another joins it. */
function isLoneAndOld([item, other]: readonly Item[], { brain }: PhaseContext): boolean {
  if (!item || other) return false;
  const day = brain.roughDay(item.note, "ended");
  return (
    notesWhere(brain, (note) => isRecord(note) && isEpisode(note) && brain.roughDay(note, "ended") > day).length >=
    FAR_BACK
  );
}

/** An agent opens only the pages that it is told of. A store with an index lists each new one anyway. */
function announcing({ path, existing }: Destination, context: PhaseContext): Operation[] {
  const { startup, index } = context.brain.layout;
  const file = startup && !index && !existing ? context.shared.note(startup.path) : undefined;
  return file && file.path !== path && canFile(file, context) ? [{ op: "enter", path: file.path, note: path }] : [];
}

/** A lesson on one tool is looked up when it is needed, unless the writer made a standing order of it. */
function binds(item: Item): boolean {
  const { mark, says } = item;
  return mark.label === "Decision" || (isRule(says) && (!teaches(item) || (mark.explicit && isStandingOrder(item))));
}

function leansOnStory(item: Item): boolean {
  return endsStory(item) && !speaksForItself(item);
}

/** Whether a lesson links to its page, where the owner's tool therefore shows it already. */
function isShownUnderPage({ subject, note, mark }: Item, { brain }: PhaseContext): boolean {
  if (!brain.layout.showsLinkingBlocks || typeof subject !== "object" || subject.type !== "note") return false;
  const isInItem = (at = -1): boolean =>
    at - note.bodyStart >= mark.block.start && at - note.bodyStart < mark.block.end;
  const links = brain
    .edgesFrom(note.path)
    .some(({ to, reference }) => to === subject.path && isInItem(reference.start));
  return links && mark.label !== "Decision";
}

/** Whether the owner has since written of a decision's matter on its page. That is then the later word, and the better. */
function isTakenUp({ subject, mark, episode, says }: Item, { brain }: PhaseContext): boolean {
  if (mark.label !== "Decision" || typeof subject !== "object" || holdsClaims(subject)) return false;
  const changed = brain.modified(subject);
  if (!changed || !episode.date || changed < episode.date) return false;
  return coverage(termSet(says), termSet(bodyOf(subject))) >= TAKEN_UP;
}

/** A decision from the midst of a story keeps that story's heading, unless the heading is only its page's name. */
function underItsTopic(item: Item, { brain }: PhaseContext): Item {
  const { episode, note, mark, subject } = item;
  const topic = mark.label === "Decision" && endsStory(item) && !mark.leadIns?.length ? topicOf(item) : undefined;
  const heading = topic?.kind === "heading" ? bodyOf(note).slice(topic.start, topic.end).replace(LOG_STAMP, "") : "";
  const named = termSet(typeof subject === "object" ? subject.title : (subject ?? ""));
  const saysMore = terms(heading).filter((term) => !named.has(term) && !/\d/.test(term)).length > 1;
  return saysMore ? { ...item, claim: verbatimClaim(episode, { ...mark, leadIns: [heading] }, brain) } : item;
}

/** Whether it would carry a broken link into its note. A decision is kept though it names a page that is not written. */
function hasBrokenLink({ note, mark, subject }: Item, { brain }: PhaseContext): boolean {
  return brain.edgesFrom(note.path).some((edge) => {
    const { start = -1, isPath, target } = edge.reference;
    const isInItem = start - note.bodyStart >= mark.start && start - note.bodyStart < mark.end;
    const isExcused = !isPath && (target === subject || (mark.explicit && mark.label === "Decision"));
    return isInItem && !isExcused && leadsNowhere(edge, brain);
  });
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
 * lead-in. A takeaway sums up a talk or a reading, and away from that only a diary's own means anything.
 */
function standingAlone(item: Item, { brain }: PhaseContext): Item | undefined {
  const { episode, note, mark, says } = item;
  if (isWriteUp(note) && !isStandingOrder(item)) return undefined;
  const textOf = ({ start, end }: Block): string => bodyOf(note).slice(start, end);
  const headings = blocksAbove(mark.block)
    .filter(({ kind, level }) => kind === "heading" && level > 1)
    .map(textOf)
    .filter((text) => text !== note.title && !(headingLabel(text) && isPlainLabel(text)));
  const withLeadIns = (leadIns: readonly string[]): Item => ({
    ...item,
    claim: verbatimClaim(episode, { ...mark, leadIns }, brain),
  });
  // A lesson that teaches needs neither the story before it, nor the heading of that day's list.
  if ((brain.layout.isFastMoving || endsStory(item)) && teaches(item))
    return withLeadIns(mark.leadIns?.filter((text) => !headingLabel(text)) ?? []);
  // With no page to give it a setting, what ends a story means little. An agent words much of its work as rules.
  const isOfTheWork = brain.layout.isFastMoving && mark.label !== "Decision" && !isStandingOrder(item);
  if (leansOnStory(item) || (isOfTheWork && endsStory(item))) return undefined;
  // A rule is meant for other places than the one in which it was learned.
  if (isRule(says)) {
    const isLabel = (text: string): boolean => kindOf(mark.label) === "Lesson" && headingLabel(text) !== undefined;
    return { ...withLeadIns(mark.leadIns?.filter((text) => !isLabel(text)) ?? []), inPlace: item.claim };
  }
  if (brain.layout.isFastMoving && !mark.explicit && headings.length > 0) return undefined;
  if (mark.label === "Takeaway" && (note.type !== "daily" || namesTopic(note.title))) return undefined;
  const heading = headings.find((text) => !headingLabel(text));
  const isSubject = heading && heading.length <= LONGEST_HEADING && namesTopic(heading) && !/\d/.test(heading);
  return isSubject && !mark.leadIns?.length ? withLeadIns([heading]) : item;
}

/** The items that neither knowledge, the queue, a decided item, their page nor a fuller item says already. */
function unsaid(items: readonly Item[], seen: readonly Item[], context: PhaseContext): Item[] {
  const { brain } = context;
  const said = new Repeats();
  const statementOf = ({ claim, says }: Item): string => `${claim.leadIn ?? ""} ${says}`;
  // A lesson on the very command or file that a rule is about repeats that rule, however it is worded.
  const ruled = new Set<string>();
  const longCodeIn = (text: string): string[] => codeIn(text).filter((code) => LONG_CODE.test(code));
  const written: ReadonlySet<string>[] = [];
  const isOnWrittenMatter = (says: string): boolean => {
    const own = [...termSet(says)];
    const least = Math.max(SAME_MATTER, own.length / 2);
    return written.some((line) => own.filter((term) => line.has(term)).length >= least);
  };
  const add = (text: string): void => {
    said.add(withoutLabel(plainWords(text, brain)));
    for (const code of isRule(text) ? longCodeIn(text) : []) ruled.add(code);
  };
  const addPage = memoized((page: Note): boolean => {
    const body = bodyOf(page);
    for (const { start, end } of outlineOf(body)) {
      if (brain.layout.isFastMoving) written.push(termSet(body.slice(start, end)));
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
  for (const item of items) {
    const page = item.subject ?? brain.notes.get(logFor(item, context)?.path ?? "");
    if (typeof page === "object" && page !== item.note) addPage(page);
  }

  // Of two tellings, the one with a subject is kept, else the fuller, else the older.
  const ranked = items
    .toReversed()
    .sort((a, b) => Number(!a.subject) - Number(!b.subject) || b.says.length - a.says.length);
  return ranked.filter((item) => {
    const isDecision = item.mark.label === "Decision";
    if (said.has(isDecision && item.mark.leadIns?.length ? statementOf(item) : item.says, !isDecision)) return false;
    if (!isDecision && longCodeIn(item.says).some((code) => ruled.has(code))) return false;
    // An agent lists again, in new words, what its pages have told it.
    if (
      !isDecision &&
      (!item.mark.explicit || (teaches(item) && !isStandingOrder(item))) &&
      isOnWrittenMatter(item.says)
    )
      return false;
    add(item.mark.leadIns?.length ? statementOf(item) : item.says);
    return true;
  });
}

function logFor(item: Item, context: PhaseContext): Destination | undefined {
  const kinds = new Set([kindOf(item.mark.label)]);
  return ownLog({ source: item.note, kinds, binds: binds(item), claims: [] }, context);
}

/** What the items of one proposal share: their subject, or else the place that the owner has for their kind. */
function groupOf(item: Item, context: PhaseContext): string {
  const { subject } = item;
  if (subject) return typeof subject === "string" ? `name ${subject.toLowerCase()}` : `page ${subject.path}`;
  const log = logFor(item, context);
  return `log ${log?.path} ${log?.section}`;
}
