/** Tells the marked items that last from those that only report work, fill a template or point at their surroundings. */

import { bodyOf, isWork, type Note } from "../../brain/notes/note";
import { type Block, codeIn, withoutWholeLinks } from "../../markdown";
import { blocksAbove, headingLabel, type Mark, withoutLabel } from "./marks";

/** How the line of a changelog or of a report of work opens. */
const REPORT =
  /^\W*(?:(?:also )?(?:found (?:and|\+) fixed|added|fixed|implemented|updated|removed|created|replaced|bumped|released|shipped|deployed|completed|finished|refactored|improved|merged|pushed|committed|renamed|upgraded|verified|tested)\b|(?:feat|fix|chore|docs|perf|refactor)(?:\(.*?\))?!?: |v?\d+\.\d+\.\d+\b)/i;
const REASON = /\b(?:because|since|so that|instead of|rather than|in favou?r of|to avoid|due to)\b/i;
const STATUS =
  /^\W*(?:(?:status|next(?: steps?)?|progress|result|impact|time|duration|commit|example|work completed|done|pending|blocked)\s?:|(?:still )?(?:needs?|waiting|awaiting) )|\btests (?:now |still )?pass(?:ed|ing)?\b(?! (?:does|is))/i;
/** How things stand today, which will not be so for long. */
const STANDING =
  /\b(?:still (?:needs?|pending|open|waiting|\w+ing)|remains (?:the )?(?:primary|unchanged|open|the same)|(?:updated|changed|bumped) (?:from|to)|nothing (?:new|due|needed|to report)|no (?:\w+ )?(?:issues|problems|changes|new lessons)|quiet day|all (?:clear|good))\b/i;
