import { isDeepStrictEqual } from "node:util";
import { hashOf } from "../base/hash";
import { Conflict } from "../base/refusal";
import type { Decoded } from "../base/text";
import type { Snapshot } from "../brain/brain";
import { markdownLink, wikilink } from "../brain/layouts/plain";
import { holdsConflict } from "../brain/notes/merge-conflicts";
import type { Note } from "../brain/notes/note";
import { parseNote } from "../brain/notes/parse-note";
import { listOf } from "../markdown/fields";
import { wikilinkTarget, withoutLinks } from "../markdown/links";
import { mergeText } from "./merge-text";
import { withClaims, withSuperseded } from "./operations/claims";
import { changeList, lineEndOf, type NoteText, setField, valuesAt, withLineEnds } from "./operations/field-edit";
import { enter, strike, transfer } from "./operations/transfer";
import type { FileChange, Operation, Proposal } from "./proposal";

/** A file as it is now; nothing where there is none. It refuses a path that may not be written. */
export type ReadFile = (path: string) => Decoded | undefined;

/** Works out the bytes that a proposal would write on today's text. Throws a `Conflict` where it no longer fits. */
export function render(
  proposal: Pick<Proposal, "operations" | "edits">,
  brain: Snapshot,
  read: ReadFile,
): FileChange[] {
  const files = new Map<string, { readonly before: Decoded | undefined; after: string | undefined }>();
  const open = (path: string): { readonly before: Decoded | undefined; after: string | undefined } => {
    const before = files.has(path) ? undefined : read(path);
    const file = files.get(path) ?? { before, after: before?.text };
    files.set(path, file);
    return file;
  };

  for (const operation of proposal.operations) {
    const file = open(operation.path);
    if (operation.op === "stamp" && (!file.before || obstacleIn(file.before, brain))) continue;
    if (operation.op === "enter") enter(operation, open, brain);
    else if (operation.op === "strike") strike(operation, open, brain);
    else if (operation.op === "transfer") transfer(operation, open);
    else if (operation.op === "move") {
      const destination = open(operation.to);
      destination.after = applied(
        { op: "create", path: operation.to, text: existing(operation.path, file.after) },
        destination.after,
        brain,
      );
    }
    file.after = applied(operation, file.after, brain);
  }
  for (const { path, base, text } of proposal.edits) {
    const file = open(path);
    file.after = mergeText(base, existing(path, file.after), text);
    if (file.after === undefined) throw new Conflict(`${path} has changed in the lines that you edited`);
  }
  return [...files].flatMap(([path, { before, after }]) => {
    if (before?.text === after) return [];
    const obstacle = before && obstacleIn(before, brain);
    if (obstacle) throw new Conflict(`${path} cannot be edited safely: ${obstacle}`);
    return [{ path, before: before?.text, after }];
  });
}

function obstacleIn({ text, editable, problem }: Decoded, { layout }: Snapshot): string | undefined {
  if (!editable) return problem ?? "it is not UTF-8";
  return holdsConflict(text, layout) ? "it holds merge-conflict markers" : undefined;
}

