import { evidenceOf, filesOf, type Proposal } from "../../review/proposal";
import type { PhaseContext } from "../phase";
import { isPrivate } from "../privacy";

type Surroundings = Pick<PhaseContext, "brain" | "settings">;

/** Whether a path names a private note. A transcript's name, or a file yet to be made, does not. */
export function isPrivatePath(path: string, context: Surroundings): boolean {
  const note = context.brain.notes.get(path);
  return note !== undefined && isPrivate(note, context);
}

/** Whether a proposal quotes, changes or names a private note, so that none of it may go to a model. */
export function touchesPrivate(proposal: Proposal, context: Surroundings): boolean {
  return [proposal, ...proposal.choices]
    .flatMap((change) => [
      ...filesOf(change),
      ...evidenceOf(change).map(({ source }) => source),
      ...change.operations.flatMap((each) => (each.op === "claims" ? [each.consumer] : [])),
    ])
    .concat(proposal.targets)
    .some((path) => isPrivatePath(path, context));
}
