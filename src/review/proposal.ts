/**
 * `review/` says what a proposal is, and whether it may be applied. This file has its stored form. `plan.ts` renders
 * one on today's notes and has `validate.ts` check the result. Only `state/` writes to disk.
 */

import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { listOf } from "../markdown";
import { type Check, checkOf } from "./claims/check";
import { type Claim, claimSchema, type Evidence, evidenceSchema, quotationsOf } from "./claims/claim";
import { effectsOf, type Operation, operationSchema, pathsNamedBy } from "./operations";
import { notePath } from "./operations/definition";

export type { Operation } from "./operations";
export type { ClaimsOperation } from "./operations/claims";
export type { FileChange } from "./operations/definition";
export type { SupersedeOperation } from "./operations/supersede";
export type { TransferOperation } from "./operations/transfer";

export const KINDS = [
  "forget",
  "rule",
  "recall",
  "note",
  "synthesis",
  "map",
  "merge",
  "repair",
  "remove",
  "reparent",
  "link",
  "complete",
  "archive",
  "reclassify",
  "supersede",
  "index",
  "task",
  "question",
] as const;
export type Kind = (typeof KINDS)[number];

const change = {
  kind: z.enum(KINDS),
  /** What will change, in plain words. */
  title: z.string(),
  reason: z.string(),
  /** Evidence beyond that of the claims. */
  evidence: z.array(evidenceSchema),
  operations: z.array(operationSchema),
  /** Lines of a removed note that are knowingly not carried over. */
  losses: z.array(z.string()).optional(),
};

/** One answer to a question. A choice with no operations settles it and changes nothing. */
const choice = z.object({
  ...change,
  /** In a question about many notes: this settles one of them, and the other choices stay. */
  partial: z.boolean().optional(),
  /** The note that a partial choice settles. Choices with one subject exclude each other. */
  subject: z.string().optional(),
  /** What it does, in a fixed word. A choice for all takes the members' choices that have the same word. */
  action: z.string().optional(),
  /**
   * The proposal that settled its subject, and whether this choice made it. Where the subject is kept as it is, that is
   * the question itself. Settled choices stay, so numbers hold.
   */
  settled: z.object({ by: z.string(), chosen: z.boolean() }).optional(),
  /** Proposals that the answer builds on. */
  requires: z.array(z.string()).optional(),
});
export type Choice = z.infer<typeof choice>;

/** What the person typed: `text` in place of the rendered `base`. */
const retyped = z.object({ base: z.string(), text: z.string() });
export type Retyped = z.infer<typeof retyped>;

/** One of the like changes in a group. `groups.ts` says what can be done with it. */
const part = z.object({
  /** Names it within its group. */
  key: z.string(),
  /** A hash of its sort and of the words that it is about. With its targets, that is its identity. */
  gist: z.string(),
  targets: z.array(z.string()),
  line: z.string(),
  operations: change.operations,
  evidence: change.evidence,
  losses: z.array(z.string()),
  /** The person took it out. It is rejected when the rest is decided. */
  dropped: z.boolean().optional(),
  /** Why it did not apply when its group was last planned. */
  outdated: z.string().optional(),
});
export type Part = z.infer<typeof part>;

/** What a `forget` proposal forgets. It has no operations: its changes are worked out on the notes as they are. */
const forgetting = z.object({
  /** A transcript's id, or a note's path and those that it had before. */
  names: z.array(z.string()).min(1),
  /** The notes that the owner made, which stay even if nothing is left in them. */
  owners: z.array(z.string()),
  /** Hashes of a transcript's turns, and of its words. */
  turns: z.array(z.string()),
  terms: z.array(z.string()),
  /** Hashes of what a note has said before, by which its words are told from the owner's. */
  formerWords: z.array(z.number()).optional(),
  /** Hashes of the claims that cite it as they were accepted, which tell what the owner has typed in them since. */
  accepted: z.array(z.object({ words: z.array(z.string()), passages: z.array(z.number()) })).optional(),
});
export type Forgetting = z.infer<typeof forgetting>;

