/** What waits to be read, what reading it would take, and in which order a catch-up spends its cap. */

import { bestFirst, inBatches } from "../../base";
import { estimateTokens } from "../../model/spend";
import type { TranscriptFile } from "../../transcripts/transcript";
import { condensed } from "../shared/condensing";
import type { Backlog, PhaseContext } from "../shared/phase";
import { sizeOf, spoken } from "../shared/pieces";
import { SHARED_CHARACTERS } from "../shared/reading-transcripts";
import { PIECE_CHARACTERS } from "../shared/stretches";
import type { TranscriptScope } from "../shared/transcripts";
import { batchesOf, shownOf, unreadEpisodes } from "./episodes";
import { recalledFirst } from "./sought";

/** The instructions and what is known, which every reading carries. */
const TOKENS_PER_READING = 3200;
/**
 * What follows from the tokens of sources, as measured in docs/figures.md. Notes yield more claims than transcripts.
 * `cost` is for each such token: itself, the reply, and the repairing, judging and comparing of its claims. `perCheck`
 * of them lead to one such further request, and `perDecision` to one proposal.
 */
const RATES = {
  transcript: { cost: 1.7, perCheck: 8000, perDecision: 4000 },
  episode: { cost: 4.4, perCheck: 2200, perDecision: 1400 },
};
/** However little is read, it is repaired, judged, compared and reflected on. */
const LEAST_CHECKS = 4;
/** The first few sources each start about two pages, and later ones more often add to those. */
const FIRST_PAGES = 8;
/** Of one turn, no more characters than this count as promise, so that many remarks outrank one long request. */
const PROMISE_PER_TURN = 400;
/** Added to each transcript's size, so that a greeting does not outrank a real session. */
const LEAST_SIZE = 2000;

/** What is unread of one transcript. */
interface Surveyed {
  readonly transcript: TranscriptFile;
  readonly characters: number;
  readonly tokens: number;
  /** How much the person said, for each character that would be sent. Their words are what claims mostly come from. */
  readonly promise: number;
}

/** Parses each transcript, and gives those with unread turns, the most promising first. */
export async function survey(
  transcripts: readonly TranscriptFile[],
  inScope: TranscriptScope,
  done: readonly string[],
  context: PhaseContext,
): Promise<Surveyed[]> {
  const taken = inScope.covered(done);
  const found: Surveyed[] = [];
  for (const transcript of transcripts) {
    if (context.signal.aborted) break;
    context.progress(transcript.id);
    const unread = condensed((await inScope.parts(transcript)) ?? []).flatMap((part) => taken.rest(part));
    for (const { key } of unread) taken.add(key);
    const own = unread.filter(({ passage }) => passage.speaker === "user");
    const said = own.reduce((sum, { text }) => sum + Math.min(text.length, PROMISE_PER_TURN), 0);
    const characters = sizeOf(unread);
    const promise = said / (characters + LEAST_SIZE);
    if (characters > 0)
      found.push({ transcript, characters, tokens: estimateTokens(spoken(unread, transcript.date)), promise });
  }
  return recalledFirst(
    bestFirst(found, ({ promise }) => promise),
    ({ transcript }) => transcript.id,
    context,
  );
}

export function transcriptBacklog(surveyed: readonly Surveyed[]): Backlog {
  const tokens = surveyed.reduce((sum, each) => sum + each.tokens, 0);
  const pieces = surveyed.flatMap(({ characters }) => piecesIn(characters));
  const requests = inBatches(pieces, { room: SHARED_CHARACTERS }, Number).length;
  return backlogOf("transcript", surveyed.length, tokens, requests);
}

export function episodeBacklog(context: PhaseContext): Backlog {
  const episodes = unreadEpisodes(context);
  const tokens = episodes.reduce((sum, { note }) => sum + estimateTokens(shownOf(note)), 0);
  const requests = batchesOf(episodes, context).flatMap(([first]) => piecesIn(first ? shownOf(first.note).length : 0));
  return backlogOf("episode", episodes.length, tokens, requests.length);
}

/** The sizes of the pieces that a text of this length is read in. */
function piecesIn(characters: number): number[] {
  const count = Math.ceil(characters / PIECE_CHARACTERS);
  return Array.from({ length: count }, (_, at) => Math.min(PIECE_CHARACTERS, characters - at * PIECE_CHARACTERS));
}

function backlogOf(sort: keyof typeof RATES, sources: number, tokens: number, readings: number): Backlog {
  const { cost, perCheck, perDecision } = RATES[sort];
  return {
    sources,
    requests: readings + Math.max(Math.ceil(tokens / perCheck), readings > 0 ? LEAST_CHECKS : 0),
    tokens: Math.ceil(tokens * cost + readings * TOKENS_PER_READING),
    decisions: Math.max(Math.ceil(tokens / perDecision), Math.min(2 * sources, FIRST_PAGES)),
  };
}
