/** One phase's pass over the turns that it has not read: a few transcripts at once, each piece by piece, within bounds. */

import { transcriptName } from "../../brain/sources";
import type { TranscriptFile } from "../../transcripts/transcript";
import { deadline, type PhaseContext, type Setback } from "../shared/phase";
import { type Piece, piecesFrom } from "../shared/pieces";
import type { TranscriptScope } from "../shared/transcripts";

export interface TranscriptPass {
  readonly inScope: TranscriptScope;
  readonly transcripts: readonly TranscriptFile[];
  /** The keys of the turns that were read before, in any transcript. */
  readonly done: ReadonlySet<string>;
  /** Catch Up lifts them all. */
  readonly bounds: { readonly transcripts: number; readonly pieces: number; readonly minutes: number };
  /** `enough` ends the work on this transcript, with the piece still to be finished. */
  read(transcript: TranscriptFile, piece: Piece): Promise<"read" | "enough" | Setback>;
}

export interface PassResult {
  /** Those that were read to their end. */
  readonly finished: number;
  /** Those with turns left for the next cycle. */
  readonly left: number;
  readonly unreadable: number;
  readonly setbacks: readonly Setback[];
}

export async function readTranscripts(
  context: PhaseContext,
  { inScope, transcripts, done, bounds, read }: TranscriptPass,
): Promise<PassResult> {
  const isOver = deadline(context, bounds.minutes);
  const isBounded = context.scope.catchUp === undefined;
  const taken = new Set(done);
  const setbacks: Setback[] = [];
  const tally = { begun: 0, pieces: 0, finished: 0, empty: 0, unreadable: 0 };
  const mustStop = (): boolean =>
    isOver() ||
    (isBounded && tally.pieces >= bounds.pieces) ||
    setbacks.some((each) => each.outcome === "stopped" && each.cause !== "dry-run");

  // Files are parsed one at a time and only when their turn comes, so that memory holds few of them.
  async function* unread(): AsyncGenerator<[TranscriptFile, Piece[]]> {
    for (const transcript of transcripts) {
      if (mustStop() || (isBounded && tally.begun >= bounds.transcripts)) return;
      context.progress(transcript.id);
      const parts = await inScope.parts(transcript);
      const pieces = piecesFrom(parts ?? [], ({ key }) => !taken.has(key));
      for (const { key } of parts ?? []) taken.add(key);
      if (!parts) tally.unreadable++;
      else if (pieces.length === 0) tally.empty++;
      else {
        tally.begun++;
        yield [transcript, pieces];
      }
    }
  }
  const readAll = async (transcript: TranscriptFile, pieces: readonly Piece[]): Promise<boolean> => {
    let isWhole = true;
    for (const piece of pieces) {
      if (mustStop()) return false;
      tally.pieces++;
      const result = await read(transcript, piece);
      if (result === "read") continue;
      if (result === "enough") return false;
      setbacks.push(result);
      if (result.outcome === "failed") context.remark(`Left unread: ${transcriptName(transcript)}. ${result.message}`);
      // The later pieces are still tried, so that one refusal does not hide the rest for good.
      isWhole = false;
    }
    return isWhole;
  };
  const waiting = unread();
  const reader = async (): Promise<void> => {
    for await (const [transcript, pieces] of waiting) if (await readAll(transcript, pieces)) tally.finished++;
  };
  await Promise.all(Array.from({ length: context.settings.concurrentCalls }, reader));
  const { finished, empty, unreadable } = tally;
  return { finished, left: transcripts.length - finished - empty - unreadable, unreadable, setbacks };
}
