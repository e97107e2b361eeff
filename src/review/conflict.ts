import { Refusal } from "../brain/refusal";

/** A proposal does not fit the brain as it is now. The message says what changed. */
export class Conflict extends Refusal {}

/** Gives the result, or what a `Conflict` says. */
export function orConflict<Result>(work: () => Result): Result | string {
  try {
    return work();
  } catch (error) {
    if (error instanceof Conflict) return error.message;
    throw error;
  }
}
