/** The `mine` phase takes claims from transcripts: what conversations settled, and nobody wrote down. */

import { counted, dayOrUnknown } from "../../base";
import { transcriptName } from "../../brain/sources";
import type { TranscriptFile } from "../../transcripts/transcript";
import { countQueued } from "../shared/pending";
import {
  type Candidate,
  limit,
  type Phase,
  type PhaseContext,
  type PhaseResult,
  resultOf,
  type Setback,
} from "../shared/phase";
import { type Piece, spoken, turnsIn } from "../shared/pieces";
import { element, type ShownSource } from "../shared/prompt";
import { type PieceReader, readTranscripts } from "../shared/reading-transcripts";
import { RETRY_SESSION } from "../shared/set-aside";
import { keysIn, stretchMark } from "../shared/stretches";
import { TranscriptScope } from "../shared/transcripts";
import { type ExtractedClaim, extract, isNovel, proposalsOf, proposeExtracted, roomToExtract } from "./extraction";

/** All turns are marked under this one name, so that a turn is mined once, however many transcripts repeat it. */
const TURNS = "turns";

/** One piece that the model answered on. */
interface MinedPiece {
  readonly transcript: TranscriptFile;
  readonly piece: Piece;
  readonly found: readonly ExtractedClaim[];
  /** `full` means that it held more claims than the bound had room for. */
  readonly end: "read" | "full" | "interrupted";
}

export const mine: Phase = {
  name: "mine",
  section: "Consolidated",
  lightest: "nap",
  focus: /transcript|session|knowledge|\bmin(e|ing)\b/,
  scopes: ["session"],
  async run(context: PhaseContext): Promise<PhaseResult> {
    const inScope = await TranscriptScope.open(context);
    if (!(inScope instanceof TranscriptScope)) return inScope;
    const { settings } = context;
    const done = minedTurns(context);
    const transcripts = unmined(inScope, done, context);
    if (transcripts.length === 0) return { status: "skipped", reason: "Every transcript has been mined." };
    if (!context.judge) {
      const reason = `No model is connected. One would mine ${counted(transcripts.length, "transcript")} for decisions, facts and solved problems.`;
      return { status: "skipped", reason };
    }

    const mined: MinedPiece[] = [];
    const most = limit(context, settings.mineInsights);
    const read: PieceReader = async (piece, { before, canShrink }) => {
      const { transcript } = piece;
      const room = most - foundIn(mined.filter((each) => each.transcript === transcript)).length;
      if (room <= 0) return "enough";
      const { findings, setback } = await extract(context, {
        purpose: `mine ${transcript.id}`,
        material: "conversation",
        lead: before && element("before", {}, before),
        canShrink,
        sources: [sourceOf(transcript, piece)],
        earlier: foundIn(mined),
      });
      const fresh = findings.filter(({ claim }) => isNovel(claim, context));
      const found = within(fresh, room);
      const end = setback ? "interrupted" : found.length < fresh.length ? "full" : "read";
      if (!setback || found.length > 0) mined.push({ transcript, piece, found, end });
      return setback ?? (end === "full" ? "enough" : "read");
    };
    const { minePieces: pieces, mineMinutes: minutes } = settings;
    const bounds = { transcripts: settings.mineTranscripts, pieces, minutes };
    const room = (): Promise<number | Setback> => roomToExtract("conversation", context);
    const { finished, left, setbacks } = await readTranscripts(context, {
      inScope,
      transcripts,
      done,
      bounds,
      room,
      read,
    });

    const queued = countQueued(context);
    const proposed = await proposeExtracted(foundIn(mined), new Set(), context);
    for (const { piece, found, end } of mined) {
      const proposals = proposalsOf(found, proposed);
      // A full piece is read again for the rest, unless that would only give the same claims once more.
      if (end === "read" || (end === "full" && proposals.length === 0))
        context.readings.record("mine", TURNS, piece.parts.map(stretchMark).join(" "), proposals);
    }
    for (const transcript of new Set(mined.map((each) => each.transcript))) {
      const found = foundIn(mined.filter((each) => each.transcript === transcript));
      context.read(transcriptName(transcript), found.filter((each) => proposed.has(each)).length);
    }
    if (left > 0) context.next(`Mine ${counted(left, "transcript")}.`);
    const summary = `Mined ${finished} of ${counted(finished + left, "transcript")} to the end, and proposed ${counted(queued(), "note")}.`;
    return resultOf(summary, setbacks);
  },

  async candidates(context: PhaseContext): Promise<Candidate[]> {
    const inScope = await TranscriptScope.open(context);
    if (!(inScope instanceof TranscriptScope)) return [];
    const next = unmined(inScope, minedTurns(context), context).slice(0, context.settings.mineTranscripts);
    const refused = inScope.transcripts.filter((each) => inScope.isSetAside(each) && !next.includes(each));
    const listed = ({ id, project, date }: TranscriptFile): Candidate => {
      const title = project ? `${project}: ${id}` : transcriptName({ id, date });
      return { source: id, origin: "transcript", title, date: dayOrUnknown(date) };
    };
    return [...next.map(listed), ...refused.map((each) => ({ ...listed(each), setAside: RETRY_SESSION }))];
  },
};

function minedTurns({ readings }: PhaseContext): string[] {
  return readings.marks("mine", TURNS).flatMap(keysIn);
}

/** The transcripts that may have unread turns. One that another tool has mined counts only if it is named. */
function unmined(inScope: TranscriptScope, done: readonly string[], { scope }: PhaseContext): TranscriptFile[] {
  const covered = inScope.covered(done);
  return inScope.transcripts.filter(
    (each) => (!each.minedElsewhere || scope.session) && inScope.mayHaveMore(each, covered),
  );
}

function foundIn(mined: readonly MinedPiece[]): ExtractedClaim[] {
  return mined.flatMap(({ found }) => found);
}

/**
 * The first claims that fit in `room`, and any others on the same quotations. Those cannot wait: once a quotation is
 * pending, a later claim on it counts as known.
 */
function within(findings: readonly ExtractedClaim[], room: number): ExtractedClaim[] {
  const quotes = new Set(findings.slice(0, room).map(({ claim }) => claim.evidence.quote));
  return findings.filter(({ claim }) => quotes.has(claim.evidence.quote));
}

function sourceOf({ id, project, date }: TranscriptFile, { parts }: Piece): ShownSource {
  const title = project ? `A conversation in the folder ${project}` : "A conversation";
  return {
    id,
    name: transcriptName({ id, date }),
    title,
    date,
    text: spoken(parts),
    turns: parts.map((part) => spoken([part])),
    passages: turnsIn(parts),
  };
}
