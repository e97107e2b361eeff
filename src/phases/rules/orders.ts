/**
 * The orders that are rules. Being repeated is not enough, since tasks are repeated too. A rule either says when or how
 * ("before you push", "never"), or is a rider: something that the person keeps adding to other requests, day after day.
 * An order that stands alone, such as "open a ticket", is a command that they give on purpose. `conditions.ts` then makes
 * of each rule a line that holds at all times.
 */

import { bestFirst, groupBy } from "../../base";
import { asSentence, type Clause, clausesOf, verbTest } from "./clauses";
import { occasionOf, saysWhen, standingForm } from "./conditions";
import { ALWAYS, DENIAL, ERRAND, HARM, MANNER, PASSING, PROHIBITION, REMINDER, REQUEST } from "./cues";
import { failingCheck } from "./failures";
import { daysIn, FEWEST_SESSIONS, type Remark, type Repeat, sessionsIn } from "./remarks";
import { Likeness, subjectOf, wordsOf } from "./sameness";
import { upkeepIn } from "./upkeep";

const LONGEST_RULE = 160;
/** To stop the agent in this many sessions is a habit already. */
const FEWEST_CORRECTIONS = 2;
/** The share of its sessions in which a rider must follow something else in its message. */
const RIDING = 0.5;
/** Of the sessions in which a rider's words come together, the share in which they must be this order. */
const AS_ORDER = 0.4;
/** Words that nothing marks as an order are taken for one where so many come back letter for letter. */
const VERBATIM_WORDS = 4;

/** Too little to say what is wanted, in a script that has spaces. */
const TWO_WORDS = /^[\p{sc=Latn}\p{sc=Cyrl}]+ \S+$/u;

/** After a condition, "it" means something that the condition has named. */
const ANTECEDENT = /^((?:when|whenever|if) .*?) (?:it|them)\b/i;
/** The marks that make a rule even of an errand, or of words that only steer. */
const TIMING = /\b(?:before|after)\b/i;

/** One way in which the person put an order, and all the places where they said the same. */
interface Wording {
  readonly clause: Clause;
  readonly said: readonly Clause[];
  readonly remarks: readonly Remark[];
}

export function repeatedOrders(remarks: readonly Remark[]): Repeat[] {
  const clauses = remarks.flatMap(clausesOf);
  const orders = clauses.filter(({ isOrder, remark }) => isOrder && !failingCheck(remark.text));
  const [likeness, mentions] = [new Likeness(orders), new Likeness(remarks)];
  const opensWithVerb = verbTest(clauses);
  const rules: Wording[] = [];
  for (const copies of groupBy(orders.filter(couldBeRule), ({ text }) => text.toLowerCase()).values()) {
    const [clause] = copies;
    const isVerbatim =
      sessionsIn(copies.map(({ remark }) => remark)) >= FEWEST_SESSIONS && wordsOf(clause.text).size >= VERBATIM_WORDS;
    if (!isVerbatim && !copies.some(opensWithVerb)) continue;
    const narrowest = bestFirst(likeness.restating(clause.text), ({ from, to }) => from - to);
    const said = [...groupBy(narrowest, ({ remark }) => remark).values()].map(([best]) => best);
    const wording = { clause, said, remarks: said.map(({ remark }) => remark) };

    if (isRule(wording, mentions)) rules.push(wording);
    else if (isStrict(clause)) {
      const all = [...new Set([...wording.remarks, ...backingOf(clause, mentions)])];
      const fewest = isCorrection(wording) ? FEWEST_CORRECTIONS : FEWEST_SESSIONS;
      const asked = [...new Set([...all, ...mentions.about(clause.text, 1).filter(asksFor)])];
      if (isSpread(all, fewest) || isSpread(asked, FEWEST_SESSIONS)) rules.push({ ...wording, remarks: asked });
    } else if (isSpread(wording.remarks, FEWEST_CORRECTIONS) && / first$/i.test(clause.text) && occasionOf(said))
      rules.push(wording);
  }
  const standing = rules.filter((each) => !isTakenBack(each, likeness));
  return distinct(bestFirst(standing, meritOf)).flatMap(({ clause: { text: gist }, said, remarks: own }) => {
    const text = standingForm(gist, said, likeness);
    return text ? [{ text, ...(text !== asSentence(gist) && { gist }), remarks: own }] : [];
  });
}

function isSpread(remarks: readonly Remark[], fewest: number): boolean {
  return Math.min(sessionsIn(remarks), daysIn(remarks)) >= fewest;
}

function couldBeRule({ text, from, to }: Clause): boolean {
  if (text.length > LONGEST_RULE || PASSING.test(text.replace(ANTECEDENT, "$1")) || from !== to) return false;
  const [words, hasSubject] = [wordsOf(text).size, subjectOf(text).length > 0];
  if (ALWAYS.test(text)) return words > 0;
  if (DENIAL.test(text)) return (hasSubject || words > 1) && (!TWO_WORDS.test(text) || /^(?:don|avoid)/i.test(text));
  return hasSubject ? words > 1 : words > 2 && TIMING.test(text);
}

