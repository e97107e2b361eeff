/** Divides a sentence into the things that it asks for, each in words that could stand alone. */

import { memoized } from "../../base";
import { withoutCodeSpans } from "../../markdown";
import {
  ALWAYS,
  CONDITION,
  DENIAL,
  FINITE,
  JOINT,
  LEAD_IN,
  MANNER,
  NORM,
  POLITE,
  QUALIFIER,
  REQUEST,
  SIGN_OFF,
  SUBJECT,
  SUBORDINATE,
} from "./cues";
import type { Remark } from "./remarks";

export interface Clause {
  /** Without its lead-in and its sign-off. */
  readonly text: string;
  readonly remark: Remark;
  /** The parts of its sentence that it spans, from 0. */
  readonly from: number;
  readonly to: number;
  /** It has the form of an order. */
  readonly isOrder: boolean;
  /** A word such as "please" shows that it is one. */
  readonly isRequest: boolean;
}

/** A clause joins at most this many parts of a sentence. */
const MOST_PARTS = 3;
/** A plural, a participle, an adverb or a file's name, with which no English order opens. */
const NO_VERB = /^(?!always|need|embed|bring|ping|only|apply|reply|supply)[a-z]+(?:(?:[^su\W]s|ed|ing|ly)\b|[./_]\w)/i;

/** Each part of a sentence, and each run of neighbouring parts. None is cut off from a word that limits or denies it. */
export const clausesOf = memoized((remark: Remark): Clause[] => {
  const parts = partsOf(remark.text);
  const isQuestion = /[?？]\W*$/.test(remark.text);
  const isRequest = REQUEST.test(remark.text);
  return parts.flatMap(([start], from) =>
    parts.slice(from, from + MOST_PARTS).map(([, end], more): Clause => {
      const text = bare(remark.text.slice(start, end));
      // In "pin the version, is that fine?" the question starts after the order.
      const isAhead = from === 0 && parts.length > more + 1 && SUBJECT.test(remark.text.slice(parts[more + 1]?.[0]));
      const isOrder = (isRequest || !isQuestion || isAhead) && soundsLikeOrder(text);
      return { text, remark, from, to: from + more, isOrder, isRequest };
    }),
  );
});

function partsOf(sentence: string): [start: number, end: number][] {
  const masked = sentence.replace(/`[^`]*`|"[^"]*"|\([^)]*\)/g, (span) => "x".repeat(span.length));
  const parts: [number, number][] = [];
  let start = 0;
  for (const { 0: joint, index } of masked.matchAll(JOINT)) {
    if (holdTogether(bare(sentence.slice(start, index)), joint.trim(), sentence.slice(index + joint.length))) continue;
    parts.push([start, index]);
    start = index + joint.length;
  }
  return [...parts, [start, sentence.length]];
}

/** Whether one side of a joint would say something else without the other. `sign` is empty before a bare "and". */
function holdTogether(before: string, sign: string, after: string): boolean {
  const next = bare(after);
  if (before === "" || next === "" || (CONDITION.test(before) && !/[,，、]/.test(before))) return true;
  // "Return errors, never panic" says one thing from two sides. A longer "never" is an order of its own.
  if (QUALIFIER.test(next)) return !/^never \S+ /i.test(next);
  const denies = DENIAL.exec(before)?.index === 0;
  // "Don't commit and push" denies both, and "lint and tests" are one object.
  if (sign === "") return /^and\b/i.test(after) && (denies || NO_VERB.test(next));
  // So does "never commit, push or merge", and "don't mock the clock; use a fake" is one thing again.
  return denies && /^use |^\S+(?:,|$)|\bn?or\b/i.test(after);
}

function bare(clause: string): string {
  let text = clause.trim().replace(LEAD_IN, "").replace(POLITE, "");
  while (SIGN_OFF.test(text)) text = text.replace(SIGN_OFF, "");
  return text;
}

export function soundsLikeOrder(clause: string): boolean {
  if (NORM.test(clause)) return true;
  const afterCondition = CONDITION.test(clause) ? /[,，、](.*)/.exec(clause)?.[1] : undefined;
  const main = withoutCodeSpans(afterCondition === undefined ? clause : bare(afterCondition), "x");
  if (!/^\p{L}/u.test(main) || clause.startsWith("`") || SUBJECT.test(main) || NO_VERB.test(main)) return false;
  return !FINITE.test(main.split(SUBORDINATE)[0] ?? "");
}

/**
 * Gives a test of whether an order is known to open with a verb, and so is no mere name of a thing. The person's own
 * requests show which words are verbs: those that come after "please", or before "the".
 */
export function verbTest(clauses: readonly Clause[]): (order: Clause) => boolean {
  const firstWord = ({ text }: Clause): string => /^\S*/.exec(text.toLowerCase())?.[0] ?? "";
  const isShown = (clause: Clause): boolean =>
    clause.isOrder && ((clause.isRequest && clause.from === 0) || /^\S+ (?:the|an?|all|your) /i.test(clause.text));
  const verbs = new Set(clauses.filter(isShown).map(firstWord));
  return (order: Clause): boolean => verbs.has(firstWord(order)) || ALWAYS.test(order.text) || MANNER.test(order.text);
}

/** A clause as a line of an instruction file. A mention such as `@notes.md` would make an agent load that file. */
export function asSentence(clause: string): string {
  const text = clause.replace(/(?<![\w`])@([\w./-]*\w)/g, "`$1`").replace(/^\p{Ll}+(?=[\s,'’])/u, capitalised);
  if (/[.!。]$/.test(text)) return text;
  return /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]$/u.test(text) ? `${text}。` : `${text}.`;
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