function applied(operation: Operation, text: string | undefined, brain: Snapshot): string | undefined {
  const { path } = operation;
  const { layout } = brain;
  const note = (): NoteText => ({ path, text: existing(path, text), layout });
  switch (operation.op) {
    case "create":
      if (text !== undefined && text !== operation.text) throw new Conflict(`${path} exists by now`);
      return operation.text;
    case "delete":
      if (hashOf(note().text) !== operation.hash)
        throw new Conflict(`${path} has changed since its removal was proposed`);
      return undefined;
    case "move":
      return undefined;
    case "enter":
    case "strike":
    case "transfer":
      return text;
    case "set": {
      const values = valuesAt(note(), operation.key);
      if (isDeepStrictEqual(values, listOf(operation.value))) return text;
      if (isDeepStrictEqual(values, operation.was)) return setField(note(), operation.key, operation.value);
      throw new Conflict(
        `"${operation.key}" in ${path} has changed from ${worded(operation.was)} to ${worded(values)}`,
      );
    }
    case "list":
      return changeList(note(), operation.key, operation.add, operation.remove);
    case "stamp":
      return stamped(note(), operation.date);
    case "replace": {
      const eol = lineEndOf(note().text);
      const find = note().text.includes(operation.find) ? operation.find : withLineEnds(operation.find, eol);
      const parts = note().text.split(find);
      if (parts.length !== 2)
        throw new Conflict(`${path} has changed in the passage that begins "${find.trim().slice(0, 40)}"`);
      return parts.join(withLineEnds(operation.text, eol));
    }
    case "append":
      return (
        note().text +
        withLineEnds(`${/(^|\n)$/.test(note().text) ? "" : "\n"}${operation.text}`, lineEndOf(note().text))
      );
    case "relink":
      return relinked(note(), operation.from, operation.to, brain);
    case "supersede":
      return withSuperseded(note(), operation);
    case "claims":
      return withClaims(operation.existing ? note().text : text, operation, brain);
  }
}

/** A link that would lead a note to itself is left as its words. */
function relinked({ path, text, layout }: NoteText, from: string, to: string, brain: Snapshot): string {
  const destination = brain.notes.get(to);
  if (!destination) throw new Conflict(`${to} is gone`);
  const names = new Set(brain.edgesFrom(path).flatMap((edge) => (edge.to === from ? [edge.reference.target] : [])));
  const { references } = parseNote(path, { text, editable: true }, layout);
  return references.reduceRight((edited, { role, target, start, end }) => {
    if (role !== "link" || start === undefined || !names.has(target)) return edited;
    const link = edited.slice(start, end);
    const written = path === to ? withoutLinks(link, layout.labelFirst) : repointed(link, destination, path, brain);
    return edited.slice(0, start) + written + edited.slice(end);
  }, text);
}

function repointed(link: string, to: Note, from: string, brain: Snapshot): string {
  const { layout } = brain;
  const inside = /\[\[([^[\]]+)\]\]\)?$/.exec(link);
  if (!inside) {
    const address = markdownLink(to, from).replace(/^.*\]\(|\)$/g, "");
    const at = link.lastIndexOf("](") + 2;
    const [old = "", bracketed = ""] = /^<[^>#]*([^>]*)>|^[^\s#]*(?=[\s#]|\)$)/.exec(link.slice(at)) ?? [];
    return link.slice(0, at) + address + bracketed.replaceAll(" ", "%20") + link.slice(at + old.length);
  }
  const usual = layout.link(to, from, brain);
  const spelled = usual.startsWith("[[") ? usual : wikilink(to, from, brain);
  if (!spelled.startsWith("[[")) return spelled;
  const old = wikilinkTarget(inside[1] ?? "", layout.labelFirst);
  const at = link.indexOf(old, inside.index + (layout.labelFirst ? inside[0].indexOf("|") + 1 : 0));
  return link.slice(0, at) + wikilinkTarget(spelled.slice(2, -2), layout.labelFirst) + link.slice(at + old.length);
}

/** A source that cannot take a stamp goes without: the cycle's state remembers that it was read. */
function stamped(note: NoteText, date: string): string {
  const { state, fields } = note.layout.readHeader(note.text);
  const canTake = state === "valid" || (state === "none" && note.layout.stampsEverySource);
  if (!canTake || isStamped(fields.consolidated)) return note.text;
  try {
    return setField(note, "consolidated", date);
  } catch (error) {
    if (error instanceof Conflict) return note.text;
    throw error;
  }
}

export function isStamped(value: unknown): boolean {
  return listOf(value).some((word) => !/^(false|no)$/i.test(word));
}

function existing(path: string, text: string | undefined): string {
  if (text === undefined) throw new Conflict(`${path} is gone`);
  return text;
}

function worded(values: readonly string[]): string {
  return values.length === 0 ? "nothing" : `"${values.join(", ")}"`;
}
