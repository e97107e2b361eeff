/** Which proposals and records may leave this machine, and which proposals would carry words out of their place. */

import type { Snapshot } from "../brain/brain";
import { holdsBlocks } from "../brain/notes/entries";
import type { Shared, SharedView } from "../brain/shared-view";
import { isCommitName } from "../brain/sources";
import { type Claim, type Evidence, sourcesCitedBy } from "./claims/claim";
import type { Decision } from "./decision";
import { definitionOf } from "./operations";
import { type ClaimsOperation, type Draft, evidenceOf, type Proposal, pathsIn } from "./proposal";

/** The proposals that neither quote, change nor name anything private. A source that has gone may be private by now. */
export function sharedProposals(proposals: Iterable<Proposal>, shared: SharedView): Shared<Proposal>[] {
  return shared.onlyFrom(proposals, (proposal) => [
    ...pathsIn(proposal),

    ...Object.entries(proposal.basis).flatMap(([source, hash]) => (hash === "" ? [] : { source, quote: "" })),
    ...[proposal, ...proposal.choices, ...(proposal.parts ?? [])].flatMap((change) => [
      ...evidenceOf(change),
      // A removal lists the lines that it takes away, hidden ones too.
      ...change.operations.flatMap(({ op, path: source }) =>
        op === "delete" || op === "replace" || op === "fold"
          ? (change.losses ?? []).map((quote) => ({ source, quote }))
          : [],
      ),
    ]),
  ]);
}

export function isSharedDecision({ basis, claims, parts = [] }: Decision, shared: SharedView): boolean {
  const named = [...claims.map(({ source }) => source), ...parts.flatMap(({ targets }) => targets)];
  return [...Object.keys(basis), ...named].every((source) => shared.has({ source }));
}

/** Whether it is from a transcript, a message or a calendar. */
export function isFromOutside({ origin, source }: Evidence): boolean {
  return origin !== "note" && !isCommitName(source);
}

export function quotesOutside(proposal: Proposal): boolean {
  return [proposal, ...proposal.choices].flatMap(evidenceOf).some(isFromOutside);
}

/** Why a draft must not be queued: it writes a note's words where they do not belong. */
export function misplacedWords(draft: Draft, shared: SharedView): string | undefined {
  for (const { operations = [], evidence = [] } of [draft, ...(draft.choices ?? [])]) {
    const quoted = evidenceOf({ operations, evidence });
    for (const operation of operations) {
      const path = operation.op === "transfer" ? operation.to : operation.path;
      const isMarked = operations.some((each) => each.op === "set" && each.path === path && each.key === "private");
      const barred = quoted.filter(({ source }) => !shared.mayWrite(source, path, isMarked));
      const texts = barred.length > 0 ? definitionOf(operation).texts(operation) : [];
      if (barred.some(({ quote }) => texts.some((text) => text.includes(quote))))
        return "It would carry words out of a private note, or from one vault to another";
    }
  }
  return undefined;
}

/** The claims that would now join others of unlike privacy, since a note has become private after they were proposed. */
export function mixingClaims({ operations }: Proposal, brain: Snapshot, shared: SharedView): Claim[] {
  return operations.flatMap((operation) => (operation.op === "claims" ? mixingIn(operation, brain, shared) : []));
}

function mixingIn({ path, claims }: ClaimsOperation, brain: Snapshot, shared: SharedView): Claim[] {
  const hidden = claims.filter((claim) => sourcesCitedBy([claim]).some((source) => !shared.has({ source })));
  const open = claims.filter((claim) => !hidden.includes(claim));
  const note = brain.notes.get(path);
  if (shared.isPrivatePlace(path)) return [];
  if (!note) return open.length > 0 ? hidden : [];
  if (shared.has(note)) return hidden;
  // The owner may add anything to a note that they have marked, and a store with one file has nowhere else.
  return shared.isPrivateOnPurpose(note) || holdsBlocks(path, brain.layout) ? [] : open;
}
