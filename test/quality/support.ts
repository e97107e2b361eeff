import { Cycle } from "../../src/engine/cycle/cycle";
import { OpenBrain } from "../../src/engine/open/open-brain";
import { closeFeedbackLoop } from "../../src/phases/quality/feedback";
import { judgeKnowledge } from "../../src/phases/quality/qa";
import { resultOfSteps } from "../../src/phases/shared/phase";
import { daily, makeBrain, TODAY, task } from "../support/brain";

export const FACTS = [
  "The ridge loggers stop recording in deep frost.",
  "The valley gate is locked during lambing.",
  "Seed trays dry out under the south window.",
  "The minibus cannot tow the heavy trailer.",
];

export function brainWithFacts(files = {}) {
  const dailies = FACTS.map((fact, n) => daily(`2026-11-0${n + 1}`, `Before fact ${n}. ${fact} After fact ${n}.`));
  return makeBrain(Object.assign(task("t1", "Order compost"), ...dailies, files));
}

export function propose(brain, n: number, source = `daily/2026110${n + 1}-daily.md`) {
  const claims = [{ text: FACTS[n], source, quote: FACTS[n] }];
  return brain.engine.propose({ title: `Topic ${n}`, consumer: "field work", claims });
}

/** One real cycle in which `flags` are raised, by proposal, and QA and the feedback loop then run. */
export async function review(brain, { model = undefined, settings = {}, flags = {}, transcriptFolders = [] } = {}) {
  const now = () => new Date(`${TODAY}T12:00:00`);
  const cycle = new Cycle(new OpenBrain({ root: brain.root, now, settings, transcriptFolders }), { model });
  const remarks = [];
  const context = cycle.contextFor(
    "self-check",
    (text) => remarks.push(text),
    () => {},
  );
  for (const [id, flag] of Object.entries(flags)) context.annotate(id, { flags: [flag] });
  const result = resultOfSteps([
    { summary: "Checked." },
    await judgeKnowledge(context),
    await closeFeedbackLoop(context),
  ]);
  await cycle.save({ succeeded: true });
  return { ...result, remarks };
}
