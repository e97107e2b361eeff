/** The person's answer to a question. Callers hold the write lock. */
import { counted, Refusal, recounted } from "../../base";
import { toProposal } from "../../review/identity";
import { type Choice, filesOf } from "../../review/proposal";
import type { OpenBrain } from "../open/open-brain";
import type { QueueItem } from "../types/engine";
import { StoredQueue } from "./stored-queue";

/** Queues a choice as a proposal. It replaces an earlier answer that is still pending, so that two never both apply. */
export function choose(open: OpenBrain, id: string, index: number): QueueItem | undefined {
  const queue = new StoredQueue(open);
  const question = queue.find(id);
  const choice = question.choices[index];
  if (question.kind !== "question") throw new Refusal(`${question.id} is not a question.`);
  if (!choice) throw new Refusal(`${question.id} has ${counted(question.choices.length, "choice")}.`);
  const earlier = [...queue.pending.values()].filter(({ answers }) => answers === question.id);
  const typed = earlier.find(({ edits }) => edits.length > 0);
  if (typed) throw new Refusal(`You have edited its answer ${typed.id}. Reject that to choose again.`);
  if (choice.operations.length === 0) {
    for (const answer of earlier) queue.remove(answer.id);
    queue.decide({ proposal: question, verdict: "accepted", reason: "answered", changes: [] });
    return undefined;
  }
  // An answer that was rejected, or has been replaced, frees its note again.
  const isSettled = ({ settled }: Choice): boolean =>
    settled !== undefined && (queue.pending.has(settled.by) || queue.isAccepted(settled.by));
  if (isSettled(choice))
    throw new Refusal(`Choice ${index + 1} is about a note that ${choice.settled?.by} has answered for already.`);
  const { partial, subject, settled, ...change } = choice.partial
    ? choice
    : forTheRest(choice, question.choices.filter(isSettled));
  const isRival = (each: Choice): boolean => each.partial === true && subjectOf(each) === subjectOf(choice);
  const answered = new Set([choice, ...question.choices.filter(isSettled)].flatMap(filesOf));
  const staysOpen =
    partial &&
    question.choices.some(
      (each) =>
        !isRival(each) && !isSettled(each) && (each.subject || each.operations.some(({ path }) => !answered.has(path))),
    );
  const targets = [...new Set(change.operations.map(({ path }) => path))];
  const draft = { ...change, targets, about: JSON.stringify([question.id, change.operations]) };
  open.reload(targets);
  const { phase, cycle } = question;
  const answer = {
    ...queue.standing.knowing(toProposal(draft, open.brain, { phase, cycle })),
    answers: staysOpen ? undefined : question.id,
  };
  const { item } = queue.saveIfValid(answer);
  for (const each of earlier) if (each.id !== answer.id) queue.remove(each.id);
  const marked = (each: Choice): Choice => {
    if (isRival(each)) return { ...each, settled: { by: answer.id, chosen: each === choice } };
    return isSettled(each) ? each : { ...each, settled: undefined };
  };
  if (staysOpen) queue.save({ ...question, choices: question.choices.map(marked) });
  return item;
}

function subjectOf({ subject, operations }: Choice): string | undefined {
  return subject ?? operations[0]?.path;
}

/** A choice for a whole group, less the notes that have an answer of their own. */
function forTheRest(choice: Choice, settled: readonly Choice[]): Choice {
  const answered = new Set(settled.map(subjectOf));
  const operations = choice.operations.filter(({ path }) => !answered.has(path));
  if (operations.length === choice.operations.length) return choice;
  if (operations.length === 0) throw new Refusal("Every note of that choice has an answer already.");
  return { ...choice, title: recounted(choice.title, filesOf({ operations }).length, "task"), operations };
}
