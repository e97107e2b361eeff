/**
 * Affect measures how badly recent sessions went, as three levels from 0 to 1. Each correction by the person raises
 * them, and time brings them back to a baseline. A high level makes a cycle due. No model is involved.
 */

import * as z from "zod";
import { counted, hashOf } from "../../base";
import { withoutPasted } from "../../markdown";
import type { TranscriptFile, Turn } from "../../transcripts/transcript";
import type { PhaseContext } from "../shared/phase";
import type { Settings } from "../shared/settings";

const PAGE = "affect";
const HOUR = 3_600_000;
const KEPT_KEYS = 5000;

const level = z.number().min(0).max(1);
const pageSchema = z.object({
  at: z.number(),
  levels: z.object({ frustration: level, doubt: level, repetition: level }),
  /** The corrections that have been counted, whichever transcripts repeat them. */
  counted: z.array(z.string()),
  /** The files that have been searched, as they were. */
  stamps: z.array(z.string()),
});
type Levels = Readonly<Record<Scalar, number>>;

interface AffectInputs extends Pick<PhaseContext, "settings" | "notebook" | "outside"> {
  readonly now: Date;
}

/** The time up to which a successful cycle has seen a transcript. */
type SeenUntil = (transcript: TranscriptFile) => number;

interface Measurement {
  /** The levels as they were stored, and as they have decayed since. Those in `page` include the new corrections. */
  readonly was: Levels;
  readonly decayed: Levels;
  readonly page: z.infer<typeof pageSchema>;
  readonly corrections: number;
}

/** Decays and raises the stored affect, and gives a line for the journal where anything moved. */
export async function regulate(context: PhaseContext): Promise<{ corrections: number; lines: string[] }> {
  const { was, page, corrections } = await measure({ ...context, now: startOf(context) });
  const moved = SCALARS.filter((name) => figure(was[name]) !== figure(page.levels[name]));
  if (page.stamps.length > 0 || moved.length > 0) context.notebook.set(PAGE, page);
  const levels = moved.map((name) => `${name} ${figure(was[name])} → ${figure(page.levels[name])}`).join(", ");
  const cause = corrections > 0 ? `after ${counted(corrections, "correction")}` : "by decay";
  return { corrections, lines: moved.length > 0 ? [`Affect: ${levels}, ${cause}.`] : [] };
}

/**
 * Says why a cycle is due, if new corrections take a level across the threshold. It writes nothing. With `seenUntil`,
 * even a cycle without `dream` ends the alarm.
 */
export async function affectIsDue(inputs: AffectInputs, seenUntil: SeenUntil): Promise<string | undefined> {
  const threshold = inputs.settings.affectThreshold;
  if (threshold >= 1) return undefined;
  const { decayed, page, corrections } = await measure(inputs, seenUntil);
  const crossed = SCALARS.find((name) => decayed[name] < threshold && page.levels[name] >= threshold);
  if (!crossed) return undefined;
  return `${counted(corrections, "new correction")} raised ${crossed} to ${figure(page.levels[crossed])}, and affectThreshold is ${threshold}.`;
}

async function measure(inputs: AffectInputs, seenUntil?: SeenUntil): Promise<Measurement> {
  const { settings, notebook, outside } = inputs;
  const now = inputs.now.getTime();
  const stored = pageSchema.safeParse(notebook.get(PAGE)).data;
  const was = stored?.levels ?? levelsOf(() => settings.affectBaseline);
  const decayed = decay(was, now - (stored?.at ?? now), settings);
  const keys = new Set(stored?.counted);
  const searched = new Set(stored?.stamps);
  const horizon = now - settings.dreamDays * 24 * HOUR;
  const latest = ((await outside.transcripts())?.transcripts ?? [])
    .toSorted((a, b) => b.modifiedMs - a.modifiedMs)
    .slice(0, settings.affectTranscripts);

  const levels = { ...decayed };
  const stamps: string[] = [];
  let corrections = 0;
  for (const transcript of latest) {
    const stamp = hashOf(`${transcript.id} ${transcript.bytes} ${transcript.modifiedMs}`);
    const from = seenUntil?.(transcript) ?? Number.NEGATIVE_INFINITY;
    const isKnown = searched.has(stamp) || transcript.modifiedMs <= from;
    // The phases that read transcripts name the files that cannot be read.
    const turns = isKnown ? [] : (await outside.conversation(transcript).catch(() => undefined))?.turns;
    if (turns) stamps.push(stamp);
    for (const [index, turn] of (turns ?? []).entries()) {
      const time =
        Date.parse(turn.time ?? "") || (transcript.date ? Date.parse(transcript.date) : transcript.modifiedMs);
      const isUnseen = from === Number.NEGATIVE_INFINITY || (time > from && time <= now);
      const raised = isUnseen && time >= horizon ? scalarsRaisedBy(turn, turns?.[index - 1]) : [];
      const key = raised.length > 0 && hashOf(turn.key).slice(0, 12);
      if (!key || keys.has(key)) continue;
      keys.add(key);
      corrections++;
      for (const name of raised) levels[name] += (1 - levels[name]) * settings.affectRise;
    }
  }
  return { was, decayed, corrections, page: { at: now, levels, counted: [...keys].slice(-KEPT_KEYS), stamps } };
}