function isStrict({ text }: Clause): boolean {
  return wordsOf(text).size > 1 && subjectOf(text).length > 0 && (ALWAYS.test(text) || DENIAL.exec(text)?.index === 0);
}

/** It forbids something, in answer to what the agent did. */
function isCorrection({ clause, remarks }: Wording): boolean {
  return DENIAL.exec(clause.text)?.index === 0 && remarks.some(({ message }) => !message.opens);
}

/** The complaints of harm done by the very act that an order forbids, as in "the rebase broke my branch". */
function backingOf({ text }: Clause, mentions: Likeness<Remark>): Remark[] {
  const [act = ""] = wordsOf(text);
  if (!PROHIBITION.test(text) || subjectOf(text)[0] !== act) return [];
  const verb = text.replace(PROHIBITION, "").split(" ")[0] ?? "";
  return mentions.about(verb, 1).filter((remark) => {
    const culprit = HARM.exec(remark.text)?.[1];
    return culprit !== undefined && wordsOf(culprit).has(act);
  });
}

/** Having said "never" once, the person may go on to ask the agent to see whether it was done all the same. */
function asksFor({ text }: Remark): boolean {
  return REQUEST.test(text);
}

function isRule({ clause, said, remarks }: Wording, mentions: Likeness<Remark>): boolean {
  const sessions = sessionsIn(remarks);
  if (sessions < FEWEST_SESSIONS || (upkeepIn(clause.text) && !saysWhen(clause.text))) return false;
  const marked = said.filter(({ text }) => isMarked(text)).map(({ remark }) => remark);
  const isErrand = ERRAND.test(clause.text) && ![ALWAYS, DENIAL, TIMING].some((mark) => mark.test(clause.text));
  if (sessionsIn(remarks.filter(({ text }) => REMINDER.test(text))) > 1) return true;
  if (!isErrand && isMarked(clause.text) && sessionsIn(marked) > (ALWAYS.test(clause.text) ? 0 : sessions / 2))
    return true;
  if (isErrand || daysIn(remarks) < FEWEST_SESSIONS) return false;
  // Words that come up more often in questions and statements than in this order are just the project's subject.
  if (sessions < AS_ORDER * sessionsIn(mentions.about(clause.text))) return false;
  if (upkeepIn(clause.text)) return true;
  if (TWO_WORDS.test(clause.text)) return false;
  const riders = said.filter(({ from, remark }) => from > 0 || remark.message.sentences[0] !== remark.text);
  const hosts = new Set(riders.map(({ remark }) => remark.message.sentences.join()));
  return hosts.size >= 2 && sessionsIn(riders.map(({ remark }) => remark)) >= RIDING * sessions;
}

/** Whether the last thing that the person said about it was the opposite. */
function isTakenBack({ clause, remarks }: Wording, orders: Likeness<Clause>): boolean {
  const timeOf = ({ message }: Remark): string => message.time ?? message.date ?? "";
  const last = remarks.map(timeOf).sort().at(-1) ?? "";
  return orders.opposing(clause.text).some(({ remark }) => timeOf(remark) > last);
}

function isMarked(text: string): boolean {
  return ALWAYS.test(text) || MANNER.test(text);
}

/**
 * The best wording says when or how. After that, it keeps the most detail: of "open a pull request" and "open a draft
 * pull request", the second is the rule. Then it is the one that is said most, and the most like a whole sentence.
 */
function meritOf({ clause: { text }, said }: Wording): number {
  const usage = (word: string): number =>
    sessionsIn(said.filter((each) => wordsOf(each.text).has(word)).map(({ remark }) => remark));
  const [verb] = wordsOf(text);
  const usages = [...wordsOf(text)].map(usage);
  const odd = usages.filter((sessions) => sessions < 2).length;
  const detail = subjectOf(text).filter((word) => word !== verb && usage(word) >= FEWEST_SESSIONS).length;
  const marks = Number(isMarked(text)) + Number(ALWAYS.test(text)) / 2;
  return 1000 * marks + 100 * (detail - odd / 2) + Math.min(...usages, 49) + text.length / 1000;
}

/** Leaves out each wording that is only another way to put one that comes before it. */
function distinct(wordings: readonly Wording[]): Wording[] {
  const kept: Wording[] = [];
  const taken = new Set<string>();
  const placeOf = ({ remark, from }: Clause): string => `${remark.message.key} ${from} ${remark.text}`;
  for (const wording of wordings) {
    const shared = wording.said.filter((each) => taken.has(placeOf(each))).length;
    if (shared < 2) kept.push(wording);
    for (const each of shared < 2 ? wording.said : []) taken.add(placeOf(each));
  }
  return kept;
}