/** A decision about the next few days is over by the time that its episode is read. */
const PASSING = /\b(?:tomorrow|tonight|for today|(?:this|next) week(?:end)?)\b/i;
/** How a decision opens that only lets things go on as they are, or waits. */
const CHANGES_NOTHING = /^\W*(?:wait|hold off|defer|continue|maintain|proceed|skip|not \w+ing|no (?:action|change))\b/i;
/** A short item with a time of day is an entry in a timetable, such as a piano lesson. */
const APPOINTMENT = /^(?=.{0,60}$).*\b\d\d?(?::\d\d|(?:[:.]\d\d)? ?[ap]m)\b/i;
/** A lesson that is numbered is one of a course. */
const CLASS = /^\W*(?:(?:week|unit|day|chapter|module|part|lesson|level) )?#?\d+ ?[-–—:(]\s?\p{Lu}/iu;
const RELEASE =
  /\b(?:change ?log|release notes?|what['’]s new|breaking changes?)\b|^\W*(?:release |version )?v?\d+\.\d+\.\d+\b/i;
/** An opening that stands for something said before. */
const POINTS_BACK =
  /^\W*(?:(?:this|that|these|those|it|they) (?:is|was|are|were|will|would|has|have|keeps|means|makes|works|worked|did|does)\b|(?:see|as|same as) (?:above|below|before|discussed)\b|ditto\b|(?:(?:go|going|went) with |chose |use )?(?:option|approach) \w\b\W*$)/i;
/** Words that need their neighbours wherever they stand: "the former", or an option that has only its number. */
const NEEDS_NEIGHBOURS =
  /\bthe (?:former|latter)\b|\b(?:[Oo]ption|[Aa]pproach|[Aa]lternative) [\dA-D]\b(?![*_]* ?[:(,])/;
/** An item that opens with one option and goes on to another is the menu, and not the choice. */
const MENU = /^\W*option \w\b.*\boption \w\b/is;
/** An agent's note that it has followed, or added to, a file that it always loads. */
const OF_A_CHARTER = /\b(?:from|in|per|to) `?(?:SOUL|AGENTS|TOOLS|USER|IDENTITY)\.md\b/;
/** Words of a discussion that is still going on. */
const UNSETTLED =
  /\b(?:not yet (?:confirmed|decided|agreed)|unresolved|no resolution|open questions?|raised concerns?|solutions proposed)\b/i;
const RULE = /\b(?:always|never|avoid|don['’]t|do not|should not|instead|unless|(?<=\w )must)\b/i;
/** A reading such as "18°C" or "humidity 60%". */
const WEATHER = /\d\s?°|\b(?:weather|forecast|sunrise|sunset)\b/i;
/** A label that says where its items have been put already. */
const KEPT_ELSEWHERE =
  /\b(?:captured|saved|added|baked|burned|written|stored|recorded|documented|moved) (?:in|to|into)\b/i;
/** The heading of a clipped post: a quotation, or its author's handle. What stands under it is somebody else's. */
const CLIPPING = /^[\d. ]*["“].{30}|\(@\w+\)$/;
/** An item that is all in quotation marks is somebody else's saying. */
const SAYING = /^["“][^"”]*["”]\W*$/;
const ASKS = /[?？]\W*$/;
const PLAN = /\bplan\b/i;
/** How a task's report names the choices that were made in doing it. */
const OF_THE_WORK = /\b(?:technical|implementation|design|architectur\w+)\b/i;
/** The name of a function or a variable. An item that has one is about the code of that day. */
const IDENTIFIER = /^(?:[a-z]+[A-Z]\w*|[\w.]+\(\))$/;
const LONGEST_ON_CODE = 200;
/** So few letters beside a link only say what it leads to. */
const CAPTION_LETTERS = 25;

export interface Marked {
  readonly mark: Mark;
  readonly note: Note;
  /** The item's own words, without markup or label. */
  readonly says: string;
}

/** Whether an item would mean something, and be worth having, away from its episode. */
export function isLasting({ mark, note, says }: Marked): boolean {
  const above = blocksAbove(mark.block);
  const textOf = ({ start, end }: Block): string => bodyOf(note).slice(start, end);
  if (POINTS_BACK.test(says) && !mark.leadIns?.length) return false;
  if (NEEDS_NEIGHBOURS.test(says) || (mark.label === "Decision" && isEntryOfWorkLog(says, note))) return false;
  if (MENU.test(says) || OF_A_CHARTER.test(says)) return false;
  if (PASSING.test(says) && !isRule(says) && !/\b(?:from|starting|as of) (?:tomorrow|next)/i.test(says)) return false;
  if (mark.label !== "Decision" && !isRule(says) && isBookmark(bodyOf(note).slice(mark.start, mark.block.end)))
    return false;
  // A callout around a quotation holds somebody else's words.
  if (mark.callout && />\s*>/.test(bodyOf(note).slice(mark.start, mark.end))) return false;
  if (mark.label === "Lesson" && CLASS.test(says)) return false;
  if (mark.callout && (/^\W*weather\b/i.test(says) || (WEATHER.test(says) && mark.label === "Note"))) return false;
  if (above.map(textOf).some((text) => headingLabel(text) && KEPT_ELSEWHERE.test(text))) return false;
  // What answers a question was asked for, as in an exercise. A decision is what settles one.
  if (
    mark.label !== "Decision" &&
    [...above.slice(0, 1).map(textOf), ...(mark.leadIns ?? [])].some((text) => ASKS.test(text.slice(-5)))
  )
    return false;
  if (above.some((block) => block.kind === "heading" && CLIPPING.test(textOf(block)))) return false;
  if (!mark.explicit) {
    if (ASKS.test(textOf(mark.block).slice(-5)) || (mark.label !== "Decision" && SAYING.test(says))) return false;
    if (mark.label === "Decision" && UNSETTLED.test(says)) return false;
    if (STATUS.test(says) || (REPORT.test(says) && !REASON.test(says))) return false;
    if ((STANDING.test(says) || APPOINTMENT.test(says)) && !isRule(says) && !REASON.test(says)) return false;
    if ([note.title, ...above.map(textOf)].some((text) => RELEASE.test(text))) return false;
  }
  if (!isWork(note) || mark.label !== "Decision") return true;
  // A task is itself the page on how it was done. Only a decision that it sets apart, and that names no code, is more.
  // A heading only names it.
  if (mark.block.kind === "heading") return false;
  if (codeIn(textOf(mark.block)).length > 0 || above.some((block) => PLAN.test(textOf(block)) && block.level > 1))
    return false;
  if (above.some((block) => block.kind === "heading" && block.level > 1 && OF_THE_WORK.test(textOf(block))))
    return false;
  const label = above.find((block) => headingLabel(textOf(block)));
  const isApart = label?.kind === "heading" && (label.parent?.level ?? 1) === 1 && !OF_THE_WORK.test(textOf(label));
  return mark.explicit || mark.callout || isApart || above.every(({ level }) => level === 1);
}

/** A long decision that names code tells how a piece of work was done, and the code soon moves on. */
function isEntryOfWorkLog(says: string, { type }: Note): boolean {
  return type === "daily" && says.length > LONGEST_ON_CODE && codeIn(says).length > 0;
}

/** Whether an item is mostly a link or an address, with a few words to name it. */
function isBookmark(item: string): boolean {
  const written = withoutLabel(item);
  const rest = withoutWholeLinks(written, " ").replace(/\S+:\/\/\S+/g, " ");
  return rest.length * 2 < written.length && (rest.match(/\p{L}/gu)?.length ?? 0) <= CAPTION_LETTERS;
}

/**
 * An agent heads much of its log with "Lessons" or "Decisions", and ends each thing that it reads with a "Takeaway".
 * Of those items only the rules last, and the decisions that give their reason.
 */
export function lastsFromAgent({ mark, says }: Marked): boolean {
  if (mark.label === "Decision" && CHANGES_NOTHING.test(says)) return false;
  // A heading only names what the text under it tells.
  if (mark.explicit) return (mark.label !== "Takeaway" && mark.block.kind !== "heading") || isRule(says);
  if (namesOwnCode(says)) return false;
  return isRule(says) || (mark.label === "Decision" && REASON.test(says));
}

export function namesOwnCode(says: string): boolean {
  return codeIn(says).some((code) => IDENTIFIER.test(code));
}

/** Whether it says why. */
export function givesReason(says: string): boolean {
  return REASON.test(says);
}

/** Whether it says what to do from now on, and not only how things were. */
export function isRule(says: string): boolean {
  return RULE.test(says);
}
