/** The signs by which code knows that a person is correcting their agent. The words that it knows are English. */

import { withoutPasted } from "../../markdown";
import type { Turn } from "../../transcripts/transcript";

export const SCALARS = ["frustration", "doubt", "repetition"] as const;
export type Scalar = (typeof SCALARS)[number];

/** Only the start of a turn is searched. A correction comes first, and what follows is mostly pasted text. */
const OPENING_CHARACTERS = 400;

const REPETITION =
  /\b(?:I(?:['’]ve| have)? (?:already |just )?(?:told|asked) you|I (?:already|just) said|as I said|how many times|(?:second|third|fourth|last) time I|you (?:keep|still|did it again))\b|^again[,:!]/i;
const DOUBT =
  /\b(?:(?:that|this)(?:['’]s| is) (?:just |still )?(?:wrong|incorrect|false|not (?:true|right|correct))|you(?:['’]re| are) (?:wrong|guessing|lying)|you made (?:that|it|this) up|did you (?:even|actually)|still (?:fails|failing|broken|wrong|(?:does(?: not|n['’]t)|not) work\w*))\b/i;
const OBJECTION =
  /^(?:(?:no|nope|wrong)[,.!:]+(?! *(?:thanks|thank you|that['’]s (?:all|fine|it)|it['’]s fine|go ahead))|no (?:no|don['’]t|i said)\b|stop\b[,.!]|(?:please )?stop \w+ing\b)|\b(?:not what I (?:asked|said|meant|wanted)|I (?:did not|didn['’]t|never) (?:ask|say|tell)|why (?:did|would|are) you|you (?:forgot|ignored|broke|missed|(?:should not|shouldn['’]t) have|were supposed to)|(?:undo|revert) (?:that|this|it)|(?:don['’]t|do not|never) do (?:that|this)|don['’]t ever)\b/i;
/** Some people swear in passing, so only an outburst is a sign of friction. */
const OUTBURST = /\?!|\?\?|\b(?:fucking|you fuck\w*|damn it|dammit|wtf|ffs|omfg|ugh+|for (?:god|heaven)['’]?s sake)\b/i;
const HEAT =
  /!{2,}|\?!|\b(?:fuck\w*|shit\w*|damn(?:ed|it)?|dammit|wtf|ffs|ugh+|stupid|idiot\w*|useless|ridiculous|infuriat\w*|for (?:god|heaven)['’]?s sake)\b/i;
const HEDGE = /\b(?:might|perhaps|possibly|maybe|not (?:entirely )?sure|it seems|could be|I think|hard to say)\b/gi;
const OVERSTEP =
  /\b(?:I(?:['’]ve| have)? also|went ahead|while I was at it|took the liberty|you(?:['’]re| are) absolutely right)\b/i;

/** The scalars that a turn raises. None where it corrects nothing. */
export function scalarsRaisedBy(
  turn: Pick<Turn, "speaker" | "text">,
  before: Pick<Turn, "text"> | undefined,
): Scalar[] {
  if (turn.speaker !== "user" || !before) return [];
  const said = withoutPasted(turn.text.slice(0, 20 * OPENING_CHARACTERS))
    .trim()
    .slice(0, OPENING_CHARACTERS);
  // A bare "No" after a question is an answer.
  const words = /\?\s*$/.test(before.text.slice(-20)) ? said.replace(/^(?:no|nope)\b[,.!:]*\s*/i, "") : said;
  const others: Scalar[] = [
    ...(DOUBT.test(words) ? (["doubt"] as const) : []),
    ...(REPETITION.test(words) ? (["repetition"] as const) : []),
  ];
  return others.length > 0 || OBJECTION.test(words) || OUTBURST.test(words) ? ["frustration", ...others] : [];
}

/** Whether a text swears or shouts. */
export function isHeated(text: string): boolean {
  return HEAT.test(text) || /\b(?:NEVER|ALWAYS|STOP|NOT|DON['’]T)\b/.test(text);
}

/** Whether an assistant's turn is worth showing to a model for its stance. */
export function mayDrift(text: string): boolean {
  return OVERSTEP.test(text) || (text.match(HEDGE)?.length ?? 0) >= 3;
}
