import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { Shared, SharedView } from "../brain/shared-view";
import { listOf } from "../markdown/fields";
import { type Claim, claimSchema, type Evidence, evidenceSchema } from "./claims/claim";

export const KINDS = [
  "note",
  "synthesis",
  "map",
  "merge",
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

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const fieldValue = z.union([scalar, z.array(z.string())]);
const path = z.string().min(1);

/** Operations say what is meant, not which bytes to change, so they can be rendered again after an edit. */
const operation = z.discriminatedUnion("op", [
  z.object({ op: z.literal("create"), path, text: z.string() }),
  /** `hash` is of the whole text that was reviewed. */
  z.object({ op: z.literal("delete"), path, hash: z.string() }),
  z.object({ op: z.literal("move"), path, to: path }),
  /** A null `value` removes the key. `was` is the value seen when proposing, as `listOf` reads it; any other is a conflict. */
  z.object({ op: z.literal("set"), path, key: z.string(), value: fieldValue.nullable(), was: z.array(z.string()) }),
  /** Adds to a list and takes from it, whatever else it holds by then. */
  z.object({ op: z.literal("list"), path, key: z.string(), add: z.array(z.string()), remove: z.array(z.string()) }),
  /** Marks a source as consolidated, where it can be marked and is not yet. */
  z.object({ op: z.literal("stamp"), path, date: z.string() }),
  /** `find` must occur exactly once. */
  z.object({ op: z.literal("replace"), path, find: z.string().min(1), text: z.string() }),
  z.object({ op: z.literal("append"), path, text: z.string() }),
  /** Points the body's links to the note `from` at the note `to`, keeping their labels and anchors. */
  z.object({ op: z.literal("relink"), path, from: path, to: path }),
  /** Marks an observation as no longer holding, or strikes out the sentence `text`. Nothing is removed. */
  z.object({
    op: z.literal("supersede"),
    path,
    text: z.string().min(1),
    quote: z.string().optional(),
    why: z.string(),
    /** The day of the statement that replaces it. */
    date: z.string().optional(),
  }),
  /** Gives `note` a line in a store's index, if it has none and there is room. */
  z.object({ op: z.literal("enter"), path, note: path, title: z.string().optional() }),
  /** Takes `note` out of a store's index. */
  z.object({ op: z.literal("strike"), path, note: path }),
  /** Moves whole lines to the end of `to`, which starts with `opening` if it is new. `pointer` stays in their place. */
  z.object({
    op: z.literal("transfer"),
    path,
    to: path,
    passages: z.array(z.string().min(1)),
    gap: z.enum(["\n", "\n\n"]),
    opening: z.string(),
    pointer: z.string().optional(),
    /** Relative links are respelled for the new folder. */
    rebase: z.boolean().optional(),
  }),
  /** Adds claims to a knowledge note, making it if need be. Its sources and confidence follow from them. */
  z.object({
    op: z.literal("claims"),
    path,
    type: z.enum(["knowledge", "synthesis"]),
    title: z.string().min(1),
    /** A note's path, or a situation in words. */
    consumer: z.string().min(1),
    date: z.string(),
    /** The note was there when this was proposed, so its absence is a conflict. */
    existing: z.boolean(),
    claims: z.array(claimSchema).min(1),
    /** What a memory store records of a new entry. */
    entry: z
      .object({ kind: z.string().optional(), tags: z.array(z.string()).optional(), namespace: z.string().optional() })
      .optional(),
  }),
]);
export type Operation = z.infer<typeof operation>;
export type ClaimsOperation = Extract<Operation, { op: "claims" }>;
export type TransferOperation = Extract<Operation, { op: "transfer" }>;
export type SupersedeOperation = Extract<Operation, { op: "supersede" }>;

const change = {
  kind: z.enum(KINDS),
  /** What will change, in plain words. */
  title: z.string(),
  reason: z.string(),
  /** Evidence beyond that of the claims. */
  evidence: z.array(evidenceSchema),
  operations: z.array(operation),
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
  /** The proposal that settled its subject, and whether this choice made it. It keeps its place, and so its number. */
  settled: z.object({ by: z.string(), chosen: z.boolean() }).optional(),
  /** Proposals that the answer builds on. */
  requires: z.array(z.string()).optional(),
});
export type Choice = z.infer<typeof choice>;

