/**
 * An order that was given for one moment would be obeyed at every moment as a line of an instruction file. This gives
 * such an order the condition that went without saying, or finds that it is only a task.
 */

import { bestFirst, groupBy } from "../../base";
import { asSentence, type Clause, clausesOf } from "./clauses";
import { ALWAYS, DENIAL, OUTWARD, STATED_CONDITION } from "./cues";
import { checkIn } from "./failures";
import { sessionsIn } from "./remarks";
import { type Likeness, subjectOf, wordsOf } from "./sameness";

/** A task's verb, its object, and where it goes, as in "open a ticket on the team's board". */
const PLACED = /^(\S+) ((?:an?|the) .+?) ((?:in|on|under|as|with|against) .+)$/i;
/** A task's verb, its article, one word for the sort of thing, and the thing, as in "open a draft pull request". */
const SORTED = /^(\S+) (an? |)(?!(?:an?|the|pull|merge) )(\S+) ((?:pull |merge )?\S+)$/i;
/** A task's verb, how it is done, and the rest, as in "reply inline to comments". */
const MANNERED = /^(\S+) (\w+ly|inline) (.+)$/i;
/** A detail is a habit if it comes in this share of the sessions that ask for its task. */
const USUALLY = 0.5;

export function saysWhen(order: string): boolean {
  return ALWAYS.test(order) || DENIAL.test(order) || STATED_CONDITION.test(order);
}

/** An order as a line that holds at all times. Nothing where it is only a task. `said` are the places that say it. */
export function standingForm(order: string, said: readonly Clause[], orders: Likeness<Clause>): string | undefined {
  if (saysWhen(order)) return asSentence(order);
  const occasion = / first$/i.test(order) ? occasionOf(said) : undefined;
  if (occasion) return asSentence(`when you ${occasion} something, ${uncapitalised(order)}`);
  if (OUTWARD.test(order)) return habitIn(uncapitalised(order), said, orders);
  return asSentence(/^run (?!.* first$)/i.test(order) && checkIn(order) ? `${order} before you finish` : order);
}

/** What "first" comes ahead of: the verb of the order before it, where that is the same in two sessions. */
export function occasionOf(said: readonly Clause[]): string | undefined {
  const leads = said.flatMap((clause) => {
    const { remark } = clause;
    const own = remark.message.sentences.flatMap((text) =>
      clausesOf(text === remark.text ? remark : { ...remark, text }),
    );
    const before = own.slice(0, own.indexOf(clause)).findLast((each) => each.from === each.to);
    const verb = before?.isOrder ? /^(\w+) (?:it|this|that)$/i.exec(before.text)?.[1] : undefined;
    return verb && subjectOf(verb).length === 0 && verb !== "do" ? [{ verb: verb.toLowerCase(), ...remark }] : [];
  });
  const [usual = []] = bestFirst([...groupBy(leads, ({ verb }) => verb).values()], sessionsIn);
  return sessionsIn(usual) > 1 ? usual[0]?.verb : undefined;
}

/** Nobody wants a ticket opened unasked. The rule is the detail that they add whenever they ask for one. */
function habitIn(order: string, said: readonly Clause[], orders: Likeness<Clause>): string | undefined {
  const [, verb, manner, rest] = MANNERED.exec(order) ?? [];
  // Without its object, "reply directly" would seem to be about tone.
  const object = manner === "directly" && /^(?:to|on|in)(?= .*s$)/i.exec(rest ?? "")?.[0];
  if (manner) return asSentence(`when you ${verb} ${rest}, ${verb} ${manner}${object ? ` ${object} each one` : ""}`);
  const { task, detail } = divided(order) ?? {};
  if (!task || !detail || wordsOf(order).size === wordsOf(task).size) return undefined;
  const [asked, detailed] = [orders.restating(task), said].map((own) => sessionsIn(own.map(({ remark }) => remark)));
  return (detailed ?? 0) >= USUALLY * (asked ?? 0) ? asSentence(`when you ${task}, ${detail}`) : undefined;
}

function divided(order: string): { task: string; detail: string } | undefined {
  const placed = PLACED.exec(order);
  if (placed) return { task: `${placed[1]} ${placed[2]}`, detail: `${placed[1]} it ${placed[3]}` };
  const [, verb, article, sort = "", thing = ""] = SORTED.exec(order) ?? [];
  if (subjectOf(sort).length === 0) return undefined;
  return { task: `${verb} ${article && (/^[aeiou]/i.test(thing) ? "an " : "a ")}${thing}`, detail: order };
}

function uncapitalised(order: string): string {
  return order.charAt(0).toLowerCase() + order.slice(1);
}
