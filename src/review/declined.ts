/** Knows a change that the person has turned down, whether it comes again as a proposal or as a question's choice. */

import { addTo, hashOf } from "../base";
import type { Snapshot } from "../brain/brain";
import { fingerprintOf, isRewritten, type Moves } from "../brain/moves";
import { wording } from "../markdown";
import { quoteHash } from "./claims/claim";
import type { Decision } from "./decision";
import { isUnchanged } from "./identity";
import { type Choice, evidenceOf, type Kind, type Operation, type Proposal } from "./proposal";

type Change = Pick<Choice, "kind" | "operations" | "evidence">;

/** The kinds of change that are offered both ways. */
const OFFERED_AS_CHOICES: readonly Kind[] = [
  "merge",
  "reparent",
  "link",
  "complete",
  "archive",
  "reclassify",
  "supersede",
];

/** The hashes of what is turned down with a proposal: its own change, or else its choices for what is open or kept. */
export function declinedWith(proposal: Proposal): string[] | undefined {
  // A group's parts are rejected one by one.
  if (proposal.parts) return undefined;
  const untaken = proposal.choices.filter(({ settled }) => !settled || settled.by === proposal.id);
  const changes = [proposal, ...untaken].filter(isComparable);
  return changes.length > 0 ? changes.map((change) => keyOf(change, change.operations[0]?.path)) : undefined;
}

/** With more notes than this, a proposal is not about what any one of them says. */
const SAMPLED_NOTES = 8;
const SAMPLED_RUNS = 12;

/** What a rejection keeps of its notes' words where it has no quotation to stand on. */
export function samplesOf(proposal: Proposal, brain: Snapshot): Decision["samples"] {
  const notes = proposal.targets.flatMap((path) => brain.notes.get(path) ?? []);
  if (proposal.parts || evidenceOf(proposal).length > 0 || notes.length === 0 || notes.length > SAMPLED_NOTES)
    return undefined;
  return Object.fromEntries(notes.map((note) => [note.path, fingerprintOf(note).sample.slice(0, SAMPLED_RUNS)]));
}

/** The notes of a rejection that have been written anew since, by their present paths. It no longer stands for those. */
export function rewrittenSince({ samples = {}, basis }: Decision, brain: Snapshot, moves: Moves): string[] {
  return Object.entries(samples).flatMap(([path, sample]) => {
    const note = brain.notes.get(moves.now(path));
    return note && !isUnchanged(brain, note.path, basis[path] ?? "", path) && isRewritten(note, sample)
      ? [note.path]
      : [];
  });
}

export class Declined {
  private readonly byKey = new Map<string, Decision[]>();

  constructor(
    decisions: readonly Decision[],
    private readonly brain: Snapshot,
    private readonly moves: Moves,
  ) {
    for (const decision of decisions) for (const key of decision.declined ?? []) addTo(this.byKey, key, decision);
  }

  /** The decision that turned this change down. It stands until its note says something else, or a new source speaks. */
  decisionOn(change: Change): Decision | undefined {
    const [first] = change.operations;
    if (this.byKey.size === 0 || !first || !isComparable(change)) return undefined;
    const stands = ({ basis }: Decision, path: string): boolean =>
      (basis[path] === undefined || isUnchanged(this.brain, first.path, basis[path], path)) &&
      change.evidence.every(({ source }) => this.moves.pathsOf(source).some((each) => each in basis));
    return this.moves
      .pathsOf(first.path)
      .flatMap((path) => (this.byKey.get(keyOf(change, path)) ?? []).filter((each) => stands(each, path)))[0];
  }
}

function isComparable({ kind, operations }: Change): boolean {
  return operations.length > 0 && OFFERED_AS_CHOICES.includes(kind);
}

/** Names a change by the note that it starts with and what it does, whatever reason or date it would write. */
function keyOf({ kind, operations, evidence }: Change, path = ""): string {
  const isClosing = kind === "complete" || kind === "archive";
  const essence = (operation: Operation): unknown[] => {
    if (operation.op === "supersede") return [wording(operation.text), operation.holds];
    if (operation.op === "transfer") return [...operation.passages.map(wording), ...evidence.map(quoteHash).sort()];
    if (operation.op === "set")
      return isClosing ? (operation.key === "status" ? ["status"] : []) : [operation.key, operation.value];
    if (isClosing || operation.op === "claims") return [];
    const { path: _path, ...rest } = operation;
    return [rest];
  };
  return hashOf(JSON.stringify([kind, path, operations.flatMap(essence)]));
}
