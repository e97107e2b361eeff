/** From the ranked passages to those that are given: each thing once, only what still holds, and within the budget. */
import { clipped } from "../../base";
import { findQuotation } from "../../markdown";
import { type RankedPassage, spaced, termSet, termsWithCharacters } from "../../search";
import type { Recalled } from "../types/recall";
import { privateEchoTest } from "./private-phrases";
import { type PassageRecord, type RecallShelf, type SourceRecord, statementLabel } from "./records";

/** Below this share of the best score, a passage only fills the budget. */
const WEAKEST = 0.2;
/** So many passages in a row may be too long for what is left of the budget. */
const MOST_PASSED_OVER = 8;
const SHORTEST_OVERLAP = 20;

interface Found {
  readonly source: SourceRecord;
  readonly passage: PassageRecord;
}

/** Best first. The texts hold at most `room` characters together. */
export function choose(
  ranked: Iterable<RankedPassage<RecallShelf>>,
  shelves: readonly RecallShelf[],
  query: string,
  room: number,
): Recalled[] {
  const asked = new Set(termsWithCharacters(query));
  const answers = (text: string): boolean => termsWithCharacters(text).some((term) => asked.has(term));
  const citing = new Map<string, Found[]>();
  const labelled = (name: string): Found[] => {
    const claims = citing.get(name) ?? shelves.flatMap((shelf) => shelf.labelled(name).map((at) => foundAt(shelf, at)));
    citing.set(name, claims);
    return claims;
  };

  /** What is left of a superseded claim only repeats its successor, which may be a claim in another note. */
  const holding = (found: Found): Found => {
    const { quotes, text } = found.passage;
    return (quotes?.every(({ isSuperseded }) => isSuperseded) && labelled(statementLabel(text))[0]) || found;
  };

  const echoesPrivate = privateEchoTest(shelves);
  const chosen: Recalled[] = [];
  const said: string[] = [];
  let [left, passedOver] = [room, 0];
  for (const { shelf, passage, score } of ranked) {
    if (passedOver >= MOST_PASSED_OVER || score < WEAKEST * (chosen[0]?.score ?? 0)) break;
    const found = foundAt(shelf, passage);
    const { kind, text: own, under = "" } = found.passage;
    if (kind === "transcript" && [own, under].some(echoesPrivate)) continue;
    for (const each of withClaimsInPlace(found, labelled(found.source.name), answers).map(holding)) {
      const text = chosen.length === 0 ? fitted(each.passage.text, room, answers) : each.passage.text;
      const words = spaced(text);
      const repeats = (other: string): boolean =>
        other === words || (words.length > SHORTEST_OVERLAP && other.includes(words));
      if (words.trim() === "" || said.some(repeats)) continue;
      passedOver = text.length > left ? passedOver + 1 : 0;
      if (text.length > left) continue;
      left -= text.length;
      said.push(words, ...(each.passage.quotes ?? []).map(({ quote }) => spaced(quote)));
      chosen.push(recalled(each, text, score));
    }
  }
  return chosen;
}

function foundAt(shelf: RecallShelf, passage: number): Found {
  return { source: shelf.document(shelf.documentOf(passage)), passage: shelf.passage(passage) };
}

/**
 * Words that a claim quotes are given as that claim, or as its successor where it is superseded. What else the passage
 * says follows, if it bears on the query.
 */
function withClaimsInPlace(found: Found, claims: readonly Found[], answers: (text: string) => boolean): Found[] {
  const { source, passage } = found;
  if (passage.kind === "claim") return [found];
  let rest = passage.text;
  const standing = new Set<Found>();
  for (const claim of claims)
    for (const { quote, isSuperseded, source: cited } of claim.passage.quotes ?? []) {
      if (cited !== source.name) continue;
      // A long quotation spans several passages.
      const isPart = passage.text.length > SHORTEST_OVERLAP && findQuotation(quote, passage.text);
      const span = isPart ? ([0, rest.length] as const) : findQuotation(rest, quote);
      const isTakenUp = answers(quote) || !answers(passage.text);
      if (isTakenUp && (span || findQuotation(passage.text, quote))) standing.add(claim);
      if (span && (isTakenUp || isSuperseded)) rest = `${rest.slice(0, span[0])}…${rest.slice(span[1])}`;
    }
  if (rest === passage.text) return [found];
  const saysMore = answers(rest) && termSet(rest).size > 2;
  return [...standing, ...(saysMore ? [{ source, passage: { ...passage, text: rest } }] : [])];
}

/** Where even the best passage is too long, the part of it from the first sentence that bears on the query. */
function fitted(text: string, room: number, answers: (text: string) => boolean): string {
  if (text.length <= room) return text;
  const sentences = text.split(/(?<=[.!?]\s|[。！？\n])/);
  const part = clipped(sentences.slice(Math.max(0, sentences.findIndex(answers))).join(""), room);
  // `clipped` counts a character outside the basic plane as one.
  return part.slice(0, room).replace(/[\ud800-\udbff]$/, "");
}

function recalled({ source, passage }: Found, text: string, score: number): Recalled {
  const { kind, date = null, speaker = null, under, line, turn, quotes = [] } = passage;
  const cites = [...new Set(quotes.flatMap((each) => (each.isSuperseded ? [] : each.source)))];
  return {
    text,
    source: source.name,
    date,
    speaker,
    kind,
    score: Number(score.toFixed(3)),
    title: source.title,
    ...(under && { under }),
    ...(turn === undefined ? { line } : { turn }),
    ...(cites.length > 0 && { cites }),
  };
}
