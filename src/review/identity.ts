import { hashOf, oneLine } from "../base";
import type { Snapshot } from "../brain/brain";
import { holdsBlocks, isArchive } from "../brain/notes/entries";
import { bodyHash, type Note } from "../brain/notes/note";
import { placeOf } from "./claims/claim";
import { withIndexing } from "./operations";
import { type Draft, evidenceOf, type Proposal } from "./proposal";

/** A changed file becomes a new `Note`, so no hash here goes out of date. */
const hashes = new WeakMap<Note, string>();

/** A hash that changes when a note says something else, but not when it is stamped or refiled. Empty for other sources. */
export function sourceHash(brain: Snapshot, source: string): string {
  const note = brain.notes.get(source);
  if (!note) return "";
  // A file of blocks gains entries with every session, and a quotation already names the entry that matters.
  if (holdsBlocks(source, brain.layout) && !isArchive(source, brain.layout)) return hashOf(source);
  const hash = hashes.get(note) ?? hashOf(`${note.title}\n${bodyHash(note)}`);
  hashes.set(note, hash);
  return hash;
}

export function idOf({ kind, about = "", targets, evidence = [], operations = [] }: Draft): string {
  const places = new Set(evidenceOf({ evidence, operations }).map(placeOf));
  const identity = [kind, about, ...targets.toSorted(), ...[...places].sort()];
  return `${kind}-${hashOf(identity.join("\n")).slice(0, 10)}`;
}

/** A draft's basis: the hash of each note that it is about or quotes. */
export function basisOf({ targets, evidence = [], operations = [] }: Draft, brain: Snapshot): Proposal["basis"] {
  const sources = new Set([...targets, ...evidenceOf({ evidence, operations }).map(({ source }) => source)]);
  return Object.fromEntries([...sources].map((source) => [source, sourceHash(brain, source)]));
}

/** Whether the sources are still as they were when a decision was made. */
export function hasSameSources(decided: Proposal["basis"], basis: Proposal["basis"]): boolean {
  return Object.entries(decided).every(([source, hash]) => basis[source] === hash);
}

/** Completes a draft with its identity and the state of its sources. */
export function toProposal(draft: Draft, brain: Snapshot, origin: Pick<Proposal, "phase" | "cycle">): Proposal {
  const { kind, title, reason, targets, losses, obvious } = draft;
  const { evidence = [], operations = [], holds = [], requires = [], choices = [], flags = [] } = draft;
  return {
    id: idOf(draft),
    kind,
    title: oneLine(title),
    reason,
    ...origin,
    targets,
    basis: basisOf(draft, brain),
    evidence,
    operations: withIndexing(operations, brain),
    losses,
    holds,
    requires,
    choices: choices.map((choice) => ({ ...choice, operations: withIndexing(choice.operations, brain) })),
    flags,
    obvious,
    dropped: [],
    edits: [],
  };
}

/** A decision is about the sources as they are when it is made, which may be later than the proposal. */
export function withCurrentBasis(proposal: Proposal, brain: Snapshot): Proposal {
  const basis = Object.keys(proposal.basis).map((source) => [source, sourceHash(brain, source)]);
  return { ...proposal, basis: Object.fromEntries(basis) };
}
