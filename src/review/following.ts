/** Makes a pending proposal follow the notes that it names to where they are now. Its id and its words stay. */

import type { Snapshot } from "../brain/brain";
import type { Moves } from "../brain/moves";
import type { Note } from "../brain/notes/note";
import { linksIn, referenceIn, withoutCode } from "../markdown";
import type { Claim, Evidence } from "./claims/claim";
import { effectsOf, type Operation, withPaths } from "./operations";
import { repointed } from "./operations/text";
import { type Choice, type Proposal, pathsIn } from "./proposal";

export function followed(proposal: Proposal, moves: Moves, brain: Snapshot): Proposal {
  const moved = pathsIn(proposal).filter((path) => moves.now(path) !== path);
  if (moved.length === 0) return proposal;
  const { now } = moves;
  const { forgets } = proposal;
  const inWords = (text: string): string => moved.reduce((said, path) => said.split(path).join(now(path)), text);
  const cited = (evidence: Evidence): Evidence => ({ ...evidence, source: now(evidence.source) });
  const quoting = <Item extends Claim>(claim: Item): Item => ({
    ...claim,
    evidence: cited(claim.evidence),
    ...(claim.also && { also: claim.also.map(cited) }),
  });

  const operation = (old: Operation): Operation => {
    // A note that is still to be made keeps its path, unless another proposal has made that very note since.
    const made = effectsOf(old).creates;
    const isUnmade = (path: string): boolean => made?.note === path && brain.notes.get(now(path))?.title !== made.title;
    const each = withPaths(old, (path) => (isUnmade(path) ? path : now(path)));
    const named = (value: string): string => {
      const reference = referenceIn(value, "field", "", brain.layout.labelFirst);
      const note = moves.meantBy(reference, each.path);
      const isOwn = note && moved.some((path) => now(path) === note.path);
      return isOwn && brain.resolve(reference.target, each.path) !== note
        ? respelled(value, note, each.path, brain)
        : value;
    };
    if (each.op === "claims") return { ...each, claims: each.claims.map(quoting) };
    if (each.op === "list") return { ...each, add: each.add.map(named) };
    if (each.op === "set" && typeof each.value === "string") return { ...each, value: named(each.value) };
    if (each.op !== "append" && each.op !== "create" && each.op !== "replace") return each;
    return { ...each, text: withLinksFollowed(each.text, each.path, moves, brain) };
  };
  const change = <Item extends Choice | Proposal>(item: Item): Item => ({
    ...item,
    title: inWords(item.title),
    reason: inWords(item.reason),
    evidence: item.evidence.map(cited),
    operations: item.operations.map(operation),
  });
  return {
    ...change(proposal),
    targets: proposal.targets.map(now),
    holds: proposal.holds.map(now),
    // Claims may still cite a source by a path that it has left.
    ...(forgets && { forgets: { ...forgets, names: [...new Set([...forgets.names.map(now), ...forgets.names])] } }),
    basis: Object.fromEntries(Object.entries(proposal.basis).map(([path, hash]) => [now(path), hash])),
    choices: proposal.choices.map((choice) => ({ ...change(choice), subject: choice.subject && now(choice.subject) })),
    parts: proposal.parts?.map((part) => ({
      ...part,
      line: inWords(part.line),
      targets: part.targets.map(now),
      evidence: part.evidence.map(cited),
      operations: part.operations.map(operation),
    })),
    dropped: proposal.dropped.map(quoting),
    edits: proposal.edits.map((edit) => {
      const path = now(edit.path);
      const [base, text] = [edit.base, edit.text].map((each) => withLinksFollowed(each, path, moves, brain));
      return { ...edit, path, base: base ?? "", text: text ?? "" };
    }),
  };
}

/** A frontmatter value that names a note anew, as a link if it was one. */
export function respelled(value: string, note: Note, from: string, brain: Snapshot): string {
  const isLink = linksIn(value, 0, brain.layout.labelFirst).length > 0;
  return isLink ? repointed(value, note, from, brain) : brain.layout.reference(note, from, brain);
}

function withLinksFollowed(text: string, path: string, moves: Moves, brain: Snapshot): string {
  return linksIn(withoutCode(text), 0, brain.layout.labelFirst).reduceRight((edited, reference) => {
    const { role, start, end } = reference;
    const note = role === "link" ? moves.meantBy(reference, path) : undefined;
    if (!note || (!reference.isPath && brain.resolve(reference.target, path))) return edited;
    return edited.slice(0, start) + repointed(edited.slice(start, end), note, path, brain) + edited.slice(end);
  }, text);
}
