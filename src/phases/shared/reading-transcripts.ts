/** How a phase works through the turns that it has not read: short transcripts together, and long ones piece by piece. */

import { counted, groupBy } from "../../base";
import { transcriptName } from "../../brain/sources";
import type { TranscriptFile } from "../../transcripts/transcript";
import { hasStopped } from "./asking";
import { condensed } from "./condensing";
import { askInHalves } from "./halves";
import { deadline, limit, type Minutes, type PhaseContext, remarkOnMinutes, type Setback } from "./phase";
import { halvesOf, type Piece, piecesFrom, saidBefore, sizeOf, type TurnPart } from "./pieces";
import { joined, type PromptText } from "./prompt";
import { refusedAmong, refusedTurns, setTurnsAside } from "./set-aside";
import { type Coverage, fitted, PIECE_CHARACTERS } from "./stretches";
import type { TranscriptScope } from "./transcripts";

/** Pieces of different transcripts share a request up to this size, so that the instructions are paid for less often. */
export const SHARED_CHARACTERS = 48_000;
/** How many transcripts are in memory at once, to be put into requests. */
const WINDOW = 24;

interface TranscriptPass {
  readonly inScope: TranscriptScope;
  /** In the order in which they are to be read. */
  readonly transcripts: readonly TranscriptFile[];
  /** The marks of the turns that were read before, in any transcript. */
  readonly done: readonly string[];
  /** The most that one cycle reads. */
  readonly bounds: { readonly transcripts: number; readonly pieces: number; readonly minutes: Minutes };
  /** Whether a request may hold several transcripts. */
  readonly together: boolean;
  /** How many tokens of turns one request may hold, or the setback where no more may be made. */
  room(): Promise<number | Setback>;
  /** Whether a transcript has given all that it may in this cycle. */
  hasEnough?(transcript: TranscriptFile): boolean;
  /** Makes one request. */
  read(pieces: readonly Piece[], request: PieceRequest): Promise<Setback | undefined>;
}

export interface PieceRequest {
  /** The end of what was said before a piece. It may be empty. */
  before(piece: Piece): PromptText;
  readonly canShrink: boolean;
  /** Requests of one round are made at once, so none may depend on another's answer. Rounds count up from 0. */
  readonly round: number;
}

/** What is left to read of one transcript. */
interface Reading {
  /** All its turns, as a model is shown them. */
  readonly parts: readonly TurnPart[];
  readonly pieces: Piece[];
  /** The characters that have been neither answered nor set aside. */
  open: number;
  isRefused: boolean;
}

/** Says which transcripts were read to their end, how many are left, and how many lack only what the model refused. */
export async function readTranscripts(
  context: PhaseContext,
  pass: TranscriptPass,
): Promise<{ finished: TranscriptFile[]; left: number; aside: number; setbacks: Setback[] }> {
  const reader = new TranscriptReader(context, pass);
  await reader.readAll();
  const { programPrompts, additions } = pass.inScope.leftOut;
  if (programPrompts > 0)
    context.remark(`Left out ${counted(programPrompts, "prompt")} that a program sent, with the replies.`);
  if (additions > 0) context.remark(`Left out editor context or recalled memories in ${counted(additions, "turn")}.`);
  const ended = [...reader.readings].filter(([, { open }]) => open === 0);
  const finished = ended.flatMap(([transcript, { isRefused }]) => (isRefused ? [] : [transcript]));
  const left = pass.transcripts.length - ended.length - reader.passedOver;
  if (left > 0 && reader.isOver()) remarkOnMinutes(pass.bounds.minutes, context);
  return { finished, left, aside: ended.length - finished.length, setbacks: reader.setbacks };
}

class TranscriptReader {
  readonly readings = new Map<TranscriptFile, Reading>();
  readonly setbacks: Setback[] = [];
  /** The transcripts that had nothing unread, or could not be parsed. */
  passedOver = 0;
  readonly isOver: () => boolean;
  private readonly named = new Set<TranscriptFile>();
  private taken: Coverage | undefined;
  private pieces = 0;
  private round = 0;

  constructor(
    private readonly context: PhaseContext,
    private readonly pass: TranscriptPass,
  ) {
    this.isOver = deadline(context, context.settings[pass.bounds.minutes]);
  }

  async readAll(): Promise<void> {
    const waiting = [...this.pass.transcripts];
    const active: Reading[] = [];
    const mayBegin = (): boolean => this.readings.size < limit(this.context, this.pass.bounds.transcripts);
    while (!this.mustStop() && this.piecesLeft() > 0) {
      while (waiting[0] && active.length < WINDOW && mayBegin() && !this.mustStop())
        active.push(...(await this.begin(waiting.shift() as TranscriptFile)));
      const requests = this.nextRequests(active);
      if (requests.length === 0) return;
      const room = await this.pass.room();
      if (typeof room !== "number") return void this.setbacks.push(room);
      await Promise.all(requests.map((pieces) => this.ask(pieces, room)));
      this.round++;
      const goOn = active.filter(({ pieces: [next] }) => next && !this.pass.hasEnough?.(next.transcript));
      // Only the tally of a finished transcript stays in memory.
      for (const reading of active) if (!goOn.includes(reading)) Object.assign(reading, { parts: [], pieces: [] });
      active.splice(0, active.length, ...goOn);
    }
  }

