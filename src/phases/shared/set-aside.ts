/**
 * The sources that a model refused to read. No phase sends one again until its words change, or the person names it
 * with `--note` or `--session`. They are kept among the readings, so they follow a move and reach every clone.
 */

import { memoized } from "../../base";
import type { Note } from "../../brain/notes/note";
import { transcriptName } from "../../brain/sources";
import { wordsHash } from "../../review/identity";
import type { TranscriptFile } from "../../transcripts/transcript";
import type { PhaseContext } from "./phase";
import { keysIn, type Stretch, stretchMark } from "./stretches";

/** The name under which they are marked. */
export const REFUSED = "refused";
const TURNS = "turns";
/** A mark that opens with this takes back earlier ones. */
const LIFTED = "lifted";

export const RETRY_NOTE = "The model refused it. To have it read again, edit it, or run a cycle with --note.";
export const RETRY_SESSION = "The model refused a part of it. To have that read again, run a cycle with --session.";

/** A note's marks since it was last tried again. Each is the hash of its words, then perhaps a stretch's mark. */
function marksOn({ path }: Note, { readings }: PhaseContext): string[][] {
  const marks = readings.marks(REFUSED, path);
  return marks.slice(marks.lastIndexOf(LIFTED) + 1).map(keysIn);
}

/** Whether the model refused the note as it reads now, or a stretch of it. */
export function isSetAside(note: Note, context: PhaseContext): boolean {
  return marksOn(note, context).some(([words]) => words === wordsHash(note));
}

/** Whether it is set aside with no stretch left to read. */
export function isWhollySetAside(note: Note, context: PhaseContext): boolean {
  return marksOn(note, context).some(([words, stretch]) => !stretch && words === wordsHash(note));
}

/** The marks of the stretches that were refused, in any version of the note. */
export function refusedStretches(note: Note, context: PhaseContext): string[] {
  return marksOn(note, context).flatMap(([, stretch]) => stretch ?? []);
}

/** Without a stretch, nothing of the note is left to read. */
export function setNoteAside(note: Note, context: PhaseContext, stretch?: Stretch): void {
  if (!isSetAside(note, context)) context.remark(`Set aside: ${note.path}. ${RETRY_NOTE}`);
  const mark = stretch ? `${wordsHash(note)} ${stretchMark(stretch)}` : wordsHash(note);
  context.readings.record(REFUSED, note.path, mark, []);
}

export function tryNoteAgain(note: Note, context: PhaseContext): void {
  if (marksOn(note, context).length > 0) context.readings.record(REFUSED, note.path, LIFTED, []);
}

/** The marks of the turns that are set aside, in whichever transcript they stand. */
export function refusedTurns({ readings }: PhaseContext): string[] {
  const refused = new Set<string>();
  for (const marks of readings.marks(REFUSED, TURNS).map(keysIn))
    for (const mark of marks) marks[0] === LIFTED ? refused.delete(mark) : refused.add(mark);
  return [...refused];
}

/** Those of `refusedTurns` that belong to the parts with these keys. */
export function refusedAmong(keys: readonly string[], refused: readonly string[]): string[] {
  const wanted = new Set(refused.length > 0 ? keys : []);
  return refused.filter((mark) => wanted.has(mark.split(":")[0] ?? ""));
}

/** The ids of the transcripts that a cycle's report has named as set aside. */
const namedIn = memoized((_readings: PhaseContext["readings"]) => new Set<string>());

export function setTurnsAside(transcript: TranscriptFile, parts: readonly Stretch[], context: PhaseContext): void {
  const named = namedIn(context.readings);
  if (!named.has(transcript.id)) context.remark(`Set aside: ${transcriptName(transcript)}. ${RETRY_SESSION}`);
  named.add(transcript.id);
  context.readings.record(REFUSED, TURNS, parts.map(stretchMark).join(" "), []);
}

export function tryTurnsAgain(keys: readonly string[], context: PhaseContext): void {
  const marks = refusedAmong(keys, refusedTurns(context));
  if (marks.length > 0) context.readings.record(REFUSED, TURNS, [LIFTED, ...marks].join(" "), []);
}

/** Tells of something refused that is no single source, such as a pair of notes. Its phase records it as done. */
export function passOver(name: string, context: PhaseContext): void {
  context.remark(`Set aside: ${name}. The model refused it. It is asked again after an edit.`);
}
