/** How a memory's line says that its work is over, and that nothing of it is. */

import { hasOpenBox } from "../../markdown";
import { commands } from "./rules";

const OVER =
  "done|finished|completed?|shipped|resolved|closed|superseded|historical|obsolete|abandoned|cancell?ed|archived";
const WHEN = String.raw`(?:\s+(?:on|in|as of))?(?:\s+\d[\d./-]*|\s+[a-z]{3,9}\.? \d[\d ]*)?`;
/** A clause that is only the mark, perhaps with a day or a successor. "Closed captions" is none. */
const BARE = new RegExp(`^(?:(?:all|now|fully) )?(?:${OVER})(?:${WHEN}| (?:by|in favou?r of) .*)$`, "i");
/** In capitals the mark may open any clause, or close the title. */
const LOUD = new RegExp(`^(?:(?:ALL|all|now|fully) )?(?:${OVER.toUpperCase()})\\b`);
const LOUD_AT_END = new RegExp(`\\b(?:${OVER.toUpperCase()})$`);
const TICKED = /^\s*[-*+] (?:\[x\] |~~.*~~\s*$)|(?:^|[—–:-] )\s*✅/imu;
const CLAUSE_END = /[;:,()[\]—–|]|\.(?:\s|$)| - /;

/** A mark beside the number of a stage is about that stage. */
const ONE_STAGE = /\b(?:phases?|steps?|stages?|parts?|iter(?:ation)?s?|milestones?|rounds?|waves?)\s*#?\d/i;
const STILL_OPEN =
  /\b(?:pending|to-?dos?|next|remain\w*|left|still|yet|not|open|wip|ongoing|in progress|blocked|except|but|partial\w*|partly|mostly|almost|current|follow-?ups?|later|await\w*|waiting|deferred|needs?|re-?open\w*|revert\w*|rolled back|undone|resum\w*|regress\w*|again|until|when|once|if)\b|\?/i;
const GUIDES =
  /\b(?:gotchas?|lessons?|pitfalls?|beware|remember|warning|should|how to)\b|(?:^|[.;:,—–(-] ?)(?:use|keep|prefer|avoid|run|check)\b/i;

/** Whether an entry's words mark it as finished or superseded, whatever else they say. `title` is its link's label. */
export function isMarkedOver(words: string, title = ""): boolean {
  const clauses = `${title};${words}`.split(CLAUSE_END).map((clause) => clause.replace(/[*_`~]|✅/gu, "").trim());
  return (
    TICKED.test(words) || LOUD_AT_END.test(title) || clauses.some((clause) => BARE.test(clause) || LOUD.test(clause))
  );
}

/** Whether words say that some of the work is left, or tell the agent how to work. */
export function stillMatters(words: string): boolean {
  return ONE_STAGE.test(words) || isUnderWay(words) || GUIDES.test(words) || commands(words);
}

export function isUnderWay(words: string): boolean {
  return STILL_OPEN.test(words) || hasOpenBox(words);
}