  private mustStop(): boolean {
    return this.isOver() || hasStopped(this.setbacks);
  }

  private piecesLeft(): number {
    return limit(this.context, this.pass.bounds.pieces) - this.pieces;
  }

  private async begin(transcript: TranscriptFile): Promise<Reading[]> {
    const { inScope, done } = this.pass;
    this.context.progress(transcript.date ? `a session of ${transcript.date}` : "a session");
    const parts = condensed((await inScope.parts(transcript)) ?? []);
    // Parsing a transcript that the person named releases its refused turns, so this comes after it.
    const taken = this.taken ?? inScope.covered(done);
    this.taken = taken;
    const unread = parts.flatMap((part) => taken.rest(part));
    for (const { key } of parts) taken.add(key);
    if (unread.length === 0) {
      this.passedOver++;
      return [];
    }
    const reading = { parts, pieces: piecesFrom(transcript, unread), open: lengthOf(unread), isRefused: false };
    this.readings.set(transcript, reading);
    return [reading];
  }

  /** Takes the next piece of each transcript that has a place in this round, and puts it in the first request with room. */
  private nextRequests(active: readonly Reading[]): Piece[][] {
    const requests: Piece[][] = [];
    for (const { pieces } of active) {
      const [piece] = pieces;
      if (!piece || this.piecesLeft() <= 0) continue;
      const hasRoom = (others: Piece[]): boolean =>
        sizeOf([...others, piece].flatMap(({ parts }) => parts)) <= SHARED_CHARACTERS;
      const shared = this.pass.together ? requests.find(hasRoom) : undefined;
      if (!shared && requests.length >= this.context.settings.concurrentCalls) continue;
      const request = shared ?? [];
      if (!shared) requests.push(request);
      const take = (): void => {
        request.push(...pieces.splice(0, 1));
        this.pieces++;
      };
      take();
      // A short end is not worth a request of its own.
      const [last, more] = pieces;
      const isShortEnd = last && !more && sizeOf(last.parts) <= PIECE_CHARACTERS / 2;
      if (isShortEnd && this.pass.together && this.piecesLeft() > 0) take();
    }
    return requests;
  }

  private async ask(pieces: readonly Piece[], room: number): Promise<void> {
    const { context, pass, round } = this;
    const settle = ({ transcript, parts }: Piece, isRefused = false): void => {
      const reading = this.readings.get(transcript);
      if (reading)
        Object.assign(reading, { open: reading.open - lengthOf(parts), isRefused: reading.isRefused || isRefused });
    };
    const owners = new Map(pieces.flatMap((piece) => piece.parts.map(({ key }) => [key, piece])));
    for (const parts of fitted(
      pieces.flatMap((piece) => piece.parts),
      room,
    )) {
      const batch = pieces
        .map((piece) => ({ ...piece, parts: parts.filter(({ key }) => owners.get(key) === piece) }))
        .filter((piece) => piece.parts.length > 0);
      // The minutes are looked at only here, since a slow model must get to the halves that it can answer.
      if (this.mustStop()) return;
      const answered = new Set<TranscriptFile>();
      const failed = await askInHalves<Piece>(batch, {
        ask: async (some, canShrink): Promise<Setback | undefined> => {
          const setback = await pass.read(rejoined(some), { before: (piece) => this.before(piece), canShrink, round });
          for (const piece of some) {
            if (!setback) settle(piece);
            answered[setback ? "delete" : "add"](piece.transcript);
          }
          return setback;
        },
        smaller: halvesOf,
        refused(piece): void {
          settle(piece, true);
          answered.add(piece.transcript);
          setTurnsAside(piece.transcript, piece.parts, context);
        },
      });
      this.setbacks.push(...failed);
      for (const { transcript } of failed.some(({ outcome }) => outcome === "failed") ? batch : []) {
        if (answered.has(transcript) || this.named.has(transcript)) continue;
        this.named.add(transcript);
        context.remark(`Left unread: ${transcriptName(transcript)}.`);
      }
    }
  }

  /** Nothing in a transcript with refused turns, which might be the very ones. */
  private before(piece: Piece): PromptText {
    const { parts = [] } = this.readings.get(piece.transcript) ?? {};
    const refused = refusedAmong(
      parts.map(({ key }) => key),
      refusedTurns(this.context),
    );
    return refused.length > 0 ? joined([]) : saidBefore(piece, parts);
  }
}

function lengthOf(parts: readonly TurnPart[]): number {
  return parts.reduce((sum, { text }) => sum + text.length, 0);
}

/** One piece for each transcript, where a request holds two of one side by side. */
function rejoined(pieces: readonly Piece[]): Piece[] {
  return Array.from(groupBy(pieces, ({ transcript }) => transcript.id).values(), (own) => ({
    transcript: own[0].transcript,
    parts: own.flatMap(({ parts }) => parts),
  }));
}
