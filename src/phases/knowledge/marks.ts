/** Finds what a writer marked as worth keeping, such as "Decision: …", a callout, or the items under "Lessons". */

import { once } from "../../base";
import { MARK_WORD } from "../../brain/layouts/memory";
import {
  type Block,
  calloutOf,
  endOfJotting,
  followsAdmonition,
  headingLevel,
  isRule,
  isSubstantial,
  isUnsettled,
  mayHoldCallout,
  outlineOf,
  SYNTAX,
  struckRanges,
  withoutCodeSpans,
  withoutLinks,
  withoutStruck,
  withoutWholeLinks,
} from "../../markdown";
import { announcedLists, announces, ENDS_SENTENCE, framingsOf, type LeadIn, lastSentence } from "./lead-ins";

export interface Mark {
  readonly label: string;
  readonly start: number;
  readonly end: number;
  readonly block: Block;
  /** It has a label of its own, such as "Decision:", and does not merely stand under a heading or in a callout. */
  readonly explicit: boolean;
  /** It is the text of a callout. */
  readonly callout?: boolean;
  /** What introduces it, outermost first, without which it would say something else. */
  readonly leadIns?: readonly string[];
  /** The lists that it introduces, or that finish a sentence together with it. It is true only beside all their blocks. */
  readonly lists?: readonly (readonly Block[])[];
}

const LABELS: readonly [RegExp, string][] = [
  [/decision|decided/i, "Decision"],
  [/lesson|learn|^til$/i, "Lesson"],
  [/take-?away/i, "Takeaway"],
  [/gotcha/i, "Gotcha"],
];
const MAY_HOLD_MARKS = /decision|decided|lesson|learn|take-?away|gotcha|remember:|\bTIL\b/i;
const PREFIX = new RegExp(
  String.raw`(?:^${SYNTAX.quoteMarks}(?:\d\d?:\d\d[ -]*)?(?:${SYNTAX.shortWikilink}[:\s-]*)?|(?<=[.!?] ))${SYNTAX.emphasis}${MARK_WORD}${SYNTAX.emphasis}:${SYNTAX.emphasis}(?=\s)`,
  "gim",
);
const ENDS_IN_BOLD = new RegExp(`${SYNTAX.bold}$`);
const HEADING = /\b(?:decisions?|lessons?|learnings?|learned|take-?aways?|gotchas?)\b/i;
/** Headings in which such a word means something else, as in "machine learning" or "pending decisions". */
const OTHER_SENSE =
  /\b(?:machine|deep|reinforcement|open|pending|needs?|awaiting|cancell?ed|rejected|proposed)[ -](?:learning|decisions?)|\b(?:decisions?|lessons?|learning) (?:pages?|trees?|tables?|views?|lists?|commands?|plans?|rates?|curves?|goals?|objectives?|outcomes?|resources|makers?|needed|required|pending|to (?:make|be)|\d)/i;
/** Before a noun or in a compound the word only qualifies something else, as in "Decision criteria". */
const MODIFIES =
  /\b(?:decision|lesson)(?:-\p{L}| (?!(?:on|of|for|from|about|to|in|at|by|with|and|we|i|that|\w+ed)\b)\p{L})/iu;
/** After a preposition the word is what a section is about, as in "Links to decisions". A list or a summary is of them. */
const IS_OBJECT =
  /(?<!\b(?:list|log|summary|record))\s(?:to|of|about|with|between|behind) (?:\p{L}+ )?(?:decisions?|lessons?)\b/iu;
