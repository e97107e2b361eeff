/** Tells the labels that name a speaker from those such as "Status:" or "Decision:". */
import { groupBy } from "../../base";
import { MARK_WORD } from "../../brain/layouts/memory";
import { blocksAbove, type LabelledTurn, labelledTurns } from "../../markdown";

const MARK = new RegExp(`^(?:${MARK_WORD}|Actions?|Action items?|To-?do|Notes?)$`, "i");
const SENTENCE_END = /[.!?…。！？؟]/;
const FEWEST_WORDS = 5;

/**
 * A label is followed by something said. In a meeting's note that is enough. Elsewhere people must take turns under one
 * heading: the fields of a form come only once in each section.
 */
export function spokenTurns(body: string, isMeeting: boolean): LabelledTurn[] {
  const wordsOf = ({ wordsStart, end }: LabelledTurn): string =>
    body.slice(wordsStart, end).split("\n", 1)[0]?.trim() ?? "";
  const turns = labelledTurns(body).filter((turn) => !MARK.test(turn.name) && wordsOf(turn) !== "");
  const isSentence = (words: string): boolean => SENTENCE_END.test(words) || words.split(" ").length >= FEWEST_WORDS;
  const speakers = new Set(turns.filter((turn) => isSentence(wordsOf(turn))).map(({ name }) => name));
  const spoken = turns.filter(({ name }) => speakers.has(name));
  if (isMeeting) return spoken;
  const sections = groupBy(spoken, ({ start }) => blocksAbove(body, start)[0]);
  return [...sections.values()]
    .filter((own) => own.some(({ name }, at) => name === own[at + 2]?.name && name !== own[at + 1]?.name))
    .flat()
    .sort((a, b) => a.start - b.start);
}
