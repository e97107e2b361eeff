// LoCoMo (Maharana et al., 2024): long conversations of two people, with questions that name the turns which answer them.

import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseDate } from "chrono-node";
import * as z from "zod";
import { localDay, oneLine } from "../../src/base";
import type { Evidence } from "../../src/review/claims/claim";

const turnSchema = z.object({ speaker: z.string(), dia_id: z.string(), text: z.string() });
const conversationSchema = z.looseObject({
  speaker_a: z.string(),
  speaker_b: z.string(),
  qa: z.array(z.object({ question: z.string(), evidence: z.array(z.string()), category: z.number() })),
});

const observationsSchema = z.record(
  z.string(),
  z.array(z.tuple([z.string()], z.union([z.string(), z.array(z.string())]))),
);

/** These questions rest on a false premise, so no turn answers them. */
const UNANSWERABLE = 5;

/** A turn, as the paragraph of a meeting note that it has become. */
export interface Turn {
  readonly id: string;
  readonly path: string;
  readonly text: string;
  /** Its offset in the note. */
  readonly start: number;
}

export interface Conversation {
  /** Each session as a dated meeting note, by its path. */
  readonly notes: ReadonlyMap<string, string>;
  readonly lastDay: string;
  readonly turns: readonly Turn[];
  readonly questions: readonly { readonly question: string; readonly turns: readonly Turn[] }[];
  readonly speakers: readonly [string, string];
  /** The data set's own statements about each speaker, with the turns that they are drawn from. */
  readonly observations: readonly { readonly text: string; readonly turns: readonly Turn[] }[];
}

/** The file of one conversation, anywhere in a folder whose name starts with `locomo`. */
export function conversationFile(dataFolder: string, number: string): string {
  const file = readdirSync(dataFolder, { recursive: true, encoding: "utf8" })
    .map((path) => join(dataFolder, path))
    .find((path) => basename(path) === `${number}.json` && /[\\/]locomo/i.test(path));
  if (!file) throw new Error(`${dataFolder} holds no LoCoMo conversation ${number}. Unzip locomo10.zip there.`);
  return file;
}

export function readLocomo(file: string): Conversation {
  const data = conversationSchema.parse(JSON.parse(readFileSync(file, "utf8")));
  const notes = new Map<string, string>();
  const turns: Turn[] = [];
  let lastDay = "";
  for (let number = 1; `session_${number}` in data; number++) {
    const when = parseDate(String(data[`session_${number}_date_time`]));
    if (!when) throw new Error(`${file}: session ${number} has no date.`);
    lastDay = localDay(when);
    const path = `meetings/${lastDay}-call-${number}.md`;
    let note = `# Call of ${data.speaker_a} and ${data.speaker_b}\n`;
    for (const turn of z.array(turnSchema).parse(data[`session_${number}`])) {
      const text = `${turn.speaker}: ${oneLine(turn.text)}`;
      turns.push({ id: turn.dia_id, path, text, start: note.length + 1 });
      note += `\n${text}\n`;
    }
    notes.set(path, note);
  }
  const turnsNamedIn = (labels: readonly string[]): Turn[] => {
    const ids: string[] = labels.join(" ").match(/D\d+:\d+/g) ?? [];
    return turns.filter(({ id }) => ids.includes(id));
  };
  // A few labels name no turn. A question with no other is left out.
  const questions = data.qa
    .filter(({ category }) => category !== UNANSWERABLE)
    .map(({ question, evidence }) => ({ question, turns: turnsNamedIn(evidence) }))
    .filter((each) => each.turns.length > 0);
  const observations = Object.entries(data)
    .flatMap(([key, value]) =>
      /^session_\d+_observation$/.test(key) ? Object.values(observationsSchema.parse(value)).flat() : [],
    )
    .map(([text, ...cited]) => ({ text, turns: turnsNamedIn(cited.flat()) }))
    .filter((each) => each.turns.length > 0);
  return { notes, lastDay, turns, questions, speakers: [data.speaker_a, data.speaker_b], observations };
}

/** How many questions have all their turns quoted, how many turns are quoted, and the questions that are missed. */
export function coverage({ turns, questions }: Conversation, passages: readonly Evidence[]) {
  const quoted = new Set(
    turns.filter((turn) =>
      passages.some(
        ({ source, start, quote }) =>
          source === turn.path && start < turn.start + turn.text.length && turn.start < start + quote.length,
      ),
    ),
  );
  const missed = questions
    .map(({ question, turns }) => ({ question, unquoted: turns.filter((turn) => !quoted.has(turn)) }))
    .filter(({ unquoted }) => unquoted.length > 0);
  return {
    questionsCovered: { count: questions.length - missed.length, of: questions.length },
    turnsQuoted: { count: quoted.size, of: turns.length },
    missed,
  };
}
