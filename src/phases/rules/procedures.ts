/** The runs of steps that the person keeps spelling out, in the same order. */

import { bestFirst, groupBy, hashOf, slug } from "../../base";
import { asSentence, type Clause, clausesOf } from "./clauses";
import { ALWAYS, DENIAL, MANNER, SEQUENCE } from "./cues";
import { FEWEST_SESSIONS, type Remark, type Repeat, sessionsIn } from "./remarks";
import { Likeness, subjectOf } from "./sameness";

/** The orders of one message. */
type Run = readonly Clause[];

const FEWEST_STEPS = 3;
const MOST_STEPS = 10;
const LONGEST_NAME = 60;

export function repeatedProcedures(remarks: readonly Remark[]): Repeat[] {
  const messages = [...groupBy(remarks, ({ message }) => message).values()];
  const runs = messages.map(stepsIn).filter(({ length }) => length >= FEWEST_STEPS);
  const runOf = new Map(runs.flatMap((run) => run.map((step) => [step, run] as const)));
  const likeness = new Likeness(runs.flat());

  const found = runs.filter(isProcedure).flatMap((run) => {
    const matches = run.map(({ text }) => likeness.saying(text));
    const repeats = [...new Set(matches.flat().map((step) => runOf.get(step) ?? []))].filter((other) =>
      follows(other, matches),
    );
    const said = [...new Set(repeats.flat().map(({ remark }) => remark))];
    // A step that belongs to one session's task is left out.
    const isUsual = (same: Run = []): boolean =>
      2 * repeats.filter((other) => other.some((step) => same.includes(step))).length > repeats.length;
    const steps = run.filter((_, at) => isUsual(matches[at]));
    return sessionsIn(said) >= FEWEST_SESSIONS && isProcedure(steps) ? [{ steps, said }] : [];
  });

  const taken = new Set<Remark>();
  return bestFirst(found, ({ steps, said }) => sessionsIn(said) * steps.length).flatMap(({ steps, said }) => {
    if (said.some((remark) => taken.has(remark))) return [];
    for (const remark of said) taken.add(remark);
    const texts = steps.map(({ text }) => text);
    const name = skillName(`${gistOf(texts[0])} and ${gistOf(texts.at(-1))}`);
    return [{ text: asSentence(texts.join(", ")), skill: { name, steps: texts.map(asSentence) }, remarks: said }];
  });
}

/** Outside a list, an "always" or a "never" is about all work, and is no step. */
function stepsIn(remarks: readonly Remark[]): Run {
  return remarks
    .flatMap(clausesOf)
    .filter(({ isOrder, from, to }) => isOrder && from === to)
    .filter(({ text, remark }) => remark.message.lists || !(ALWAYS.test(text) || DENIAL.test(text)));
}

/** Its steps are things to do, and not only the steering of a session. They are a list or one sentence, or have a "then". */
function isProcedure(steps: Run): boolean {
  const actions = steps.filter(({ text }) => !ALWAYS.test(text) && MANNER.exec(text)?.index !== 0);
  if (actions.length < FEWEST_STEPS || steps.length > MOST_STEPS) return false;
  if (actions.filter(({ text }) => subjectOf(text).length > 0).length < 2) return false;
  const said = [...new Set(steps.map(({ remark }) => remark))];
  return said.length === 1 || said.some(({ text, message }) => message.lists || SEQUENCE.test(text));
}

/** Whether a run has all the steps but at most one, in their order. `matches` has, for each step, all that say it. */
function follows(run: Run, matches: readonly Run[]): boolean {
  const places = matches.map((same) => run.findIndex((step) => same.includes(step))).filter((at) => at >= 0);
  const isInOrder = places.every((at, index) => at > (places[index - 1] ?? -1));
  return isInOrder && places.length >= Math.max(FEWEST_STEPS, matches.length - 1);
}

/** A step's verb and the word after it. */
function gistOf(step = ""): string {
  return step.split(/\s+(?:(?:the|an?)\s+)?/i, 2).join(" ");
}

/** Agents take only small Latin letters, digits and hyphens for a skill's name. Words in another script give a hash. */
export function skillName(words: string): string {
  const latin =
    slug(words)
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .match(/[a-z\d]+/g) ?? [];
  const name = latin.join("-").slice(0, LONGEST_NAME).replace(/-$/, "");
  return name.length > "and".length ? name : `steps-${hashOf(words).slice(0, 6)}`;
}