export const proposalSchema = z.object({
  ...change,
  id: z.string().regex(/^[a-z]+-[0-9a-f]{8,}$/),
  phase: z.string(),
  cycle: z.string(),
  /** The notes that it is about, which with the kind and the quotations make its identity. */
  targets: z.array(z.string()),
  /** Each source's hash when proposed. A rejection sticks while these hold. */
  basis: z.record(z.string(), z.string()),
  /** Notes that later phases leave alone while it is pending. */
  holds: z.array(z.string()),
  requires: z.array(z.string()),
  choices: z.array(choice),
  /** The question that it answers. */
  answers: z.string().optional(),
  /** Doubts to show beside it. */
  flags: z.array(z.string()),
  /** Code found it beyond doubt, with no model's judgement and no person's choice. */
  obvious: z.boolean().optional(),
  /** A second model's verdict on a knowledge proposal. */
  qa: z.object({ passed: z.boolean(), reason: z.string() }).optional(),
  /** Claims that the person took out. They are rejected when the rest is decided. */
  dropped: z.array(
    claimSchema.extend({
      /** The date of the stamp that its source lost with it. */
      stamp: z.string().optional(),
    }),
  ),
  /** What the person typed: `text` in place of the rendered `base`. */
  edits: z.array(z.object({ path, base: z.string(), text: z.string() })),
});
export type Proposal = z.infer<typeof proposalSchema>;

/** A proposal as a phase states it. */
export type Draft = Pick<Proposal, "kind" | "title" | "reason" | "targets"> &
  Partial<
    Pick<Proposal, "evidence" | "operations" | "losses" | "holds" | "requires" | "choices" | "flags" | "obvious">
  > & {
    /** Tells apart proposals of one kind on the same targets, such as two questions. Never a model's words. */
    readonly about?: string;
  };

/** A file before and after. An absent side means creation or deletion. */
export interface FileChange {
  readonly path: string;
  readonly before: string | undefined;
  readonly after: string | undefined;
}

/** A `set` to the value that its key held already. It writes nothing, and outdates its proposal once that changes. */
export function isPrecondition(operation: Operation): boolean {
  return operation.op === "set" && isDeepStrictEqual(listOf(operation.value), operation.was);
}

export function claimsOf(change: { readonly operations: readonly Operation[] }): Claim[] {
  return change.operations.flatMap((operation) => (operation.op === "claims" ? operation.claims : []));
}

export function evidenceOf(change: Pick<Choice, "operations" | "evidence">): Evidence[] {
  return [...claimsOf(change).map((claim) => claim.evidence), ...change.evidence];
}

/** Every path that the operations may write. */
export function filesOf(change: { readonly operations: readonly Operation[] }): string[] {
  return [
    ...new Set(
      change.operations.flatMap((each) =>
        each.op === "move" || each.op === "transfer" ? [each.path, each.to] : [each.path],
      ),
    ),
  ];
}

/** The proposals that neither quote, change nor name a private note. */
export function sharedProposals(proposals: Iterable<Proposal>, shared: SharedView): Shared<Proposal>[] {
  return shared.onlyFrom(proposals, (proposal) =>
    [proposal, ...proposal.choices]
      .flatMap((change) => [
        ...filesOf(change),
        ...evidenceOf(change).map(({ source }) => source),
        ...change.operations.flatMap((each) => (each.op === "claims" ? [each.consumer] : [])),
      ])
      .concat(proposal.targets),
  );
}
