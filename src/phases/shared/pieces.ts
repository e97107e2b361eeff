/** A conversation as a model gets it: redacted, and in pieces that end between turns where they can. */

import { DATE_UNKNOWN, hashOf, inBatches } from "../../base";
import type { Shared, SharedView } from "../../brain/shared-view";
import type { Passage } from "../../brain/sources";
import { redact } from "../../model/secrets/redact";
import { transcriptPassages } from "../../transcripts/source";
import type { Conversation, TranscriptFile } from "../../transcripts/transcript";
import { joined, type PromptText, shown } from "./prompt";
import { halved, PIECE_CHARACTERS, piecesOf, type Stretch } from "./stretches";

/** A turn, or a part of one that is too long for a piece. Its text is redacted, and its key is the same in every transcript that repeats it. */
export interface TurnPart extends Stretch {
  /** The assistant said it on the way to a tool call. */
  readonly isStep?: boolean;
  /** The whole turn. */
  readonly passage: Shared<Passage>;
}

/** Some turns of one transcript that are read together. */
export interface Piece {
  readonly transcript: TranscriptFile;
  readonly parts: readonly TurnPart[];
}

const KEY_LENGTH = 12;
const BEFORE_CHARACTERS = 800;
const LABEL_CHARACTERS = 26;
const BETWEEN_TURNS = "\n\n\u0000\n\n";

/** A conversation's turns, redacted, with each turn that is too long for one request cut into parts. */
export async function partsOf(
  transcript: TranscriptFile,
  conversation: Conversation,
  shared: SharedView,
): Promise<TurnPart[]> {
  const texts = conversation.turns.map(({ text }) => text);
  // Redacted together and before any cut: a secret named in one turn may stand bare in another.
  const together = (await redact(texts.join(BETWEEN_TURNS))).split(BETWEEN_TURNS);
  const redacted = together.length === texts.length ? together : await Promise.all(texts.map(redact));
  return shared.only(transcriptPassages(transcript, conversation)).flatMap((turn) => {
    const index = turn.turn ?? 0;
    const passage = { ...turn, redacted: redacted[index] ?? "" };
    return piecesOf(passage.redacted).map((text, part) => ({
      key: hashOf(`${conversation.turns[index]?.key} ${part}`).slice(0, KEY_LENGTH),
      text,
      isStep: conversation.turns[index]?.isStep,
      passage,
    }));
  });
}

/** The characters that these parts take in a request. */
export function sizeOf(parts: readonly TurnPart[]): number {
  return parts.reduce((sum, { text }) => sum + text.length + LABEL_CHARACTERS, 0);
}

/** The parts in order, in as few pieces as hold them. */
export function piecesFrom(transcript: TranscriptFile, unread: readonly TurnPart[]): Piece[] {
  return inBatches(unread, { room: PIECE_CHARACTERS }, (part) => sizeOf([part])).map((parts) => ({
    transcript,
    parts,
  }));
}

/** A piece in two or three, or nothing where it is one short turn. */
export function halvesOf({ transcript, parts }: Piece): Piece[] | undefined {
  const middle = Math.ceil(parts.length / 2);
  const [only] = parts;
  const halves =
    parts.length > 1 ? [parts.slice(0, middle), parts.slice(middle)] : only && halved(only)?.map((part) => [part]);
  return halves?.map((half) => ({ transcript, parts: half }));
}

/** The end of what was said before a piece, among these parts of its transcript. */
export function saidBefore({ parts: [first] }: Piece, parts: readonly TurnPart[]): PromptText {
  const at = parts.findIndex(({ key }) => key === first?.key);
  const opening = parts
    .slice(at, at + 1)
    .map((part) => ({ ...part, text: part.text.slice(0, first?.within?.from ?? 0) }));
  const earlier = spoken([...parts.slice(Math.max(0, at - 3), Math.max(0, at)), ...opening].filter(({ text }) => text));
  return shown(earlier, earlier.slice(-BEFORE_CHARACTERS));
}

/** Each turn under its speaker and its own day, since a session may run for weeks. The day `stated` above is left off. */
export function spoken(parts: readonly TurnPart[], stated?: string): PromptText {
  const turn = ({ passage, text }: TurnPart): PromptText => {
    const day = stated !== undefined && passage.date === stated ? "" : ` (${passage.date ?? DATE_UNKNOWN})`;
    return shown(passage, `${passage.speaker === "user" ? "User" : "Assistant"}${day}:\n${text.trim()}`);
  };
  return joined(parts.map(turn));
}

/** The turns that these parts belong to, each once. */
export function turnsIn(parts: Iterable<TurnPart>): Passage[] {
  return [...new Set(Array.from(parts, ({ passage }) => passage))];
}
