import { expect } from "vitest";
import { emptyAnswer } from "../support/answers";
import { scratchFolder } from "../support/brain";
import { scriptedModel } from "../support/scripted-model";
import { claude, jsonl } from "../transcripts/fixtures";

/** Answers by the one key of a request's schema besides its summaries, and finds nothing when asked anything else. */
export const answering = (answers = {}) =>
  scriptedModel((request) => {
    const empty = emptyAnswer(request);
    const [key, ...others] = Object.keys(empty).filter((each) => each !== "summaries");
    return { answer: others.length === 0 && answers[key] ? { ...empty, [key]: answers[key](request) } : empty };
  });

export const transcriptOf = (...said: string[]) =>
  scratchFolder({
    "s1.jsonl": jsonl(
      ...said.flatMap((text, at) => [claude(2 * at + 1, "user", text), claude(2 * at + 2, "assistant", "Noted.")]),
    ),
  });

export const claim = (source, quote, topic, more = {}) => ({
  ...{ source, quote, text: quote, topic, consumer: "later sessions", inferred: false, part: "fact", kind: "project" },
  ...more,
});

export const memory = (name, body, type = "reference") => ({
  [`${name}.md`]: `---\nname: ${name}\ndescription: About ${name}\nmetadata:\n  type: ${type}\n---\n\n${body}\n`,
});

export const titles = async (brain) => (await brain.engine.queue()).map(({ title }) => title).sort();

export async function acceptAll(brain) {
  const changes = (await brain.engine.queue()).filter(({ kind }) => kind !== "question");
  const outcomes = await brain.engine.accept(changes.map(({ id }) => id));
  expect(outcomes.filter(({ status }) => status !== "accepted")).toEqual([]);
}

/** Picks a choice of the one question whose title matches, and accepts the answer. */
export async function answer(brain, title: RegExp, choice: RegExp) {
  const question = (await brain.engine.queue()).find((each) => each.kind === "question" && title.test(each.title));
  const made = await brain.engine.choose(
    question.id,
    question.choices.findIndex((each) => choice.test(each.title)),
  );
  const outcomes = made ? await brain.engine.accept([made.id]) : [];
  expect(outcomes.filter(({ status }) => status !== "accepted")).toEqual([]);
}

/** Runs twice, accepts, checks, runs again with nothing repeated, and undoes to the same bytes. */
export async function roundTrip(brain, model, check: () => unknown) {
  const before = brain.snapshot();
  const report = await brain.engine.run({ model });
  expect(report.phases.filter(({ status }) => status === "failed")).toEqual([]);
  expect(report.phases.flatMap(({ remarks }) => remarks).filter((each) => /^Not queued/.test(each))).toEqual([]);
  expect(brain.snapshot()).toEqual(before);
  const paid = model.requests.length;
  expect((await brain.engine.run({ model })).proposals).toEqual([]);
  expect(model.requests.slice(paid).map(({ prompt }) => prompt)).toEqual([]);

  await acceptAll(brain);
  await check();
  expect((await brain.engine.run({ model })).proposals).toEqual([]);
  expect((await brain.engine.undo("all")).filter(({ status }) => status !== "undone")).toEqual([]);
  expect(brain.snapshot()).toEqual(before);
}

/** Every pending change applies, whichever comes first and whichever last. */
export async function inEveryRotation(brain) {
  const before = brain.snapshot();
  const ids = (await brain.engine.queue()).filter(({ kind }) => kind !== "question").map(({ id }) => id);
  expect(ids.length).toBeGreaterThan(1);
  const rotations = ids.map((_, at) => [...ids.slice(at), ...ids.slice(0, at)]);
  for (const order of [...rotations, ids.toReversed()]) {
    expect((await brain.engine.accept(order)).map(({ status, reason }) => reason ?? status)).toEqual(
      ids.map(() => "accepted"),
    );
    await brain.engine.undo("all");
    expect(brain.snapshot()).toEqual(before);
  }
}
