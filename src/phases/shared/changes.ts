/** The parts from which phases put proposals together: operations, evidence, choices and flags. */

import { Conflict } from "../../base";
import type { Edge, Snapshot } from "../../brain/brain";
import type { Entry } from "../../brain/notes/entries";
import type { Note } from "../../brain/notes/note";
import { blockPassage } from "../../brain/sources";
import { type FieldValue, firstText, listOf, referenceIn, unbracketed } from "../../markdown";
import { type Evidence, wholeOf } from "../../review/claims/claim";
import { hookOf } from "../../review/operations/index-lines";
import { retraction } from "../../review/operations/retraction";
import { withSuperseded } from "../../review/operations/supersede";
import type { Choice, Kind, Operation, SupersedeOperation } from "../../review/proposal";
import { indexLinesOf } from "./notes";

/** Sets a key, or with null removes it, provided that it still holds what it holds now. */
export function set(note: Note, key: string, value: FieldValue | null): Operation {
  return { op: "set", path: note.path, key, value, was: listOf(note.fields[key]) };
}

/** Puts another name in place of a reference in frontmatter. A wikilink stays one. */
export function renaming({ from, reference: { key = "", target } }: Edge, name: string, brain: Snapshot): Operation[] {
  const note = brain.notes.get(from);
  const held = listOf(note?.fields[key]);
  const old = held.filter((value) => referenceIn(value, "field", key, brain.layout.labelFirst).target === target);
  const add = old.map((value) => value.replace(target, () => unbracketed(name)));
  if (!note || add[0] === undefined) return [];
  const isList = Array.isArray(note.fields[key]) || held.length > 1;
  return [isList ? { op: "list", path: from, key, add, remove: old } : set(note, key, add[0])];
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

/** Words of a note as evidence. Empty where its text does not have them letter for letter. */
export function quotationOf(note: Note, quote: string): Evidence[] {
  const at = quote.trim() === "" ? -1 : note.text.indexOf(quote);
  return at < 0 ? [] : [{ source: note.path, origin: "note", quote, start: at - note.bodyStart }];
}

/** The title as evidence, for a proposal that is about the note as a whole. */
export function titleEvidence(note: Note): Evidence[] {
  return quotationOf(note, note.title);
}

/** An answer to a question that needs no evidence of its own. */
export function choice(kind: Kind, title: string, reason: string, operations: Operation[] = []): Choice {
  return { kind, title, reason, evidence: [], operations };
}

/** The answer that settles a question and changes nothing. Given a kind, it stands among other choices of that kind. */
export function noChange(title: string, kind?: Kind): Choice {
  return choice(kind ?? "question", title, kind ? "Nothing changes." : "Nothing changes, and it is not asked again.");
}

/** A doubt about a proposal, as a flag or a QA verdict stores it. Only this text is stored, so it carries the cause. */
export function withCause(cause: string, detail: string): string {
  return `${cause}: ${detail}`;
}

/** The cause that `withCause` was given. Nothing for a text that was written without one. */
export function causeIn(text: string): string | undefined {
  return /^([a-z][a-z -]{1,39}):/i.exec(text)?.[1];
}

/**
 * Superseding a statement may leave its memory's description or index line out of date. This gives a sentence that asks
 * the person to check those, for the end of a choice's reason. It is empty where there are none.
 */
export function summaryCheck(operation: SupersedeOperation, brain: Snapshot): string {
  const note = brain.notes.get(operation.path);
  if (!brain.layout.index || !note) return "";
  const hook = indexLinesOf(note, brain).map((line) => hookOf(line))[0];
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

/** Whether the note's file may be rewritten, and its frontmatter can be read. */
export function canEdit(note: Note): boolean {
  return note.editable && note.frontmatter !== "invalid";
}