/** The words that may stand beside a label and leave its meaning alone. Any other word may reverse it. */
const QUALIFIER =
  /^(?:key|main|major|important|final|other|more|some|my|our|the|today|today['’]s|i|we|what|things|technical|design|architectur(?:e|al)|implementation|made|taken|learnt|logs?|notes|insights|and|trade-?offs|rationale)$/i;
/** What a heading may name beside its label, and still head only marked items. */
const OF_A_MARK =
  /\b(?:insights?|trade-?offs?|rationale|reason\w*|why|agreements?|conclusions?|tips|pitfalls|mistakes|rules)\b|\d/i;
/** The kinds of callout that give advice. The others inform, sum up, ask or quote, and templates are full of them. */
const ADVICE = /^(note|tip|hint|important|warning|caution|attention|danger)$/i;
/** A heading or a lead-in over what was not decided after all. */
const UNDECIDED =
  /^\W*(?:rejected|declined|discarded|dropped|cancell?ed|abandoned|deferred|postponed|pending|open|proposed|undecided|considered|not (?:chosen|taken|decided)|alternatives?|options?|to (?:decide|do)|carried (?:forward|over)|follow[- ]?ups?|next steps|action items)(?: (?:options?|ideas?|alternatives?|proposals?|questions?|items?|considered))?\W*$/i;
/** How an item opens that says that nothing is decided yet, whatever follows. */
const STILL_OPEN =
  /^\W*(?:tb[dca]\b|to be (?:decided|determined|confirmed)\b|still (?:pending|undecided|tbd|to be decided)\b|still open\s*(?:[,;.:(—–-]|$))/i;

/** How a question opens that was jotted without its mark. */
const OPENS_AS_QUESTION =
  /^\W*(?:(?:should|shall|can|could|do|does|is|are|will) (?:we|i|they|the|it|this|there)|whether|(?:how|what|when|where|which|who) (?:to|do|should|will))\b/i;

/** The marked items of a note's body, each whole. */
export function marksIn(body: string, title: string): Mark[] {
  if (!MAY_HOLD_MARKS.test(body) && !mayHoldCallout(body)) return [];
  const marks: Mark[] = [];
  const listLabels = new Map<Block | undefined, string | undefined>();
  /** The headings whose sections a rule has ended. */
  const ended = new Set<Block>();
  /** The headings and items under which some item is a question. The rest of such a list is still to be decided too. */
  const agendas = new Set<Block | undefined>();
  let previous: Block | undefined;
  const framings = framingsOf(body, outlineOf(body));
  const announced = once(() => announcedLists(framings));
  for (const [block, framing] of framings) {
    const { kind, start, parent } = block;
    if (previous && previous.kind !== "heading" && hasRule(body.slice(previous.end, start))) {
      for (const heading of blocksAbove(block)) ended.add(heading);
      listLabels.clear();
    }
    previous = block;
    if (start < (marks.at(-1)?.end ?? 0) || kind === "code" || kind === "row") continue;
    const text = body.slice(start, block.end);
    const placed =
      (kind === "item" && listLabels.get(parent)) ||
      labelAbove(block, body, title, ended) ||
      (followsAdmonition(body, start) && "Note");
    const found = explicitMarks(block, body);
    // "Key decisions:" on a line of its own heads the list beneath it, as a heading would. So does "Decision: sell if:".
    if (kind !== "item") {
      const heads = kind === "paragraph" && leadsIn(block, text);
      listLabels.set(
        parent,
        heads ? (headingLabel(text) ?? (announces(text) ? found.at(-1)?.label : undefined)) : undefined,
      );
    }
    if (framing.isUnsettled || (found.length === 0 && framing.leadIns.some((each) => UNDECIDED.test(each.text))))
      continue;
    if (found.length === 0 && placed === "Decision" && OPENS_AS_QUESTION.test(text) && !/[:?.]\s+\S|[—–→]/.test(text))
      agendas.add(parent);
    // Lines that were jotted one under another are no single statement, and do not introduce one.
    const isJotted = ({ start, end }: Block): boolean => endOfJotting(body.slice(start, end)) !== undefined;
    if (found.length === 0 && placed && [block, ...framing.leadIns.map((each) => each.block)].some(isJotted)) continue;
    if (found.length === 0 && placed && !leadsIn(block, text) && !(kind === "quote" && calloutOf(text)))
      found.push({ label: placed, start, end: block.treeEnd, block, explicit: false });
    const leadIns = found.length > 0 ? meaningful(framing.leadIns) : [];
    for (const mark of found.filter((each) => isStatement(body.slice(each.start, each.end)))) {
      // What turns out to introduce a marked item is no statement by itself.
      const last = marks.at(-1);
      const isLeadIn = last && last.block === leadIns.at(-1)?.block;
      if (isLeadIn && (!last.explicit || announces(body.slice(last.start, last.end)))) marks.pop();
      // A label such as "Lessons from the fair:" only names its items, each of which is a whole.
      const sentences = leadIns.filter(
        (each) => !mark.explicit && (!headingLabel(each.text) || opensWithLabel(each.text)),
      );
      const heads = [...sentences.map((each) => each.block), ...(mark.end >= block.end ? [block] : [])];
      const lists = heads.map((head) => announced().get(head) ?? []);
      marks.push({ ...mark, lists, leadIns: [...leadIns.map((each) => each.text), ...(mark.leadIns ?? [])] });
    }
  }
  // Under a heading that is itself a marked item, the list only explains it.
  const headings = new Set<Block | undefined>(marks.flatMap(({ block }) => (block.kind === "heading" ? block : [])));
  return marks.filter(
    ({ explicit, label, block: { parent } }) =>
      explicit || !(headings.has(parent) || (label === "Decision" && agendas.has(parent))),
  );
}

/**
 * The lead-ins that bear on what a marked item says. A label such as "Key decisions" does not, nor does a name or a
 * link. A heading gives only the subject, unless it announces something, stands beneath the label, or is a label that
 * says more, as "Decisions we put off" does.
 */
function meaningful(leadIns: readonly LeadIn[]): LeadIn[] {
  const label = leadIns.findLastIndex(({ text }) => headingLabel(text));
  return leadIns.filter(({ block, text }, at) => {
    const words = withoutWholeLinks(text).match(/\S*\p{L}\S*/gu)?.length ?? 0;
    if (headingLabel(text)) {
      if (!isPlainLabel(text)) return true;
      if (words <= 3 || (block.kind === "heading" && !announces(text))) return false;
    }
    if (announces(text) || (label >= 0 && at > label)) return words > 0;
    return block.kind !== "heading" && isSubstantial(withoutWholeLinks(text));
  });
}

/** Whether a heading only names a kind of item, as "Key decisions" does.  */
export function isPlainLabel(label: string): boolean {
  const words = withoutWholeLinks(label).match(/\p{L}+(?:['’-]\p{L}+)*/gu) ?? [];
  return words.every((word) => QUALIFIER.test(word) || (HEADING.test(word) && !/^(?!take-)\w+-/i.test(word)));
}

/** Whether a block only announces what follows it. */
function leadsIn(block: Block, text: string): boolean {
  if (block.kind === "item")
    return block.treeEnd > block.end && wordCount(text) <= 3 && headingLabel(text) !== undefined;
  return block.kind === "heading" || announces(text) || ENDS_IN_BOLD.test(text.slice(-2));
}

function explicitMarks(block: Block, body: string): Mark[] {
  const text = body.slice(block.start, block.end);
  const callout = block.kind === "quote" && calloutOf(text);
  if (callout) {
    const { kind, start } = callout;
    if (!ADVICE.test(kind) && !labelOf(kind)) return [];
    const label = labelOf(kind) ?? kind.charAt(0).toUpperCase() + kind.slice(1).toLowerCase();
    return [{ label, start: block.start + start, end: block.end, block, explicit: false, callout: true }];
  }
  const prefixes = [...text.matchAll(PREFIX)].slice(0, block.kind === "item" ? 1 : undefined);
  const struck = prefixes.length > 0 ? struckRanges(text) : [];
  const isUnderlined = block.kind === "heading" && body.slice(block.end, block.treeEnd).includes("\n");
  const last = isUnderlined ? block.end : block.treeEnd;
  let run = 0;
  return prefixes.flatMap((prefix, index) => {
    while ((struck[run]?.[1] ?? text.length) <= prefix.index) run++;
    if ((struck[run]?.[0] ?? text.length) < prefix.index) return [];
    const start = block.start + (block.kind === "item" ? 0 : prefix.index + prefix[0].search(/[^>\s]/));
    const next = prefixes[index + 1];
    const whole = next ? block.start + text.slice(0, next.index).trimEnd().length : last;
    const jotted = endOfJotting(body.slice(start, Math.min(whole, block.end)));
    const end = jotted === undefined ? whole : start + jotted;
    const before = index === 0 ? text.slice(0, start - block.start).replace(/[>\s]{1,20}$/, "") : "";
    const leadIns = announces(before) ? [lastSentence(before)] : [];
    return [{ label: labelOf(prefix[1] ?? "") ?? "Note", start, end, block, explicit: true, leadIns }];
  });
}

function hasRule(between: string): boolean {
  return between.split("\n").some((line) => isRule(line.trim()));
}

/** The items and headings that a block stands under, nearest first. */
export function blocksAbove({ parent }: Block): Block[] {
  const above: Block[] = [];
  for (let block = parent; block; block = block.parent) above.push(block);
  return above;
}

/** An item's words without a label such as "Decision:". */
export function withoutLabel(item: string): string {
  return item.replace(PREFIX, "").trim();
}

/** Whether a text's first words are such a label, perhaps after a time or a link. */
export function opensWithLabel(text: string): boolean {
  return text.search(PREFIX) === 0;
}

/**
 * The label that a heading or short item above a block gives it. A note's title labels only what is right under it, and
 * only if it is nothing but a label. A note called "Lessons from the fair" is itself the page on those.
 */
function labelAbove(block: Block, body: string, title: string, ended: ReadonlySet<Block>): string | undefined {
  for (let above = block.parent; above && !ended.has(above); above = above.parent) {
    const text = body.slice(above.start, above.end);
    if (above.kind !== "heading" && wordCount(text) > 3) return undefined;
    const opening = body.slice(Math.max(0, above.start - 3), above.start).replace(/^\n/, "");
    const isTitle = text === title || (headingLevel(opening) === 1 && opening.length === 2);
    const label = isTitle && (above !== block.parent || !isPlainLabel(text)) ? undefined : headingLabel(text);
    if (label) return label;
  }
  return undefined;
}

/** The label that a heading gives to what stands under it: "Decision" for "Key decisions". */
export function headingLabel(heading: string): string | undefined {
  const mayLabel = wordCount(heading) <= 8 && !OTHER_SENSE.test(heading);
  const word = mayLabel ? HEADING.exec(heading.replace(/\w+:\/\/\S+/g, " "))?.[0] : undefined;
  // What ends a sentence is no lead-in, so whatever more it says would be lost. "Learning" mostly names an activity.
  const mustBePlain =
    ENDS_SENTENCE.test(heading) ||
    word?.toLowerCase() === "learning" ||
    [MODIFIES, IS_OBJECT].some((each) => each.test(heading));
  return word && (!mustBePlain || isPlainLabel(heading)) && !isMixed(heading) ? labelOf(word) : undefined;
}

/** Under a heading such as "Notes and decisions", nothing tells which item is which. */
function isMixed(heading: string): boolean {
  const parts = heading.split(/ and |[&/+,]/i).filter((part) => /\p{L}/u.test(part));
  const isOther = (part: string): boolean => !HEADING.test(part) && !OF_A_MARK.test(part);
  return parts.some(isOther) && parts.some((part) => HEADING.test(part) && isPlainLabel(part));
}

function labelOf(word: string): string | undefined {
  return LABELS.find(([pattern]) => pattern.test(word))?.[1];
}

/** Whether an item states something. A to-do, what is cancelled, a question, a placeholder, or only links and code do not. */
export function isStatement(whole: string): boolean {
  const item = whole.slice(0, 600);
  const unlabelled = withoutLabel(item);
  if (isUnsettled(item) || isUnsettled(unlabelled) || /\?$|\{\{|<%/.test(item)) return false;
  const said = withoutStruck(unlabelled);
  const words = withoutLinks(said).replace(/https?:\/\/\S+/g, "");
  const besidesLinks = withoutCodeSpans(withoutWholeLinks(said, " "), " ").replace(/https?:\/\/\S+/g, " ");
  const isPlaceholder =
    /^(none|n\/a|nothing|tbd|no decisions?)\b.{0,25}$|^\W*(?:(?:none|not \w+) yet|not yet \w+|undecided|pending|postponed|deferred)\s*(?:[,;.:—–-]|$)/i.test(
      words,
    );
  return isSubstantial(words) && /\p{L}{2}/u.test(besidesLinks) && !isPlaceholder && !STILL_OPEN.test(words);
}

/** The words in a heading or a short item. A long text counts as endless, and is not split. */
function wordCount(text: string): number {
  return text.length > 200 ? Number.POSITIVE_INFINITY : text.split(/\s+/).length;
}
