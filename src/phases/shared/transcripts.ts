/** The transcripts in a cycle's scope, and how a phase works through the turns that it has not read. */

import * as z from "zod";
import { counted, isSince, messageOf } from "../../base";
import { parseTranscriptName } from "../../brain/sources";
import type { SessionSummary, TranscriptFile } from "../../transcripts/transcript";
import { isNarration } from "./condensing";
import { type PhaseContext, type PhaseResult, perCycle, storedList } from "./phase";
import { partsOf, type TurnPart } from "./pieces";
import { refusedAmong, refusedTurns, tryTurnsAgain } from "./set-aside";
import { Coverage, keysIn } from "./stretches";

const PAGE = "transcript-turns";
/** Raised when the readers find turns that they did not before, so that each file is parsed once more for those. */
const READERS = 2;
const UNREADABLE_NAMED = 20;
const ALL_ELSEWHERE =
  "Every session ran in another folder. If the project was moved or cloned, name that folder with --project-folder.";

const entrySchema = z.object({
  id: z.string(),
  /** The file's size and time when it was parsed. */
  stamp: z.string(),
  keys: z.string(),
  /** Those of the keys whose turns are narration, which is neither mined nor summarised. */
  steps: z.string().optional(),
});

/** The transcripts whose refused turns this cycle has released. What it sets aside anew stays so in its later phases. */
const triedAgain = perCycle(() => new Set<string>());

/** The notebook keeps the keys of each transcript's turns, so that an unchanged file is parsed only once. */
export class TranscriptScope {
  /** What was not the person's in the transcripts that have been parsed. */
  readonly leftOut = { programPrompts: 0, additions: 0 };
  private readonly entries: Map<string, z.infer<typeof entrySchema>>;
  private readonly parsed = new Set<TranscriptFile>();
  private readonly refused: readonly string[];

  private constructor(
    private readonly context: PhaseContext,
    /** Newest first. */
    readonly transcripts: readonly TranscriptFile[],
  ) {
    const stored = z.array(entrySchema).catch([]).parse(context.notebook.get(PAGE));
    this.entries = new Map(stored.map((entry) => [entry.id, entry]));
    this.refused = refusedTurns(context);
  }

  /** Reports the sessions that are left out or unreadable. Gives the phase's result where there is nothing to work on. */
  static async open(context: PhaseContext): Promise<TranscriptScope | PhaseResult> {
    const discovery = await context.outside.transcripts();
    const { session, since } = context.scope;
    if (!discovery) {
      const reason =
        "No transcript folder is set. Find them with `sleep-cycle sessions`, or name one with --transcripts, $AOPS_SESSIONS or the editor's settings.";
      return { status: session ? "failed" : "skipped", reason };
    }
    const { transcripts, unreadable, leftOut, excluded = [], elsewhere = [] } = discovery;
    if (elsewhere.length > 0) context.remark(`Left out ${counted(elsewhere.length, "session")} of other projects.`);
    if (excluded.length > 0) context.remark(`Left out ${counted(excluded.length, "session")} that you excluded.`);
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
    if (transcripts.length + excluded.length === 0 && elsewhere.length > 0)
      return { status: "skipped", reason: ALL_ELSEWHERE };
    const others = unreadable.length > 0 ? `; ${counted(unreadable.length, "file")} could not be read` : "";
    return { status: "skipped", reason: `No transcript was found${since ? ` from ${since} on` : ""}${others}.` };
  }

  /**
   * Whether it may have a turn that is not among `done`. A file that is new or has changed always
   * may. So may one that the person named, where a turn is set aside.
   */
  mayHaveMore(transcript: TranscriptFile, done: Pick<Coverage, "has">, { withSteps = false } = {}): boolean {
    const entry = this.entries.get(transcript.id);
    if (this.context.scope.session && this.isSetAside(transcript)) return true;
    if (entry?.stamp !== stampOf(transcript)) return true;
    const steps = new Set(withSteps ? [] : keysIn(entry.steps ?? ""));
    return keysIn(entry.keys).some((key) => !done.has(key) && !steps.has(key));
  }

  /** Whether the model refused some of its turns. */
  isSetAside({ id }: TranscriptFile): boolean {
    return this.refused.length > 0 && refusedAmong(keysIn(this.entries.get(id)?.keys ?? ""), this.refused).length > 0;
  }

  /** What these marks cover, together with the turns that are set aside. */
  covered(marks: readonly string[]): Coverage {
    return new Coverage([...marks, ...refusedTurns(this.context)]);
  }

  /** Nothing where the file cannot be read, which the report then says. */
  async parts(transcript: TranscriptFile): Promise<TurnPart[] | undefined> {
    const { context } = this;
    try {
      const conversation = await context.outside.conversation(transcript);
      if (!this.parsed.has(transcript)) {
        this.parsed.add(transcript);
        if (conversation.damagedLines > 0)
          context.remark(`Passed over ${counted(conversation.damagedLines, "damaged line")} in ${transcript.file}.`);
        this.leftOut.programPrompts += conversation.leftOut.programPrompts;
        this.leftOut.additions += conversation.leftOut.additions;
      }
      const parts = await partsOf(transcript, conversation, context.shared);
      const keys = parts.map(({ key }) => key).join(" ");
      const steps = parts.flatMap((part, at) => (isNarration(part, parts[at + 1]) ? part.key : [])).join(" ");
      this.entries.set(transcript.id, { id: transcript.id, stamp: stampOf(transcript), keys, steps });
      if (context.scope.session && context.judge && !triedAgain(context).has(transcript.id)) {
        triedAgain(context).add(transcript.id);
        tryTurnsAgain(keysIn(keys), context);
      }
      context.notebook.set(PAGE, [...this.entries.values()]);
      return parts;
    } catch (error) {
      if (!context.signal.aborted) context.remark(messageOf(error));
      return undefined;
    }
  }
}

/** Changes when a transcript has to be parsed again. */
export function stampOf({ bytes, modifiedMs }: TranscriptFile): string {
  return `${bytes} ${modifiedMs} ${READERS}`;
}

// Summaries of sessions: those that `backfill` and `mine` keep in the notebook, and those that come with a transcript.

const SUMMARIES_PAGE = "summaries";

/** A summary, as a model is asked for it and as it is stored. */
export const summarySchema = z.object({
  summary: z.string(),
  outcome: z.enum(["success", "partial", "failure"]),
  accomplishments: z.array(z.string()),
  friction: z.array(z.string()),
});

const summaryEntrySchema = z.object({
  id: z.string(),
  /** The keys of the turns that it covers, separated by spaces. */
  keys: z.string(),
  summary: summarySchema.optional(),
  /** The keys of the turns for which `mine` asked for a summary and got none. */
  asked: z.string().optional(),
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
