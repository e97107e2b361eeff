/** Gives a new id to each note that repeats another's, in the tools that need their ids to differ. */

import { bestFirst, counted, fold } from "../../base";
import type { Edge, Snapshot } from "../../brain/brain";
import { isOnRecord, sharedIdsIn } from "../../brain/duplicate-ids";
import { bodyHash, isEpisode, type Note } from "../../brain/notes/note";
import { holdsClaims } from "../../brain/sources";
import type { GroupDraft, PartDraft } from "../../review/groups";
import type { Operation } from "../../review/proposal";
import { canEdit, renaming, set } from "../shared/changes";
import { identicalNotes, notesWhere } from "../shared/notes";
import type { Mender } from "./mender";

export const duplicateIds: Mender = {
  looksFor: "duplicate ids",
  find({ brain, queue, health }): GroupDraft[] {
    if (health.findings.duplicate_ids.length === 0) return [];
    const given: string[] = [];
    const parts = sharedIdsIn(brain).flatMap((notes) =>
      renumbering(
        notes.filter(({ path }) => !queue.holds(path)),
        given,
        brain,
      ),
    );
    return [
      {
        sort: "duplicate-ids",
        kind: "repair",
        titles: ["Give a note an id of its own", "Give # notes ids of their own"],
        reason:
          "Where two notes have one id, the tool finds only one of them, and a reference can reach the wrong one.",
        parts,
      },
    ];
  },
};

/** `given` collects the new ids, so that none is given twice. */
function renumbering(notes: readonly Note[], given: string[], brain: Snapshot): PartDraft[] {
  const { ids } = brain.layout;
  const isTheId = (name: string): boolean =>
    notes.some(({ id = "" }) => fold(id) === fold(brain.layout.respell(name) ?? name));
  const references = notes
    .flatMap(({ path }) => brain.edgesTo(path))
    .filter(({ reference: { key, target } }) => key !== undefined && isTheId(target))
    .map((edge) => ({ edge, meant: meantBy(edge, notes, brain) }));
  const ranked = notes.toSorted((a, b) => ids.precedence(a, b));
  const meaning = (note: Note): number => references.filter(({ meant }) => meant === note).length;
  const [keeper, ...others] = bestFirst(bestFirst(ranked, meaning), (note) => Number(isOnRecord(note)));
  if (!keeper) return [];
  // A copy of a note wants merging, and not a second id.
  const isCopy = (note: Note): boolean =>
    bodyHash(note) === bodyHash(keeper) && (note.title === keeper.title || identicalNotes([note, keeper]).length > 0);
  return others
    .filter((note) => canEdit(note) && !isCopy(note) && !isOnRecord(note))
    .map((note) => {
      const taken = [...brain.notes.values()].flatMap(({ identifiers }) => identifiers);
      const { id, path } = ids.fresh(note, [...taken, ...given]);
      given.push(id);
      const following = references
        .filter(({ meant }) => meant === note)
        .flatMap(({ edge }) => renaming(edge, id, brain));
      const unclear = references.filter(({ meant }) => !meant).length;
      const stay = unclear > 0 ? `, and ${counted(unclear, "reference")} that could mean either` : "";
      return {
        targets: [note.path, keeper.path],
        about: note.id,
        line: `${note.path} becomes ${id}. ${keeper.path} keeps ${keeper.id}${stay}.`,
        operations: [
          set(note, "id", id),
          ...following,
          ...renamedInProse(note, id, brain),
          ...moving(note, path, brain),
        ],
      };
    });
}

/** A reference plainly means the one note, other than its own, that existed when it can last have been written. */
function meantBy({ from }: Edge, notes: readonly Note[], brain: Snapshot): Note | undefined {
  const referrer = brain.notes.get(from) as Note;
  const written = brain.modified(referrer);
  const isLater = (note: Note): boolean => written !== undefined && (brain.created(note) ?? "") > written;
  const possible = notes.filter((note) => note !== referrer && !isLater(note));
  return possible.length === 1 ? possible[0] : undefined;
}

/** A line that gives the id together with the note's title, as an epic's list of tasks does, plainly means that note. */
function renamedInProse({ id: old = "", title }: Note, id: string, brain: Snapshot): Operation[] {
  const naming = [": ", " - ", " "].map((between) => old + between + title);
  return notesWhere(brain, (each) => !isEpisode(each) && canEdit(each) && !holdsClaims(each)).flatMap((each) =>
    naming.flatMap((find): Operation[] => {
      const [before = "", after, more] = each.written.split(find);
      // Beside these, the words are part of a path or of a longer id.
      const isPlain = after !== undefined && more === undefined && !/[\w/[(<-]$/.test(before) && !/^\.md\b/.test(after);
      return isPlain ? [{ op: "replace", path: each.path, find, text: id + find.slice(old.length) }] : [];
    }),
  );
}

function moving({ path }: Note, to: string, brain: Snapshot): Operation[] {
  if (to === path) return [];
  const linking = brain
    .edgesTo(path)
    .filter(({ from, reference }) => reference.key === undefined && !isEpisode(brain.notes.get(from) as Note))
    .map(({ from }) => from);
  return [
    { op: "move", path, to },
    ...[...new Set(linking)].map((each): Operation => ({ op: "relink", path: each, from: path, to })),
  ];
}
