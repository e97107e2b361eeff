/** Quick fixes. Each becomes a proposal, reviewed like any other. */

import { Refusal } from "../../base/refusal";
import type { Note } from "../../brain/notes/note";
import { canEdit, parentKey, set } from "../../phases/shared/changes";
import type { Draft } from "../../review/proposal";
import { noteAt, type OpenBrain } from "../open/open-brain";
import { request } from "../queue/enqueue";
import { parentsFor, reparent } from "../queue/moving";
import type { QueueItem } from "../types/engine";
import type { Fault, Fix } from "../types/queries";
import { provenanceOf } from "./provenance";

const PARENTS_OFFERED = 3;

export function fixesFor(open: OpenBrain, { path, code, start }: Fault): { title: string; fix: Fix }[] {
  const note = open.brain.notes.get(path);
  if (!note?.editable) return [];
  if (code === "quotation-gone")
    return [{ title: "Propose marking this claim as superseded", fix: { action: "supersede", path, start } }];
  if (code === "invalid-frontmatter")
    return withQuotedValues(open, note) === undefined
      ? []
      : [{ title: "Propose quoting the values that break it", fix: { action: "quote-values", path } }];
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
  return request(open, () => (wanted.action === "unparent" ? unparenting(open, note) : quoting(open, note)));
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

function quoting(open: OpenBrain, note: Note): Draft {
  const text = withQuotedValues(open, note);
  if (text === undefined) throw new Refusal(`Quoting values would not mend the frontmatter of ${note.path}.`);
  return {
    kind: "reclassify",
    title: `Mend the frontmatter of “${note.title}”`,
    reason: "A value that YAML reads as syntax needs quotes.",
    targets: [note.path],
    about: "frontmatter",
    operations: [{ op: "replace", path: note.path, find: note.text.slice(0, note.bodyStart), text }],
  };
}

/** The frontmatter with its troublesome plain values quoted, if that is all it takes to make it valid. */
function withQuotedValues({ layout }: OpenBrain, note: Note): string | undefined {
  const isValid = (text: string): boolean => layout.readHeader(text).state === "valid";
  const header = note.text
    .slice(0, note.bodyStart)
    .replace(/^([\w-]+:[ \t]+)(\S.*?)([ \t]*)$/gm, (line, key: string, value: string, rest: string) =>
      isValid(`---\n${line}\n---\n`) ? line : `${key}${JSON.stringify(value)}${rest}`,
    );
  return note.frontmatter === "invalid" && isValid(header) ? header : undefined;
}

function supersession(open: OpenBrain, note: Note, start: number): Draft {
  const observation = open.layout.observations.read(note.text).find((each) => each.start === start);
  const cited = observation && provenanceOf(open.brain, note.path, observation);
  if (!observation || cited?.standing !== "gone") throw new Refusal(`${note.path} has changed at that claim.`);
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
