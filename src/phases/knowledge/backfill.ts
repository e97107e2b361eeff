/**
 * The `backfill` phase summarises each transcript that has no summary, and updates one whose transcript has grown.
 * It leaves to `mine` those that `mine` has yet to read, since one reading gives both the claims and the summary.
 */

import { counted, dayOrUnknown } from "../../base";
import { roomForSources } from "../shared/asking";
import { type Phase, type PhaseContext, type PhaseResult, resultOf, type Setback } from "../shared/phase";
import { spoken } from "../shared/pieces";
import { element, joined } from "../shared/prompt";
import { readTranscripts } from "../shared/reading-transcripts";
import { summarySchema, TranscriptScope } from "../shared/transcripts";
import { unmined } from "./mine";
import { BACKFILL_SYSTEM, Summaries } from "./summarising";

export const backfill: Phase = {
  name: "backfill",
  section: "Consolidated",
  lightest: "nap",
  focus: /transcript|session|summar/,
  scopes: ["session"],
  needs: "upkeep",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const inScope = await TranscriptScope.open(context);
    if (!(inScope instanceof TranscriptScope)) return inScope;
    const { judge, settings } = context;
    const minesToo = context.phases.includes("mine") && settings.mineTranscripts > 0 && settings.minePieces > 0;
    const summaries = new Summaries(context);
    const done = summaries.marks(minesToo);
    const covered = inScope.covered(done);
    const lacking = inScope.transcripts.filter((each) => !each.summary && inScope.mayHaveMore(each, covered));
    if (lacking.length === 0) return { status: "skipped", reason: "Every transcript has a summary." };
    if (!judge) {
      const reason = `No model is connected. One would summarise ${counted(lacking.length, "transcript")}: outcome, accomplishments and friction.`;
      return { status: "skipped", reason };
    }

    const forMine = new Set(minesToo ? unmined(inScope, context) : []);
    const transcripts = lacking.filter((each) => !forMine.has(each));
    const { backfillTranscripts, backfillPieces: pieces } = settings;
    const brief = { system: BACKFILL_SYSTEM, schema: summarySchema };
    const { finished, left, aside, setbacks } = await readTranscripts(context, {
      inScope,
      transcripts,
      done,
      bounds: { transcripts: backfillTranscripts, pieces, minutes: "backfillMinutes" },
      together: false,
      room: () => roomForSources(context, { ...brief, prompt: joined([]) }),
      async read([piece], { canShrink }): Promise<Setback | undefined> {
        if (!piece) return undefined;
        const { id, project, date } = piece.transcript;
        const conversation = element("conversation", { id, project, date: dayOrUnknown(date) }, spoken(piece.parts));
        const prompt = joined([summaries.soFar(piece), conversation]);
        const judgement = await judge.ask({ ...brief, purpose: `backfill ${id}`, prompt, canShrink });
        if (judgement.outcome !== "answered") return judgement;
        await summaries.add(piece, judgement.answer);
        return undefined;
      },
    });
    if (left > 0) context.next(`Summarise ${counted(left, "transcript")}.`);
    const handed = lacking.length - transcripts.length;
    const summary = [
      (transcripts.length > 0 || handed === 0) &&
        `Summarised ${finished.length} of ${counted(finished.length + left + aside, "transcript")}.`,
      handed > 0 && `Left ${counted(handed, "transcript")} to mine, which summarises as it reads.`,
    ];
    return resultOf(summary.filter(Boolean).join(" "), setbacks);
  },
};
