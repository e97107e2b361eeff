/** The `mine` phase takes claims from transcripts: what conversations settled, and nobody wrote down. The same reading gives their summaries. */

import { counted, dayOrUnknown } from "../../base";
import { transcriptName } from "../../brain/sources";
import type { TranscriptFile } from "../../transcripts/transcript";
import { countQueued } from "../shared/pending";
import {
  type Backlog,
  type Candidate,
  limit,
  type Phase,
  type PhaseContext,
  type PhaseResult,
  resultOf,
  type Setback,
} from "../shared/phase";
import { type Piece, spoken, turnsIn } from "../shared/pieces";
import { element, joined, type ShownSource } from "../shared/prompt";
import { type PieceRequest, readTranscripts } from "../shared/reading-transcripts";
import { RETRY_SESSION } from "../shared/set-aside";
import { keysIn, stretchMark } from "../shared/stretches";
import { TranscriptScope } from "../shared/transcripts";
import { episodeBacklog, survey, transcriptBacklog } from "./backlog";
import {
  type ExtractedClaim,
  extract,
  isNovel,
  proposalsOf,
  proposeExtracted,
  roomToExtract,
  sourceOf,
} from "./extraction";
import type { Material } from "./extraction-prompt";
import { recalledFirst } from "./sought";
import { Summaries } from "./summarising";

/** All turns are marked under this one name, so that a turn is mined once, however many transcripts repeat it. */
const TURNS = "turns";
/** With less room than this for turns, a summary would crowd them out, and is left to `backfill`. */
const ROOM_TO_SUMMARISE = 1500;
/** The shares of a catch-up's cap that are kept for judging claims, and at most for episodes. */
const JUDGING_SHARE = 0.1;
const EPISODES_SHARE = 0.5;

/** One piece that the model answered on. */
interface MinedPiece {
  readonly piece: Piece;
  readonly round: number;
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
  needs: "knowledge",
  async run(context: PhaseContext): Promise<PhaseResult> {
    const inScope = await TranscriptScope.open(context);
    if (!(inScope instanceof TranscriptScope)) return inScope;
    const { settings } = context;
    const transcripts = unmined(inScope, context);
    if (transcripts.length === 0) return { status: "skipped", reason: "Every transcript has been mined." };
    if (!context.judge) {
      const reason = `No model is connected. One would mine ${counted(transcripts.length, "transcript")} for decisions, facts and solved problems.`;
      return { status: "skipped", reason };
    }

    const done = minedTurns(context);
    const isCapped = context.scope.catchUp !== undefined && transcripts.length > 1;
    const surveyed = isCapped ? await survey(transcripts, inScope, done, context) : undefined;
    const miner = new Miner(context);
    const { finished, left, aside, setbacks } = await readTranscripts(context, {
      inScope,
      transcripts: surveyed?.map(({ transcript }) => transcript) ?? transcripts,
      done,
      bounds: { transcripts: settings.mineTranscripts, pieces: settings.minePieces, minutes: "mineMinutes" },
      together: true,
      room: () => miner.room(),
      hasEnough: (transcript) => miner.roomIn(transcript) <= 0,
      read: (pieces, request) => miner.read(pieces, request),
    });
    const mined = miner.inOrder();

    const queued = countQueued(context);
    const proposed = await proposeExtracted(foundIn(mined), new Set(), context);
    for (const { piece, found, end } of mined) {
      const proposals = proposalsOf(found, proposed);
      // A full piece is read again for the rest, unless that would only give the same claims once more.
      if (end === "read" || (end === "full" && proposals.length === 0))
        context.readings.record("mine", TURNS, piece.parts.map(stretchMark).join(" "), proposals);
    }
    for (const transcript of inScope.transcripts.filter((each) => miner.of(each).length > 0)) {
      const found = foundIn(miner.of(transcript));
      context.read(transcriptName(transcript), found.filter((each) => proposed.has(each)).length);
    }
    const whole = finished.filter((each) => miner.of(each).every(({ end }) => end !== "full")).length;
    const unfinished = left + finished.length - whole;
    if (unfinished > 0) context.next(`Mine ${counted(unfinished, "transcript")}.`);
    const summary = `Mined ${whole} of ${counted(whole + unfinished + aside, "transcript")} to the end, and proposed ${counted(queued(), "note")}.`;
    return resultOf(aside > 0 ? `${summary} Set ${aside} aside.` : summary, setbacks);
  },

  async backlog(context: PhaseContext): Promise<Backlog | undefined> {
    const inScope = await TranscriptScope.open(context);
    if (!(inScope instanceof TranscriptScope)) return undefined;
    return transcriptBacklog(await survey(unmined(inScope, context), inScope, minedTurns(context), context));
  },

  async candidates(context: PhaseContext): Promise<Candidate[]> {
    const inScope = await TranscriptScope.open(context);
    if (!(inScope instanceof TranscriptScope)) return [];
    const next = unmined(inScope, context).slice(0, context.settings.mineTranscripts);
    const refused = inScope.transcripts.filter((each) => inScope.isSetAside(each) && !next.includes(each));
    const listed = ({ id, project, date }: TranscriptFile): Candidate => {
      const title = project ? `${project}: ${id}` : transcriptName({ id, date });
      return { source: id, origin: "transcript", title, date: dayOrUnknown(date) };
    };
    return [...next.map(listed), ...refused.map((each) => ({ ...listed(each), setAside: RETRY_SESSION }))];
  },
};

