/**
 * The person's answer to a question. A group question is about several notes, its members, and each of those gets an
 * answer of its own. Callers that change the queue hold the write lock.
 */

import { isDeepStrictEqual } from "node:util";
import { counted, Refusal } from "../../base";
import { toProposal } from "../../review/identity";
import { forAll, isGroupQuestion, memberOf } from "../../review/members";
import { openChoices } from "../../review/plan";
import type { Choice, Proposal } from "../../review/proposal";
import { readHistory } from "../../review/state/records";
import type { OpenBrain } from "../open/open-brain";
import type { QueueItem } from "../types/engine";
import { StoredQueue } from "./stored-queue";

/** Queues a choice as a proposal. It replaces an earlier answer that is still pending, so that two never both apply. */
export function choose(open: OpenBrain, id: string, index: number): QueueItem | undefined {
  const queue = new StoredQueue(open);
  const question = queue.find(id);
  const choices = queue.choicesOf(question);
  const choice = choices[index];
  if (question.kind !== "question") throw new Refusal(`${question.id} is not a question.`);
  if (!choice) throw new Refusal(`${question.id} has ${counted(choices.length, "choice")}.`);
  const earlier = [...queue.pending.values()].filter(({ answers }) => answers === question.id);
  const typed = earlier.find(({ edits }) => edits.length > 0);
  if (typed) throw new Refusal(`You have edited its answer ${typed.id}. Reject that to choose again.`);
  if (choice.settled)
    throw new Refusal(`Choice ${index + 1} is about a note that ${choice.settled.by} has answered for already.`);
  if (choice.operations.length === 0 && choice.partial) return keep(question, index, queue);
  if (choice.operations.length === 0) {
    for (const answer of earlier) queue.remove(answer.id);
    queue.decide({ proposal: { ...question, choices }, verdict: "accepted", reason: "answered", changes: [] });
    return undefined;
  }

  const isGroup = isGroupQuestion(question);
  // A member whose note has gone or changed since does not hold up the others.
  const taken =
    isGroup && !choice.partial ? forAll(choice, question, stillOpen(question, queue)) : { choice, members: [choice] };
  const { partial, subject, settled, action, ...change } = taken.choice;
  const targets = [...new Set(change.operations.map(({ path }) => path))];
  const draft = { ...change, targets, topic: question.topic, about: JSON.stringify([question.id, change.operations]) };
  open.reload(targets);
  const { phase, cycle } = question;
  const answer = {
    ...queue.standing.knowing(toProposal(draft, open.brain, { phase, cycle })),
    asked: question.id,
    answers: isGroup ? undefined : question.id,
  };
  const { item } = queue.saveIfValid(answer);
  for (const each of earlier) if (each.id !== answer.id) queue.remove(each.id);
  const members = new Set(taken.members.map(memberOf));
  const marked = (stored: Choice, at: number): Choice => {
    if (at !== index && !(stored.partial && members.has(memberOf(stored)))) return stored;
    const chosen = at === index || (!partial && action !== undefined && stored.action === action);
    return { ...stored, settled: { by: answer.id, chosen } };
  };
  if (isGroup) queue.save({ ...question, choices: question.choices.map(marked) });
  return item;
}

/** Leaves one member as it is. No proposal comes of that, so the question itself stands as what settled it. */
function keep(question: Proposal, index: number, queue: StoredQueue): undefined {
  const member = question.choices[index]?.subject;
  const choices = question.choices.map((each, at) =>
    each.partial && memberOf(each) === member ? { ...each, settled: { by: question.id, chosen: at === index } } : each,
  );
  const group = { ...question, choices };
  if (!isFinished(group, queue)) queue.save(group);
  else {
    const proposal = { ...group, choices: queue.choicesOf(group) };
    queue.decide({ proposal, verdict: "accepted", reason: "answered", changes: [] });
  }
}

/** Whether no member is left to answer for, and no answer but the one that is being `accepted` waits for review. */
function isFinished(group: Proposal, queue: StoredQueue, accepted?: string): boolean {
  const isAwaited = ({ settled }: Choice): boolean =>
    settled !== undefined && settled.by !== accepted && settled.by !== group.id && queue.pending.has(settled.by);
  return !group.choices.some(isAwaited) && stillOpen(group, queue).length === 0;
}

/** The choices that would change something, and that are neither settled nor outdated nor rejected. */
function stillOpen(question: Proposal, queue: StoredQueue): Choice[] {
  const choices = queue
    .choicesOf(question)
    .filter((each) => each.operations.length > 0 && !each.settled && !queue.isRejected(each));
  const open = openChoices({ ...question, choices }, queue, "all");
  return typeof open === "string" ? [] : open;
}

/** The question that accepting this answer closes. A group closes with the last of its members. */
export function closedByAccepting(answer: Proposal, queue: StoredQueue): Proposal | undefined {
  const group = queue.pending.get(answer.asked ?? "");
  if (answer.answers || !group) return queue.pending.get(answer.answers ?? "");
  return isFinished(group, queue, answer.id) ? group : undefined;
}

/** The question that rejecting this answer closes, since it has no other change left to offer. */
export function closedByRejecting(answer: Proposal, queue: StoredQueue): Proposal | undefined {
  const question = queue.pending.get(answer.asked ?? answer.answers ?? "");
  if (!question || typeof queue.plan(answer) === "string") return undefined;
  const isSpent = (choice: Choice): boolean =>
    choice.operations.length === 0 ||
    isDeepStrictEqual(choice.operations, answer.operations) ||
    choice.settled?.by === question.id ||
    (choice.settled ? queue.isAccepted(choice.settled.by) : queue.isRejected(choice));
  return queue.choicesOf(question).every(isSpent) ? question : undefined;
}

/**
 * Gives a rejected answer's members their choices back, where their group has been closed meanwhile. A question that
 * is still pending needs nothing, since its marks count only while their answer stands.
 */
export function reopenFor(answer: Proposal, queue: StoredQueue): void {
  const { asked } = answer;
  if (asked === undefined || queue.pending.has(asked)) return;
  const past = readHistory(queue.open.state).flatMap(({ proposal, question }) => [proposal, question ?? []].flat());
  const group = past.findLast(({ id }) => id === asked);
  const own = group?.choices.filter(({ settled }) => settled?.by === answer.id) ?? [];
  const changing = own.filter(({ operations }) => operations.length > 0);
  if (!group || changing.length < 2) return;
  const leaving = group.choices.filter((each) => each.operations.length === 0 && (!each.partial || own.includes(each)));
  const choices = [...changing, ...leaving];
  queue.save(queue.standing.knowing({ ...group, choices }));
}
