/** The runs of steps that the person keeps spelling out, in the same order. */

import { bestFirst, groupBy, oneLine, slug } from "../../base";
import { asSentence, type Clause, clausesOf } from "./clauses";
import { ALWAYS, DENIAL, SEQUENCE } from "./cues";
import { FEWEST_SESSIONS, type Remark, type Repeat, sessionsIn } from "./remarks";
import { Likeness, subjectOf } from "./sameness";

const FEWEST_STEPS = 3;
const MOST_STEPS = 10;
const NAME_WORDS = 4;

export function repeatedProcedures(remarks: readonly Remark[]): Repeat[] {
  const runs = [...groupBy(remarks, ({ message }) => message).values()].map(stepsIn).filter((steps) => steps.length >= FEWEST_STEPS);
  const runOf = new Map(runs.flatMap((steps) => steps.map((step) => [step, steps] as const)));
  const likeness = new Likeness(runs.flat());
  const found = runs.filter(isProcedure).flatMap((steps) => {
    const matches = steps.map(({ text }) => likeness.saying(text));
    const others = [...groupBy(matches.flat(), (step) => runOf.get(step) ?? []).keys()].filter((run) => {
      const places = matches.map((same) => run.findIndex((step) => same.includes(step))).filter((at) => at >= 0);
      const isInOrder = places.every((at, index) => at > (places[index - 1] ?? -1));
      return isInOrder && places.length >= Math.max(FEWEST_STEPS, steps.length - 1);
    });
    const said = others.flatMap((run) => [...new Set(run.map(({ remark }) => remark))]);
    // A step that belongs to one session's task is left out.
    const usual = steps.filter((_, at) => others.filter((run) => run.some((step) => matches[at]?.includes(step))).length * 2 > others.length);
    return sessionsIn(said) >= FEWEST_SESSIONS && usual.length >= FEWEST_STEPS && usual.filter(({ text }) => subjectOf(text).length > 0).length > 1 ? [{ steps: usual, said }] : [];
  });
  const taken = new Set<Remark>();
  return bestFirst(found, ({ steps, said }) => sessionsIn(said) * steps.length).flatMap(({ steps, said }) => {
    if (said.some((remark) => taken.has(remark))) return [];
    for (const remark of said) taken.add(remark);
    const texts = steps.map(({ text }) => text);
    const name = skillName([texts[0], texts.at(-1)].map((text = "") => text.replace(/\b(?:the|an?)\b/gi, "").trim().split(/\s+/).slice(0, NAME_WORDS / 2).join(" ")).join(" and "));
    return [{ text: asSentence(oneLine(texts.join(", "))), skill: { name, steps: texts.map(asSentence) }, remarks: said }];
  });
}

function stepsIn(remarks: readonly Remark[]): Clause[] {
  return remarks.flatMap(clausesOf).filter(({ isOrder, from, to, text }) => isOrder && from === to && !ALWAYS.test(text) && !DENIAL.test(text));
}

/** Its steps are a list, or one sentence, or are joined by a word such as "then". */
function isProcedure(steps: readonly Clause[]): boolean {
  const said = [...new Set(steps.map(({ remark }) => remark))];
  return steps.length <= MOST_STEPS && (said.length === 1 || said.some(({ text, message }) => message.lists || SEQUENCE.test(text)));
}

/** Agents take only small Latin letters, digits and hyphens for a skill's name. */
export function skillName(words: string): string {
  return slug(words).normalize("NFD").replace(/[^a-z\d-]/g, "").replace(/-+/g, "-").slice(0, 60).replace(/^-|-$/g, "");
}
