/** Deciding and undoing, each as one transaction over the notes, the queue and the records. */

import { randomBytes } from "node:crypto";
import { Conflict, hashOf } from "../../base";
import { holdsConflict } from "../../brain/notes/merge-conflicts";
import { harmToHeader } from "../../markdown";
import { type Decision, decisionOn, presetOf } from "../decision";
import { applyEdit, editBetween, mayHaveMoved } from "../merge-text";
import type { ReadFile } from "../operations/definition";
import { type FileChange, filesOf, type Proposal } from "../proposal";
import { nextHistoryFile, type PastDecision, queueFile, type StoredDecision } from "./records";
import { removalOf } from "./revising";
import type { State } from "./state";
import { asWrites, commit, removeNewFolders, type Write } from "./transaction";
import { WORKFLOW_PATH, workflowSource, workflowTitle } from "./workflow-file";

export interface Ruling extends Omit<PastDecision, "files" | "decisions"> {
  readonly changes: readonly FileChange[];
  readonly despite?: string[];
  /** What it teaches about the person's wishes. */
  readonly lesson?: Pick<Decision, "sort" | "dismissed" | "declined" | "samples">;
  /** Changes that are made in the same transaction, and that undo keeps nothing of. */
  readonly alongside?: readonly FileChange[];
  /** It touches something private, so its records stay out of git. */
  readonly isPrivate?: boolean;
}

/** Writes the changes and the records. The workflow may be written only by a proposal whose title shows its source. */
export function decide(state: State, ruling: Ruling): void {
  const { proposal, changes } = ruling;
  const source = changes.length === 1 && changes[0]?.path === WORKFLOW_PATH && workflowSource(changes[0].after ?? "");
  const isAsTitled = source && proposal.title === workflowTitle(source);
  state.boundary.admitting(isAsTitled ? changes : [], () => record(state, ruling));
}

function record(state: State, ruling: Ruling): void {
  const { proposal, verdict, at, reason, changes, unwritten, question, automatic } = ruling;
  const { despite, lesson, isPrivate, alongside = [] } = ruling;
  const writes = asWrites(state, changes);
  const settled = question ? [proposal, question] : [proposal];
  const decisions = settled.map((each) => {
    const decision = {
      ...decisionOn(each, { verdict, at, reason, automatic, despite }),
      ...(each === proposal && lesson),
    };
    return { name: `decisions/${each.id}.${randomBytes(4).toString("hex")}.json`, decision };
  });
  const names = decisions.map(({ name }) => name);
  const files = writes.map(undoDataOf);
  const past: PastDecision = { proposal, verdict, at, reason, automatic, files, unwritten, question, decisions: names };
  const records = [
    state.change(nextHistoryFile(state, proposal.id), past),
    ...decisions.flatMap(({ name, decision }) => {
      if (isPrivate) return state.change(`local/${name}`, decision);
      const forGit = state.change(name, { ...decision, reason: presetOf(reason) });
      return reason && reason !== presetOf(reason)
        ? [forGit, state.change(`local/${name}`, { ...decision, isCopy: true })]
        : forGit;
    }),
    ...settled.map(({ id }) => state.change(queueFile(id))),
  ];
  commit(state, [...writes, ...asWrites(state, [...alongside, ...records])]);
}

/** A change that was rejected, kept as undo would keep it, with the lines that it would have added. */
export function unwrittenDataOf({ path, before, after }: FileChange): NonNullable<PastDecision["unwritten"]>[number] {
  const added = editBetween(before ?? "", after ?? "").hunks.flatMap(({ lines }) => lines);
  return { ...undoDataOf({ path, before, after, newFolders: 0 }), added };
}

export function undoDataOf({ before, after, ...file }: Write): PastDecision["files"][number] {
  return { ...file, before: hashIfAny(before), after: hashIfAny(after), back: editBetween(after ?? "", before ?? "") };
}

/** The changes that take a decision back and keep later, unrelated edits. Throws a `Conflict` at a related one. */
export function reversal({ files }: PastDecision, read: ReadFile): (FileChange & { readonly mode?: number })[] {
  return files.flatMap(({ path, before, after, back, mode }) => {
    const file = read(path);
    const now = hashIfAny(file?.text);
    if (now === before) return [];
    if (now !== after) {
      if (now === undefined) throw new Conflict(`${path} has been removed or renamed since`);
      if (after === undefined) throw new Conflict(`${path} has been made again since`);
      if (holdsConflict(file?.text ?? ""))
        throw new Conflict(`${path} holds merge-conflict markers: resolve them first`);
      if (before === undefined)
        throw new Conflict(`${path} has been edited since it was made, and removing it would lose that`);
    }
    const restored = file?.editable === false ? undefined : applyEdit(back, file?.text ?? "");
    if (restored === undefined) throw new Conflict(`${path} has been edited since, in the same lines`);
    if (now !== after && file) {
      if (mayHaveMoved(back, file.text)) throw new Conflict(`${path} has been rearranged since, in the same lines`);
      const harm = harmToHeader(file.text, restored);
      if (harm) throw new Conflict(`${path} has been edited since, and undoing this would leave it with ${harm}`);
    }
    return [{ path, before: file?.text, after: before === undefined ? undefined : restored, mode }];
  });
}

function hashIfAny(text: string | undefined): string | undefined {
  return text === undefined ? undefined : hashOf(text);
}

/** Writes a reversal, forgets the decision and returns the proposal to the queue. */
export function takeBack(state: State, past: StoredDecision, changes: readonly FileChange[]): void {
  const returning = past.question ? [past.proposal, past.question] : [past.proposal];
  const { id } = past.proposal;
  const overruled = past.automatic && { id, at: past.at, by: past.automatic };
  const shared = past.decisions.filter((name) => state.has(name));
  // A proposal that was rebuilt from its commit has no operations, so it is left for a cycle to make afresh.
  const records = [
    ...returning
      .filter(({ operations }) => !past.isPurged && (!past.automatic || operations.length > 0))
      .map((proposal) => state.change(queueFile(proposal.id), proposal)),
    ...(overruled ? [state.change(`overruled/${id}.${randomBytes(4).toString("hex")}.json`, overruled)] : []),
    ...(shared.length > 0
      ? [state.change(`undone/${randomBytes(8).toString("hex")}.json`, { decisions: shared })]
      : []),
    ...past.decisions.map((name) => state.change(name)),
    ...removalOf(
      state,
      "local/decisions",
      past.decisions.map((name) => `local/${name}`),
    ),
    ...removalOf(state, "local/history", [past.name]),
  ];
  state.boundary.admitting(changes, () => commit(state, asWrites(state, [...changes, ...records])));
  removeNewFolders(state, past.files);
}

export function isWorkflow({ operations, edits }: Pick<Proposal, "operations" | "edits">): boolean {
  return [...filesOf({ operations }), ...edits.map(({ path }) => path)].includes(WORKFLOW_PATH);
}
