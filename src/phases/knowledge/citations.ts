/** Citations follow a source that has been renamed or moved. */

import { posix } from "node:path";
import { counted, folderOf } from "../../base";
import type { Edge } from "../../brain/brain";
import type { Note } from "../../brain/notes/note";
import { citationsIn, holdsClaims } from "../../brain/sources";
import { listOf, referenceIn } from "../../markdown";
import { respelled } from "../../review/following";
import type { Operation } from "../../review/proposal";
import { canEdit, set } from "../shared/changes";
import { countQueued } from "../shared/pending";
import { IDLE, type PhaseContext, type Step } from "../shared/phase";

/** Proposes, for each knowledge note, that its citations name their sources where those are now. */
export async function followCitations(context: PhaseContext): Promise<Step> {
  const { brain, moves, queue } = context;
  const queued = countQueued(context);
  for (const note of moves.isEmpty ? [] : brain.notes.values()) {
    if (!holdsClaims(note) || !canEdit(note) || queue.holds(note.path)) continue;
    const stale = citationsIn(note, brain).flatMap((edge) => {
      const source = moves.meantBy(edge.reference, note.path);
      return source && isAstray(edge, source) ? [{ edge, source }] : [];
    });
    const sources = [...new Set(stale.map(({ source }) => source.path))];
    if (sources.length === 0) continue;
    await context.propose({
      kind: "link",
      about: "citations",
      title: `Update the citations of “${note.title}”`,
      reason: `They lead to old paths of ${counted(sources.length, "note")}, now at ${sources.join(", ")}.`,
      targets: [note.path, ...sources],
      operations: stale.flatMap(({ edge, source }) => mending(edge, note, source, context)),
    });
  }
  return queued() > 0
    ? { summary: `Proposed that the citations of ${counted(queued(), "note")} follow a move.` }
    : IDLE;
}

/** A Markdown link that finds its note only by the file's name is broken in every other tool. */
function isAstray({ from, to, reference: { isPath, target } }: Edge, source: Note): boolean {
  if (to === undefined) return true;
  return to === source.path && isPath && ![posix.join(folderOf(from), target), posix.join(".", target)].includes(to);
}

function mending({ reference }: Edge, note: Note, source: Note, { brain }: PhaseContext): Operation[] {
  const { key, target } = reference;
  const { path } = note;
  if (key === undefined) return [{ op: "relink", path, from: source.path, to: source.path, written: target }];
  const held = note.fields[key];
  const old = listOf(held).filter(
    (value) => referenceIn(value, "field", key, brain.layout.labelFirst).target === target,
  );
  const add = old.map((value) => respelled(value, source, path, brain));
  if (add[0] === undefined) return [];
  return [Array.isArray(held) ? { op: "list", path, key, add, remove: old } : set(note, key, add[0])];
}
