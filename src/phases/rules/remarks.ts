/** The sentences that the person typed in a conversation, less all that they pasted, quoted or picked from a list. */

import * as z from "zod";
import {
  codeBlocks,
  isListItem,
  isQuoteLine,
  type Range,
  sentencesOf,
  withoutBullet,
  withRangesReplaced,
} from "../../markdown";
import { pastedRanges } from "../../transcripts/pasted";

/** One turn of the person's, as far as they typed it. */
export const messageSchema = z.object({
  /** The same in every transcript that repeats the turn. */
  key: z.string(),
  turn: z.number().int(),
  date: z.string().optional(),
  time: z.string().optional(),
  /** The assistant had said nothing yet. */
  opens: z.boolean(),
  /** Some of its sentences are the items of a list. */
  lists: z.boolean(),
  sentences: z.array(z.string()),
});
export type Message = z.infer<typeof messageSchema>;

/** One sentence of the person's, with its place. */
export interface Remark {
  readonly text: string;
  readonly message: Message;
  /** The transcript's name as a source, and its id. */
  readonly source: string;
  readonly id: string;
  /** The same for a session and all that were forked or resumed from it. */
  readonly session: string;
}

const LONGEST_SENTENCE = 260;
/** Of a message with more than this, only the opening and the close are likely to have been typed. */
const LONGEST_MESSAGE = 900;
/** A sentence of this length that the assistant has said before was copied from it. */
const SHORTEST_ECHO = 30;
/** A slash command's name. What follows it is the person's. */
const COMMAND = /^[/$][\w:.-]+(?=\s|$)/;
/** A record, a tag, a table's row, a heading, a prompt, a stack frame, an address, or a path from the top of a disk. */
const NOT_PROSE =
  /^[^\p{L}\p{N}"'“‘¿¡`(@*_]|["}\]]:|:\d+:\d|\w:\/\/|(?:^|\s)\/[\w.-]+\/|[A-Z]:\\|\[REDACTED\]|\S{61}|\w@\w/u;
/** A quotation that is long enough to hold somebody else's instruction. */
const QUOTED = /"[^"]{40,}"|“[^”]{40,}”|«[^»]{40,}»|「[^」]{15,}」/g;

/** `heard` is what the assistant has said so far. */
export function typedIn(text: string, heard: readonly string[]): Pick<Message, "sentences" | "lists"> {
  const unpasted = withRangesReplaced(text, [...pastedRanges(text), ...codeBlocks(text)], () => "\n");
  const lines = ownLines(unpasted.replace(COMMAND, "").replace(QUOTED, "[REDACTED]"));
  const sentences = lines
    .flatMap((line) => typedSentences(withoutBullet(line.trim())))
    .filter((each) => each.length <= LONGEST_SENTENCE && /\p{L}{2}/u.test(each) && !NOT_PROSE.test(each))
    .filter((each) => each.length < SHORTEST_ECHO || !heard.some((said) => said.includes(each)));
  return { sentences, lists: lines.filter(isListItem).length > 1 };
}

function ownLines(text: string): string[] {
  const lines = text.split("\n").filter((line) => line.trim() !== "" && !isQuoteLine(line));
  // A colon at the end of a line announces a list of the person's own, or else something that they were sent.
  const announced = lines.findIndex((line, at) => /[:：]\s*$/.test(line) && !isListItem(lines[at + 1] ?? ""));
  const own = announced < 0 ? lines : lines.slice(0, announced + 1);
  if (own.join("").length <= LONGEST_MESSAGE) return own;
  return own.filter((line, at) => (at === 0 || at === own.length - 1) && line.length <= LONGEST_MESSAGE);
}

/** In a chat, a sentence often opens with a small letter. */
function typedSentences(line: string): string[] {
  return sentencesOf(line, [0, line.length])
    .flatMap((range: Range) =>
      line.slice(...range).split(/(?<=[!?]|[^\s.]{3}(?<!etc)\.| (?:it|me|us|up|ok)\.|\.\.\.)\s+/),
    )
    .map((each) => each.trim());
}

export function sessionsIn(remarks: readonly Pick<Remark, "session">[]): number {
  return new Set(remarks.map(({ session }) => session)).size;
}

export function daysIn(remarks: readonly Remark[]): number {
  return new Set(remarks.map(({ message, session }) => message.date ?? session)).size;
}

/** Something that the person said in several sessions, worded as a rule. */
export interface Repeat {
  /** One line. For a procedure, what it is for. */
  readonly text: string;
  /** The order alone, where code has added a condition to it. It is what other words are compared with. */
  readonly gist?: string;
  /** Present for a procedure. */
  readonly skill?: { readonly name: string; readonly steps: readonly string[] };
  readonly remarks: readonly Remark[];
}

/** A thing has to be said in this many sessions before code takes it for a habit. */
export const FEWEST_SESSIONS = 3;
