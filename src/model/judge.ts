import type * as z from "zod";
import type { FailureCause, FailureKind, Tier, TokenCounts } from "./port";

/** A read-only tool that the model may call before it answers. */
export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly input: z.ZodType;
  /** Receives input that passed `input`. */
  run(input: unknown): string;
}

export interface Inquiry<Answer> {
  /** What the call is for, as shown in a dry run: "consolidate daily/20260302-daily.md". */
  readonly purpose: string;
  readonly system: string;
  readonly prompt: string;
  readonly schema: z.ZodType<Answer>;
  readonly tools?: readonly Tool[];
  /** Overrides the cycle's tier. */
  readonly tier?: Tier;
  readonly maxTokens?: number;
  /** The asker can send less. It then fails as too long unless the context window leaves the reply its full share. */
  readonly canShrink?: boolean;
}

/** A failure as the person is told of it: the cause first, and then what mends it. */
export interface Trouble {
  readonly message: string;
  readonly kind?: FailureKind;
}

export type Judgement<Answer> =
  | { readonly outcome: "answered"; readonly answer: Answer }
  /** This call went wrong; the source stays unread. With a `cause`, the same request would fail again. */
  | ({
      readonly outcome: "failed";
      readonly cause?: FailureCause;
      /** The replies held no JSON at all. That may be a refusal in plain words, or a model that can give none. */
      readonly isProse?: boolean;
    } & Trouble)
  /** No call was made, or none will follow. Only `failures` means that something is wrong. */
  | {
      readonly outcome: "stopped";
      readonly cause: "failures" | "token-cap" | "dry-run" | "cancelled";
      readonly message: string;
      /** With `failures`, the last of them. */
      readonly after?: Trouble;
    };

export interface Usage extends TokenCounts {
  readonly calls: number;
}

/** A request as it would leave the machine, after redaction. */
export interface PlannedRequest {
  readonly purpose: string;
  readonly text: string;
  /** Where in `text` the fixed instructions end, and what comes from the brain begins. */
  readonly ownFrom: number;
  readonly estimatedTokens: number;
}

/** A model as phases see it. Secrets are taken out of each question, spend is capped, and answers fit their schema. */
export interface Judge {
  ask<Answer>(inquiry: Inquiry<Answer>): Promise<Judgement<Answer>>;
  /** How many tokens a request and its reply may have together, if that is known. */
  contextTokens(): Promise<number | undefined>;
  /** How many more tokens this inquiry's prompt may have, and still leave the reply its share. It may be infinite. */
  room(inquiry: Pick<Inquiry<unknown>, "system" | "prompt" | "schema">): Promise<number>;
  /** The model refused even a request with nothing in it, so its refusals say nothing of the sources. */
  readonly refusesAll: boolean;
  readonly usage: Usage;
  /** What a dry run would have sent. */
  readonly planned: readonly PlannedRequest[];
}