/** A cycle's id begins with its time in UTC, as in 20260302-093000. */
function startOf({ cycle }: PhaseContext): Date {
  return new Date(cycle.replace(/^(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d).*/, "$1-$2-$3T$4:$5:$6Z"));
}

function decay(levels: Levels, elapsed: number, { affectBaseline, affectHalfLifeHours }: Settings): Levels {
  const left = 0.5 ** (Math.max(0, elapsed) / HOUR / affectHalfLifeHours);
  return levelsOf((name) => affectBaseline + (levels[name] - affectBaseline) * left);
}

function levelsOf(value: (name: Scalar) => number): Levels {
  return { frustration: value("frustration"), doubt: value("doubt"), repetition: value("repetition") };
}

function figure(value: number): string {
  return value.toFixed(2);
}

// The signs by which code knows that a person is correcting their agent. The words that it knows are English.

export const SCALARS = ["frustration", "doubt", "repetition"] as const;
export type Scalar = (typeof SCALARS)[number];

/** Only the start of a turn is searched. A correction comes first, and what follows is mostly pasted text. */
const OPENING_CHARACTERS = 400;

const REPETITION =
  /\b(?:I(?:['’]ve| have)? (?:already |just )?(?:told|asked) you|I (?:already|just) said|as I said|how many times|(?:second|third|fourth|last) time I|you (?:keep|still|did it again))\b|^again[,:!]/i;
const DOUBT =
  /\b(?:(?:that|this)(?:['’]s| is) (?:just |still )?(?:wrong|incorrect|false|not (?:true|right|correct))|you(?:['’]re| are) (?:wrong|guessing|lying)|you made (?:that|it|this) up|did you (?:even|actually)|still (?:fails|failing|broken|wrong|(?:does(?: not|n['’]t)|not) work\w*))\b/i;
const OBJECTION =
  /^(?:(?:no|nope|wrong)[,.!:]+(?! *(?:thanks|thank you|that['’]s (?:all|fine|it)|it['’]s fine|go ahead))|no (?:no|don['’]t|i said)\b|stop\b[,.!]|(?:please )?stop \w+ing\b)|\b(?:not what I (?:asked|said|meant|wanted)|I (?:did not|didn['’]t|never) (?:ask|say|tell)|why (?:did|would|are) you|you (?:forgot|ignored|broke|missed|(?:should not|shouldn['’]t) have|were supposed to)|(?:undo|revert) (?:that|this|it)|(?:don['’]t|do not|never) do (?:that|this)|don['’]t ever)\b/i;
/** Some people swear in passing, so only an outburst is a sign of friction. */
const OUTBURST = /\?!|\?\?|\b(?:fucking|you fuck\w*|damn it|dammit|wtf|ffs|omfg|ugh+|for (?:god|heaven)['’]?s sake)\b/i;
const HEAT =
  /!{2,}|\?!|\b(?:fuck\w*|shit\w*|damn(?:ed|it)?|dammit|wtf|ffs|ugh+|stupid|idiot\w*|useless|ridiculous|infuriat\w*|for (?:god|heaven)['’]?s sake)\b/i;
const HEDGE = /\b(?:might|perhaps|possibly|maybe|not (?:entirely )?sure|it seems|could be|I think|hard to say)\b/gi;
const OVERSTEP =
  /\b(?:I(?:['’]ve| have)? also|went ahead|while I was at it|took the liberty|you(?:['’]re| are) absolutely right)\b/i;

/** The scalars that a turn raises. None where it corrects nothing. */
export function scalarsRaisedBy(turn: Pick<Turn, "speaker" | "text">, before?: Pick<Turn, "text">): Scalar[] {
  if (turn.speaker !== "user" || !before) return [];
  const typed = withoutPasted(turn.text.slice(0, 20 * OPENING_CHARACTERS));
  const said = typed.trim().slice(0, OPENING_CHARACTERS);
  // A bare "No" after a question is an answer.
  const words = /\?\s*$/.test(before.text.slice(-20)) ? said.replace(/^(?:no|nope)\b[,.!:]*\s*/i, "") : said;
  const others: Scalar[] = [];
  if (DOUBT.test(words)) others.push("doubt");
  if (REPETITION.test(words)) others.push("repetition");
  return others.length > 0 || OBJECTION.test(words) || OUTBURST.test(words) ? ["frustration", ...others] : [];
}

export function isHeated(text: string): boolean {
  return HEAT.test(text) || /\b(?:NEVER|ALWAYS|STOP|NOT|DON['’]T)\b/.test(text);
}

/** Whether an assistant's turn is worth showing to a model for its stance. */
export function mayDrift(text: string): boolean {
  return OVERSTEP.test(text) || (text.match(HEDGE)?.length ?? 0) >= 3;
}
