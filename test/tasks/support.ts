import { emptyAnswer } from "../support/answers";
import { scriptedModel } from "../support/scripted-model";

/** Runs some phases and gives the queue. A failed phase fails the test. */
export async function run(brain, only: string, options = {}) {
  const report = await brain.engine.run({ only: only.split(","), ...options });
  const failed = report.phases.find(({ status }) => status === "failed");
  if (failed) throw new Error(`${failed.name}: ${failed.reason}`);
  const queue = await brain.engine.queue();
  return { report, queue, kinds: queue.map(({ kind }) => kind), said: JSON.stringify(report.phases) };
}

/** A model that gives `decide(text of the case)` for each case. */
export function deciding(decide) {
  return scriptedModel((request) => {
    const cases = [...request.prompt.matchAll(/<case number="(\d+)">(.*?)<\/case>/gs)];
    if (cases.length === 0) return { answer: emptyAnswer(request) };
    const verdicts = cases.map(([, number, text]) => ({
      case: Number(number),
      option: 0,
      reason: "Because.",
      ...decide(text),
    }));
    return { answer: { verdicts } };
  });
}

export function many(count: number, make) {
  return Object.assign({}, ...Array.from({ length: count }, (_, at) => make(at)));
}

export async function pick(brain, question, title: RegExp) {
  const current = (await brain.engine.show(question.id)).item;
  return brain.engine.choose(
    question.id,
    current.choices.findIndex((choice) => title.test(choice.title)),
  );
}
