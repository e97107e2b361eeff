/** How a phase works through the turns that it has not read: piece by piece, in requests that fit the model. */

import { counted } from "../../base";
import { transcriptName } from "../../brain/sources";
import type { TranscriptFile } from "../../transcripts/transcript";
import { hasStopped, inPool } from "./asking";
import { askInHalves, type Halving } from "./halves";
import { deadline, limit, type PhaseContext, type Setback } from "./phase";
import { halvesOf, type Piece, piecesFrom, saidBefore, type TurnPart } from "./pieces";
import { joined, type PromptText } from "./prompt";
import { refusedAmong, refusedTurns, setTurnsAside } from "./set-aside";
import { type Coverage, fitted } from "./stretches";
import type { TranscriptScope } from "./transcripts";

interface TranscriptPass {
  readonly inScope: TranscriptScope;
  readonly transcripts: readonly TranscriptFile[];
  /** The marks of the turns that were read before, in any transcript. */
  readonly done: readonly string[];
  /** The most that one cycle reads. */
  readonly bounds: { readonly transcripts: number; readonly pieces: number; readonly minutes: number };
  /** How many tokens of turns one request may hold, or the setback where it can hold none. */
  room(): Promise<number | Setback>;
  readonly read: PieceReader;
}

/** Reads one piece. `enough` means that its transcript has given all it may in this cycle, and the piece is unfinished. */
export type PieceReader = (
  piece: Piece,
  request: { readonly before: PromptText; readonly canShrink: boolean },
) => Promise<"read" | "enough" | Setback>;

/** Reads a few transcripts at once, each piece by piece. It says how many were finished, and how many are left. */
export async function readTranscripts(
  context: PhaseContext,
  { inScope, transcripts, done, bounds, room, read }: TranscriptPass,
): Promise<{ finished: number; left: number; setbacks: Setback[] }> {
  const isOver = deadline(context, bounds.minutes);
  const setbacks: Setback[] = [];
  const tally = { begun: 0, pieces: 0, finished: 0, passedOver: 0 };
  const isHalted = (): boolean => isOver() || hasStopped(setbacks);
  const mustStop = (): boolean => isHalted() || tally.pieces >= limit(context, bounds.pieces);

  // Files are parsed one at a time and only when their turn comes, so that memory holds few of them.
  async function* unread(): AsyncGenerator<[TurnPart[], Piece[]]> {
    let taken: Coverage | undefined;
    for (const transcript of transcripts) {
      if (mustStop() || tally.begun >= limit(context, bounds.transcripts)) return;
      context.progress(transcript.id);
      const parts = (await inScope.parts(transcript)) ?? [];
      // Parsing a transcript that the person named releases its refused turns, so this comes after it.
      const covered = taken ?? inScope.covered(done);
      taken = covered;
      const pieces = piecesFrom(
        transcript,
        parts.flatMap((part) => covered.rest(part)),
      );
      for (const { key } of parts) covered.add(key);
      tally[pieces.length > 0 ? "begun" : "passedOver"]++;
      if (pieces.length > 0) yield [parts, pieces];
    }
  }
  await inPool(context, unread(), async ([parts, pieces]) => {
    const state = { isWhole: true, isEnough: false, isRefused: false };
    const job: Halving<Piece> = {
      async ask(batch, canShrink): Promise<Setback | undefined> {
        const piece = { ...(batch[0] as Piece), parts: batch.flatMap((each) => each.parts) };
        state.isEnough ||= isHalted();
        if (state.isEnough) return undefined;
        const before =
          refusedAmong(
            parts.map(({ key }) => key),
            refusedTurns(context),
          ).length > 0
            ? joined([])
            : saidBefore(piece, parts);
        const result = await read(piece, { before, canShrink });
        state.isEnough = result === "enough";
        return typeof result === "string" ? undefined : result;
      },
      smaller: halvesOf,
      refused(piece): void {
        state.isRefused = true;
        setTurnsAside(piece.transcript, piece.parts, context);
      },
    };
    for (const { transcript, parts: unread } of pieces) {
      const tokens = await room();
      if (mustStop() || state.isEnough) return;
      if (typeof tokens !== "number") return void setbacks.push(tokens);
      tally.pieces++;
      for (const some of fitted(unread, tokens)) {
        const failed = await askInHalves([{ transcript, parts: some }], job);
        setbacks.push(...failed);
        if (state.isWhole && failed.some(({ outcome }) => outcome === "failed"))
          context.remark(`Left unread: ${transcriptName(transcript)}.`);
        state.isWhole &&= failed.length === 0;
      }
    }
    if (state.isWhole && !state.isEnough) tally[state.isRefused ? "passedOver" : "finished"]++;
  });
  const { programPrompts, additions } = inScope.leftOut;
  if (programPrompts > 0)
    context.remark(`Left out ${counted(programPrompts, "prompt")} that a program sent, with the replies.`);
  if (additions > 0) context.remark(`Left out editor context or recalled memories in ${counted(additions, "turn")}.`);
  return { finished: tally.finished, left: transcripts.length - tally.finished - tally.passedOver, setbacks };
}
