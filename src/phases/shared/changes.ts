/** What a person should look at after a memory's statement is superseded. */

import { Conflict } from "../../base/refusal";
import type { Snapshot } from "../../brain/brain";
import type { Entry } from "../../brain/notes/entries";
import { indexFiles } from "../../brain/notes/layout";
import { isOpen, isWork, type Note } from "../../brain/notes/note";
import { blockPassage } from "../../brain/sources";
import { type FieldValue, firstText, listOf } from "../../markdown/fields";
import { type Evidence, wholeOf } from "../../review/claims/claim";
import { hookOf, indexLines, isEntryOf } from "../../review/operations/index-lines";
import { retraction } from "../../review/operations/retraction";
import { withSuperseded } from "../../review/operations/supersede";
import type { Choice, Operation, SupersedeOperation } from "../../review/proposal";
import type { PhaseContext } from "./phase";

/** Sets a key, or with null removes it, provided that it still holds what it holds now. */
export function set(note: Note, key: string, value: FieldValue | null): Operation {
  return { op: "set", path: note.path, key, value, was: listOf(note.fields[key]) };
}

/** A precondition: it writes nothing, and outdates its proposal once the key holds something else. */
export function unchanged(note: Note, key: string): Operation {
  const held = listOf(note.fields[key]);
  return set(note, key, held.length > 0 ? held : null);
}

/** The key under which a note names its parent now, which need not be the one that the layout would write. */
export function parentKey(note: Note, { layout }: Snapshot): string {
  return note.references.find(({ role }) => role === "parent")?.key ?? layout.keys.parent;
}

/** Whether writing this key gives a note a parent. */
export function isParentKey(key: string, note: Note | undefined, brain: Snapshot): boolean {
  return key === brain.layout.keys.parent || (note !== undefined && key === parentKey(note, brain));
}

export function openWork(brain: Snapshot): Note[] {
  return [...brain.notes.values()].filter((note) => isWork(note) && isOpen(note));
}

/** Words of a note as evidence, where its text spells them out. */
export function quotationOf(note: Note, quote: string): Evidence[] {
  const at = quote.trim() === "" ? -1 : note.text.indexOf(quote);
  return at < 0 ? [] : [{ source: note.path, origin: "note", quote, start: at - note.bodyStart }];
}

export function titleEvidence(note: Note): Evidence[] {
  return quotationOf(note, note.title);
}

/** Closes a task as finished or as dropped, with the reason in its frontmatter. */
export function closing(
  kind: "complete" | "archive",
  task: Note,
  reason: string,
  { brain }: PhaseContext,
  evidence: Evidence[] = titleEvidence(task),
): Choice {
  return {
    kind,
    title: kind === "complete" ? `Mark “${task.title}” done` : `Archive “${task.title}”`,
    reason,
    evidence,
    operations: [
      set(task, "status", brain.layout.statusWords.done),
      set(task, kind === "complete" ? "completion_reason" : "archive_reason", reason.replace(/\[\[|\]\]/g, "")),
    ],
  };
}

/** The choice that settles a question and changes nothing. */
export function noChange(title: string): Choice {
  return {
    kind: "question",
    title,
    reason: "Nothing changes, and it is not asked again.",
    evidence: [],
    operations: [],
  };
}

/** A sentence to end a reason with, naming the summaries that the operation leaves as they are. Empty if none. */
export function summaryCheck(operation: SupersedeOperation, brain: Snapshot): string {
  const { index } = brain.layout;
  const note = brain.notes.get(operation.path);
  if (!index || !note) return "";
  const hook = indexFiles(brain.layout).flatMap((path) =>
    indexLines(brain.notes.get(path)?.text ?? "")
      .filter((line) => isEntryOf(line, path, note.path))
      .map((line) => hookOf(line)),
  )[0];
  let mend: ReturnType<typeof retraction>;
  try {
    const after = withSuperseded({ path: note.path, text: note.text, layout: brain.layout }, operation);
    mend = retraction(note.text, after, brain.layout);
  } catch (error) {
    // The statement is still pending, so no summary repeats it yet.
    if (!(error instanceof Conflict)) throw error;
  }
  const unchanged = Object.entries({ description: firstText(note.fields, "description"), "index hook": hook })
    .filter(([, summary]) => summary && (mend?.(summary) ?? summary) === summary)
    .map(([name]) => name);
  if (unchanged.length === 0) return "";
  return ` Check its ${unchanged.join(" and ")}, which this leaves unchanged.`;
}

/** A block as evidence, by the words with which it opens. */
export function blockEvidence(entry: Entry): Evidence {
  return wholeOf(blockPassage(entry));
}

export function canEdit(note: Note): boolean {
  return note.editable && note.frontmatter !== "invalid";
}
