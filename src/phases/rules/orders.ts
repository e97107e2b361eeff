/**
 * The orders that are rules. Being repeated is not enough, since tasks are repeated too. A rule either says when or how
 * ("before you push", "never"), or is a rider: something that the person keeps adding to other requests, day after day.
 * An order that stands alone, such as "open a ticket", is a command that they give on purpose.
 */

import { bestFirst, groupBy } from "../../base";
import { coverage } from "../../search";
import { asSentence, type Clause, clausesOf, verbTest } from "./clauses";
import { ALWAYS, DENIAL, ERRAND, MANNER, PASSING, REMINDER, REQUEST, UPKEEP } from "./cues";
import { failingCheck } from "./failures";
import { daysIn, FEWEST_SESSIONS, type Remark, type Repeat, sessionsIn } from "./remarks";
import { Likeness, subjectOf, wordsOf } from "./sameness";

const LONGEST_RULE = 160;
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
    const narrowest = bestFirst(likeness.repeating(clause.text), ({ from, to }) => from - to);
    const said = [...groupBy(narrowest, ({ remark }) => remark).values()].map(([best]) => best);
    const wording = { clause, said, remarks: said.map(({ remark }) => remark) };

    if (isRule(wording, mentions)) rules.push(wording);
    else if (isStrict(clause)) {
      // Having said "never" once, the person may go on to ask whether it was done all the same.
      const all = [...new Set([...wording.remarks, ...mentions.about(clause.text, 1).filter(asksAbout)])];
      if (Math.min(sessionsIn(all), daysIn(all)) >= FEWEST_SESSIONS) rules.push({ ...wording, remarks: all });
    }
  }
  const standing = rules.filter((each) => !isTakenBack(each, likeness));
  return distinct(bestFirst(standing, meritOf)).map((each) => ({
    text: asSentence(fullest(each)),
    remarks: each.remarks,
  }));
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

function asksAbout({ text }: Remark): boolean {
  return /[?？]/.test(text) || REQUEST.test(text);
}

function isRule({ clause, said, remarks }: Wording, mentions: Likeness<Remark>): boolean {
  const sessions = sessionsIn(remarks);
  if (sessions < FEWEST_SESSIONS) return false;
  const marked = said.filter(({ text }) => isMarked(text)).map(({ remark }) => remark);
  const isErrand = ERRAND.test(clause.text) && ![ALWAYS, DENIAL, TIMING].some((mark) => mark.test(clause.text));
  if (sessionsIn(remarks.filter(({ text }) => REMINDER.test(text))) > 1) return true;
  if (!isErrand && isMarked(clause.text) && sessionsIn(marked) > (ALWAYS.test(clause.text) ? 0 : sessions / 2))
    return true;
  if (isErrand || daysIn(remarks) < FEWEST_SESSIONS) return false;
  // Words that come up more often in questions and statements than in this order are just the project's subject.
  if (sessions < AS_ORDER * sessionsIn(mentions.about(clause.text))) return false;
  const followUps = sessionsIn(remarks.filter(({ message }) => !message.opens));
  if (UPKEEP.test(clause.text) && followUps >= FEWEST_SESSIONS) return true;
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

/** "Add tests for the new feature" makes a better rule than "add tests". "Add tests for the basket" does not. */
function fullest({ clause, said }: Wording): string {
  const [words, subject] = [wordsOf(clause.text), subjectOf(clause.text)];
  const fuller = said
    .filter(
      (each) =>
        couldBeRule(each) && each.text.split(" ")[0]?.toLowerCase() === clause.text.split(" ")[0]?.toLowerCase(),
    )
    .map(({ text }) => text)
    .filter((text) => coverage(words, wordsOf(text)) === 1 && subjectOf(text).length === subject.length)
    .filter((text) => wordsOf(text).size > words.size + 1);
  return bestFirst([clause.text, ...fuller], (text) => wordsOf(text).size + Number(isMarked(text)))[0] ?? clause.text;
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
