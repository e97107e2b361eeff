/** Tells which of the faults that `tidy` looks after are all beyond it, so that health sends nobody to it in vain. */

import { fenceRepair, repairedFrontmatter, sidesOf } from "../../markdown";
import type { Snapshot } from "../brain";
import { joinable } from "../copies/same-pages";
import { unneededNotes } from "../empty-notes";
import { belongsToProgram } from "../generated";
import { astrayLinks } from "../links/astray";
import { Moves } from "../moves";
import { isRestructured } from "../notes/merge-conflicts";
import type { Note } from "../notes/note";
import type { Health, HealthFinding, Metric } from "./metrics";

type Offer = (notes: readonly Note[], brain: Snapshot, faults: readonly HealthFinding[]) => boolean;

/** Whether `tidy` has something to offer for any of the notes that a metric has found. */
const OFFERS: Partial<Record<Metric, Offer>> = {
  conflict_markers: (notes) => notes.some((note) => sidesOf(note.written) && !isRestructured(note)),
  unreadable_notes: (notes, brain) =>
    notes.some(
      (note) =>
        note.editable &&
        !keepsItsHeader(note, brain) &&
        (fenceRepair(note.written) ?? repairedFrontmatter(note.written)),
    ),
  duplicates: (_, brain, faults) =>
    faults.some(({ path, twin = "" }) => joinable(notesAt([path, twin], brain), brain).length > 0),
  empty_notes: (notes, brain) => unneededNotes(notes, brain).length > 0,
  missing_parents: (notes) => notes.some(({ outside }) => outside === undefined),
  dead_links: (notes, brain) => astrayLinks(brain, new Moves(brain), notes).length > 0,
};

/** Whether frontmatter is meant as it is, though YAML cannot read it. Logseq finds no link or tag between quotes. */
export function keepsItsHeader(note: Note, { layout }: Snapshot): boolean {
  const holdsLinks = /\[\[|#\S/.test(note.written.slice(0, note.bodyStart));
  return belongsToProgram(note) || (layout.isOutline === true && holdsLinks);
}

/** The health, ready for showing its remedies. Only the notes with a fault are looked at. */
export function withRemedies<Measured extends Pick<Health, "findings" | "byHand">>(
  health: Measured,
  brain: Snapshot,
): Measured {
  const byHand = (Object.keys(OFFERS) as Metric[]).filter((metric) => {
    const faults = health.findings[metric].filter(({ normal }) => !normal);
    return (
      faults.length > 0 &&
      !OFFERS[metric]?.(
        notesAt(
          faults.map(({ path }) => path),
          brain,
        ),
        brain,
        faults,
      )
    );
  });
  return byHand.length > 0 ? { ...health, byHand } : health;
}

function notesAt(paths: readonly string[], { notes }: Snapshot): Note[] {
  return [...new Set(paths)].flatMap((path) => notes.get(path) ?? []);
}
