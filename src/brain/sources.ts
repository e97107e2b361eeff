/**
 * A source is what a claim cites: a note, an entry of one, a transcript, or something outside such as a commit. Every
 * claim is verified against a `Source`, whether a model, an agent, a script or the person made it.
 */

import { memoized } from "../base";
import { referenceIn, unbracketed } from "../markdown";
import type { Snapshot } from "./brain";
import { withoutGenerated } from "./generated";
import type { Edge } from "./graph";
import { mayHoldFiledItems } from "./layouts/filed-items";
import type { Entry } from "./notes/entries";
import { bodyOf, isKnowledge, type Note, writtenBody } from "./notes/note";
import { type PlacedObservation, quotationsIn } from "./notes/observation";

export const ORIGINS = ["note", "transcript", "external"] as const;
export const SPEAKERS = ["user", "assistant"] as const;

export interface Source {
  /** How evidence names it: a note's path, or a transcript's name. */
  readonly name: string;
  readonly title: string;
  readonly date: string | undefined;
  /** All of it that may be quoted. */
  readonly passages: readonly Passage[];
}

/** One unbroken text of a source: a note's body, a block, or one turn of a transcript. */
export interface Passage {
  /** The source's name. */
  readonly source: string;
  readonly origin: (typeof ORIGINS)[number];
  readonly text: string;
  /** Where it starts in its note's body, if it is only a part of that. */
  readonly offset?: number;
  readonly date?: string;
  readonly speaker?: (typeof SPEAKERS)[number];
  readonly session?: string;
  readonly turn?: number;
  /** What else the source says of its subject, such as its title. */
  readonly context?: string;
  /** The text as redacted along with the rest of its source, where a secret may have been named. */
  readonly redacted?: string;
}

export function noteSource(note: Note, brain: Snapshot): Source & { readonly passages: readonly [Passage] } {
  const { path, title } = note;
  const date = brain.dateOf(note);
  return {
    name: path,
    title,
    date,
    passages: [{ source: path, origin: "note", date, text: quotableBody(note), context: title }],
  };
}

/** A block is quoted on its own, with its own date. */
export function blockPassage({ note, quotable, date, tags }: Entry): Passage {
  const offset = quotable.start - note.bodyStart;
  return { source: note.path, origin: "note", date, text: quotable.text, offset, context: tags.join(" ") };
}

/** The note that a person, a script or an agent means by a path, a name or a wikilink. */
export function noteNamed(brain: Snapshot, name: string): Note | undefined {
  return brain.notes.get(name) ?? brain.resolve(unbracketed(name).replaceAll("\\", "/"), "");
}

/** The claims that are written in each note. A changed file becomes a new `Note`, so none goes out of date. */
const written = new WeakMap<Note, readonly PlacedObservation[]>();

/** The claims that stand in a note, each with its source. */
export function observationsOf(note: Note, { layout }: Snapshot): readonly PlacedObservation[] {
  const observations = written.get(note) ?? layout.observations.read(note.text);
  written.set(note, observations);
  return observations;
}

/** Whether claims may stand in a note: it is knowledge, or an ordinary page into which items were filed. */
export function holdsClaims(note: Note): boolean {
  return isKnowledge(note) || ((note.type === "note" || note.type === "project") && mayHoldFiledItems(note.text));
}

export function commitName(hash: string, repository?: string): string {
  return `Commit ${hash}${repository ? ` in ${repository}` : ""}`;
}

export function isCommitName(name: string): boolean {
  return name.startsWith(commitName(""));
}

/** How a transcript is named wherever it is cited. Accepted notes hold this spelling, so it never changes. */
export function transcriptName({ id, date }: { readonly id: string; readonly date?: string }): string {
  return `Session transcript ${id}${date ? ` ${date}` : ""}`;
}

/** The reverse of `transcriptName`. The date may have been left off. Nothing for the name of any other source. */
export function parseTranscriptName(name: string): { id: string; date: string } | undefined {
  const [, id, date = ""] = /^Session transcript (\S+)(?: (.*))?/.exec(name) ?? [];
  return id === undefined ? undefined : { id, date };
}

/** The body, with all that a program wrote blanked so that offsets stay the same. */
export const quotableBody = memoized((note: Note): string => withoutGenerated(bodyOf(note), writtenBody(note)));

/** The note that an observation's source line links to. Nothing for a transcript. */
export function sourceNote(brain: Snapshot, source: string, from: string): Note | undefined {
  return brain.resolve(referenceIn(source, "link", "source", brain.layout.labelFirst).target, from);
}

/** The links by which a knowledge note names its sources and its consumer. Those inside a quotation are not its own. */
export function citationsIn(note: Note, brain: Snapshot): Edge[] {
  const labelFirst = brain.layout.labelFirst;
  const cited = new Set(
    observationsOf(note, brain)
      .flatMap(quotationsIn)
      .map(({ source }) => referenceIn(source, "link", "", labelFirst).target),
  );
  return brain
    .edgesFrom(note.path)
    .filter(({ reference: { role, key, target } }) =>
      key === undefined ? role === "link" && cited.has(target) : key === "sources" || key === "consumer",
    );
}
