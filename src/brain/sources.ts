/**
 * A source is what a claim cites: a note, an entry of one, a transcript, or something outside such as a commit. Every
 * claim is verified against a `Source`, whether a model, an agent, a script or the person made it.
 */

import { blanked, referenceIn, unbracketed } from "../markdown";
import type { Snapshot } from "./brain";
import type { Entry } from "./notes/entries";
import { bodyOf, type Note } from "./notes/note";
import type { PlacedObservation } from "./notes/observation";

export const ORIGINS = ["note", "transcript", "external"] as const;
export const SPEAKERS = ["user", "assistant"] as const;

export interface Source {
  /** How evidence names it: a note's path, or a transcript's name. */
  readonly name: string;
  readonly title: string;
  readonly date: string;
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

export function commitName(hash: string, repository?: string): string {
  return `Commit ${hash}${repository ? ` in ${repository}` : ""}`;
}

export function isCommitName(name: string): boolean {
  return name.startsWith(commitName(""));
}

/** How a transcript is named wherever it is cited. Accepted notes hold this spelling, so it never changes. */
export function transcriptName({ id, date }: { readonly id: string; readonly date: string }): string {
  return `Session transcript ${id} ${date}`;
}

/** The reverse of `transcriptName`. The date may have been left off. Nothing for the name of any other source. */
export function parseTranscriptName(name: string): { id: string; date: string } | undefined {
  const [, id, date = ""] = /^Session transcript (\S+)(?: (.*))?/.exec(name) ?? [];
  return id === undefined ? undefined : { id, date };
}

/** Obsidian's comments, where they have lines of their own. The writer hid them. */
const HIDDEN = /^[ \t]{0,16}%%(?:[^%]|%(?!%)){0,5000}%%[ \t]*$/gm;

const CONSOLIDATOR_SECTION =
  /^(?:<!-- sleep-cycle journal|(#{1,3}) (?:Light Sleep|REM Sleep|Deep Sleep|Slept on|Sleep cycle(?: journal| report|:? \d))).*/im;

/** The body, with hidden comments and any consolidator's sections blanked so that offsets stay the same. */
export function quotableBody(note: Note): string {
  let body = note.text.includes("%%") ? bodyOf(note).replace(HIDDEN, blanked) : bodyOf(note);
  for (let found = CONSOLIDATOR_SECTION.exec(body); found; found = CONSOLIDATOR_SECTION.exec(body)) {
    const from = found.index + found[0].length;
    const next = found[1] ? body.slice(from).search(new RegExp(`^#{1,${found[1].length}} `, "m")) : -1;
    const end = next < 0 ? body.length : from + next;
    body = body.slice(0, found.index) + blanked(body.slice(found.index, end)) + body.slice(end);
  }
  return body;
}

/** The note that an observation's source line links to. Nothing for a transcript. */
export function sourceNote(brain: Snapshot, source: string, from: string): Note | undefined {
  return brain.resolve(referenceIn(source, "link", "source", brain.layout.labelFirst).target, from);
}
