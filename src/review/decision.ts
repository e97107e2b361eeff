import * as z from "zod";
import { placeOf, quotationsOf, quoteHash } from "./claims/claim";
import { claimsOf, KINDS, type Proposal } from "./proposal";

export const verdictSchema = z.enum(["accepted", "rejected"]);

/** What accepted it in place of a person: QA's approval, or a rule that the user chose. */
export const automaticSchema = z.enum(["qa", "rule"]);

/** What was decided about a proposal. It lies in `decisions/` and goes into git, unless it is private. Undo removes it. */
export const decisionSchema = z.object({
  id: z.string(),
  kind: z.enum(KINDS),
  verdict: verdictSchema,
  at: z.string(),
  cycle: z.string(),
  /** In git, only one of the offered reasons. What the person typed stays on their machine. */
  reason: z.string().optional(),
  basis: z.record(z.string(), z.string()),
  /** As in its proposal. */
  gist: z.string().optional(),
  about: z.string().optional(),
  /** The pending proposals that quoted the same words when it was made, and that it leaves undecided. */
  despite: z.array(z.string()).optional(),
  /** Its claims' quotations, as hashes (`placeOf`, `quoteHash`). One that was rejected or dropped is not `kept`. */
  claims: z.array(z.object({ place: z.string(), words: z.string().optional(), source: z.string(), kept: z.boolean() })),
  /** The identities of a group's parts. One that was rejected or dropped is not `kept`. */
  parts: z.array(z.object({ gist: z.string(), targets: z.array(z.string()), kept: z.boolean() })).optional(),
  /** Whether QA passed it, where QA judged it. */
  qa: z.boolean().optional(),
  automatic: automaticSchema.optional(),
  /** The sort of item that it speaks for or against: see `track-record.ts`. Absent where the item was outdated. */
  sort: z.string().optional(),
  /** It is a question that was answered by changing nothing. */
  dismissed: z.boolean().optional(),
  /** Hashes of the changes that were turned down with it: see `declined.ts`. */
  declined: z.array(z.string()).optional(),
  /** For a rejection that quotes nothing: by note, a sample of its wording as numbers, which shows a rewrite. */
  samples: z.record(z.string(), z.array(z.number())).optional(),
});

export type Decision = z.infer<typeof decisionSchema>;

/** The record of a verdict on a proposal. It quotes nothing. */
export function decisionOn(
  proposal: Proposal,
  { verdict, at, reason, automatic, despite }: Pick<Decision, "verdict" | "at" | "reason" | "automatic" | "despite">,
): Decision {
  const claims = [...claimsOf(proposal), ...proposal.dropped].flatMap((claim) =>
    quotationsOf(claim).map((evidence) => ({
      place: placeOf(evidence),
      words: quoteHash(evidence),
      source: evidence.source,
      kept: verdict === "accepted" && !proposal.dropped.includes(claim),
    })),
  );
  // A part that was outdated when the rest was accepted has had no verdict.
  const parts = proposal.parts
    ?.filter(({ dropped, outdated }) => dropped || !outdated || verdict === "rejected")
    .map(({ gist, targets, dropped }) => ({ gist, targets, kept: verdict === "accepted" && !dropped }));
  const { id, kind, cycle, basis, gist, about, qa } = proposal;
  return {
    id,
    kind,
    verdict,
    at,
    cycle,
    reason,
    basis,
    gist,
    about,
    despite,
    claims,
    parts,
    qa: qa?.passed,
    automatic,
  };
}

/** One of the four offered reasons for rejecting, where a reason is or begins with one. */
export function presetOf(reason = ""): string | undefined {
  return /^\s*(wrong|trivial|duplicate|private)\s*(?:$|[:.,;–—-])/i.exec(reason)?.[1]?.toLowerCase();
}
