/** Serves sources in pages and keeps track of them, so that only what an agent was shown can count as read. */

import { counted, dayOrUnknown, Refusal } from "../../base";
import type { Note } from "../../brain/notes/note";
import { transcriptName } from "../../brain/sources";
import { closedUp } from "../../markdown";
import type { ModelPort } from "../../model/port";
import { redact } from "../../model/secrets/redact";
import { spoken } from "../../phases/shared/pieces";
import { type PromptText, shown } from "../../phases/shared/prompt";
import { piecesOf } from "../../phases/shared/stretches";
import { TranscriptScope } from "../../phases/shared/transcripts";
import { wordsHash } from "../../review/identity";
import { SourceIndex } from "../../review/known";
import { StoredNotebook } from "../../review/state/notebook";
import { type CycleRecord, type Reading, readCycles } from "../../review/state/records";
import { transcriptSource } from "../connections/sources";
import { phaseView } from "../cycle/cycle";
import type { OpenBrain } from "../open/open-brain";
import { writeCycle } from "../queue/shared-records";
import { StandingQueue } from "../queue/standing";
import type { Excerpt } from "../types/agent";
import { LARGEST_PAGE, listed } from "./shared-brain";

/** A source as an agent is shown it. */
interface Readable extends Pick<Excerpt, "source" | "date" | "note"> {
  readonly text: PromptText;
  /** What the phases would record on reading it as it is now. */
  readonly reading: Omit<Reading, "proposals">;
}

/** What one call of an agent works with. */
export interface AgentTurn {
  readonly open: OpenBrain;
  /** The cycle that its proposals belong to. What one agent does in a day counts as one cycle. */
  readonly cycle: string;
  /** The model that the person gave the server, to judge the agent's claims. */
  readonly model?: ModelPort;
  /** The sources that it has been shown, each with the pages that it has yet to see. */
  readonly served: Map<string, Readable & { readonly unseen: Set<number> }>;
}

export async function read({ open, served }: AgentTurn, name: string, page: number = 1): Promise<Excerpt> {
  const { text, reading, ...about } = await readable(open, name);
  // Redacted whole, since a secret may lie across two pages.
  const pieces = piecesOf(await redact(text));
  const pages = Math.max(1, pieces.length);
  if (!Number.isInteger(page) || page < 1 || page > pages)
    throw new Refusal(`${about.source} has ${counted(pages, "page")}, so there is no page ${page}.`);
  const earlier = served.get(about.source);
  const unseen = earlier?.text === text ? earlier.unseen : new Set(pieces.map((_, index) => index + 1));
  unseen.delete(page);
  served.set(about.source, { ...about, reading, text, unseen });
  return { ...about, page, pages, text: pieces[page - 1] ?? "" };
}

export function hasSeenWhole({ open, served }: AgentTurn, note: Note): boolean {
  const seen = served.get(note.path);
  return open.shared.has(note) && seen?.text === closedUp(open.shared.bodyOf(note)) && seen.unseen.size === 0;
}

export async function finish(turn: AgentTurn, names: readonly string[]): Promise<{ finished: string[] }> {
  const { open, cycle, served } = turn;
  const sources = new Map<string, Readable>();
  const faults: string[] = [];
  for (const name of names) {
    const { source, text, note } = await readable(open, name);
    const seen = served.get(source);
    if (!seen) faults.push(`Read ${source} first.`);
    // A transcript that has grown counts as far as it was shown.
    else if (note && seen.text !== text) faults.push(`${source} has changed: read it again.`);
    else if (seen.unseen.size > 0) faults.push(`Read page ${[...seen.unseen].join(", ")} of ${source} first.`);
    else sources.set(source, seen);
  }
  if (faults.length > 0) throw new Refusal(`Nothing was marked as finished.\n${faults.join("\n")}`);
  const notebook = await notebookWithTurns(open, sources);
  await open.writing(() => {
    record(open, cycle, [...sources.values()]);
    notebook.save();
  });
  return { finished: [...sources.keys()] };
}

/** Notes which turns each finished transcript has. Without that it would stay a candidate. */
async function notebookWithTurns(open: OpenBrain, sources: ReadonlyMap<string, unknown>): Promise<StoredNotebook> {
  const notebook = new StoredNotebook(open.state);
  const inScope = await TranscriptScope.open({ ...phaseView(open), notebook });
  if (inScope instanceof TranscriptScope)
    for (const transcript of inScope.transcripts)
      if (sources.has(transcriptName(transcript))) await inScope.parts(transcript);
  return notebook;
}

/** Records what was read as a cycle. It is not marked as a success, so that the next real cycle is still due. */
function record(open: OpenBrain, id: string, sources: readonly Readable[]): void {
  const made = new SourceIndex(open.brain, new StandingQueue(open).pending.values());
  const quoting = (source: string): string[] => made.madeFrom(source).proposals.map((proposal) => proposal.id);
  const added = sources.map(({ source, reading }) => ({ ...reading, proposals: quoting(source) }));
  const cycles = readCycles(open.state);
  const earlier = cycles.find((cycle) => cycle.id === id);
  const readings = new Map([...(earlier?.readings ?? []), ...added].map((each) => [JSON.stringify(each), each]));
  const { figures } = open.health();
  const cycle: CycleRecord = {
    id,
    at: open.now().toISOString(),
    sequence: (cycles.at(-1)?.sequence ?? 0) + 1,
    succeeded: false,
    before: earlier?.before ?? figures,
    projected: figures,
    readings: [...readings.values()],
    next: [],
  };
  writeCycle(open, cycle);
}

async function readable(open: OpenBrain, name: string): Promise<Readable> {
  const note = open.shared.named(name);
  if (note) {
    const children = open.shared.childrenOf(note.path);
    return {
      source: note.path,
      date: dayOrUnknown(open.brain.dateOf(note)),
      note: { ...(await listed(open, note)), children: children.slice(0, LARGEST_PAGE).map(({ path }) => path) },
      text: shown(note, open.shared.bodyOf(note)),
      reading: { by: "consolidate", source: note.path, mark: wordsHash(note) },
    };
  }
  const transcript = await transcriptSource(open, name);
  if (!transcript)
    throw new Refusal(`There is no note or transcript "${name}". Use a name from a search or the candidates.`);
  const { source, parts } = transcript;
  return {
    source: source.name,
    date: dayOrUnknown(source.date),
    text: spoken(parts),
    reading: { by: "mine", source: "turns", mark: parts.map(({ key }) => key).join(" ") },
  };
}
