/** Mends what syncing leaves behind: conflict copies beside a note, and git's markers inside one. Every line is kept. */

import { conflictOriginalOf, hashOf } from "../../base";
import { type ConflictSet, conflictCopiesIn } from "../../brain/copies/conflict-copies";
import { isContained } from "../../brain/copies/overlap";
import { isConflicted } from "../../brain/notes/merge-conflicts";
import { isEpisode, type Note, writtenBody } from "../../brain/notes/note";
import { asksForPrivacy } from "../../brain/notes/private-mark";
import { isHeading, isWebPage, sayingOf, sidesOf } from "../../markdown";
import type { GroupDraft, PartDraft } from "../../review/groups";
import type { Operation } from "../../review/proposal";
import { byPath, notesWhere } from "../shared/notes";
import type { PhaseContext } from "../shared/phase";
import { linksFollowing, type Merging, mergingOf } from "./following-links";
import { groupsOf, type Mender, type Sorts } from "./mender";

export const conflictMarkers: Mender = {
  looksFor: "merge-conflict markers",
  find: ({ brain }): GroupDraft[] => [
    {
      sort: "conflict-markers",
      kind: "repair",
      titles: [
        "Resolve a merge conflict by keeping both sides",
        "Resolve the merge conflicts in # notes by keeping both sides",
      ],
      reason: "Git could not merge two edits, and left its markers. They go, and every line of both sides stays, once.",
      parts: notesWhere(brain, (note) => isConflicted(note) && !isRestructured(note))

        .sort(byPath)
        .map(({ path }) => ({
          targets: [path],
          line: `${path} keeps both sides.`,
          operations: [{ op: "resolve", path }],
        })),
    },
  ],
};

/** Whether the sides have other headings, or have them in another order. United, their lines could end under the wrong one. */
function isRestructured({ written }: Note): boolean {
  const [ours = [], theirs = []] = (sidesOf(written) ?? []).map((side) =>
    side.split("\n").filter(isHeading).map(sayingOf),
  );
  const sharedBy = (own: string[], other: string[]): string[] => own.filter((each) => other.includes(each));
  const [first, second] = [sharedBy(ours, theirs), sharedBy(theirs, ours)];
  return first.join("\n") !== second.join("\n") || (first.length < ours.length && second.length < theirs.length);
}

const SORTS = {
  "conflict-copies-contained": {
    kind: "merge",
    titles: [
      "Remove a sync-conflict copy that adds no text",
      "Remove the sync-conflict copies of # notes, which add no text",
    ],
    reason: "A sync tool kept a second version. The original has every line of its text already.",
  },
  "conflict-copies": {
    kind: "merge",
    titles: [
      "Fold a sync-conflict copy into its original",
      "Fold the sync-conflict copies of # notes into their originals",
    ],
    reason:
      "A sync tool kept a second version. The original gains the lines that only the copy has, and the copy goes.",
  },
  "web-page-copies": {
    kind: "remove",
    titles: [
      "Remove a sync-conflict copy that is only a web page",
      "Remove # sync-conflict copies that are only web pages",
    ],
    reason: "A sync tool saved a server's reply, such as an error page, as if it were a version of the note.",
  },
  "likely-copies": {
    kind: "merge",
    titles: ["Fold a likely copy into its original", "Fold the likely copies of # notes into their originals"],
    reason:
      "Its name and its text are those of a second version, such as iCloud or a file manager leaves. The original gains the lines that only the copy has. Drop any that you made on purpose.",
  },
  "conflict-copies-alone": {
    kind: "repair",
    titles: ["Give a sync-conflict copy its original's name", "Give # sync-conflict copies their originals' names"],
    reason: "The original is gone, so the copy is the only version. Links to the original's name find it again.",
  },
} satisfies Sorts;

export const conflictCopies: Mender = {
  looksFor: "sync-conflict copies",
  find(context): GroupDraft[] {
    if (context.health.figures.conflict_copies === 0) return [];
    const sets = conflictCopiesIn(context.brain);
    const merging = mergingOf(
      sets.flatMap(({ copies }) => copies),
      context.brain,
    );
    const found = sets.flatMap((set) => {
      const original = context.brain.notes.get(set.original);
      if (!original) return renaming(set, context);
      const pages = set.copies.filter(
        (copy) => isWebPage(copy.written) && !isWebPage(original.written) && !isEpisode(copy),
      );
      const versions = set.copies.filter((copy) => !pages.includes(copy));
      return [...pages.map(removal), ...folding(original, versions, merging, context)];
    });
    return groupsOf(SORTS, found);
  },
};

type Found = PartDraft & { readonly sort: keyof typeof SORTS };

function folding(original: Note, all: readonly Note[], merging: Merging, { shared }: PhaseContext): Found[] {
  const folds = all.flatMap((copy) => {
    const links = copy.editable && shared.mayCarry(copy, original) && linksFollowing(copy, original, merging);
    const fold: Operation = { op: "fold", path: copy.path, to: original.path };
    return links ? [{ copy, operations: [fold, ...links] }] : [];
  });
  const copies = folds.map(({ copy }) => copy);
  if (copies.length === 0 || !original.editable) return [];

  const names = copies.map(({ path }) => path).join(", ");
  const addsNothing = copies.every((copy) => isContained(copy, original) && lineCount(copy) <= lineCount(original));
  const isMarked = copies.every(({ path }) => conflictOriginalOf(path));

  return [
    {
      sort: !isMarked ? "likely-copies" : addsNothing ? "conflict-copies-contained" : "conflict-copies",
      targets: [original.path, ...copies.map(({ path }) => path)],
      line: `${original.path} ${addsNothing ? "has all the text of" : "gains what it lacks from"} ${names}.`,
      operations: folds.flatMap(({ operations }) => operations),
    },
  ];
}

function removal({ path, written }: Note): Found {
  return {
    sort: "web-page-copies",
    targets: [path],
    line: `${path} goes, and the original stays as it is.`,
    operations: [{ op: "delete", path, hash: hashOf(written) }],
    losses: written.split(/\r?\n/).filter((line) => line.trim()),
  };
}

function lineCount(note: Note): number {
  return writtenBody(note).split("\n").filter(sayingOf).length;
}

/** The last copy takes the original's place, and any others are folded into it. A link to a copy keeps it where it is. */
function renaming({ original, copies }: ConflictSet, { brain, shared }: PhaseContext): Found[] {
  const [last, ...others] = copies.toReversed();
  const isFree = (copy: Note): boolean =>
    copy.editable && shared.mayWrite(copy.path, original, last !== undefined && asksForPrivacy(last));
  if (!last || !copies.every(isFree)) return [];
  const referrers = (copy: Note): string[] => [...new Set(brain.edgesTo(copy.path).map(({ from }) => from))];
  const relinks = copies.flatMap((copy) =>
    referrers(copy).flatMap((path): Operation[] =>
      brain.edgesFrom(path).some(({ to, reference }) => to === copy.path && reference.isPath)
        ? [{ op: "relink", path, from: copy.path, to: original }]
        : [],
    ),
  );
  return [
    {
      sort: "conflict-copies-alone",
      targets: [last, ...others].map(({ path }) => path),
      line: `${copies.map(({ path }) => path).join(" and ")} ${others.length > 0 ? "become" : "becomes"} ${original}.`,
      operations: [
        { op: "move", path: last.path, to: original },
        ...others.map(({ path }): Operation => ({ op: "fold", path, to: original })),
        ...relinks,
      ],
    },
  ];
}
