/** Merges the pages that exist twice. They are grouped by how much there is to read before accepting. */

import { counted } from "../../base";
import { isContained, sayingsOf } from "../../brain/copies/overlap";
import { isRedirect, joinable, joinOfPages, pointsTo, samePagesIn } from "../../brain/copies/same-pages";
import type { Note } from "../../brain/notes/note";
import type { GroupDraft, PartDraft } from "../../review/groups";
import { canEdit } from "../shared/changes";
import { identicalNotes, isStanding } from "../shared/notes";
import type { PhaseContext } from "../shared/phase";
import { mergingOf } from "./following-links";
import { groupsOf, type Mender, type Sorts } from "./mender";
import { noteMergeDraft, survivorFirst } from "./merge-notes";
import { bestMerge, mergePart, type PageMerge } from "./page-merge";

const SORTS = {
  "same-pages-contained": {
    kind: "merge",
    titles: ["Merge a page that exists twice with the same text", "Merge # pages that exist twice with the same text"],
    reason: "One of the notes has every line of the other. One stays, and links lead to it.",
  },
  "same-pages-empty": {
    kind: "merge",
    titles: ["Merge a page with its empty second spelling", "Merge # pages with their empty second spellings"],
    reason: "The names differ only in spelling, and one note is empty or only points to the other. Links follow.",
  },
  "same-pages": {
    kind: "merge",
    titles: [
      "Merge two spellings of a page, keeping the text of both",
      "Merge the spellings of # pages, keeping the text of each",
    ],
    reason:
      "The names differ only in case, punctuation or accents, and each note has text of its own. One gains the other's lines, and links lead to it. Drop any pair that is about two different things.",
    most: 30,
  },
  "same-pages-overlapping": {
    kind: "merge",
    titles: ["Merge two spellings of a page whose texts overlap", "Merge the spellings of # pages whose texts overlap"],
    reason:
      "The names differ only in case, punctuation or accents, and the two texts cover some of the same ground. One gains the other's lines, so a thing may be said twice until you shorten it, now or later. Drop any pair that is about two different things.",
    most: 30,
  },
} satisfies Sorts;

const NAMED = 3;

export const samePages: Mender = {
  looksFor: "pages that exist twice",
  find(context): GroupDraft[] {
    const { brain, health } = context;
    if (health.figures.duplicates === 0) return [];
    const sets = samePagesIn(brain).map((notes) => mergeable(notes, context));
    const merging = mergingOf(sets.flat(), brain);
    const pages = sets.filter((notes) => !notes.every(isStanding));
    const found = pages.map((notes) => bestMerge(joinable(notes, brain), merging));
    const merges = found.flatMap((merge) => merge ?? []);
    const left = pages.filter((notes, at) => !found[at] && notes.length > 1 && !isRedirect(notes, brain));
    const named = left.flatMap((notes) => context.shared.only(notes).slice(0, 1)).slice(0, NAMED);
    if (named.length > 0)
      context.remark(
        `Left ${counted(left.length, "page")} in two, such as ${named.map(({ path }) => path).join(", ")}: their lines would be tangled in one note, or a merge would spoil a link, such as one in a daily note. Move the text to one, and leave a link in the other.`,
      );

    for (const { survivor, losers } of merges) for (const { path } of losers) merging.heirs.set(path, survivor.path);
    return groupsOf(SORTS, [
      ...merges.map((merge) => ({ ...mergePart(merge, merging), sort: sortOf(merge, context) })),
      ...sets.flatMap((notes) => (notes.every(isStanding) ? knowledgeMerge(notes, context) : [])),
    ]);
  },
};

/** Those that can be edited, and are as private as the first. */
function mergeable(notes: readonly Note[], { shared, brain }: PhaseContext): Note[] {
  const free = notes.filter((note) => canEdit(note) && note.path !== brain.layout.startup?.path);
  return free.filter((note) => free[0] && shared.mayCarry(note, free[0]) && shared.mayCarry(free[0], note));
}

function sortOf({ survivor, losers }: PageMerge, { brain }: PhaseContext): keyof typeof SORTS {
  const notes = [survivor, ...losers];
  const written = notes.filter(
    (note) => sayingsOf(note).size > 0 && !notes.some((other) => pointsTo(note, other, brain)),
  );
  if (written.length < 2) return "same-pages-empty";
  if (written.some((whole) => written.every((part) => isContained(part, whole)))) return "same-pages-contained";
  const isClean = written.every((a, at) => written.slice(at + 1).every((b) => joinOfPages(a, b, brain) === "clean"));
  return isClean ? "same-pages" : "same-pages-overlapping";
}

/** Knowledge has grades and index lines that a merge must keep true. Its identical notes are merged by `prune`. */
function knowledgeMerge([a, b]: readonly Note[], context: PhaseContext): (PartDraft & { sort: string })[] {
  if (!a || !b || identicalNotes([a, b]).length > 0) return [];
  const [survivor, loser] = survivorFirst(a, b, context.brain);
  const { targets, reason, operations, losses } = noteMergeDraft(survivor, loser, "", context.brain);
  return [{ sort: sortOf({ survivor, losers: [loser] }, context), targets, line: reason.trim(), operations, losses }];
}