export const proposalSchema = z.object({
  ...change,
  id: z.string().regex(/^[a-z]+-[0-9a-f]{8,}$/),
  phase: z.string(),
  cycle: z.string(),
  /** The notes that it is about, which with the kind and the quotations make its identity. */
  targets: z.array(z.string()),
  /** The hash, when it was proposed, of each note that it is about or quotes. */
  basis: z.record(z.string(), z.string()),
  /** A hash of its identity less the paths of its notes, which a move or a formatter leaves as it is. */
  gist: z.string().optional(),
  /** A hash of its draft's `about`, if that had one. */
  about: z.string().optional(),
  /** The ids of the decisions on the same thing that stood when it was queued, and so do not settle it. */
  despite: z.array(z.string()).optional(),
  /** The outdated proposal whose claims it carries on, as far as they still stand. */
  partOf: z.string().optional(),
  /** Notes that later phases leave alone while it is pending. */
  holds: z.array(z.string()),
  requires: z.array(z.string()),
  choices: z.array(choice),
  /** The question that it answers as a whole. */
  answers: z.string().optional(),
  /** The question among whose choices it was. */
  asked: z.string().optional(),
  /** A fixed word that tells its sort from others of its phase and kind. It goes into git, so it quotes nothing. */
  topic: z.string().optional(),
  /** What deciding it buys, from 0 to 1, where its kind does not say enough: see `worth.ts`. */
  worth: z.number().optional(),
  /** It is held back for a later cycle, and the person has not seen it. */
  held: z.boolean().optional(),
  /** Doubts to show beside it. */
  flags: z.array(z.string()),
  /** Code found it beyond doubt, with no model's judgement and no person's choice. */
  obvious: z.boolean().optional(),
  /** A second model's judgement of a knowledge proposal. */
  qa: z
    .object({
      passed: z.boolean(),
      reason: z.string(),
      /** The sorts of fault for which claims were repaired or left out. */
      faults: z.array(z.string()).optional(),
    })
    .optional(),
  /** Claims that the person took out. They are rejected when the rest is decided. */
  dropped: z.array(
    claimSchema.extend({
      /** The date of the `stamp` operation that was dropped with it, so that both can be put back. */
      stamp: z.string().optional(),
      /** Its place among the claims when it was dropped. */
      index: z.number().int().optional(),
      /** What the person had typed in it, and over the other lines that went with it. Both come back with it. */
      typed: retyped.optional(),
      typedBeside: z.array(retyped).optional(),
    }),
  ),
  /** Present in a group, whose operations, evidence, losses, targets and holds are those of the parts that count. */
  parts: z.array(part).optional(),
  /** A group's sort of change, and its titles for one part and for several. */
  group: z.object({ sort: z.string(), titles: z.tuple([z.string(), z.string()]).readonly() }).optional(),
  forgets: forgetting.optional(),
  /** Each file that the person has typed in, whole. */
  edits: z.array(z.object({ path: notePath, ...retyped.shape })),
});
export type Proposal = z.infer<typeof proposalSchema>;
export type DroppedClaim = Proposal["dropped"][number];

/** A proposal as a phase states it. */
export type Draft = Pick<Proposal, "kind" | "title" | "reason" | "targets" | "topic" | "worth"> &
  Partial<Pick<Proposal, "parts" | "group" | "forgets">> &
  Partial<
    Pick<Proposal, "evidence" | "operations" | "losses" | "holds" | "requires" | "choices" | "flags" | "obvious">
  > & {
    /** Tells apart proposals of one kind on the same targets, such as two questions. Never a model's words. */
    readonly about?: string;
    /** The `about` that stored records may have for the same thing, which a formatter would change. */
    readonly exactAbout?: string;
    /** It is never held back: the person asked for it, as by flagging a task, or it takes a waiting item's place. */
    readonly isExempt?: boolean;
    /** Its claims join a pending proposal for the same note, if one of these phases made that. */
    readonly joins?: readonly string[];
  };

/** A `set` to the value that its key held already. It writes nothing, and outdates its proposal once that changes. */
export function isPrecondition(operation: Operation): boolean {
  return operation.op === "set" && isDeepStrictEqual(listOf(operation.value), operation.was);
}

export function claimsOf(change: { readonly operations: readonly Operation[] }): Claim[] {
  return change.operations.flatMap((operation) => (operation.op === "claims" ? operation.claims : []));
}

/** The check of each claim. A stored proposal that QA passed as a whole has no mark on its claims, and they are judged. */
export function checksOf(proposal: Pick<Proposal, "operations" | "qa">): Map<Claim, Check> {
  const claims = claimsOf(proposal);
  const isPassedWhole = proposal.qa?.passed === true && claims.every(({ judged }) => judged === undefined);
  const checks = claims.map((claim): [Claim, Check] => [claim, checkOf(claim)]);
  return new Map(checks.map(([claim, check]) => [claim, check === "unchecked" && isPassedWhole ? "judged" : check]));
}

export function hasUnchecked(proposal: Pick<Proposal, "operations" | "qa">): boolean {
  return [...checksOf(proposal).values()].includes("unchecked");
}

export function evidenceOf(change: Pick<Choice, "operations" | "evidence">): Evidence[] {
  return [...claimsOf(change).flatMap(quotationsOf), ...change.evidence];
}

/** Every path that the operations may write. */
export function filesOf(change: { readonly operations: readonly Operation[] }): string[] {
  return [...new Set(change.operations.flatMap((each) => effectsOf(each).writes))];
}

/** Every path or other source that a proposal names. */
export function pathsIn(proposal: Proposal): string[] {
  const paths = new Set([...Object.keys(proposal.basis), ...proposal.targets, ...proposal.holds]);
  for (const name of proposal.forgets?.names ?? []) paths.add(name);
  const parts = proposal.parts ?? [];
  for (const path of parts.flatMap(({ targets }) => targets)) paths.add(path);
  for (const change of [proposal, ...proposal.choices, ...parts]) {
    for (const { source } of evidenceOf(change)) paths.add(source);
    for (const path of change.operations.flatMap(pathsNamedBy)) paths.add(path);
  }
  return [...paths];
}
