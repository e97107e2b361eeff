/** The operations that need a second file's text: a store's index lines, and passages that move. */

import { addTo } from "../../base/grouping";
import type { Snapshot } from "../../brain/brain";
import { overrun } from "../../brain/notes/memory";
import { asksForPrivacy } from "../../brain/notes/note";
import { parseNote } from "../../brain/notes/parse-note";
import { firstText } from "../../markdown/fields";
import { rebased } from "../../markdown/links";
import type { Operation, TransferOperation } from "../proposal";
import { lineEndOf, setField, withLineEnds } from "./field-edit";
import { entryLine, hookOf, indexLines, isEntryOf, mentions, withLine, withoutNote } from "./index-lines";
import { retraction } from "./retraction";

/** A file as the operations so far leave it. */
type Open = (path: string) => { readonly before: { readonly text: string } | undefined; after: string | undefined };

/** A line that does not fit is left out: the `index` phase asks where it should go. A private note gets none. */
export function enter(operation: Extract<Operation, { op: "enter" }>, open: Open, { layout }: Snapshot): void {
  const { path, title } = operation;
  const { index, startup } = layout;
  retract(operation, open, layout);
  const [file, text] = [open(path), open(operation.note).after];
  const listings = index ? [index.path, index.overflow] : [path];
  if (text === undefined || listings.some((each) => mentions(open(each).after ?? "", each, operation.note))) return;
  const note = parseNote(operation.note, { text, editable: true }, layout);
  if (asksForPrivacy(note)) return;
  const edited = withLine(file.after ?? "", entryLine(note, path, title), note);
  if (startup?.path !== path || !overrun(edited, startup)) file.after = edited;
}

/** Where the operations so far supersede a statement, the note's description and hook stop asserting it. */
function retract({ path, note }: Extract<Operation, { op: "enter" }>, open: Open, layout: Snapshot["layout"]): void {
  const [listing, memory] = [open(path), open(note)];
  if (!memory.before || memory.after === undefined || memory.after === memory.before.text) return;
  const mend = retraction(memory.before.text, memory.after, layout);
  if (!mend) return;
  const { state, fields } = layout.readHeader(memory.after);
  const description = state === "valid" ? firstText(fields, "description") : undefined;
  if (description && mend(description) !== description)
    memory.after = setField({ path: note, text: memory.after, layout }, "description", mend(description));
  listing.after &&= indexLines(listing.after)
    .map((line) => {
      if (!isEntryOf(line, path, note)) return line.text;
      const hook = hookOf(line);
      const at = line.text.lastIndexOf(hook);
      return line.text.slice(0, at) + mend(hook) + line.text.slice(at + hook.length);
    })
    .join("");
}

export function strike({ path, note }: Extract<Operation, { op: "strike" }>, open: Open, brain: Snapshot): void {
  const file = open(path);
  if (file.after !== undefined) file.after = withoutNote(file.after, path, note, brain);
}

export function transfer(operation: TransferOperation, open: Open): void {
  const { path, to, opening, gap } = operation;
  const [source, destination] = [open(path), open(to)];
  const { rest, taken } = withoutPassages(source.after ?? "", operation);
  if (taken.length === 0) return;
  source.after = rest;
  const held = destination.after;
  const eol = lineEndOf(held ?? rest);
  const moved = taken.map((passage) => (operation.rebase ? rebased(passage, path, to) : passage)).join(gap);
  const start = held ?? withLineEnds(opening, eol);
  const lead = /(^|\n\r?\n)$/.test(start) ? "" : start.endsWith("\n") ? gap.slice(1) : gap;
  destination.after = start + withLineEnds(`${lead}${moved}\n`, eol);
}

/** Each passage is whole lines, and is taken once. One that is no longer there is passed over. */
export function withoutPassages(
  text: string,
  { passages, pointer, gap }: Pick<TransferOperation, "passages" | "pointer" | "gap">,
): { rest: string; taken: string[] } {
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines = text.slice(bom.length).split(/(?<=\n)/);
  const bare = (line = ""): string => line.replace(/\r?\n$/, "");
  const starts = new Map<string, number[]>();
  for (const [at, line] of lines.entries()) addTo(starts, bare(line), at);
  const gone = new Set<number>();
  const taken: string[] = [];
  let first: number | undefined;
  for (const passage of passages) {
    const wanted = passage.replace(/^\uFEFF/, "").split(/\r?\n/);
    const at = starts
      .get(wanted[0] ?? "")
      ?.find((from) => wanted.every((line, offset) => !gone.has(from + offset) && bare(lines[from + offset]) === line));
    if (at === undefined) continue;
    for (let offset = 0; offset < wanted.length; offset++) gone.add(at + offset);
    // The blank line that set a block apart goes with it.
    if (gap !== "\n" && !pointer && at > 0 && bare(lines[at - 1]) === "") gone.add(at - 1);
    first ??= at;
    taken.push(passage);
  }
  const left = pointer && !starts.has(pointer) ? pointer + lineEndOf(text) : "";
  return { rest: bom + lines.map((line, at) => (at === first ? left : gone.has(at) ? "" : line)).join(""), taken };
}
