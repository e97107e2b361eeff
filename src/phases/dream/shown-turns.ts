/** Which turns a dream is about: corrections first, then how each conversation ended, then whatever else fits. */
import { addDays, isSince } from "../../base";
import { transcriptName } from "../../brain/sources";
import { redact } from "../../model/secrets/redact";
import type { PhaseContext, PhaseResult } from "../shared/phase";
import { type TurnPart, turnsIn } from "../shared/pieces";
import { shown } from "../shared/prompt";
import { refusedAmong, refusedTurns } from "../shared/set-aside";
import { keysIn } from "../shared/stretches";
import { summariesOf, TranscriptScope } from "../shared/transcripts";
import { mayDrift, scalarsRaisedBy } from "./affect";
import { type DreamSource, excerpt } from "./request";

/** The name under which the turns that dreams have read are marked. */
export const TURNS = "turns";
const USER_CHARACTERS = 500;
const ASSISTANT_CHARACTERS = 300;
const FRICTION_CHARACTERS = 300;

interface ShownConversations {
  readonly sources: readonly DreamSource[];
  /** The turns that count as read once the model has answered. A correction that did not fit is not among them. */
  readonly keys: readonly string[];
  /** Transcripts with more for the next cycle. */
  readonly left: number;
  readonly failure?: PhaseResult;
}

/** The excerpts of conversations that a dream shows, cut to the budget. */
export async function conversationsToShow(context: PhaseContext): Promise<ShownConversations> {
  const { settings, scope, readings } = context;
  // The phases before this one have named the files that cannot be read.
  const inScope = await TranscriptScope.open(scope.only ? context : { ...context, remark: (): void => undefined });
  if (!(inScope instanceof TranscriptScope))
    return { sources: [], keys: [], left: 0, failure: inScope.status === "failed" ? inScope : undefined };
  const done = new Set(readings.marks("dream", TURNS).flatMap(keysIn));
  const horizon = scope.since ?? (scope.session ? "" : addDays(context.today, -settings.dreamDays));
  const waiting = inScope.transcripts
    .filter(({ began, modifiedMs }) => isSince(began, horizon) || modifiedMs >= Date.parse(horizon))
    .filter((transcript) => inScope.mayHaveMore(transcript, done, { withSteps: true }));
  const summaries = new Map((await summariesOf(context)).map(({ transcript, summary }) => [transcript.id, summary]));

  const sources: DreamSource[] = [];
  const keys: string[] = [];
  let room = settings.dreamTurnCharacters * (scope.mode === "deep" ? 2 : 1);
  let left = 0;
  for (const [place, transcript] of waiting.entries()) {
    const isFull = sources.length >= settings.dreamTranscripts || (sources.length > 0 && room < USER_CHARACTERS);
    if (isFull || context.signal.aborted) {
      left++;
      continue;
    }
    const parts = (await inScope.parts(transcript)) ?? [];
    // What the model refused in one turn is often said again in another, or in the summary.
    const own = parts.map(({ key }) => key);
    if (refusedAmong(own, refusedTurns(context)).length > 0) continue;
    const sharers = Math.min(waiting.length - place, settings.dreamTranscripts - sources.length);
    const { chosen, postponed } = choose(parts, done, room, room / sharers);
    const read = parts.filter((part) => !done.has(part.key) && !postponed.has(part)).map(({ key }) => key);
    keys.push(...read);
    for (const key of read) done.add(key);
    if (postponed.size > 0) left++;
    if (chosen.size === 0) continue;
    const friction = await redact(summaries.get(transcript.id)?.friction.join("; ") ?? "");
    const lines = parts.flatMap((part, index) => {
      const before = parts[index - 1];
      return chosen.has(part) ? [...(before && !chosen.has(before) ? ["[…]"] : []), lineOf(part)] : [];
    });
    if (friction) lines.unshift(`Friction (not quotable): ${excerpt(friction, FRICTION_CHARACTERS)}`);
    const passages = Array.from(chosen, ({ passage }) => passage);
    const text = shown(passages, lines.join("\n"));
    room -= text.length;
    sources.push({
      id: `c${sources.length + 1}`,
      kind: "conversation",
      name: transcriptName(transcript),
      title: transcript.project ?? "",
      date: transcript.date,
      text,
      piece: { transcript, parts: [...chosen] },
      passages: turnsIn(chosen).sort((a, b) => (a.turn ?? 0) - (b.turn ?? 0)),
    });
  }
  return { sources, keys, left };
}

/** Corrections may take all the `room`. The other turns get only this transcript's `share` of it. */
function choose(
  parts: readonly TurnPart[],
  done: ReadonlySet<string>,
  room: number,
  share: number,
): { chosen: Set<TurnPart>; postponed: Set<TurnPart> } {
  const chosen = new Set<TurnPart>();
  let used = 0;
  const take = (index: number, most: number): boolean => {
    const exchange = parts.slice(Math.max(0, index - 1), index + 1).filter((part) => !chosen.has(part));
    const size = exchange.reduce((sum, part) => sum + lineOf(part).length + 1, 0);
    if (used > 0 && used + size > most) return false;
    used += size;
    for (const part of exchange) chosen.add(part);
    return true;
  };
  const unread = [...parts.entries()].filter(([, { key }]) => !done.has(key));
  const postponed = new Set<TurnPart>();
  for (const [index, part] of unread) {
    const isOpening = parts[index - 1]?.passage !== part.passage;
    const turn = { speaker: part.passage.speaker ?? "assistant", text: part.text };
    if (isOpening && scalarsRaisedBy(turn, parts[index - 1]).length > 0 && !take(index, room)) postponed.add(part);
  }
  const last = unread.at(-1);
  if (last) take(last[0], room);
  for (const [index, { passage, text }] of unread.toReversed())
    if (passage.speaker === "assistant" && mayDrift(text)) take(index, share);
  for (const [index, { passage }] of unread.toReversed()) if (passage.speaker === "user") take(index, share);
  return { chosen, postponed: new Set([...postponed].filter((part) => !chosen.has(part))) };
}

function lineOf({ passage, text }: TurnPart): string {
  if (passage.speaker === "user") return `User: ${excerpt(text, USER_CHARACTERS, 0.8)}`;
  return `Assistant: ${excerpt(text, ASSISTANT_CHARACTERS)}`;
}
