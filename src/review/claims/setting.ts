/** Where a quotation stands in its source: who says it, and under which headings and items. */

import type { Passage } from "../../brain/sources";
import { blocksAbove, findQuotation, labelledTurns } from "../../markdown";
import { chatTurnsIn } from "../../transcripts/chat-notes";
import type { Evidence } from "./claim";

/** The part of a quotation that one person says. */
export interface Utterance {
  readonly speaker: string;
  readonly words: string;
  /** What that person said before it in the same turn. */
  readonly earlier: string;
  /** Who speaks next, in a note that records a talk. */
  readonly repliedBy?: string;
}

export interface Setting {
  /** Empty where the source does not say who speaks. */
  readonly utterances: readonly Utterance[];
  /** All who speak in the source. */
  readonly speakers: readonly string[];
  /** The items and headings above it, nearest first. They may name its subject. */
  readonly above: readonly string[];
  /** In a note that records a talk: the turn before, whose question the quotation may answer. */
  readonly answers?: string;
  /** The passage that holds it, and its place there. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** How a claim names the two sides of a transcript. */
export const ROLES: readonly string[] = ["user", "assistant"];

/**
 * Nothing where the passages no longer hold the quotation. `picked` is the part of it that the claim's maker chose, since
 * a quotation grows to its whole block, in which others may speak.
 */
export function settingOf(
  passages: readonly Passage[],
  evidence: Evidence,
  picked = evidence.quote,
): Setting | undefined {
  const { quote, speaker, turn } = evidence;
  for (const { text, offset = 0 } of passages.filter((each) => each.turn === turn)) {
    const found = findQuotation(text, quote, evidence.start - offset);
    if (!found) continue;
    const [start, end] = found;
    const above = blocksAbove(text, start).map((block) => text.slice(block.start, block.end));
    if (speaker)
      return {
        text,
        start,
        end,
        above,
        speakers: ROLES,
        utterances: [{ speaker, words: quote, earlier: text.slice(0, start) }],
      };
    const chat = chatTurnsIn(text);
    const turns = chat.some((each) => each.start < end && each.end > start) ? chat : labelledTurns(text);
    const [from, to] = findQuotation(text.slice(start, end), picked) ?? [0, end - start];
    const utterances = turns
      .filter((each) => each.start < start + to && each.end > start + from)
      .map((each) => ({
        speaker: each.name,
        words: text.slice(Math.max(start, each.wordsStart), Math.min(end, each.end)),
        earlier: text.slice(each.wordsStart, Math.max(start, each.wordsStart)),
        repliedBy: turns[turns.indexOf(each) + 1]?.name,
      }));
    const previous = utterances.length > 0 ? turns.findLast((each) => each.end <= start) : undefined;
    // An assistant's answer is long, and would lend its subjects to any claim.
    const isAsked = previous && previous.name !== utterances[0]?.speaker && previous.name !== "assistant";
    const answers = isAsked ? text.slice(previous.wordsStart, previous.end) : undefined;
    return { text, start, end, above, utterances, answers, speakers: [...new Set(turns.map(({ name }) => name))] };
  }
  return undefined;
}
