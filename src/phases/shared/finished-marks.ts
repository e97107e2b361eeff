/** How a memory's line says that its work is over, and that nothing of it is. */

import { daysBetween, parseDay } from "../../base";
import { codeIn, hasOpenBox } from "../../markdown";
import { commands } from "./rules";

/** What is done has left something that stands. What is void has not. */
const DONE = "done|finished|completed?|shipped|resolved|closed";
const VOID = "superseded|historical|obsolete|abandoned|cancell?ed|archived";
const WHEN = String.raw`(?:\s+(?:on|in|as of))?(?:\s+\d[\d./-]*|\s+[a-z]{3,9}\.? \d[\d ]*)?`;
const TICKED = /^\s*[-*+] (?:\[x\] |~~.*~~\s*$)|(?:^|[—–:-] )\s*✅/imu;
const CLAUSE_END = /[;:,()[\]—–|]|\.(?:\s|$)| - /;
/** A row of single words, as in "queued → running → done", names the states that work can be in. */
const STATES = /(?<=^|[:(+] ?)[a-z_]{1,30}(?:(?:, | ?(?:→|->) ?)[a-z_]{1,30}){2,}/g;

/** A mark beside the number of a stage is about that stage. */
const ONE_STAGE = /\b(?:phases?|steps?|stages?|parts?|iter(?:ation)?s?|milestones?|rounds?|waves?)\s*#?\d/i;
const STILL_OPEN =
  /\b(?:pending|tbd|to-?dos?|next|remain\w*|left|still|yet|not|open|wip|ongoing|in progress|blocked|except|but|partial\w*|partly|mostly|almost|current|follow-?ups?|later|await\w*|waiting|deferred|needs?|re-?open\w*|revert\w*|rolled back|undone|resum\w*|regress\w*|again|until|when|once|if)\b|\?/i;
/** The few of those words that mean open work even in a long text. */
const PLAINLY_OPEN =
  /\b(?:pending|tbd|to-?do|wip|ongoing|in progress|under ?way|blocked (?:on|by)|awaiting|waiting|next steps?|open (?:questions?|issues?)|still active)\b|\bstatus\W+(?:active|open|blocked|planned)\b/i;
const WRITTEN_DAY = /(?<!\d)20\d\d([-/.]?)\d\d\1\d\d(?!\d)|\b(?:[a-z]{3,9}\.? \d\d?,?|\d\d? [a-z]{3,9}) 20\d\d\b/gi;
/** Work is current if it is dated within so many days of the latest work in its store. */
const CURRENT_DAYS = 14;
const GUIDES =
  /\b(?:gotchas?|lessons?|pitfalls?|beware|remember|warning|should|how to)\b|(?:^|[.;:,—–(-] ?)(?:use|keep|prefer|avoid|run|check)\b/i;

/** Whether an entry's words bear a mark, whatever else they say. `title` is its link's label. */
type MarkTest = (words: string, title?: string) => boolean;

function markTest(marks: string): MarkTest {
  // A clause that is only the mark, perhaps with a day or a successor. "Closed captions" is none.
  const bare = new RegExp(`^(?:(?:all|now|fully) )?(?:${marks})(?:${WHEN}| (?:by|in favou?r of) .*)$`, "i");
  // In capitals the mark may open any clause, or close the title.
  const loud = new RegExp(`^(?:(?:ALL|all|now|fully) )?(?:${marks.toUpperCase()})\\b`);
  const loudAtEnd = new RegExp(`\\b(?:${marks.toUpperCase()})$`);
  return (words, title = "") => {
    const clauses = `${title};${words.replace(STATES, " ")}`
      .split(CLAUSE_END)
      .map((clause) => clause.replace(/[*_`~]|✅/gu, "").trim());
    return loudAtEnd.test(title) || clauses.some((clause) => bare.test(clause) || loud.test(clause));
  };
}

const isMarkedDone = markTest(DONE);
export const isMarkedVoid = markTest(VOID);

export function isMarkedOver(words: string, title = ""): boolean {
  return TICKED.test(words) || isMarkedDone(words, title) || isMarkedVoid(words, title);
}

/** Whether a text names code, files or addresses. Done work that does so is the agent's map of what was built. */
export function mapsWhatStands(text: string): boolean {
  return codeIn(text).length + (text.match(/:\/\/|(?<![`\w/.-])[\w.~-]*\/[\w./-]+\.\w{1,4}\b/g)?.length ?? 0) > 0;
}

/** Whether words say that some of the work is left, or tell the agent how to work. */
export function stillMatters(words: string): boolean {
  return ONE_STAGE.test(words) || isUnderWay(words) || GUIDES.test(words) || commands(words);
}

export function isUnderWay(words: string): boolean {
  return STILL_OPEN.test(words) || hasOpenBox(words);
}

/** Like `isUnderWay`, for a whole section, in which words such as "not" and "if" say nothing. */
export function tellsOfOpenWork(text: string): boolean {
  return PLAINLY_OPEN.test(text) || text.split("\n").some(hasOpenBox);
}

/**
 * The items whose words give the latest days, or days to come. The measure is the store's own latest day, so that a
 * store that has rested for a while still shows where work stopped.
 */
export function currentAmong<Item>(items: readonly Item[], wordsOf: (item: Item) => string, today: string): Item[] {
  const days = items.map((item) =>
    (wordsOf(item).match(WRITTEN_DAY) ?? [])
      .flatMap((each) => parseDay(each) ?? [])
      .filter((day) => day !== "ambiguous"),
  );
  const latest =
    days
      .flat()
      .filter((day) => day <= today)
      .sort()
      .at(-1) ?? today;
  return items.filter((_, at) => days[at]?.some((day) => daysBetween(day, latest) <= CURRENT_DAYS));
}
