/** Confidence and maturity follow from the sources, by code. A model has no say in them. */

import type { Observation } from "../../brain/notes/observation";
import { comparable, type Fields, firstText, isTrue } from "../../markdown";

export const CONFIDENCES = ["speculative", "provisional", "established"] as const;
export type Confidence = (typeof CONFIDENCES)[number];

export const MATURITIES = ["seedling", "budding", "evergreen"] as const;
export type Maturity = (typeof MATURITIES)[number];

const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}\p{N}]+/gu;

/** A source that only repeats another's words is an echo, and does not count. */
export function independentSources(observations: readonly Observation[]): number {
  const said: string[] = [];
  const sources = new Set<string>();
  for (const { source, quote, text, superseded } of observations) {
    const words = wordsOf(quote ?? text);
    if (superseded || source === "" || said.some((earlier) => isEcho(words, earlier))) continue;
    said.push(words);
    sources.add(source);
  }
  return sources.size;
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
  const sources = independentSources(observations);
  if (sources >= 3) return "established";
  return sources <= 1 && observations.every((each) => each.inferred || each.superseded) ? "speculative" : "provisional";
}

/** A person's review is their `last_reviewed` or `reviewed: true` in the note. */
export function maturityFrom(observations: readonly Observation[], fields: Fields): Maturity {
  const sources = independentSources(observations);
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
