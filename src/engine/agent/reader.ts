import { Refusal } from "../../base/refusal";
import { counted } from "../../base/wording";
import { bodyHash, bodyOf, type Note } from "../../brain/notes/note";
import { isPrivate } from "../../brain/shared-view";
import { redact } from "../../model/secrets/redact";
import { partsOf, piecesOf, spoken } from "../../phases/shared/pieces";
import { TranscriptScope } from "../../phases/shared/transcripts";
import { evidenceOf } from "../../review/proposal";
import { type CycleRecord, type Reading, readCycles, readQueue } from "../../review/state/records";
import { sourceName } from "../../transcripts/source";
import { transcriptNamed } from "../connections/named-sources";
import { outsideOf } from "../connections/outside";
import { phaseView } from "../cycle/cycle";
import { StoredNotebook } from "../cycle/records";
import type { OpenBrain } from "../open/open-brain";
import type { Excerpt } from "../types/agent";
import { LARGEST_PAGE, listed, sharedNote } from "./view";

interface Source extends Pick<Excerpt, "source" | "date" | "note"> {
  readonly text: string;
  /** What the phases would record on reading it as it is now. */
  readonly readings: readonly Omit<Reading, "proposals">[];
}

/** Serves sources in pages and keeps track of them, so that only what an agent was shown can count as read. */
export class Reader {
  private readonly shown = new Map<
    string,
    { readonly readings: Source["readings"]; readonly text: string; readonly unseen: Set<number> }
  >();

  async read(open: OpenBrain, name: string, page: number): Promise<Excerpt> {
    const { text, readings, ...about } = await sourceNamed(open, name);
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
    const sources = new Map<string, Source["readings"]>();
    const faults: string[] = [];
    for (const name of names) {
      const { source, text, note } = await sourceNamed(open, name);
      const shown = this.shown.get(source);
      if (!shown) faults.push(`Read ${source} first.`);
      // A transcript that has grown counts as far as it was shown.
      else if (note && shown.text !== text) faults.push(`${source} has changed: read it again.`);
      else if (shown.unseen.size > 0) faults.push(`Read page ${[...shown.unseen].join(", ")} of ${source} first.`);
      else sources.set(source, shown.readings);
    }
    if (faults.length > 0) throw new Refusal(`Nothing was marked as finished.\n${faults.join("\n")}`);
    const notebook = await shelved(open, sources);
    await open.writing(() => {
      record(open, cycle, sources);
      notebook.save();
    });
    return { finished: [...sources.keys()] };
  }
}

/** A transcript stays a candidate until the inScope knows which turns it has. */
async function shelved(open: OpenBrain, sources: ReadonlyMap<string, unknown>): Promise<StoredNotebook> {
  const notebook = new StoredNotebook(open.state);
  const inScope = await TranscriptScope.open({ ...phaseView(open), notebook });
  if (inScope instanceof TranscriptScope)
    for (const transcript of inScope.transcripts)
      if (sources.has(sourceName(transcript))) await inScope.parts(transcript);
  return notebook;
}

/** Not a success, so that it moves no gate: the mechanical phases have not run. */
function record(open: OpenBrain, id: string, sources: ReadonlyMap<string, Source["readings"]>): void {
  const pending = [...readQueue(open.state).values()];
  const added = [...sources].flatMap(([source, readings]) => {
    const quoting = pending.filter((proposal) => evidenceOf(proposal).some((each) => each.source === source));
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

async function sourceNamed(open: OpenBrain, name: string): Promise<Source> {
  const note = sharedNote(open, name);
  if (note) {
    const children = open.brain.childrenOf(note.path).filter((child) => !isPrivate(child, open));
    return {
      source: note.path,
      date: open.brain.dateOf(note),
      note: { ...(await listed(open, note)), children: children.slice(0, LARGEST_PAGE).map(({ path }) => path) },
      text: bodyOf(note),
      readings: [{ by: "consolidate", source: note.path, mark: bodyHash(note) }],
    };
  }
  const outside = outsideOf(open);
  const transcript = await transcriptNamed(outside, name);
  if (!transcript)
    throw new Refusal(`There is no note or transcript "${name}". Use a name from a search or the candidates.`);
  const parts = await partsOf(transcript, await outside.conversation(transcript));
  return {
    source: sourceName(transcript),
    date: transcript.date,
    text: spoken(parts),
    readings: [{ by: "mine", source: "turns", mark: parts.map(({ key }) => key).join(" ") }],
  };
}
