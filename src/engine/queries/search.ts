import { messageOf, Refusal } from "../../base";
import { isWork, type Note } from "../../brain/notes/note";
import { noteNamed } from "../../brain/sources";
import { documentOf } from "../../brain/text-indexes";
import { canTakeClaims } from "../../phases/knowledge/topics";
import { dot, meaningScore, type Ranked } from "../../search";
import { taskVectors } from "../meaning/task-vectors";
import type { OpenBrain } from "../open/open-brain";
import type { Match } from "../types/engine";
import type { NoteName } from "../types/queries";

export function search(open: OpenBrain, text: string, limit: number = 20): Match[] {
  return matches(open, open.index("notes").search(text, limit));
}

/** A task is compared with tasks, and any other note with all notes. */
export async function similar(open: OpenBrain, path: string, limit: number = 10): Promise<Match[]> {
  const note = noteNamed(open.brain, path);
  if (!note) throw new Refusal(`There is no note ${path} in the brain.`);
  const byWords = open.index(isWork(note) ? "work" : "notes").similar(documentOf(note), limit);
  const ranked = [...byWords, ...(await byMeaning(open, note))].sort((a, b) => a.score - b.score);
  const scores = new Map(ranked.map(({ key, score }) => [key, score]));
  const best = Array.from(scores, ([key, score]) => ({ key, score }));
  return matches(open, best.sort((a, b) => b.score - a.score || (a.key < b.key ? -1 : 1)).slice(0, limit));
}

/** A brain's vectors are kept until one of its notes changes. */
const vectors = new WeakMap<OpenBrain, { version: number; found: Promise<Map<string, Float32Array>> }>();

/** Only tasks are ever embedded. */
async function byMeaning(open: OpenBrain, note: Note): Promise<Ranked[]> {
  const { brain, settings, state } = open;
  const endpoint = open.options.connections?.embeddings;
  if (!endpoint || !isWork(note) || !open.shared.has(note)) return [];
  if (vectors.get(open)?.version !== brain.version) {
    const found = taskVectors(open.shared.notes.filter(isWork), endpoint, state);
    const orNone = found.catch((error: unknown) => {
      open.notice(`Tasks were compared by their words alone. ${messageOf(error)}`);
      return new Map<string, Float32Array>();
    });
    vectors.set(open, { version: brain.version, found: orNone });
  }
  const all = await vectors.get(open)?.found;
  const own = all?.get(note.path);
  if (!all || !own) return [];
  return Array.from(all, ([key, vector]) => ({
    key,
    score: meaningScore(dot(own, vector), settings.duplicateMeaning),
  })).filter(({ key, score }) => key !== note.path && score > 0);
}

function matches({ brain }: OpenBrain, ranked: readonly Ranked[]): Match[] {
  return ranked.map(({ key, score }) => ({
    path: key,
    score: Number(score.toFixed(4)),
    title: brain.notes.get(key)?.title ?? key,
  }));
}

const RANKED = 10;

export function topicsFor(open: OpenBrain, text: string): NoteName[] {
  const { notes } = open.brain;
  const alike = open.index("knowledge").search(text, RANKED);
  const rest = [...notes.values()].filter(canTakeClaims).sort((a, b) => a.title.localeCompare(b.title));
  return [...new Set([...alike.map(({ key }) => notes.get(key)).filter(canTakeClaims), ...rest])].map(
    ({ path, title }) => ({ path, title }),
  );
}
