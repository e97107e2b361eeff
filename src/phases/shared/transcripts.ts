/** The transcripts in a cycle's scope, and how a phase works through the turns that it has not read. */

import * as z from "zod";
import { counted, isSince, messageOf } from "../../base";
import { parseTranscriptName, transcriptName } from "../../brain/sources";
import type { SessionSummary, TranscriptFile } from "../../transcripts/transcript";
import { hasStopped, inPool } from "./asking";
import { deadline, limit, type PhaseContext, type PhaseResult, type Setback, storedList } from "./phase";
import { type Piece, partsOf, piecesFrom, type TurnPart } from "./pieces";

const PAGE = "transcript-turns";
/** Raised when the readers find turns that they did not before, so that each file is parsed once more for those. */
const READERS = 2;
const UNREADABLE_NAMED = 20;

const entrySchema = z.object({
  id: z.string(),
  /** The file's size and time when it was parsed. */
  stamp: z.string(),
  keys: z.string(),
});

/** The notebook keeps the keys of each transcript's turns, so that an unchanged file is parsed only once. */
export class TranscriptScope {
  /** What was not the person's in the transcripts that have been parsed. */
  readonly leftOut = { programPrompts: 0, additions: 0 };
  private readonly entries: Map<string, z.infer<typeof entrySchema>>;

  private constructor(
    private readonly context: PhaseContext,
    /** Newest first. */
    readonly transcripts: readonly TranscriptFile[],
  ) {
    const stored = z.array(entrySchema).catch([]).parse(context.notebook.get(PAGE));
    this.entries = new Map(stored.map((entry) => [entry.id, entry]));
  }

  /** Reports the sessions that are left out or unreadable. Gives the phase's result where there is nothing to work on. */
  static async open(context: PhaseContext): Promise<TranscriptScope | PhaseResult> {
    const discovery = await context.outside.transcripts();
    const { session, since } = context.scope;
    if (!discovery) {
      const reason =
        "No transcript folder is set. Name one with --transcripts, $AOPS_SESSIONS or the editor's settings.";
      return { status: session ? "failed" : "skipped", reason };
    }
    const { transcripts, unreadable, leftOut } = discovery;
    if (leftOut.program > 0) context.remark(`Left out ${counted(leftOut.program, "session")} that a program ran.`);
    if (leftOut.deleted > 0) context.remark(`Left out ${counted(leftOut.deleted, "deleted session")}.`);
    for (const { file, reason } of unreadable.slice(0, UNREADABLE_NAMED))
      context.remark(`Could not read ${file}: ${reason}.`);
    if (unreadable.length > UNREADABLE_NAMED)
      context.remark(`Could not read ${counted(unreadable.length - UNREADABLE_NAMED, "more file")}.`);
    if (session) {
      const id = (parseTranscriptName(session)?.id ?? session).toLowerCase();
      const exact = transcripts.filter((each) => each.id.toLowerCase() === id);
      const named = exact.length > 0 ? exact : transcripts.filter((each) => each.id.toLowerCase().startsWith(id));
      if (named.length === 1) return new TranscriptScope(context, named);
      if (named.length === 0) return { status: "failed", reason: `There is no transcript "${session}".` };
      return { status: "failed", reason: `${named.length} transcripts begin with "${session}". Give more of the id.` };
    }
    const inScope = transcripts.filter(({ began }) => isSince(began, since));
    if (inScope.length > 0) return new TranscriptScope(context, inScope);
    const others = unreadable.length > 0 ? `; ${counted(unreadable.length, "file")} could not be read` : "";
    return { status: "skipped", reason: `No transcript was found${since ? ` from ${since} on` : ""}${others}.` };
  }

  /** Whether it may have a turn that is not among `done`. A file that is new or has changed always may. */
  mayHaveMore(transcript: TranscriptFile, done: ReadonlySet<string>): boolean {
    const entry = this.entries.get(transcript.id);
    return entry?.stamp !== stampOf(transcript) || keysIn(entry.keys).some((key) => !done.has(key));
  }

  /** Nothing where the file cannot be read, which the report then says. */
  async parts(transcript: TranscriptFile): Promise<TurnPart[] | undefined> {
    const { context } = this;
    try {
      const conversation = await context.outside.conversation(transcript);
      if (conversation.damagedLines > 0)
        context.remark(`Passed over ${counted(conversation.damagedLines, "damaged line")} in ${transcript.file}.`);
      this.leftOut.programPrompts += conversation.leftOut.programPrompts;
      this.leftOut.additions += conversation.leftOut.additions;
      const parts = await partsOf(transcript, conversation, context.shared);
      const keys = parts.map(({ key }) => key).join(" ");
      this.entries.set(transcript.id, { id: transcript.id, stamp: stampOf(transcript), keys });
      context.notebook.set(PAGE, [...this.entries.values()]);
      return parts;
    } catch (error) {
      if (!context.signal.aborted) context.remark(messageOf(error));
      return undefined;
    }
  }
}

function stampOf({ bytes, modifiedMs }: TranscriptFile): string {
  return `${bytes} ${modifiedMs} ${READERS}`;
}

