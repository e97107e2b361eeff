/** A stored merge or archive may close its task as done, though nothing shows that it was. */

import type { Snapshot } from "../../brain/brain";
import { droppedWord } from "../../phases/tasks/closing";
import { type Choice, isPrecondition, type Operation, type Proposal } from "../../review/proposal";

/** The proposal with the brain's word for a dropped task in each such place. */
export function withDroppedStatus(proposal: Proposal, brain: Snapshot): Proposal {
  const saysDone = (operation: Operation): boolean =>
    operation.op === "set" &&
    operation.key === "status" &&
    operation.value === brain.layout.closing.done &&
    !isPrecondition(operation);
  const isWrong = ({ kind, operations }: Choice): boolean =>
    (kind === "merge" || kind === "archive") && operations.some(saysDone);
  const mended = <Change extends Choice>(change: Change): Change => {
    if (!isWrong(change)) return change;
    const value = droppedWord(brain);
    return {
      ...change,
      operations: change.operations.map((each) => (each.op === "set" && saysDone(each) ? { ...each, value } : each)),
    };
  };
  return [proposal, ...proposal.choices].some(isWrong)
    ? { ...mended(proposal), choices: proposal.choices.map(mended) }
    : proposal;
}
