import * as z from "zod";
import { KINDS } from "./proposal";

export const verdictSchema = z.enum(["accepted", "rejected"]);

/** What accepted it in place of a person: QA's approval, or a rule that the user chose. */
export const automaticSchema = z.enum(["qa", "rule"]);

/** What was decided about a proposal. It lies in `decisions/`, goes into git, and is removed by undo. */
export const decisionSchema = z.object({
  id: z.string(),
  kind: z.enum(KINDS),
  verdict: verdictSchema,
  at: z.string(),
  cycle: z.string(),
  reason: z.string().optional(),
  basis: z.record(z.string(), z.string()),
  /** Its claims' quotations, as hashes (`placeOf`). One that was rejected or dropped is not `kept`. */
  claims: z.array(z.object({ place: z.string(), source: z.string(), kept: z.boolean() })),
  /** Whether QA passed it, where QA judged it. */
  qa: z.boolean().optional(),
  automatic: automaticSchema.optional(),
});

export type Decision = z.infer<typeof decisionSchema>;
