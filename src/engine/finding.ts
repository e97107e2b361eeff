import { documentOf } from "../brain/documents";
import { isWork } from "../brain/note";
import type { Ranked } from "../brain/ranking/text-index";
import { Refusal } from "../brain/refusal";
import type { Match } from "./api";
import type { OpenBrain } from "./open-brain";

export function search(open: OpenBrain, text: string, limit: number): Match[] {
  return matches(open, open.index("notes").search(text, limit));
}

/** A task is compared with tasks, and any other note with all notes. */
export function similar(open: OpenBrain, path: string, limit: number): Match[] {
  const note = open.brain.notes.get(path) ?? open.brain.resolve(path.replaceAll("\\", "/"), "");
  if (!note) throw new Refusal(`There is no note ${path} in the brain.`);
  return matches(open, open.index(isWork(note) ? "work" : "notes").similar(documentOf(note), limit));
}

function matches({ brain }: OpenBrain, ranked: readonly Ranked[]): Match[] {
  return ranked.map(({ key, score }) => ({
    path: key,
    score: Number(score.toFixed(4)),
    title: brain.notes.get(key)?.title ?? key,
  }));
}