/** The keys of turns or notes are stored as one string, separated by spaces. This splits it. */
export function keysIn(stored: string): string[] {
  return stored.split(" ").filter(Boolean);
}

interface TranscriptPass {
  readonly inScope: TranscriptScope;
  readonly transcripts: readonly TranscriptFile[];
  /** The keys of the turns that were read before, in any transcript. */
  readonly done: ReadonlySet<string>;
  /** The most that one cycle reads. */
  readonly bounds: { readonly transcripts: number; readonly pieces: number; readonly minutes: number };
  readonly read: PieceReader;
}

/** Reads one piece. `enough` means that its transcript has given all it may in this cycle, and the piece is unfinished. */
export type PieceReader = (transcript: TranscriptFile, piece: Piece) => Promise<"read" | "enough" | Setback>;

/** Reads a few transcripts at once, each piece by piece. It says how many were finished, and how many are left. */
export async function readTranscripts(
  context: PhaseContext,
  { inScope, transcripts, done, bounds, read }: TranscriptPass,
): Promise<{ finished: number; left: number; setbacks: Setback[] }> {
  const isOver = deadline(context, bounds.minutes);
  const taken = new Set(done);
  const setbacks: Setback[] = [];
  const tally = { begun: 0, pieces: 0, finished: 0, passedOver: 0 };
  const mustStop = (): boolean => isOver() || tally.pieces >= limit(context, bounds.pieces) || hasStopped(setbacks);

  // Files are parsed one at a time and only when their turn comes, so that memory holds few of them.
  async function* unread(): AsyncGenerator<[TranscriptFile, Piece[]]> {
    for (const transcript of transcripts) {
      if (mustStop() || tally.begun >= limit(context, bounds.transcripts)) return;
      context.progress(transcript.id);
      const parts = await inScope.parts(transcript);
      const pieces = piecesFrom(parts ?? [], ({ key }) => !taken.has(key));
      for (const { key } of parts ?? []) taken.add(key);
      tally[pieces.length > 0 ? "begun" : "passedOver"]++;
      if (pieces.length > 0) yield [transcript, pieces];
    }
  }
  await inPool(context, unread(), async ([transcript, pieces]) => {
    let isWhole = true;
    for (const piece of pieces) {
      if (mustStop()) return;
      tally.pieces++;
      const result = await read(transcript, piece);
      if (result === "read") continue;
      if (result === "enough") return;
      setbacks.push(result);
      if (result.outcome === "failed") context.remark(`Left unread: ${transcriptName(transcript)}.`);
      // The later pieces are still tried, so that one refusal does not hide the rest for good.
      isWhole = false;
    }
    if (isWhole) tally.finished++;
  });
  const { programPrompts, additions } = inScope.leftOut;
  if (programPrompts > 0)
    context.remark(`Left out ${counted(programPrompts, "prompt")} that a program sent, with the replies.`);
  if (additions > 0) context.remark(`Left out editor context or recalled memories in ${counted(additions, "turn")}.`);
  return { finished: tally.finished, left: transcripts.length - tally.finished - tally.passedOver, setbacks };
}

// Summaries of sessions: those that `backfill` keeps in the notebook, and those that come with a transcript.

const SUMMARIES_PAGE = "summaries";

/** A summary, as a model is asked for it and as it is stored. */
export const summarySchema = z.object({
  summary: z.string().describe("One or two sentences: what the person wanted, and where it ended."),
  outcome: z.enum(["success", "partial", "failure"]),
  accomplishments: z.array(z.string()).describe("What was finished, one short sentence each. At most 8."),
  friction: z.array(z.string()).describe("What went wrong or had to be corrected, one short sentence each. At most 8."),
});

const summaryEntrySchema = z.object({
  id: z.string(),
  /** The keys of the turns that it covers, separated by spaces. */
  keys: z.string(),
  summary: summarySchema,
});
export type SummaryEntry = z.infer<typeof summaryEntrySchema>;

/** By transcript id. A damaged entry counts as absent, and is made again. */
export function storedSummaries({ notebook }: Pick<PhaseContext, "notebook">): Map<string, SummaryEntry> {
  return new Map(storedList(notebook, SUMMARIES_PAGE, summaryEntrySchema).map((entry) => [entry.id, entry]));
}

export function storeSummaries({ notebook }: PhaseContext, entries: ReadonlyMap<string, SummaryEntry>): void {
  notebook.set(SUMMARIES_PAGE, [...entries.values()]);
}

/** Every transcript that has a summary, newest first. A summary is a model's words: it is never evidence. */
export async function summariesOf(
  context: Pick<PhaseContext, "notebook" | "outside">,
): Promise<{ transcript: TranscriptFile; summary: SessionSummary }[]> {
  const transcripts = (await context.outside.transcripts())?.transcripts ?? [];
  if (transcripts.length === 0) return [];
  const stored = storedSummaries(context);
  return transcripts.flatMap((transcript) => {
    const summary = transcript.summary ?? stored.get(transcript.id)?.summary;
    return summary ? [{ transcript, summary }] : [];
  });
}
