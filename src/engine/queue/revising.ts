/** The person's changes to what is pending. Callers hold the write lock. */

import { compareDays, Refusal } from "../../base";
import { PHASES } from "../../phases";
import { withClaimsRecounted } from "../../phases/knowledge/topics";
import { type Claim, claimKey } from "../../review/claims/claim";
import { claimsOf, type Operation } from "../../review/proposal";
import type { OpenBrain } from "../open/open-brain";
import type { Preview } from "../types/engine";
import type { Remade } from "../types/queries";
import { withTypingOf } from "./retyping";
import { StoredQueue } from "./stored-queue";
import { updated, withoutClaims } from "./trimming";

export function dropClaim(open: OpenBrain, id: string, key: string): Preview {
  const queue = new StoredQueue(open);
  const proposal = queue.findFresh(id);
  const claims = claimsOf(proposal);
  const claim = claims.find((each) => claimKey(each) === key);
  if (!claim) throw new Refusal(`${proposal.id} has no claim ${key}.`);
  if (claims.length === 1) throw new Refusal("That is its only claim. Reject the proposal instead.");
  const rest = withoutClaims(proposal, [claim]);
  const stamp = proposal.operations
    .filter((each) => each.op === "stamp")
    .find((each) => !rest.operations.includes(each));
  const dropped = [...proposal.dropped, { ...claim, stamp: stamp?.date, index: claims.indexOf(claim) }];
  const revised = withTypingOf(proposal, { ...rest, dropped }, queue);
  const preview = queue.preview(revised);
  // An outdated proposal may need more than one claim dropped before it applies again.
  if (preview.item.outdated && typeof queue.plan(proposal) !== "string") throw new Refusal(`${preview.item.outdated}.`);
  queue.save(revised);
  return preview;
}

/** Puts back the claims that the person dropped, and the stamps and the typing that went with them. */
export function restoreClaims(open: OpenBrain, id: string): Preview {
  const queue = new StoredQueue(open);
  const proposal = queue.find(id);
  const home = proposal.operations.find((operation) => operation.op === "claims");
  if (!home || proposal.dropped.length === 0) throw new Refusal(`No claim has been dropped from ${proposal.id}.`);
  const claims = [...home.claims];
  for (const { index, stamp: _stamp, typed: _typed, typedBeside: _beside, ...claim } of proposal.dropped.toReversed())
    claims.splice(index ?? home.claims.length, 0, claim);
  // In a synthesis, the claims under one statement stand together.
  const place = (claim: Claim): number => claims.findIndex(({ supports }) => supports === claim.supports);
  const ordered = claims.toSorted((a, b) => place(a) - place(b) || compareDays(a.evidence.date, b.evidence.date));
  const operations: Operation[] = [
    ...proposal.operations.map((each) => (each === home ? { ...home, claims: ordered } : each)),
    ...proposal.dropped.flatMap(({ evidence, stamp }): Operation[] =>
      stamp ? [{ op: "stamp", path: evidence.source, date: stamp }] : [],
    ),
  ];
  const restored = withClaimsRecounted({ ...proposal, operations, dropped: [] });
  queue.refresh([restored]);
  return queue.saveIfValid(withTypingOf(proposal, restored, queue));
}

export function edit(open: OpenBrain, id: string, path: string, text: string): Preview {
  const queue = new StoredQueue(open);
  const proposal = queue.findFresh(id);
  const untyped = { ...proposal, edits: proposal.edits.filter((each) => each.path !== path) };
  const plan = queue.plan(untyped);
  if (typeof plan === "string") throw new Refusal(`It is outdated. ${plan}.`);
  const base = plan.changes.find((change) => change.path === path)?.after;
  if (base === undefined) throw new Refusal(`${proposal.id} does not write ${path}.`);
  return queue.saveIfValid(text === base ? untyped : { ...untyped, edits: [...untyped.edits, { path, base, text }] });
}

/**
 * Makes an outdated proposal again on today's notes. Where that takes a phase's judgement, it gives the cycle to run.
 * What the person typed is kept only where it still fits.
 */
export function remake(open: OpenBrain, id: string): Remade {
  const queue = new StoredQueue(open);
  const proposal = queue.findFresh(id);
  const { item } = queue.preview(proposal);
  if (item.outdated === undefined) return { item };

  const fresh = ["note", "synthesis", "reparent"].includes(proposal.kind) ? updated(open, proposal) : proposal;
  for (const attempt of [withTypingOf(proposal, fresh, queue), { ...fresh, edits: [] }]) {
    const made = queue.preview(attempt).item;
    if (made.outdated !== undefined) continue;
    queue.save(attempt);
    return { item: made };
  }
  if (!PHASES.some(({ name }) => name === proposal.phase))
    throw new Refusal(`It cannot be made again. ${item.outdated}.`);
  // A cycle replaces an outdated proposal only if the person has not typed in it.
  queue.save({ ...proposal, edits: [] });
  return { scope: { only: [proposal.phase] } };
}
