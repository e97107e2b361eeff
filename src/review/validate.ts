/** The one validator: invariants 3 to 6, and that tidying keeps privacy, when a proposal is queued and again when it is applied. */

import { Conflict } from "../base";
import type { Snapshot } from "../brain/brain";
import { isBlankDaily } from "../brain/empty-notes";
import { type Division, isArchive } from "../brain/notes/entries";
import { isConflicted } from "../brain/notes/merge-conflicts";
import { isEpisode, type Note, writtenBody } from "../brain/notes/note";
import type { SharedView } from "../brain/shared-view";
import {
  comparable,
  fenceRepair,
  findQuotation,
  withoutBullet,
  withoutHeadingMark,
  withoutLinkFolders,
} from "../markdown";
import { isFolding } from "./check-folding";
import { checkGraph, type TrialBrain } from "./check-graph";
import { checkInstructions } from "./check-instructions";
import { checkPrivacy } from "./check-privacy";
import type { Evidence } from "./claims/claim";
import { effectsOf } from "./operations";
import { withoutPassages } from "./operations/transfer";
import { claimsOf, evidenceOf, type FileChange, type Proposal } from "./proposal";
import { areTypedAway, claimsAt, hasWords } from "./typed-claims";

/** Throws a `Conflict` that names the first promise that the changes would break. */
export function validate(
  proposal: Proposal,
  changes: readonly FileChange[],
  brain: TrialBrain,
  shared: SharedView,
): void {
  for (const evidence of evidenceOf(proposal)) checkQuotation(evidence, brain);
  const isKnowledge = proposal.kind === "note" || proposal.kind === "synthesis";
  if (isKnowledge && claimsOf(proposal).length === 0)
    throw new Conflict("A knowledge note needs a claim with its quotation");
  for (const change of changes) checkEpisode(change, proposal, changes, brain);
  for (const { path, base, text } of proposal.edits) checkTyped(path, base, text, brain);
  checkNotEmptied(proposal, brain);
  checkLosses(proposal, changes, brain);
  checkNewIds(proposal, brain);
  checkInstructions(proposal, changes, brain);
  checkPrivacy(proposal, changes, brain, shared);
  checkGraph(changes, proposal.targets, brain);
}

/** Throws a `Conflict` if a note no longer says what is quoted from it. Other sources cannot be looked up again. */
export function checkQuotation(evidence: Evidence, brain: Snapshot): void {
  const note = brain.notes.get(evidence.source);
  if (!note && evidence.origin !== "note") return;
  if (!note) throw new Conflict(`Its source ${evidence.source} is gone`);

  const says = ({ text, bodyStart }: Note): boolean =>
    !!findQuotation(text, evidence.quote, bodyStart + evidence.start);
  // What has moved to an archive still says what it said.
  const isArchived = (): boolean =>
    [...brain.notes.values()].some((each) => isArchive(each.path, brain.layout) && says(each));
  if (says(note) || isArchived()) return;
  const quote = comparable(evidence.quote).slice(0, 60).normalize();
  throw new Conflict(
    isConflicted(note)
      ? `"${quote}" cannot be verified until the merge conflict in ${evidence.source} is resolved`
      : `${evidence.source} no longer says "${quote}"`,
  );
}

function checkEpisode(
  { path, before, after }: FileChange,
  proposal: Proposal,
  changes: readonly FileChange[],
  brain: Snapshot,
): void {
  const note = brain.notes.get(path);
  const { layout } = brain;
  const division = layout.divisionOf(path);
  if (before !== undefined && division?.appendOnly && isArchive(path, layout) && !after?.startsWith(before))
    throw new Conflict(`${path} is a journal's archive, and is only ever added to`);
  if (before === undefined || !note || !isEpisode(note)) return;
  if (isFolding(path, proposal, changes, brain)) return;
  if (after === undefined && before === note.written && isBlankDaily(note)) return;
  // Until its frontmatter is closed, a note's keys are taken for its body.
  const fence = fenceRepair(before);
  if (fence && after === fence.mended + before.slice(fence.written.length)) return;
  const archives = changes.filter((each) => layout.originsOf(each.path).includes(path));
  if (division?.appendOnly && isArchiving(division, before, after ?? "", archives)) return;
  const move = proposal.operations.find((operation) => operation.op === "move" && operation.path === path);
  const text = move?.op === "move" ? changes.find((change) => change.path === move.to)?.after : after;
  const body = (of: string): string => of.slice(brain.layout.readHeader(of).bodyStart);
  // New page properties need a blank line beneath them.
  const kept = text !== undefined && (body(text) === body(before) || body(text).replace(/^\r?\n/, "") === body(before));
  if (!kept) throw new Conflict(`${path} is an episode, and an episode's body is never edited`);
}

