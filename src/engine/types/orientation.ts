/** Where the person stands with a brain, and what they can do next. */
import type { Candidate } from "../../phases/shared/phase";
import type { Due } from "./automation";

/** Something that the person can do. Each shell has its own button or command for it. */
export type Action = "review" | "run" | "connect-model" | "allow-transcripts" | "read-recent";

/** One reason why a cycle has nothing new to propose. */
export interface Cause {
  readonly code: "waiting" | "held-back" | "narrowed" | "too-recent" | "no-model" | "no-transcripts" | "nothing-found";
  /** A whole sentence. */
  readonly text: string;
  /** What changes it. */
  readonly action?: Action;
  /** With `too-recent`, the paths of those notes. */
  readonly notes?: readonly string[];
  /** With `no-transcripts`, that the brain has other sources. It is then worth saying only to someone who has transcripts. */
  readonly isAside?: boolean;
}

/** What only the shell knows. */
export interface Circumstances {
  readonly hasModel: boolean;
  /** Present where an agent keeps transcripts that the person has not allowed: whether they have said no. */
  readonly transcripts?: "unasked" | "declined";
  /** Whether a timer runs cycles. Only then are the gates looked at. */
  readonly isScheduled?: boolean;
}

export interface Gates extends Due {
  /** Where it is not due, in a few words: "5 hours". */
  readonly waitsFor?: string;
}

export interface Orientation {
  /** The one thing to do next, and why, in whole sentences. */
  readonly next: { readonly action: Action; readonly why: string };
  /** Empty unless the queue is, and the last cycle proposed nothing or all that it proposed is decided. */
  readonly causes: readonly Cause[];
  readonly candidates: readonly Candidate[];
  /** How many transcripts may be read. Absent where none is allowed. */
  readonly transcripts?: number;
  readonly gates?: Gates;
}
