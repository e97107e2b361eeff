/**
 * Tells a lesson that can be used on another day from what else stands under "Lessons": the day's story, praise for the
 * work, a platitude or a bookmark. Only such a lesson is taken from a heading that every log has.
 */

import { isWork } from "../../brain/notes/note";
import { codeIn, withoutCodeSpans } from "../../markdown";
import { terms } from "../../search";
import { PAST } from "../shared/named-files";
import { type Marked, namesOwnCode } from "./lasting";
import { headingLabel } from "./marks";

/** A clause that opens by telling the reader what to do. */
const ORDER =
  /(?:^|[.;:,—–→] |\s- )(?:always|never|don['’]t|do not|avoid|use|check|prefer|verify|put|pass|keep|include) (?!(?:is|was|of|case)\b)/i;
const ABSOLUTE = /\b(?:always|never|don['’]t|do not)\b/i;
/** How a sentence says what a tool cannot do, or cannot do without. */
const LIMIT = /\b(?:requires?|doesn['’]t|does not|cannot|can['’]t|won['’]t|blocks|refuses?|(?<=\w )must)\b/i;
/** A capital that no sentence asks for. A word that is all capitals may only be loud. */
const NAME = /(?<=[\p{Ll},] )\p{Lu}\p{Ll}|\p{Ll}\p{Lu}|\p{Lu}\p{L}*[-.]?\d/u;
/** Words that tie a sentence to its day, or leave its subject to the story around it. */
const OF_THE_DAY =
  /\b(?:today|tonight|yesterday|now|currently|so far|still|remaining|this (?:session|time|run|machine|environment|version))\b|^\W*(?:must|should|need|needs|used|had|was|will|example|problem|root cause)\b/i;
/** With fewer terms, an order that names nothing is a saying, and a fact is a caption. */
const LEAST_TERMS = { order: 5, fact: 6 };
/** A verb in the past tells what happened once. */
const HAPPENED = /\b\p{Ll}{3,}[^e\W]ed\b/u;
const LONGEST = 400;

export function teaches({ mark, note, says }: Marked): boolean {
  if (mark.label === "Decision" || mark.label === "Takeaway" || mark.callout || isWork(note)) return false;
  // What has items of its own is an outline, of which each would have to be judged.
  if (mark.block.treeEnd > mark.block.end || says.length > LONGEST || says.includes("://")) return false;
  const prose = withoutCodeSpans(says, " ");
  if (OF_THE_DAY.test(prose) || (!mark.explicit && namesOwnCode(says) && !NAME.test(prose))) return false;
  const hasCode = codeIn(says).length > 0;
  const { length } = terms(prose);
  if (ORDER.test(prose)) return hasCode || (length >= LEAST_TERMS.order && (ABSOLUTE.test(prose) || NAME.test(prose)));
  const isStory = PAST.test(prose) || (!mark.explicit && HAPPENED.test(prose));
  const isUnderLabel = (mark.leadIns ?? []).every(headingLabel);
  const isOnTool = hasCode || (NAME.test(prose) && LIMIT.test(prose));
  return isUnderLabel && isOnTool && length >= LEAST_TERMS.fact && !isStory;
}
