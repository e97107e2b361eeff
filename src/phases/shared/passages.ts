/** The entries of a store that keeps all its knowledge in one file. */

import type { Note } from "../../brain/notes/note";
import type { Entry, EntryFile } from "../../brain/notes/store";
import { comparable } from "../../markdown/quotation";
import type { Evidence } from "../../review/claims/claim";
import { evidenceOf, type Operation } from "../../review/proposal";
import type { PhaseContext } from "./phase";

export interface Ledger {
  readonly file: EntryFile;
  readonly note: Note;
  readonly entries: readonly Entry[];
}

export function entriesIn({ brain }: Pick<PhaseContext, "brain">): Ledger | undefined {
  const file = brain.layout.store?.entries;
  const note = file && brain.notes.get(file.path);
  return note && { file, note, entries: file.read(note.text) };
}

/** What an entry asserts, without its sources and explanations. */
export function assertionOf({ summary, body }: Entry): string {
  const [opening = ""] = body.split(/\*\*(?:Why|How to apply|Superseded):\*\*|^Source: /m, 1);
  const fact = opening.replace(/(?<![\s|])[\s|]+$/, "");
  return comparable(fact).includes(comparable(summary).replace(/…$/, ""))
    ? fact
    : [summary, fact].filter(Boolean).join(" — ");
}

/** The first line of its body as the file spells it, else its summary. */
export function entryQuotation(entry: Entry, { path, bodyStart }: Pick<Note, "path" | "bodyStart">): Evidence {
  const line = /\n---\s*\n(?:\s*<!--.*-->)*\s*(\S.*)/.exec(entry.text)?.[1]?.trim();
  const quote = line || entry.summary || entry.text;
  const start = entry.start + Math.max(0, entry.text.lastIndexOf(quote)) - bodyStart;
  return { source: path, origin: "note", quote, start, date: entry.date };
}

/** Gives a test of whether a pending proposal or question moves, marks or rests on a passage of a file. */
export function busyIn(path: string, { queue }: Pick<PhaseContext, "queue">): (passage: string) => boolean {
  const changes = [...queue.pending.values()].flatMap((proposal) => [proposal, ...proposal.choices]);
  const named = (operation: Operation): readonly string[] => {
    if (operation.path !== path) return [];
    if (operation.op === "transfer") return operation.passages;
    return operation.op === "replace" ? [operation.find] : operation.op === "supersede" ? [operation.text] : [];
  };
  const texts = changes
    .flatMap((change) => [
      ...change.operations.flatMap(named),
      ...evidenceOf(change).flatMap(({ source, quote }) => (source === path ? [quote] : [])),
    ])
    .map(comparable);
  const whole = new Set(texts);
  return (passage: string): boolean => {
    const words = comparable(passage);
    return whole.has(words) || texts.some((text) => words.includes(text));
  };
}

/** The passages of a file that pending proposals move out of it. */
export function leaving(path: string, { queue }: Pick<PhaseContext, "queue">): Set<string> {
  return new Set(
    [...queue.pending.values()].flatMap(({ operations }) =>
      operations.flatMap((each) => (each.op === "transfer" && each.path === path ? each.passages : [])),
    ),
  );
}

export function archiving({ file }: Ledger, entries: readonly Entry[]): Operation {
  const passages = entries.map(({ text }) => text);
  return {
    op: "transfer",
    path: file.path,
    to: file.archive,
    passages,
    gap: "\n\n",
    opening: "# Archived knowledge\n",
  };
}
