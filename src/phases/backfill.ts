import { counted } from "../brain/wording";
import type { SessionSummary, TranscriptFile } from "../transcripts/transcript";
import { BACKFILL_SYSTEM, summaryAnswer } from "./backfill-prompt";
import { type Phase, type PhaseContext, type PhaseResult, resultOf, type Setback } from "./phase";
import { element } from "./prompt";
import { safeLine } from "./safe-text";
import { keysIn, TranscriptScope } from "./sessions/shelf";
import { readTranscripts } from "./sessions/sitting";
import { type SummaryEntry, storedSummaries, storeSummaries } from "./sessions/summaries";
import { type Piece, spoken } from "./sessions/turns";

const LISTED = 8;
const LONGEST_LINE = 600;

/** Summarises the transcripts that have no summary, and brings up to date those that have grown. */
export const backfill: Phase = {
  name: "backfill",

  async run(context: PhaseContext): Promise<PhaseResult> {
    const inScope = await TranscriptScope.open(context);
    if (!(inScope instanceof TranscriptScope)) return inScope;
    const { judge, settings } = context;
    const entries = storedSummaries(context);
    const done = new Set([...entries.values()].flatMap(({ keys }) => keysIn(keys)));
    const transcripts = inScope.transcripts.filter((each) => !each.summary && inScope.mayHaveMore(each, done));
    if (transcripts.length === 0) return { status: "skipped", reason: "Every transcript has a summary." };
    if (!judge) {
      const reason = `No model is connected. One would summarise ${counted(transcripts.length, "transcript")}: outcome, accomplishments and friction.`;
      return { status: "skipped", reason };
    }

    const read = async (transcript: TranscriptFile, { parts }: Piece): Promise<"read" | Setback> => {
      const { id, project, date } = transcript;
      const earlier = entries.get(id);
      const soFar = earlier ? `${element("summary-so-far", {}, JSON.stringify(earlier.summary))}\n\n` : "";
      const judgement = await judge.ask({
        purpose: `backfill ${id}`,
        system: BACKFILL_SYSTEM,
        prompt: soFar + element("conversation", { id, project, date }, spoken(parts)),
        schema: summaryAnswer,
      });
      if (judgement.outcome !== "answered") return judgement;
      const keys = [...keysIn(earlier?.keys ?? ""), ...parts.map(({ key }) => key)].join(" ");
      const entry: SummaryEntry = { id, keys, summary: await tidied(judgement.answer) };
      storeSummaries(context, entries.set(id, entry));
      return "read";
    };
    const { backfillTranscripts, backfillPieces: pieces, backfillMinutes: minutes } = settings;
    const bounds = { transcripts: backfillTranscripts, pieces, minutes };
    const { finished, left, setbacks } = await readTranscripts(context, { inScope, transcripts, done, bounds, read });
    if (left > 0) context.next(`Summarise ${counted(left, "transcript")}.`);
    return resultOf(`Summarised ${finished} of ${counted(finished + left, "transcript")}.`, setbacks);
  },
};

async function tidied(answer: SessionSummary): Promise<SummaryEntry["summary"]> {
  const line = (text: string): Promise<string> => safeLine(text, LONGEST_LINE);
  const list = async (items: readonly string[]): Promise<string[]> =>
    (await Promise.all(items.slice(0, LISTED).map(line))).filter(Boolean);
  return {
    summary: await line(answer.summary),
    outcome: answer.outcome,
    accomplishments: await list(answer.accomplishments),
    friction: await list(answer.friction),
  };
}
