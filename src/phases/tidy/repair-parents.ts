/** Mends the parents and dependencies that open tasks name by an id which their tool no longer finds. */

import { fold, groupBy, once } from "../../base";
import type { Edge, Snapshot } from "../../brain/brain";
import { isConflictCopy, isOpen, isWork, type Note } from "../../brain/notes/note";
import { documentOf } from "../../brain/text-indexes";
import { ancestorsOf } from "../../brain/tree";
import type { GroupDraft, PartDraft } from "../../review/groups";
import { canEdit, renaming } from "../shared/changes";
import { notesWhere } from "../shared/notes";
import type { PhaseContext } from "../shared/phase";
import type { Mender } from "./mender";

/** How alike two tasks must be for one to be what the other's outdated id meant, where no dates tell. */
const SAME_SUBJECT = 0.2;

export const outdatedIds: Mender = {
  looksFor: "parents that do not resolve",
  find(context): GroupDraft[] {
    const { brain } = context;
    const bySpelling = once(() =>
      groupBy(
        notesWhere(brain, (note) => note.id !== undefined && !isConflictCopy(note, brain)),
        ({ id = "" }) => spellingOf(id),
      ),
    );
    const parts: PartDraft[] = [];
    for (const note of brain.notes.values()) {
      // Nobody goes back to a closed task, and its tool no longer shows it under its parent.
      if (!isWork(note) || !isOpen(note)) continue;
      for (const edge of brain.edgesFrom(note.path)) {
        const { role, target } = edge.reference;
        if ((role !== "parent" && role !== "dependency") || (edge.to && edge.match !== "respelled")) continue;
        const spelled = bySpelling().get(spellingOf(brain.layout.respell(target) ?? target)) ?? [];
        const holders = spelled.filter((each) => !isWork(each) || brain.layout.ids.realmOf(each) !== undefined);
        const meant = holders.length === 1 ? holders[0] : context.moves.meantBy(edge.reference, note.path);
        if (!meant || !canEdit(note) || isConflictCopy(note, brain) || !isPlain(edge, note, meant, context)) continue;
        parts.push(partOf(edge, meant, brain));
      }
    }
    return [
      {
        sort: "outdated-ids",
        kind: "repair",
        titles: ["Mend a task's outdated reference", "Mend # outdated references between tasks"],
        reason:
          "Each open task names its parent or a dependency in a way that finds nothing, such as by a former prefix.",
        parts,
      },
    ];
  },
};

/** An id whatever its case, its separators and the zeros before its number. A hash needs no prefix to tell it. */
function spellingOf(id: string): string {
  return (
    /(?<=^[a-z][a-z\d]*[-_])(?!\d+$)[\da-f]{8}$/.exec(fold(id))?.[0] ??
    fold(id).replace(/(?<=\p{L})[-_ ]*0*(?=\d)|[-_ ]+(?=\p{L})/gu, "")
  );
}

function isPlain({ to, reference }: Edge, task: Note, meant: Note, context: PhaseContext): boolean {
  const { brain, shared, queue } = context;
  if (meant === task || queue.holds(meant.path) || (shared.has(task) && !shared.has(meant))) return false;
  if (reference.role === "parent" && ancestorsOf(brain, meant.path).includes(task)) return false;
  if (to === undefined) return true;
  // The tool itself reads a bare number, or one with leading zeros, as the id.
  const prefixOf = (id = ""): string => fold(id).replace(/[-\d.]+$/, "");
  if (["", prefixOf(meant.id)].includes(prefixOf(reference.target))) return false;
  // The number may have been given again since the reference can last have been written.
  const [made, written] = [brain.created(meant), task.modified ?? brain.created(task)];
  if (made && written && made <= written) return true;
  const [alike] = context.index("work").similar(documentOf(task), 1, (path) => path === meant.path);
  return (alike?.score ?? 0) >= SAME_SUBJECT;
}

function partOf(edge: Edge, meant: Note, brain: Snapshot): PartDraft {
  const { from, reference } = edge;
  const name = brain.layout.reference(meant, from, brain);
  return {
    targets: [from, meant.path],
    about: `${reference.key} ${reference.target}`,
    line: `${from}: its ${reference.role} “${reference.target}” is now ${name}, “${meant.title}”`,
    operations: renaming(edge, name, brain),
  };
}
