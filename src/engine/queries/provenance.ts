/** From a claim or a quotation back to where it was written or said, and from an episode on to its claims. */

import { clipped, oneLine } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { isEpisode, isOpen, isWork } from "../../brain/notes/note";
import type { PlacedObservation } from "../../brain/notes/observation";
import { parseTranscriptName, sourceNote, transcriptName } from "../../brain/sources";
import { findQuotation } from "../../markdown";
import { canEdit } from "../../phases/shared/changes";
import { sourcesCitedBy } from "../../review/claims/claim";
import { SourceIndex } from "../../review/known";
import { claimsOf } from "../../review/proposal";
import { readQueue } from "../../review/state/records";
import { renderConversation, transcriptNamed } from "../../transcripts/source";
import type { Conversation, TranscriptFile } from "../../transcripts/transcript";
import { outsideOf } from "../connections/outside";
import { refuseMissing } from "../connections/sources";
import { noteAt, type OpenBrain } from "../open/open-brain";
import type { ConversationPage, Provenance, Quoted, SourcePlace, TranscriptName, Yield } from "../types/queries";

export function provenanceOf(brain: Snapshot, path: string, observation: PlacedObservation): Provenance {
  const { source, quote, date, speaker, inferred = false, superseded, start, end } = observation;
  const note = source ? sourceNote(brain, source, path) : undefined;
  const found = note && quote ? findQuotation(note.text, quote) : undefined;
  const line = note && found ? note.text.slice(0, found[0]).split("\n").length : 1;
  const standing = found ? "found" : note && quote ? "gone" : "unchecked";
  const cited = note && { path: note.path, title: note.title, line };
  const also = observation.also?.map((each) => provenanceOf(brain, path, { ...each, text: "", start, end }));
  return {
    source,
    note: cited,
    quote,
    date,
    speaker,
    inferred,
    superseded,
    standing,
    start,
    end,
    ...(also && { also }),
  };
}

export function provenance({ brain }: OpenBrain, path: string, text: string, offset: number): Provenance | undefined {
  if (!brain.notes.has(path)) return undefined;
  const observation = brain.layout.observations.read(text).find(({ start, end }) => start <= offset && offset <= end);
  return observation?.source ? provenanceOf(brain, path, observation) : undefined;
}

export function yieldOf({ brain, state }: OpenBrain, path: string): Yield | undefined {
  const note = brain.notes.get(path);
  if (!note) return undefined;
  const made = new SourceIndex(
    brain,
    [...readQueue(state).values()].filter(({ held }) => !held),
  ).madeFrom(path);
  const distinct = new Map(made.claims.toReversed().map((each) => [each.observation, each]));
  const claims = [...distinct.values()]
    .reverse()
    .map(({ note: { path, title }, observation: { text, start, end }, quote }) => {
      return { path, title, text: quote ?? text, start, end };
    });
  const pending = made.proposals
    .filter((proposal) => sourcesCitedBy(claimsOf(proposal)).includes(path))
    .map(({ id, title }) => ({ id, title }));
  return { isEpisode: isEpisode(note), canRefile: isWork(note) && isOpen(note) && canEdit(note), claims, pending };
}

/** To find how a session begins is to read it, so only this many of the latest are. */
const OPENINGS_READ = 100;

export interface TranscriptsWanted {
  readonly withExcluded?: boolean;
  readonly withOpenings?: boolean;
  /** The ids of those to list, if not all. */
  readonly only?: readonly string[];
}
const LONGEST_OPENING = 120;

export async function transcripts(
  open: OpenBrain,
  { withExcluded = false, withOpenings = false, only }: TranscriptsWanted = {},
): Promise<TranscriptName[]> {
  const outside = outsideOf(open);
  const found = await outside.transcripts();
  const nameOf = ({ id, date, format, project }: TranscriptFile): TranscriptName => ({ id, date, format, project });
  const excluded = (withExcluded && found?.excluded) || [];
  const names: TranscriptName[] = [];
  for (const each of found?.transcripts ?? []) {
    if (only && !only.includes(each.id)) continue;
    const isRead = withOpenings && names.length < OPENINGS_READ;
    const said = isRead ? await outside.conversation(each).catch(() => undefined) : undefined;
    const first = said?.turns.find(({ speaker }) => speaker === "user");
    names.push({ ...nameOf(each), ...(first && { opening: clipped(oneLine(first.text), LONGEST_OPENING) }) });
  }
  return [...names, ...excluded.map((each) => ({ ...nameOf(each), isExcluded: true }))];
}

async function readTranscript(open: OpenBrain, source: string): Promise<[TranscriptFile, Conversation]> {
  const outside = outsideOf(open);
  const transcript =
    transcriptNamed(await outside.transcripts(), source) ??
    refuseMissing(parseTranscriptName(source) ? source : transcriptName({ id: source }));
  return [transcript, await outside.conversation(transcript)];
}

export async function conversation(open: OpenBrain, source: string): Promise<ConversationPage> {
  const [transcript, said] = await readTranscript(open, source);
  return { source: transcriptName(transcript), text: renderConversation(transcript, said).text };
}

export async function locate(open: OpenBrain, { source, quote, start = 0, turn, line }: Quoted): Promise<SourcePlace> {
  const spanIn = (text: string, near: number): Pick<SourcePlace, "span"> => {
    const found = findQuotation(text, quote, near);
    return found ? { span: { start: found[0], end: found[1] } } : {};
  };
  if (!parseTranscriptName(source)) {
    const note = noteAt(open, source);
    const row = line === undefined ? undefined : [...note.text.matchAll(/(?<=^|\n).*/g)][line - 1];
    const whole = row && { span: { start: row.index, end: row.index + row[0].length } };
    return { origin: "note", path: note.path, ...whole, ...spanIn(note.text, row?.index ?? note.bodyStart + start) };
  }
  const [transcript, said] = await readTranscript(open, source);
  const { text, turnOffsets } = renderConversation(transcript, said);
  const near = (turnOffsets[turn ?? 0] ?? 0) + start;
  return { origin: "transcript", source: transcriptName(transcript), text, ...spanIn(text, near) };
}
