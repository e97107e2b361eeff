/** A conversation as a model gets it: redacted, and in pieces that end between turns where they can. */

import { DATE_UNKNOWN, hashOf } from "../../base";
import type { Shared, SharedView } from "../../brain/shared-view";
import type { Passage } from "../../brain/sources";
import { redact } from "../../model/secrets/redact";
import { transcriptPassages } from "../../transcripts/source";
import type { Conversation, TranscriptFile } from "../../transcripts/transcript";
import { inBatches } from "./asking";
import { joined, type PromptText, shown } from "./prompt";

/** A turn, or a part of one that is too long for a piece. */
export interface TurnPart {
  /** A hash, the same in every transcript that repeats the turn. */
  readonly key: string;
  /** Redacted. */
  readonly text: string;
  /** The whole turn. */
  readonly passage: Shared<Passage>;
}

/** What one request carries. */
export interface Piece {
  readonly parts: readonly TurnPart[];
  /** The end of what was said before it. */
  readonly before: PromptText;
}

/** About 6,000 tokens: small enough that a model reads every sentence. */
const PIECE_CHARACTERS = 24_000;

const KEY_LENGTH = 12;
const BEFORE_CHARACTERS = 1500;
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
      passage,
    }));
  });
}

/** The parts that are wanted, in order, in as few pieces as hold them. */
export function piecesFrom(parts: readonly TurnPart[], isWanted: (part: TurnPart) => boolean): Piece[] {
  const sizeOf = ({ text }: TurnPart): number => text.length + LABEL_CHARACTERS;
  return inBatches(parts.filter(isWanted), { room: PIECE_CHARACTERS }, sizeOf).map((batch) => {
    const first = parts.indexOf(batch[0] as TurnPart);
    const earlier = spoken(parts.slice(Math.max(0, first - 3), first));
    return { parts: batch, before: shown(earlier, earlier.slice(-BEFORE_CHARACTERS)) };
  });
}

/** Each turn under its speaker and its own day, since a session may run for weeks. */
export function spoken(parts: readonly TurnPart[]): PromptText {
  const turn = ({ passage, text }: TurnPart): PromptText =>
    shown(
      passage,
      `${passage.speaker === "user" ? "User" : "Assistant"} (${passage.date ?? DATE_UNKNOWN}):\n${text.trim()}`,
    );
  return joined(parts.map(turn));
}

/** The turns that these parts belong to, each once. */
export function turnsIn(parts: Iterable<TurnPart>): Passage[] {
  return [...new Set(Array.from(parts, ({ passage }) => passage))];
}

/** Cuts a long text between paragraphs, else between lines, else anywhere. Nothing is left off. */
export function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  for (let from = 0; from < text.length; ) {
    const window = text.slice(from, from + PIECE_CHARACTERS);
    const sentenceEnds = [". ", "。"].map((stop) => window.lastIndexOf(stop) + 1);
    const breaks = [window.lastIndexOf("\n\n"), window.lastIndexOf("\n"), ...sentenceEnds];
    const cut = breaks.find((at) => at > PIECE_CHARACTERS / 2) ?? window.replace(/[\ud800-\udbff]$/, "").length;
    const length = window.length < PIECE_CHARACTERS ? window.length : cut;
    pieces.push(window.slice(0, length));
    from += length;
  }
  return pieces;
}
