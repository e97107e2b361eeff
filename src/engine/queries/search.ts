import { messageOf, Refusal } from "../../base/refusal";
import { isWork, type Note } from "../../brain/notes/note";
import { isPrivate } from "../../brain/shared-view";
import { documentOf, embeddingText } from "../../brain/text-indexes";
import type { Ranked } from "../../search/text-index";
import { dot, meaningScore } from "../../search/vector-index";
import { embeddingsOf } from "../connections/embedding-cache";
import { noteNamed } from "../connections/named-sources";
import type { OpenBrain } from "../open/open-brain";
import type { Match } from "../types/engine";

export function search(open: OpenBrain, text: string, limit: number): Match[] {
  return matches(open, open.index("notes").search(text, limit));
}

/** A task is compared with tasks, and any other note with all notes. */
export async function similar(open: OpenBrain, path: string, limit: number): Promise<Match[]> {
  const note = noteNamed(open.brain, path);
  if (!note) throw new Refusal(`There is no note ${path} in the brain.`);
  const byWords = open.index(isWork(note) ? "work" : "notes").similar(documentOf(note), limit);
  const ranked = [...byWords, ...(await byMeaning(open, note))].sort((a, b) => a.score - b.score);
  const scores = new Map(ranked.map(({ key, score }) => [key, score]));
  const best = Array.from(scores, ([key, score]) => ({ key, score }));
  return matches(open, best.sort((a, b) => b.score - a.score || (a.key < b.key ? -1 : 1)).slice(0, limit));
}

/** Each reading of a brain's vectors serves until a note changes. */
const vectors = new WeakMap<OpenBrain, { version: number; found: Promise<Map<string, Float32Array>> }>();

/** Only tasks are ever embedded. */
async function byMeaning(open: OpenBrain, note: Note): Promise<Ranked[]> {
  const { brain, settings, state } = open;
  const endpoint = open.options.connections?.embeddings;
  if (!endpoint || !isWork(note) || isPrivate(note, open)) return [];
  if (vectors.get(open)?.version !== brain.version) {
    const tasks = [...brain.notes.values()].filter((each) => isWork(each) && !isPrivate(each, open));
    const found = embeddingsOf(new Map(tasks.map((task) => [task.path, embeddingText(task)])), endpoint, state);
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
