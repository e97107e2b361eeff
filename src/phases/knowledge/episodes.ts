/** Which episodes wait to be consolidated, and how a model reads them. */

import { counted, daysBetween, hashOf, isSince, type RoughDay } from "../../base";
import { type Entry, entriesOf } from "../../brain/notes/entries";
import { bodyHash, bodyOf, isConflictCopy, isWork, type Note } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { noteSource } from "../../brain/sources";
import { bodyWording } from "../../markdown";
import { redact } from "../../model/secrets/redact";
import { wordsHash } from "../../review/identity";
import { isStamped } from "../../review/operations/keys";
import { hasStopped, inBatches } from "../shared/asking";
import { byPath } from "../shared/notes";
import { countQueued } from "../shared/pending";
import { deadline, limit, type PhaseContext, perCycle, type Setback, type Step } from "../shared/phase";
import { piecesOf } from "../shared/pieces";
import { type ShownSource, shown } from "../shared/prompt";
import { type ExtractedClaim, extract, proposalsOf, proposeExtracted } from "./extraction";

/** An entry that records what happened, with its day if that is known. Nothing is made of a private one. */
export interface Episode extends Entry {
  readonly note: Shared<Note>;
  readonly ended: RoughDay;
}

type Found = readonly ExtractedClaim[];

/** About 3,000 tokens: enough to outweigh the prompt, and few enough that the answer can hold every claim. */
const BATCH_CHARACTERS = 12_000;

/** Files that a consolidating tool wrote. Reading them as episodes would have a cycle learn from its own output. */
export const CONSOLIDATOR_FILE = /(^|\/)(DREAMS\.md$|dreaming\/)/i;

/** The unread episodes that are whole files, newest first. Those that are only blocks are for `recurring.ts`. */
export const unreadEpisodes = perCycle((context): readonly Episode[] => {
  const { brain, shared, scope, today } = context;
  const episodes: Episode[] = [];
  for (const note of brain.notes.values()) {
    if (scope.notes ? !scope.notes.includes(note.path) : !isFinishedEpisode(note) || !isUnread(note, context)) continue;
    if (isConflictCopy(note, brain)) continue;
    const [entry] = entriesOf(note, brain.layout);
    if (entry?.form !== "file" || CONSOLIDATOR_FILE.test(note.path) || !shared.has(note) || !/\p{L}/u.test(entry.body))
      continue;
    const ended = brain.roughDay(note, "ended");
    const isDue = daysBetween(ended, today) > dueAfterDays(context) && isSince(ended, scope.since);
    if (isDue || scope.notes) episodes.push({ ...entry, note, date: brain.dateOf(note), ended });
  }
  return episodes.sort((a, b) => b.ended - a.ended || byPath(a.note, b.note));
});

/** The age from which an episode is read. It is lower in a fast-moving layout, whose agent soon stops loading a log. */
export function dueAfterDays({ brain, settings }: PhaseContext): number {
  return brain.layout.isFastMoving ? settings.storeLogDays : settings.episodeAgeDays;
}

function isFinishedEpisode(note: Note): boolean {
  if (isWork(note)) return note.status === "done" && !("superseded_by" in note.fields);
  return note.type === "daily" || note.type === "meeting";
}

/** Once a cycle has read a note, its `consolidated` stamp no longer counts, so that an edited note is read again. */
function isUnread(note: Note, { readings }: PhaseContext): boolean {
  if (!readings.has("consolidate", note.path)) return !isStamped(note.fields.consolidated);
  return !readings.includes(
    "consolidate",
    note.path,
    () => wordsHash(note),
    () => [bodyHash(note)],
  );
}

/** What one cycle reads: short episodes share a batch, and each batch counts as one source. */
export function batchesOf(episodes: readonly Episode[], context: PhaseContext): Episode[][] {
  const batches = inBatches(episodes, { room: BATCH_CHARACTERS }, ({ note }) => bodyOf(note).length + 200);
  return batches.slice(0, limit(context, context.settings.consolidateSources));
}