/** Puts pieces to the model, and keeps the claims and the summaries that come back. */
class Miner {
  private readonly mined: MinedPiece[] = [];
  private readonly summaries: Summaries;
  /** In a catch-up, the tokens that `mine` may bring the cycle to. The rest is kept for episodes and for judging. */
  private readonly allowance: number;
  private material: Material = "conversation";

  constructor(private readonly context: PhaseContext) {
    this.summaries = new Summaries(context);
    const { catchUp: cap } = context.scope;
    const episodes = cap !== undefined && context.phases.includes("consolidate") ? episodeBacklog(context).tokens : 0;
    const judging = context.phases.includes("self-check") ? JUDGING_SHARE : 0;
    this.allowance =
      cap === undefined ? Number.POSITIVE_INFINITY : cap * (1 - judging) - Math.min(episodes, cap * EPISODES_SHARE);
  }

  async room(): Promise<number | Setback> {
    const { context } = this;
    const { inputTokens = 0, outputTokens = 0 } = context.judge?.usage ?? {};
    if (inputTokens + outputTokens >= this.allowance)
      return { outcome: "stopped", cause: "token-cap", message: "The rest of the cap is kept for the later phases." };
    const room = await roomToExtract("conversation to summarise", context);
    const summarises =
      context.settings.backfillTranscripts > 0 && typeof room === "number" && room >= ROOM_TO_SUMMARISE;
    this.material = summarises ? "conversation to summarise" : "conversation";
    return summarises ? room : roomToExtract(this.material, context);
  }

  of(transcript: TranscriptFile): MinedPiece[] {
    return this.mined.filter(({ piece }) => piece.transcript === transcript);
  }

  /** How many more claims a transcript may give in this cycle. */
  roomIn(transcript: TranscriptFile): number {
    return limit(this.context, this.context.settings.mineInsights) - foundIn(this.of(transcript)).length;
  }

  /** In an order that does not depend on which answer came first. */
  inOrder(): MinedPiece[] {
    return this.mined.toSorted(
      (a, b) => a.round - b.round || a.piece.transcript.id.localeCompare(b.piece.transcript.id),
    );
  }

  async read(pieces: readonly Piece[], { before, canShrink, round }: PieceRequest): Promise<Setback | undefined> {
    const { context, material, summaries } = this;
    const ids = pieces.map(({ transcript }) => transcript.id);
    const label = ({ transcript }: Piece): string | undefined => (pieces.length > 1 ? transcript.id : undefined);
    const lacking = material === "conversation" ? [] : pieces.filter((piece) => summaries.lacks(piece));
    const sources = pieces.map(shownSource);
    const {
      findings,
      setback,
      summaries: given,
    } = await extract(context, {
      purpose: `mine ${ids.join(", ")}`,
      material,
      lead: joined(pieces.map((piece) => before(piece) && element("before", { source: label(piece) }, before(piece)))),
      soFar: joined(lacking.map((piece) => summaries.soFar(piece, label(piece)))),
      sources,
      earlier: foundIn(this.inOrder().filter((each) => each.round < round || ids.includes(each.piece.transcript.id))),
      canShrink,
    });
    for (const piece of pieces) {
      const { transcript } = piece;
      const fresh = findings.filter(({ claim }) => claim.evidence.session === transcript.id && isNovel(claim, context));
      const found = within(fresh, Math.max(0, this.roomIn(transcript)));
      const end = setback ? "interrupted" : found.length < fresh.length ? "full" : "read";
      if (!setback || found.length > 0) this.mined.push({ piece, round, found, end });
      const summary = given?.find(
        ({ source }) => pieces.length === 1 || sourceOf(source, sources)?.id === transcript.id,
      );
      if (!setback && lacking.includes(piece)) await summaries.add(piece, summary);
    }
    return setback;
  }
}

function minedTurns({ readings }: PhaseContext): string[] {
  return readings.marks("mine", TURNS).flatMap(keysIn);
}

/** The transcripts that may have unread turns. One that another tool has mined counts only if it is named. */
export function unmined(inScope: TranscriptScope, context: PhaseContext): TranscriptFile[] {
  const { scope } = context;
  const covered = inScope.covered(minedTurns(context));
  const waiting = inScope.transcripts.filter(
    (each) => (!each.minedElsewhere || scope.session) && inScope.mayHaveMore(each, covered),
  );
  return recalledFirst(waiting, ({ id }) => id, context);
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

function shownSource({ transcript: { id, project, date }, parts }: Piece): ShownSource {
  const title = project ? `A conversation in the folder ${project}` : "A conversation";
  return {
    id,
    name: transcriptName({ id, date }),
    title,
    date,
    text: spoken(parts, date),
    turns: parts.map((part) => spoken([part], date)),
    passages: turnsIn(parts),
  };
}