/** The tool may have given an id to another note since a repair chose it. */
function checkNewIds({ kind, operations }: Proposal, brain: Snapshot): void {
  for (const each of kind === "repair" ? operations : []) {
    if (each.op !== "set" || each.key !== "id") continue;
    const holder = brain.holdersOf(String(each.value)).find(({ path }) => path !== each.path);
    if (holder) throw new Conflict(`${each.value} is the id of ${holder.path} by now`);
  }
}

/** The person's typing must not break the frontmatter, or the note would lose its keys and become uneditable. */
function checkTyped(path: string, base: string, text: string, { layout }: Snapshot): void {
  const [before, after] = [layout.readHeader(base), layout.readHeader(text)];
  if (before.state === "invalid" || after.state === "valid") return;
  if (after.state === "invalid") throw new Conflict(`${after.problem}, in ${path}`);
  // Removing the whole frontmatter is allowed. Leaving its keys behind as body text is a mistake.
  const keys = base.slice(before.start, before.end).match(/^[\w-]+:.*/gm) ?? [];
  if (keys.some((line) => text.includes(line)))
    throw new Conflict(`The frontmatter no longer starts on the first line, in ${path}`);
}

/** Typing changes what a proposal says. It is no way to say nothing: the sources would still count as used. */
function checkNotEmptied(proposal: Proposal, { layout }: Snapshot): void {
  const bodyOf = (text: string): string => text.slice(layout.readHeader(text).bodyStart);
  for (const edit of proposal.edits) {
    const { path, base, text } = edit;
    if ([(all: string): string => all, bodyOf].some((part) => hasWords(part(base)) && !hasWords(part(text))))
      throw new Conflict(`Keep some text, or reject the proposal instead. Your typing leaves ${path} empty`);
    if (areTypedAway(edit, claimsAt(proposal, path), layout.observations))
      throw new Conflict(`Keep one claim, or reject the proposal instead. Your typing leaves none in ${path}`);
  }
}

/** Whether a journal only loses whole entries, and each of them is in an archive afterwards. */
function isArchiving(journal: Division, before: string, after: string, archives: readonly FileChange[]): boolean {
  const wholes = (text = ""): string[] => journal.read(text).map((entry) => entry.text.replaceAll("\r\n", "\n"));
  const archived = new Set(archives.flatMap((archive) => wholes(archive.after)));
  const kept = new Set(wholes(after));
  const passages = wholes(before).filter((whole) => !kept.has(whole));
  return (
    passages.every((whole) => archived.has(whole)) && withoutPassages(before, { passages, gap: "\n" }).rest === after
  );
}

/** Where a file is removed, or a merge replaces a passage, each line must turn up again whole, or be listed. */
function checkLosses(proposal: Proposal, changes: readonly FileChange[], brain: Snapshot): void {
  const losing = proposal.operations.filter((operation) => {
    const { removes } = effectsOf(operation);
    return removes === "note" || (removes === "passage" && proposal.kind === "merge");
  });
  if (losing.length === 0) return;
  // What the person takes out by typing is their own decision.
  const rendered = changes.map(({ path, after }) => proposal.edits.find((edit) => edit.path === path)?.base ?? after);
  // The note that stays may say it all already, and so not change.
  const unchanged = [...proposal.targets, ...proposal.evidence.map(({ source }) => source)]
    .filter((path) => !changes.some((change) => change.path === path))
    .map((path) => brain.notes.get(path)?.written);
  const kept = new Set(
    [...rendered, ...unchanged, ...(proposal.losses ?? [])].flatMap((text = "") => text.split("\n").map(lineKey)),
  );
  const relinked = new Set(proposal.operations.flatMap((each) => (each.op === "relink" ? [each.from] : [])));
  for (const path of new Set(losing.map((operation) => operation.path))) {
    const note = brain.notes.get(path);
    const lines = note ? writtenBody(note).split("\n") : [];
    // A line that is folded in may then have one of its links repointed.
    const repointed = losing.some((each) => each.op === "fold" && each.path === path)
      ? brain.edgesFrom(path).flatMap(({ to = "", reference }) => (relinked.has(to) ? [reference] : []))
      : [];
    const links = [...new Set(repointed.map(({ start = 0, end = 0 }) => note?.written.slice(start, end) ?? ""))];
    const isLost = (line: string): boolean =>
      lineKey(line) !== "" && !kept.has(lineKey(line)) && !links.some((link) => link !== "" && line.includes(link));
    const lost = lines.find(isLost);
    if (lost) throw new Conflict(`It would lose this line of ${path}: "${lost.trim().slice(0, 60)}"`);
  }
}

/** What a line says, whatever its bullet or heading level, and whichever folder its links start from. */
export function lineKey(line: string): string {
  // An item's number is part of what it says.
  const words = /^\s*\d/.test(line) ? line : withoutBullet(line.trimStart());
  return comparable(withoutLinkFolders(withoutHeadingMark(words)));
}