/** Has a model take claims from as many episodes as the limits allow, proposes them, and records what was read. */
export async function readEpisodes(episodes: readonly Episode[], context: PhaseContext): Promise<Step> {
  const { settings, readings, scope } = context;
  const isOver = deadline(context, settings.consolidateMinutes);
  const findings: ExtractedClaim[] = [];
  const setbacks: Setback[] = [];
  const read: Episode[] = [];
  const readPieces: { piece: ShownSource; found: Found }[] = [];
  const mustStop = (): boolean => isOver() || hasStopped(setbacks);

  /** What was found, or nothing where the sources stay unread. It adds to `own`, the findings of one batch. */
  const ask = async (sources: readonly ShownSource[], own: ExtractedClaim[]): Promise<Found | undefined> => {
    if (mustStop()) return undefined;
    const names = sources.map(({ id }) => id).join(", ");
    const purpose = `consolidate ${names}`;
    const result = await extract(context, { purpose, material: "episodes", sources, earlier: [...findings, ...own] });
    own.push(...result.findings);
    if (!result.setback) return result.findings;
    setbacks.push(result.setback);
    if (result.setback.outcome === "failed") context.remark(`Left unread: ${names}.`);
    return undefined;
  };
  /** Each piece is marked on its own, so that an episode too long for one cycle is finished by the next. */
  const askInPieces = async (pieces: readonly ShownSource[], own: ExtractedClaim[]): Promise<boolean> => {
    let isWhole = true;
    for (const piece of pieces) {
      const exact = (): string[] => [`piece ${hashOf(piece.text.replaceAll("\r\n", "\n").trim())}`];
      if (!scope.notes && readings.includes("consolidate", piece.id, () => markOf(piece), exact)) continue;
      const found = await ask([piece], own);
      if (found) readPieces.push({ piece, found });
      else isWhole = false;
    }
    return isWhole;
  };
  const readBatch = async (batch: readonly Episode[]): Promise<Found> => {
    const own: ExtractedClaim[] = [];
    context.progress(batch[0]?.note.path ?? "");
    const sources = (await Promise.all(batch.map((episode) => inPieces(episode, context)))).flat();
    const isLong = sources.length > batch.length;
    if (sources.length === 0 || (await (isLong ? askInPieces(sources, own) : ask(sources, own)))) read.push(...batch);
    return own;
  };
  // A request shows only what earlier rounds found, so it is the same whichever answer comes first. The first batch
  // goes alone, so that the others can take up the titles that it gives.
  const batches = batchesOf(episodes, context);
  for (const round of [batches.slice(0, 1), ...inBatches(batches.slice(1), { most: settings.concurrentCalls })])
    if (!mustStop()) findings.push(...(await Promise.all(round.map(readBatch))).flat());

  const whole = new Set(read.map(({ note }) => note.path));
  const queued = countQueued(context);
  const proposed = await proposeExtracted(findings, whole, context);
  for (const { piece, found } of readPieces)
    readings.record("consolidate", piece.id, markOf(piece), proposalsOf(found, proposed));
  for (const { note } of read) {
    const own = findings.filter((each) => each.claim.evidence.source === note.path && proposed.has(each));
    readings.record("consolidate", note.path, wordsHash(note), proposalsOf(own, proposed));
    context.read(note.path, own.length);
  }
  if (read.length < episodes.length)
    context.next(`Consolidate ${counted(episodes.length - read.length, "unread episode")}.`);
  const summary = `Read ${read.length} of ${counted(episodes.length, "episode")}, and proposed ${counted(queued(), "note")}.`;
  return { summary, setbacks };
}

function markOf(piece: ShownSource): string {
  return `piece ${hashOf(bodyWording(piece.text))}`;
}

async function inPieces({ note }: Episode, { brain }: PhaseContext): Promise<ShownSource[]> {
  const source = noteSource(note, brain);
  const [passage] = source.passages;
  // Redacted before it is cut, since half a secret matches no rule.
  const redacted = await redact(passage.text);
  return piecesOf(redacted)
    .filter((text) => text.trim() !== "")
    .map((text) => ({ ...source, id: note.path, text: shown(note, text), passages: [{ ...passage, redacted }] }));
}
