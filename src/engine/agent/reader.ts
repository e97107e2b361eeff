import { counted, Refusal } from "../../base";
import { bodyHash, bodyOf, type Note } from "../../brain/notes/note";
import { transcriptName } from "../../brain/sources";
import { redact } from "../../model/secrets/redact";
import { piecesOf, spoken } from "../../phases/shared/pieces";
import { type PromptText, shown } from "../../phases/shared/prompt";
import { TranscriptScope } from "../../phases/shared/transcripts";
import { SourceIndex } from "../../review/known";
import { type CycleRecord, type Reading, readCycles, readQueue } from "../../review/state/records";
import { transcriptSource } from "../connections/sources";
import { phaseView } from "../cycle/cycle";
import { StoredNotebook } from "../cycle/records";
import type { OpenBrain } from "../open/open-brain";
import type { Excerpt } from "../types/agent";
import { LARGEST_PAGE, listed } from "./shared-brain";

/** A source as an agent is shown it. */
interface Readable extends Pick<Excerpt, "source" | "date" | "note"> {
  readonly text: PromptText;
  /** What the phases would record on reading it as it is now. */
  readonly readings: readonly Omit<Reading, "proposals">[];
}

/** Serves sources in pages and keeps track of them, so that only what an agent was shown can count as read. */
export class Reader {
  private readonly shown = new Map<
    string,
    { readonly readings: Readable["readings"]; readonly text: string; readonly unseen: Set<number> }
  >();

  async read(open: OpenBrain, name: string, page: number): Promise<Excerpt> {
    const { text, readings, ...about } = await readable(open, name);
    // Redacted whole, since a secret may lie across two pages.
    const pieces = piecesOf(await redact(text));
    const pages = Math.max(1, pieces.length);
    if (!Number.isInteger(page) || page < 1 || page > pages)
      throw new Refusal(`${about.source} has ${counted(pages, "page")}, so there is no page ${page}.`);
    const earlier = this.shown.get(about.source);
    const unseen = earlier?.text === text ? earlier.unseen : new Set(pieces.map((_, index) => index + 1));
    unseen.delete(page);
    this.shown.set(about.source, { readings, text, unseen });
    return { ...about, page, pages, text: pieces[page - 1] ?? "" };
  }

  hasShownWhole(note: Note): boolean {
    const shown = this.shown.get(note.path);
    return shown?.text === bodyOf(note) && shown.unseen.size === 0;
  }

  async finish(open: OpenBrain, cycle: string, names: readonly string[]): Promise<{ finished: string[] }> {
    const sources = new Map<string, Readable["readings"]>();
    const faults: string[] = [];
    for (const name of names) {
      const { source, text, note } = await readable(open, name);
      const shown = this.shown.get(source);
      if (!shown) faults.push(`Read ${source} first.`);
      // A transcript that has grown counts as far as it was shown.
      else if (note && shown.text !== text) faults.push(`${source} has changed: read it again.`);
      else if (shown.unseen.size > 0) faults.push(`Read page ${[...shown.unseen].join(", ")} of ${source} first.`);
      else sources.set(source, shown.readings);
    }
    if (faults.length > 0) throw new Refusal(`Nothing was marked as finished.\n${faults.join("\n")}`);
    const notebook = await notebookWithTurns(open, sources);
    await open.writing(() => {
      record(open, cycle, sources);
      notebook.save();
    });
    return { finished: [...sources.keys()] };
  }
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
function record(open: OpenBrain, id: string, sources: ReadonlyMap<string, Readable["readings"]>): void {
  const made = new SourceIndex(open.brain, readQueue(open.state).values());
  const added = [...sources].flatMap(([source, readings]) => {
    const quoting = made.madeFrom(source).proposals;
    return readings.map((reading) => ({ ...reading, proposals: quoting.map((proposal) => proposal.id) }));
  });
  const cycles = readCycles(open.state);
  const earlier = cycles.find((cycle) => cycle.id === id);
  const { figures } = open.health();
  const cycle: CycleRecord = {
    id,
    at: open.now().toISOString(),
    sequence: (cycles.at(-1)?.sequence ?? 0) + 1,
    succeeded: false,
    before: earlier?.before ?? figures,
    projected: figures,
    readings: [
      ...new Map([...(earlier?.readings ?? []), ...added].map((each) => [JSON.stringify(each), each])).values(),
    ],
    next: [],
  };
  open.state.write(`cycles/${id}.json`, cycle);
}

async function readable(open: OpenBrain, name: string): Promise<Readable> {
  const note = open.shared.named(name);
  if (note) {
    const children = open.shared.childrenOf(note.path);
    return {
      source: note.path,
      date: open.brain.dateOf(note),
      note: { ...(await listed(open, note)), children: children.slice(0, LARGEST_PAGE).map(({ path }) => path) },
      text: shown(note, open.shared.bodyOf(note)),
      readings: [{ by: "consolidate", source: note.path, mark: bodyHash(note) }],
    };
  }
  const transcript = await transcriptSource(open, name);
  if (!transcript)
    throw new Refusal(`There is no note or transcript "${name}". Use a name from a search or the candidates.`);
  const { source, parts } = transcript;
  return {
    source: source.name,
    date: source.date,
    text: spoken(parts),
    readings: [{ by: "mine", source: "turns", mark: parts.map(({ key }) => key).join(" ") }],
  };
}
