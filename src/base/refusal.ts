/** The errors that the product raises on purpose. */

/** What kind of refusal it is. Code branches on this, and never on the message. */
export type RefusalCode = "refused" | "conflict" | "cycle-running" | "untrusted" | "no-model";

/** A request that cannot be met. The message is for the person: it names the file and the cause. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly code: RefusalCode = "refused",
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's code for a failed file operation, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  if (error instanceof Refusal) return undefined;
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** A proposal does not fit the brain as it is now. The message says what changed. */
export class Conflict extends Refusal {
  constructor(message: string) {
    super(message, "conflict");
  }
}

/** Gives the result, or what a `Conflict` says. */
export function orConflict<Result>(work: () => Result): Result | string {
  try {
    return work();
  } catch (error) {
    if (error instanceof Conflict) return error.message;
    throw error;
  }
}
