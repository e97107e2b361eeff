/** Offers to share again what is kept private for another note's sake: for a source that went unseen, or for one line. */

import { counted } from "../../base";
import type { Note } from "../../brain/notes/note";
import { sourceNote } from "../../brain/sources";
import { isListItem, leadInsOf, listOf, type Range, withoutBullet } from "../../markdown";
import type { GroupDraft, PartDraft } from "../../review/groups";
import { withoutPassages } from "../../review/operations/transfer";
import { containedIn } from "../../search";
import { unusedPlace } from "../knowledge/topics";
import { notesWhere } from "../shared/notes";
import type { PhaseContext } from "../shared/phase";
import type { Mender } from "./mender";

export const doubtedNotes: Mender = {
  looksFor: "knowledge whose source was deleted unseen",
  find: ({ brain, shared }): GroupDraft[] => [
    {
      sort: "doubted-notes",
      kind: "repair",
      titles: ["Share a note again whose source was deleted", "Share # notes again whose sources were deleted"],
      reason:
        "Nothing shows whether the source was private when it went, so what came of it is kept from models and agents. Accept only if it was not private.",
      parts: notesWhere(brain, (note) => shared.isInDoubt(note)).map(({ path, fields }) => ({
        targets: [path],
        line: `${path} is shared again.`,
        operations: [{ op: "set", path, key: "private", value: false, was: listOf(fields.private) }],
      })),
    },
  ],
};

export const mixedPages: Mender = {
  looksFor: "pages with a line from a private source",
  find: (context): GroupDraft[] => [
    {
      sort: "mixed-pages",
      kind: "repair",
      titles: [
        "Move a page's private lines to a note of their own",
        "Move # pages' private lines to notes of their own",
      ],
      reason: "A line cites a source that is private, so its whole page is kept from models and agents until it moves.",
      parts: [...context.brain.notes.values()].flatMap((note) => separation(note, context) ?? []),
    },
  ],
};

/** The page is the owner's, so it is the private items that move, with the items that only lead in to them. */
function separation(note: Note, context: PhaseContext): PartDraft | undefined {
  const { brain, shared, today } = context;
  const { path, written } = note;
  const items = shared.privateItemsOf(note);
  if (items.length === 0 || shared.isInDoubt(note)) return undefined;
  const ranges = items.map(({ start, end }): Range => [start, end]);
  const passages = [...leadInsOf(written, ranges), ...ranges]
    .sort(([a], [b]) => a - b)
    .map((range) => written.slice(...range).replace(/\r?\n$/, ""));

  // A lead-in that has other items too would stay behind, and be shared.
  const isQuoted = containedIn(items.flatMap(({ source }) => sourceNote(brain, source, path)?.written ?? []));
  const rest = withoutPassages(written, { passages, gap: "\n" }).rest.split("\n");
  if (rest.some((line) => isListItem(line.trim()) && isQuoted(withoutBullet(line.trim())))) return undefined;

  const title = `Private lines of ${note.title}`;
  const place = unusedPlace(title, "more", title, context);
  const opening = brain.layout.blankNote({ ...place, type: "knowledge", date: today });
  return {
    targets: [path],
    line: `Move ${counted(items.length, "line")} from ${path} to ${place.path}, which is private.`,
    operations: [
      { op: "transfer", path, to: place.path, passages, gap: "\n", opening, rebase: true },
      { op: "set", path: place.path, key: "private", value: true, was: [] },
    ],
  };
}
