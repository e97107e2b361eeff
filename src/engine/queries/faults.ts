/** What is broken in a note by anyone's standard. Unwritten pages, orphans and flat tasks are counted by `health` instead. */

import { Refusal } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { isKnowledge, isOpen, isWork, type Note } from "../../brain/notes/note";
import type { PlacedObservation } from "../../brain/notes/observation";
import { observationsOf } from "../../brain/sources";
import { parentCycles } from "../../brain/tree";
import { canEdit, parentKey, set } from "../../phases/shared/changes";
import { frontmatterRepair } from "../../phases/tidy/repair-frontmatter";
import type { Draft } from "../../review/proposal";
import { noteAt, type OpenBrain } from "../open/open-brain";
import { request } from "../queue/enqueue";
import { parentsFor, reparent } from "../queue/moving";
import type { QueueItem } from "../types/engine";
import type { Fault, Fix, Provenance, Span } from "../types/queries";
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
  return [{ path: note.path, code: "invalid-frontmatter", message, ...lineAt(note, note.damagedAt ?? 0) }];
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
    .flatMap((observation) => lostPassage(brain, note, observation) ?? [])
    .map(({ note: source, start }) => ({
      path: note.path,
      code: "quotation-gone",
      message: `This claim's quotation is no longer in ${source?.path}.`,
      ...lineAt(note, start),
    }));
}

/** The first of a claim's passages that its source no longer holds. */
function lostPassage(brain: Snapshot, { path }: Note, observation: PlacedObservation): Provenance | undefined {
  const main = provenanceOf(brain, path, observation);
  return [main, ...(main.also ?? [])].find(({ standing }) => standing === "gone");
}

function parentLine(note: Note): Span {
  const key = note.references.find(({ role }) => role === "parent")?.key;
  const at = key === undefined ? -1 : note.text.slice(0, note.bodyStart).toLowerCase().indexOf(`\n${key}:`);
  return lineAt(note, at + 1);
}

function lineAt({ text }: Note, start: number): Span {
  return { start, end: start + text.slice(start).search(/[\r\n]|$/) };
}

const PARENTS_OFFERED = 3;

/** Quick fixes. Each becomes a proposal, reviewed like any other. */
export function fixesFor(open: OpenBrain, { path, code, start }: Fault): { title: string; fix: Fix }[] {
  const note = open.brain.notes.get(path);
  if (!note?.editable) return [];
  if (code === "quotation-gone")
    return [{ title: "Propose marking this claim as superseded", fix: { action: "supersede", path, start } }];
  if (code === "invalid-frontmatter")
    return frontmatterRepair(note) === undefined
      ? []
      : [{ title: "Propose mending the frontmatter", fix: { action: "quote-values", path } }];
  if (!canEdit(note)) return [];
  const moves = parentsFor(open, path)
    .slice(0, PARENTS_OFFERED)
    .map((parent) => ({
      title: `Propose moving it under “${parent.title}”`,
      fix: { action: "reparent" as const, path, parent: parent.path },
    }));
  return [...moves, { title: "Propose removing its parent", fix: { action: "unparent", path } }];
}

export function fix(open: OpenBrain, wanted: Fix): Promise<QueueItem> {
  if (wanted.action === "reparent") return reparent(open, wanted.path, wanted.parent);
  const note = noteAt(open, wanted.path);
  if (wanted.action === "supersede") return request(open, () => supersession(open, note, wanted.start));
  return request(open, () => (wanted.action === "unparent" ? unparenting(open, note) : quoting(note)));
}

function unparenting(open: OpenBrain, note: Note): Draft {
  return {
    kind: "reparent",
    title: `Remove the parent of “${note.title}”`,
    reason: "Its parent is missing, or leads back to it.",
    targets: [note.path],
    operations: [set(note, parentKey(note, open.brain), null)],
  };
}

function quoting(note: Note): Draft {
  const repair = frontmatterRepair(note);
  if (!repair) throw new Refusal(`The frontmatter of ${note.path} has no one plain reading.`);
  return {
    kind: "repair",
    title: `Mend the frontmatter of “${note.title}”`,
    reason: `${repair.line}.`,
    targets: [note.path],
    about: "frontmatter",
    operations: [...repair.operations],
  };
}

function supersession(open: OpenBrain, note: Note, start: number): Draft {
  const observation = open.layout.observations.read(note.text).find((each) => each.start === start);
  const cited = observation && lostPassage(open.brain, note, observation);
  if (!observation || !cited) throw new Refusal(`${note.path} has changed at that claim.`);
  const { text, quote } = observation;
  return {
    kind: "supersede",
    title: `Mark a claim of “${note.title}” as superseded`,
    reason: `Its quotation is no longer in ${cited.note?.path}.`,
    targets: [note.path],
    about: quote,
    operations: [{ op: "supersede", path: note.path, text, quote, why: "its source no longer says this" }],
  };
}
