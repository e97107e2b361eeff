/** Confidence and maturity follow from the sources, by code. A model has no say in them. */

import { addTo } from "../../base";
import { MARK_WORD } from "../../brain/layouts/memory";
import type { Observation } from "../../brain/notes/observation";
import { comparable, type Fields, firstText, isTrue } from "../../markdown";
import { agreement, mayAgree, termSet } from "../../search";
import { wordingOf } from "./claim";
import { unsupportedNumber } from "./support-numbers";

export const CONFIDENCES = ["speculative", "provisional", "established"] as const;
export type Confidence = (typeof CONFIDENCES)[number];

export const MATURITIES = ["seedling", "budding", "evergreen"] as const;
export type Maturity = (typeof MATURITIES)[number];

/** The mark that a quotation may open with, which is no part of what it says. */
const LABEL = new RegExp(`^\\W*${MARK_WORD}\\W*:`, "i");
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+/gu;

/** Two wordings of one statement have this much of their terms in common. */
const SAME_STATEMENT = 0.6;
/** How many earlier quotations and statements one is compared with, which keeps the work on a long note linear. */
const RECENT_QUOTATIONS = 50;
const COMPARED = 10;

/**
 * How many independent sources stand behind these observations, whatever each says. A source that only repeats
 * another's words is an echo, and does not count. An assistant is one source, in however many sessions it speaks.
 */
export function independentSources(observations: readonly Observation[]): number {
  const said: string[] = [];
  const sources = new Set<string>();
  for (const { source, speaker, quote, text, superseded } of observations) {
    const words = wordsOf(quote ?? text);
    if (superseded || source === "" || said.some((earlier) => isEcho(words, earlier))) continue;
    if (said.push(words) > RECENT_QUOTATIONS) said.shift();
    // Links to two headings of one note name one source.
    sources.add(speaker === "assistant" ? speaker : source.replace(/[#|^].*(?=\]\]$)/, ""));
  }
  return sources.size;
}

/** How many independent sources make the same statement, for at least half of the observations that still stand. */
export function corroboration(observations: readonly Observation[]): number {
  const standing = observations.filter(({ superseded }) => !superseded);
  if (new Set(standing.map(({ source }) => source)).size < 2) return independentSources(standing.slice(0, 1));
  const counts = byStatement(standing).flatMap((same) => Array<number>(same.length).fill(independentSources(same)));
  return counts.sort((a, b) => a - b)[counts.length >> 1] ?? 0;
}

interface Statement {
  readonly wording: string;
  readonly terms: ReadonlySet<string>;
  readonly observations: Observation[];
}

/** Each observation joins an earlier one that says the same, which is sought among those that share its rarest terms. */
function byStatement(observations: readonly Observation[]): Observation[][] {
  const groups: Observation[][] = [];
  const byTerm = new Map<string, Statement[]>();
  for (const observation of observations) {
    const wording = wordingOf(observation).replace(LABEL, "");
    const own: Statement = { wording, terms: termSet(wording), observations: [observation] };
    const lists = [...own.terms].map((term) => byTerm.get(term) ?? []).sort((a, b) => a.length - b.length);
    const candidates = new Set(
      lists
        .filter((list) => list.length > 0)
        .slice(0, 3)
        .flatMap((list) => list.slice(-COMPARED))
        .slice(0, COMPARED),
    );
    const same = [...candidates].find((other) => isSameStatement(own, other));
    if (same) same.observations.push(observation);
    else {
      groups.push(own.observations);
      for (const term of own.terms) addTo(byTerm, term, own);
    }
  }
  return groups;
}

/** Where words alone leave it in doubt, two statements are not the same. */
function isSameStatement(a: Statement, b: Statement): boolean {
  return (
    agreement(a.terms, b.terms) >= SAME_STATEMENT &&
    !isContrast(a.terms, b.terms) &&
    mayAgree(a.wording, b.wording) &&
    (!unsupportedNumber(a.wording, b.wording, []) || !unsupportedNumber(b.wording, a.wording, []))
  );
}

/** Whether two wordings fill one frame differently, as "closes on Monday" and "closes on Friday" do. */
function isContrast(a: ReadonlySet<string>, b: ReadonlySet<string>): boolean {
  const frame = (own: ReadonlySet<string>, other: ReadonlySet<string>): string => {
    let written = "";
    for (const term of own) written += other.has(term) ? `${term} ` : written.endsWith("…") ? "" : "…";
    return written;
  };
  const ours = frame(a, b);
  return ours.includes("…") && ours === frame(b, a);
}

/** Without case, punctuation or markup, and with a space at each end so that only whole words match. */
function wordsOf(text: string): string {
  const words = comparable(text).toLowerCase().match(WORD) ?? [];
  return ` ${words.join(" ")} `;
}

function isEcho(words: string, earlier: string): boolean {
  return earlier.includes(words) || words.includes(earlier);
}

export function confidenceFrom(observations: readonly Observation[]): Confidence {
  const sources = corroboration(observations);
  if (sources >= 3) return "established";
  return sources <= 1 && observations.every((each) => each.inferred || each.superseded) ? "speculative" : "provisional";
}

/** A person's review is their `last_reviewed` or `reviewed: true` in the note. */
export function maturityFrom(observations: readonly Observation[], fields: Fields): Maturity {
  const sources = corroboration(observations);
  const reviewed = firstText(fields, "last_reviewed") !== undefined || isTrue(fields.reviewed);
  return sources >= 3 && reviewed ? "evergreen" : sources >= 2 ? "budding" : "seedling";
}

/** Reads a word, or a number from 0 to 1. */
export function statedConfidence(fields: Fields): Confidence | undefined {
  const written = firstText(fields, "confidence")?.toLowerCase();
  const number = Number(written);
  if (Number.isNaN(number)) return CONFIDENCES.find((word) => word === written);
  return number >= 0.8 ? "established" : number >= 0.4 ? "provisional" : "speculative";
}
