import type { Snapshot } from "../../brain/brain";
import { isOpen, isWork, type Note } from "../../brain/notes/note";
import { type FieldValue, listOf } from "../../markdown/fields";
import { referenceIn } from "../../markdown/links";
import type { Evidence } from "../../review/claims/claim";
import type { Choice, Operation } from "../../review/proposal";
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

export function canEdit(note: Note): boolean {
  return note.editable && note.frontmatter !== "invalid";
}

/** The note that a frontmatter value names. */
export function noteNamedBy(value: string, from: Note, brain: Snapshot): Note | undefined {
  return brain.resolve(referenceIn(value, "field", "", brain.layout.labelFirst).target, from.path);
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

/** The last day on which a note is known to have changed. A copy or a clone gives every file a new date. */
export function lastChange(note: Note, brain: Snapshot): string {
  if (note.modified) return note.modified;
  const { created, modified } = brain.surroundings.datesOf(note.path);
  return modified > created ? modified : brain.created(note);
}
