/** Mends what syncing leaves behind: conflict copies beside a note, and git's markers inside one. Every line is kept. */

import { conflictOriginalOf, counted, hashOf, isMergeFile, isMergeScaffold } from "../../base";
import { type ConflictSet, conflictCopiesIn } from "../../brain/copies/conflict-copies";
import { isContained, sayingsOf } from "../../brain/copies/overlap";
import { holdsAnyMarker, isConflicted, isRestructured } from "../../brain/notes/merge-conflicts";
import { bodyOf, isConflictCopy, isEpisode, type Note, writtenBody } from "../../brain/notes/note";
import { asksForPrivacy } from "../../brain/notes/private-mark";
import { codeBlocks, cutShortOf, haveRivalSettings, isSubstantial, isWebPage, sayingOf } from "../../markdown";
import { redact } from "../../model/secrets/redact";
import type { GroupDraft, PartDraft } from "../../review/groups";
import type { Draft, Operation } from "../../review/proposal";
import { choice, noChange } from "../shared/changes";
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
      parts: notesWhere(
        brain,
        (note) =>
          isConflicted(note) && !isRestructured(note) && !(isMergeScaffold(note.path) && isConflictCopy(note, brain)),
      )
        .sort(byPath)
        .map(({ path }) => ({
          targets: [path],
          line: `${path} keeps both sides.`,
          operations: [{ op: "resolve", path }],
        })),
    },
  ],
};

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
  "conflict-scaffolds": {
    kind: "remove",
    titles: ["Remove a file that git mergetool left behind", "Remove # files that git mergetool left behind"],
    reason: "Each is the note as it was before or during a merge. Folding it in would bring back what you took out.",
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
  async find(context): Promise<GroupDraft[]> {
    if (context.health.figures.conflict_copies === 0) return [];
    const sets = conflictCopiesIn(context.brain);
    const merging = mergingOf(
      sets.flatMap(({ copies }) => copies),
      context.brain,
    );
    const questions: Draft[] = [];
    const found = sets.flatMap((set) => {
      const original = context.brain.notes.get(set.original);
      if (!original) return renaming(set, context);
      const pages = set.copies.filter(
        (copy) => isWebPage(copy.written) && !isWebPage(original.written) && !isEpisode(copy),
      );
      const scaffolds = set.copies.filter((copy) => isMergeScaffold(copy.path) && !isContained(copy, original));
      const others = set.copies.filter((copy) => !pages.includes(copy) && !scaffolds.includes(copy));
      const rivals = others.filter((copy) => !isEpisode(copy) && haveRivalSettings(original.written, copy.written));
      const versions = others.filter((copy) => !rivals.includes(copy));
      for (const copy of rivals) questions.push(...whichSettings(original, copy, merging, context));
      return [
        ...pages.map(removal),
        ...scaffolds
          .filter((copy) => !isEpisode(copy))
          .map((copy): Found => ({ ...removal(copy), sort: "conflict-scaffolds" })),
        ...folding(original, versions, merging, context),
      ];
    });
    for (const question of questions) await context.propose({ ...question, reason: await redact(question.reason) });
    return groupsOf(SORTS, found);
  },
};

type Found = PartDraft & { readonly sort: keyof typeof SORTS };

function folding(original: Note, all: readonly Note[], merging: Merging, { shared }: PhaseContext): Found[] {
  const folds = all.flatMap((copy) => {
    // Folded in, its markers would pass for text.
    if (holdsAnyMarker(copy) && !isContained(copy, original)) return [];
    const links = copy.editable && shared.mayCarry(copy, original) && linksFollowing(copy, original, merging);
    const outgrown = outgrownLine(original, copy);
    const fold: Operation = {
      op: "fold",
      path: copy.path,
      to: original.path,
      ...(outgrown && { pointers: [outgrown] }),
    };
    return links ? [{ copy, outgrown, operations: [fold, ...links] }] : [];
  });
  const copies = folds.map(({ copy }) => copy);
  if (copies.length === 0 || !original.editable) return [];

  const names = copies.map(({ path }) => path).join(", ");
  const addsNothing = copies.every((copy) => isContained(copy, original) && lineCount(copy) <= lineCount(original));
  const isMarked = copies.every(({ path }) => conflictOriginalOf(path) ?? isMergeFile(path));

  return [
    {
      sort: !isMarked ? "likely-copies" : addsNothing ? "conflict-copies-contained" : "conflict-copies",
      targets: [original.path, ...copies.map(({ path }) => path)],
      line: `${original.path} ${addsNothing ? "has all the text of" : "gains what it lacks from"} ${names}.`,
      operations: folds.flatMap(({ operations }) => operations),
      losses: [...folds.flatMap(({ outgrown }) => outgrown ?? []), ...halfTypedLines(original, copies)],
    },
  ];
}

/** The copies' last lines that are only the start of a line in an earlier version, and so are not added. */
function halfTypedLines(original: Note, copies: readonly Note[]): string[] {
  return copies.flatMap((copy, at) => {
    const last = writtenBody(copy).trimEnd().split(/\r?\n/).at(-1) ?? "";
    const held = [original, ...copies.slice(0, at)].flatMap((note) => [...sayingsOf(note)]);
    return !held.includes(sayingOf(last)) && cutShortOf(held)(last) ? [last] : [];
  });
}

/** The original's last line, where the copy's last line is that very sentence carried on. An episode keeps both. */
function outgrownLine(original: Note, copy: Note): string | undefined {
  const [own = "", other = ""] = [original, copy].map((note) => writtenBody(note).trimEnd().split(/\r?\n/).at(-1));
  const start = own.replace(/[.!]$/, "");
  const isOnce = original.written.indexOf(own) === original.written.lastIndexOf(own);
  const goesOn = isSubstantial(start) && other.startsWith(`${start} `) && !sayingsOf(copy).has(sayingOf(own));
  return goesOn && isOnce && !isEpisode(original) ? own : undefined;
}

const SETTINGS_SHOWN = 3;

function codeLinesOf(note: Note): string[] {
  const body = bodyOf(note);
  const lines = codeBlocks(body).flatMap((range) => body.slice(...range).split("\n"));
  return lines.map((line) => line.trim()).filter(Boolean);
}

/** Only one block of settings can be in force, so the owner says whether the copy's is worth keeping beside it. */
function whichSettings(original: Note, copy: Note, merging: Merging, context: PhaseContext): Draft[] {
  const [fold] = folding(original, [copy], merging, context);
  if (!fold) return [];
  const { operations, losses = [] } = removal(copy);
  const removing = choice("remove", "Remove the copy", `${original.path} stays as it is.`, [...operations]);
  const own = codeLinesOf(copy).filter((line) => !codeLinesOf(original).includes(line));
  const shown = own.slice(0, SETTINGS_SHOWN).map((line) => `“${line}”`);
  const more = own.length > shown.length ? `, and ${counted(own.length - shown.length, "more line")}` : "";
  const only = own.length > 0 ? ` Only the copy has ${shown.join(", ")}${more}.` : "";
  const kept = "The original gains the copy's lines, with its settings in a comment.";
  return [
    {
      kind: "question",
      about: "rival settings",
      topic: "rival-settings",
      title: `Is the sync-conflict copy of “${original.title}” still needed?`,
      reason: `${copy.path} has other settings than ${original.path}, whose own are the ones in force.${only}`,
      targets: [original.path, copy.path],
      choices: [
        ...(context.brain.edgesTo(copy.path).length === 0 ? [{ ...removing, losses: [...losses] }] : []),
        choice("merge", "Fold it into the original", kept, [...fold.operations]),
        noChange("Leave both as they are"),
      ],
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
