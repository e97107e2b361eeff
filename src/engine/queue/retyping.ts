/** Keeps the person's typing with its claims while claims leave a proposal or return to it. */

import { carry, type Rendering } from "../../review/carry-typing";
import { idOf } from "../../review/claim-places";
import { claimsOf, type DroppedClaim, type Proposal } from "../../review/proposal";
import { claimsAt } from "../../review/typed-claims";
import type { StoredQueue } from "./stored-queue";

/** Gives `after`, which is `before` with other claims, the typing that `before` had. */
export function withTypingOf(before: Proposal, after: Proposal, queue: StoredQueue): Proposal {
  const form = queue.brain.layout.observations;
  const held = new Set(claimsOf(after).map(idOf));
  const returning = new Map(before.dropped.filter((each) => held.has(idOf(each))).map((each) => [idOf(each), each]));
  const typedIn = after.operations.filter((each) =>
    claimsOf({ operations: [each] }).some((claim) => {
      const { typed, typedBeside } = returning.get(idOf(claim)) ?? {};
      return typed ?? typedBeside;
    }),
  );
  const paths = new Set([...before.edits, ...typedIn].map(({ path }) => path));
  if (paths.size === 0) return after;

  const [old, fresh] = [before, after].map((each) => untypedTexts(each, queue));
  let { dropped } = after;
  const edits = [...paths].flatMap((path) => {
    const [was, text] = [old?.get(path), fresh?.get(path)];
    const stored = before.edits.filter((each) => each.path === path);
    if (text === undefined) return stored;
    const [edit = { base: was ?? text, text: was ?? text }] = stored;
    // An edit to the note since the typing is merged first, so that it is never taken for part of this change.
    const today =
      was === undefined
        ? undefined
        : carry(edit, { text: was, claims: claimsAt(before, path), gone: before.dropped, form }, "edit");
    const claims = claimsAt(after, path).map((claim): DroppedClaim => {
      const back = returning.get(idOf(claim));
      return back ? { ...back, typed: back.typed ?? today?.left.get(idOf(claim)) } : claim;
    });
    const gone = [...claimsAt(before, path), ...before.dropped].filter((claim) => !held.has(idOf(claim)));
    const rendering: Rendering = { text, claims, gone, form };
    const carried =
      today && was !== undefined
        ? carry({ base: was, text: today.text }, rendering, returning.size > 0 ? "restore" : "drop")
        : carry(edit, rendering, "edit");
    if (!carried) return stored;
    dropped = dropped.map((claim): DroppedClaim => {
      const typed = carried.left.get(idOf(claim)) ?? today?.left.get(idOf(claim)) ?? claim.typed;
      const takesBeside = carried.leftBeside.length > 0 && !before.dropped.some((each) => idOf(each) === idOf(claim));
      return { ...claim, typed, ...(takesBeside && { typedBeside: [...carried.leftBeside] }) };
    });
    return carried.text === text ? [] : [{ path, base: text, text: carried.text }];
  });
  return { ...after, edits, dropped };
}

/** What a proposal would write with no typing. Nothing if it is outdated. */
function untypedTexts(proposal: Proposal, queue: StoredQueue): Map<string, string | undefined> | undefined {
  const plan = queue.plan({ ...proposal, edits: [] });
  return typeof plan === "string" ? undefined : new Map(plan.changes.map(({ path, after }) => [path, after]));
}
