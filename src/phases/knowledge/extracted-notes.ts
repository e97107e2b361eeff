/** Verified claims become `note` proposals, one for each topic. */

import { compareDays } from "../../base/dates";
import { slug } from "../../base/names";
import { isConflicted } from "../../brain/notes/merge-conflicts";
import { type Claim, placeOf } from "../../review/claims/claim";
import { remember } from "../../review/known";
import type { PhaseContext } from "../shared/phase";
import type { ExtractedClaim } from "./extraction";
import { type Destination, destinationOf, noteDraft } from "./topics";

/** What became of a phase's findings. */
export interface Proposed {
  /** The proposal that holds each finding. One that was left out has none. */
  readonly ids: ReadonlyMap<ExtractedClaim, string>;
  /** How many proposals are new. */
  readonly notes: number;
}

/** The findings that add something; the report lists the others. */
export function novel(
  findings: readonly ExtractedClaim[],
  context: PhaseContext,
  taken?: ReadonlyMap<string, string>,
): ExtractedClaim[] {
  return findings.filter(({ claim }) => {
    const reason = context.known.objection(claim.evidence, taken);
    if (reason) context.leaveOut({ source: claim.evidence.source, text: claim.text, reason });
    return !reason;
  });
}

/** The proposals that hold any of these findings. */
export function proposalsOf(findings: readonly ExtractedClaim[], { ids }: Proposed): string[] {
  return [...new Set(findings.flatMap((finding) => ids.get(finding) ?? []))];
}

/** `whole` are the notes that were read to their end: only those are stamped. */
export async function proposeExtracted(
  findings: readonly ExtractedClaim[],

  whole: ReadonlySet<string>,
  context: PhaseContext,
): Promise<Proposed> {
  const groups = new Map<string, { destination: Destination; members: ExtractedClaim[] }>();
  const firsts = new Map<string, Destination>();
  const taken = new Set<string>();
  const said = new Map<string, string>();
  // Oldest first, so that the original is kept and its echo is left out.
  for (const finding of findings.toSorted((a, b) => compareDays(a.claim.evidence.date, b.claim.evidence.date))) {
    const { claim, topic } = finding;
    const place = placeOf(claim.evidence);
    if (taken.has(place + claim.text) || novel([finding], context, said).length === 0) continue;
    taken.add(place + claim.text);
    remember(claim.evidence, said);
    // Claims that share a quotation stay together, since the quotation is their proposal's identity.
    const keys = [place, slug(topic.title) || topic.title];
    const destination = keys.map((key) => firsts.get(key)).find(Boolean) ?? destinationOf(topic, context);
    for (const key of keys) if (!firsts.has(key)) firsts.set(key, destination);
    // A file of sections or blocks holds many topics.
    const name = `${destination.path}\n${slug(destination.title)}`;
    const entry = topic.kind === undefined ? {} : { entry: { kind: topic.kind } };
    const group = groups.get(name) ?? { destination: { ...destination, ...entry }, members: [] as ExtractedClaim[] };
    group.members.push(finding);
    groups.set(name, group);
  }

  const ids = new Map<ExtractedClaim, string>();
  let notes = 0;
  for (const { destination, members } of groups.values()) {
    const claims: Claim[] = members.map(({ claim }) => claim);
    if (!destination.existing && claims.every(({ part }) => part)) {
      for (const { evidence, text } of claims)
        context.leaveOut({ source: evidence.source, text, reason: "the fact that it explains was left out" });
      continue;
    }
    const draft = noteDraft(context, destination, claims, { how: "each quotation verified", stamp: true });
    const operations = draft.operations?.filter(({ op, path }) => op !== "stamp" || whole.has(path));
    const { id, status } = await context.propose({ ...draft, operations });
    if (status === "queued") notes++;
    // A reading that names a refused proposal lapses at once, and is paid for again: worth it only where the cause passes.
    if (status !== "refused" || isConflicted(context.brain.notes.get(destination.path)))
      for (const member of members) ids.set(member, id);
    else
      for (const { evidence, text } of claims)
        context.leaveOut({ source: evidence.source, text, reason: "its note could not be queued" });
  }
  return { ids, notes };
}
