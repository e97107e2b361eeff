/** One task's move, as the person or an agent asks for it. */
import type { Snapshot } from "../brain/brain";
import { isOpen, type Note } from "../brain/note";
import { Refusal } from "../brain/refusal";
import { set } from "../phases/tasks/operations";
import { reparentDraft } from "../phases/tasks/parents";
import { type Draft, isPrecondition, type Proposal } from "../review/proposal";

/** A cycle's own move. It answers a `refile` flag too. */
export function moveDraft(task: Note, parent: Note, reason: string, brain: Snapshot): Draft {
  if (!isOpen(parent)) throw new Refusal(`${parent.path} is ${parent.status}. Choose an open parent.`);
  return reparentDraft(task, parent, reason, brain, "refile" in task.fields ? [set(task, "refile", null)] : []);
}

/** The one task that a proposal moves. A move starts by changing it; what follows keeps other notes in step. */
export function movedBy({ kind, operations: [first, ...rest] }: Proposal): string | undefined {
  const movesOthers = rest.some((each) => each.op === "set" && each.path !== first?.path && !isPrecondition(each));
  return kind === "reparent" && !movesOthers ? first?.path : undefined;
}
