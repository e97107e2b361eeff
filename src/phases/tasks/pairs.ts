/** Possible duplicates, found without comparing every pair. */

import { messageOf } from "../../base/refusal";
import type { Note } from "../../brain/notes/note";
import { documentOf } from "../../brain/text-indexes";
import { overlap } from "../../search/sameness";
import { termSet } from "../../search/terms";
import { meaningScore, VectorIndex } from "../../search/vector-index";
import type { PhaseContext } from "../shared/phase";
import { differInFigures, titleKey, wordsOf } from "./bodies";
import { areSiblings } from "./differences";

const NEIGHBOURS = 4;

export interface TaskPair {
  /** In the order of their paths. */
  readonly notes: readonly [Note, Note];
  readonly score: number;
  /** Worth the person's time even with no model's judgement. */
  readonly likely: boolean;
}

/** The pairs that each of `scanned` makes with its nearest among `tasks`, and those in `groups`. Best first. */
export async function findPairs(
  scanned: readonly Note[],
  tasks: readonly Note[],
  groups: readonly (readonly Note[])[],
  context: PhaseContext,
): Promise<TaskPair[]> {
  const { settings } = context;
  const byPath = new Map(tasks.map((task) => [task.path, task]));
  const pairs = new Map<string, TaskPair>();
  const consider = (a: Note, b: Note | undefined, score: number): void => {
    if (!b || score < settings.duplicatePossible / 2) return;
    const sameTitle = titleKey(a.title) === titleKey(b.title);
    const alike = sameTitle || overlap(termSet(a.title), termSet(b.title)) >= settings.duplicateTitle;
    if (!alike && score < settings.duplicatePossible) return;
    const notes = a.path < b.path ? ([a, b] as const) : ([b, a] as const);
    const key = `${notes[0].path}\n${notes[1].path}`;
    const close = sameTitle || score >= (alike ? settings.duplicatePossible : settings.duplicateLikely);
    const likely = close && !differInFigures(wordsOf(a.title), wordsOf(b.title)) && !areSiblings(a.title, b.title);
    if (score > (pairs.get(key)?.score ?? 0)) pairs.set(key, { notes, score, likely });
  };

  for (const group of groups) {
    const free = group.filter(({ path }) => byPath.has(path));
    for (const [at, note] of free.entries()) consider(note, free[at + 1], settings.duplicatePossible);
  }
  if (tasks.length < 2) return [];
  const vectors = await vectorsOf(tasks, context);
  for (const task of scanned) {
    for (const { key, score } of context
      .index("work")
      .similar(documentOf(task), NEIGHBOURS, (path) => byPath.has(path)))
      consider(task, byPath.get(key), score);
    for (const { key, score } of vectors?.near(task.path, NEIGHBOURS) ?? []) {
      if (score >= settings.duplicateMeaning)
        consider(task, byPath.get(key), meaningScore(score, settings.duplicateMeaning));
    }
  }
  return [...pairs.values()].sort((a, b) => Number(b.likely) - Number(a.likely) || b.score - a.score);
}

async function vectorsOf(tasks: readonly Note[], context: PhaseContext): Promise<VectorIndex | undefined> {
  const { embed } = context.outside;
  if (!embed || context.scope.dryRun) return undefined;

  try {
    return new VectorIndex(await embed(context.shared.only(tasks)));
  } catch (error) {
    context.signal.throwIfAborted();
    context.remark(`Tasks were compared by their words alone. ${messageOf(error)}`);
    return undefined;
  }
}
