/** What is left of a pending or a decided proposal without a source. */

import type { Layout } from "../../brain/notes/layout";
import { type Evidence, quotationsOf } from "../../review/claims/claim";
import type { Erasure } from "../../review/forgetting/erasure";
import { mapTexts, textsIn } from "../../review/forgetting/stored-texts";
import { pathFor, titleFrom } from "../../review/forgetting/summaries";
import type { Traces } from "../../review/forgetting/traces";
import { withParts } from "../../review/groups";
import type { Operation } from "../../review/operations";
import { claimsOf, evidenceOf, type Part, type Proposal, pathsIn } from "../../review/proposal";

/** In the history and in a commit's message, where even the source's name must not stand. */
export const FORGET_TITLE = "Forget a source";

/** Only a proposal's id and kind, for a record that must say nothing of what it was about. */
export function blankOf({ id, kind, phase, cycle }: Proposal): Proposal {
  const title = kind === "forget" ? FORGET_TITLE : "A change that came of a forgotten source";
  return {
    ...{ id, kind, phase, cycle, title, reason: "", basis: {}, evidence: [], operations: [], targets: [] },
    ...{ holds: [], requires: [], choices: [], flags: [], dropped: [], edits: [] },
  };
}

/** A note keeps its claims from other sources. Any other proposal that rests on the source, or repeats it, goes. */
export function proposalWithout(
  proposal: Proposal,
  erasure: Erasure,
  traces: Traces,
  layout: Layout,
): Proposal | undefined {
  const { isSource, gone, renamed } = erasure;
  if (proposal.kind === "forget") return proposal.forgets?.names.some(isSource) ? undefined : proposal;
  const isPassedOn = ({ source, quote }: Evidence): boolean => erasure.hasChanged(source) && traces.repeats(quote);
  const goes = (evidence: Evidence): boolean => isSource(evidence.source) || isPassedOn(evidence);
  const evidence = [...[proposal, ...proposal.choices].flatMap(evidenceOf), ...proposal.dropped.flatMap(quotationsOf)];
  const paths = pathsIn(proposal);
  const isBuiltOnIt = evidence.some(goes) || paths.some(isSource);
  if (!isBuiltOnIt && !paths.some((path) => erasure.hasChanged(path))) return proposal;

  if (proposal.parts) {
    const isClear = (part: Part): boolean =>
      !textsIn(part).some((text) => isSource(text) || gone.has(text) || renamed.has(text) || traces.quotes(text));
    const parts = proposal.parts.filter(isClear);
    const basis = Object.entries(proposal.basis).filter(([path]) => parts.some((part) => textsIn(part).includes(path)));
    return parts.length > 0
      ? { ...withParts(proposal, parts), basis: Object.fromEntries(basis), edits: [] }
      : undefined;
  }
  const claims = claimsOf(proposal).filter((claim) => !quotationsOf(claim).some(goes));
  if (proposal.kind !== "note") {
    const isNamed = paths.some((path) => gone.has(path) || renamed.has(path));
    return isBuiltOnIt || isNamed || textsIn(proposal).some((text) => traces.quotes(text)) ? undefined : proposal;
  }
  const [first] = claims;
  if (!first) return undefined;
  const besides = claims.flatMap((claim) => [claim.text, ...quotationsOf(claim).map(({ quote }) => quote)]).join("\n");
  const tells = (text: string): boolean => traces.tells(text, besides);

  const replacements = new Map<string, string>();
  const operations = proposal.operations.flatMap((operation): Operation[] => {
    if (isSource(operation.path)) return [];
    if (operation.op !== "claims") return [operation];
    const { path, title, consumer, entry } = operation;
    const existing = operation.existing && !gone.has(path);
    const isUnmade = gone.has(path) || (!existing && !erasure.keeps(path));
    const fresh = titleFrom(first);
    const isFirst = !operation.claims.slice(0, 1).some((claim) => claims.includes(claim));
    // In a file of many entries, the title is the entry's own.
    const isEntry = layout.divisionOf(path) !== undefined;
    const isTelling = (isUnmade || isEntry) && erasure.gaveTitle(title, besides, isFirst, traces);
    const now =
      renamed.get(path) ??
      (isTelling ? { title: fresh, path: isEntry ? path : pathFor(path, fresh, layout) } : { title, path });
    replacements.set(path, now.path).set(title, now.title);
    if (tells(consumer) || isSource(consumer) || (isTelling && consumer.includes(title)))
      replacements.set(consumer, now.title);
    const own = operation.claims.filter((claim) => claims.includes(claim));
    const tags = entry?.tags?.filter((tag) => !tells(tag));
    return own.length > 0 ? [{ ...operation, existing, claims: own, entry: entry && { ...entry, tags } }] : [];
  });
  const replaced = (text: string): string => replacements.get(text) ?? text;
  const reworded = (text: string): string =>
    [...replacements].reduce((said, [old, now]) => said.split(old).join(now), text);
  const isClean = (data: unknown): boolean => !textsIn(data).some((text) => traces.quotes(text, besides));
  const kept = Object.entries(proposal.basis).filter(([path]) => !isSource(path) && !gone.has(path));
  return {
    ...proposal,
    title: reworded(proposal.title),
    reason: tells(reworded(proposal.reason)) ? "" : reworded(proposal.reason),
    // A claim's own words stay, even where they are the same as the note's old title.
    operations: operations.map((each) => ({
      ...mapTexts(each, replaced),
      ...(each.op === "claims" && { claims: each.claims }),
    })),
    evidence: proposal.evidence.filter((each) => !goes(each)),
    targets: proposal.targets.filter((path) => !isSource(path)).map(replaced),
    holds: proposal.holds.filter((path) => !isSource(path)).map(replaced),
    basis: Object.fromEntries(kept.map(([path, hash]) => [replaced(path), hash])),
    flags: proposal.flags.filter((flag) => !tells(flag)),
    qa: isBuiltOnIt
      ? undefined
      : proposal.qa && { ...proposal.qa, reason: tells(proposal.qa.reason) ? "" : proposal.qa.reason },
    dropped: proposal.dropped.filter((claim) => !quotationsOf(claim).some(goes) && isClean(claim)),
    edits: proposal.edits.flatMap(({ path, base, text }) => {
      const edit = {
        path: replaced(path),
        base: reworded(erasure.without(path, base)),
        text: reworded(erasure.without(path, text)),
      };
      return isClean(edit) ? [edit] : [];
    }),
  };
}
