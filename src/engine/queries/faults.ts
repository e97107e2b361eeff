/** What is broken in a note by anyone's standard. Unwritten pages, orphans and flat tasks are counted by `health` instead. */
import type { Snapshot } from "../../brain/brain";
import { isKnowledge, isOpen, isWork, type Note } from "../../brain/notes/note";
import { observationsOf } from "../../brain/sources";
import { parentCycles } from "../../brain/tree";
import type { Fault, Span } from "../types/queries";
import { provenanceOf } from "./provenance";

export function faultsOf(brain: Snapshot): Fault[] {
  const faults: Fault[] = [];
  for (const note of brain.notes.values()) {
    // A template's placeholders are not meant to parse or resolve, and nobody goes back to mend a closed task.
    if (note.type === "template" || (isWork(note) && !isOpen(note))) continue;
    faults.push(...frontmatterFaults(note), ...parentFaults(brain, note), ...quotationFaults(brain, note));
  }
  for (const cycle of parentCycles(brain)) {
    for (const [index, note] of cycle.entries()) {
      const loop = [...cycle.slice(index), ...cycle.slice(0, index + 1)].map(({ title }) => `“${title}”`);
      const message = `Its parents form a loop: ${loop.join(" → ")}.`;
      faults.push({ path: note.path, code: "parent-cycle", message, ...parentLine(note) });
    }
  }
  return faults;
}

function frontmatterFaults(note: Note): Fault[] {
  if (note.frontmatter !== "invalid" || /\{\{|<%/.test(note.text.slice(0, note.bodyStart))) return [];
  const message = `${(note.problems[0] ?? "Its frontmatter cannot be read").replace(/\.$/, "")}.`;
  return [{ path: note.path, code: "invalid-frontmatter", message, ...lineAt(note, 0) }];
}

function parentFaults(brain: Snapshot, note: Note): Fault[] {
  if (!isWork(note) || brain.parentOf(note.path)) return [];
  const edge = brain.edgesFrom(note.path).find(({ reference }) => reference.role === "parent");
  if (!edge || brain.surroundings.leadsSomewhere(edge)) return [];
  const message = `Its parent “${edge.reference.target}” is no note of this brain.`;
  return [{ path: note.path, code: "unresolved-parent", message, ...parentLine(note) }];
}

function quotationFaults(brain: Snapshot, note: Note): Fault[] {
  return (isKnowledge(note) ? observationsOf(note, brain) : [])
    .filter(({ superseded }) => !superseded)
    .map((observation) => provenanceOf(brain, note.path, observation))
    .filter(({ standing }) => standing === "gone")
    .map(({ note: source, start }) => ({
      path: note.path,
      code: "quotation-gone",
      message: `This claim's quotation is no longer in ${source?.path}.`,
      ...lineAt(note, start),
    }));
}

function parentLine(note: Note): Span {
  const key = note.references.find(({ role }) => role === "parent")?.key;
  const at = key === undefined ? -1 : note.text.slice(0, note.bodyStart).toLowerCase().indexOf(`\n${key}:`);
  return lineAt(note, at + 1);
}

function lineAt({ text }: Note, start: number): Span {
  return { start, end: start + text.slice(start).search(/[\r\n]|$/) };
}
