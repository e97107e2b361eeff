/** An agent's questions about the brain: its figures, faults, duplicates and queue, and a search of its notes. */

import { clipped, fold, oneLine, Refusal } from "../../base";
import { type HealthFinding, type Metric, remediesFor } from "../../brain/health/metrics";
import { isWork, type Note, type NoteType } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { documentOf } from "../../brain/text-indexes";
import { redact } from "../../model/secrets/redact";
import type { Candidate } from "../../phases/shared/phase";
import { checksOf, filesOf } from "../../review/proposal";
import type { GraphStats, Listed, Page, Paging, Pair, Queued } from "../types/agent";
import { LARGEST_PAGE, listed, pageOf, requiredNote, type SharedBrain } from "./shared-brain";

/** Below this, two tasks share little more than a project's vocabulary. */
const LIKELY_DUPLICATE = 0.5;
const NEIGHBOURS = 3;
export const LISTED_FILES = 20;

export function stats(brain: SharedBrain): GraphStats {
  const health = brain.health();
  const types: Partial<Record<NoteType, number>> = {};
  for (const { type } of brain.shared.notes) types[type] = (types[type] ?? 0) + 1;
  const { figures, applies } = health;
  return {
    layout: brain.layout,
    ...figures,
    applies,
    remedies: remediesFor(health),
    types,
    pending: brain.pending().length,
  };
}

export function findings(brain: SharedBrain, metric: Metric, paging?: Paging): Promise<Page<Listed>> {
  const found = brain.health().findings[metric];
  const noteOf = ({ path }: HealthFinding): Shared<Note> => requiredNote(brain, path);
  if (metric !== "wanted_pages") return pageOf([...new Set(found.map(noteOf))], paging, (note) => listed(brain, note));
  return pageOf(found, paging, async (page) => ({
    ...(await listed(brain, noteOf(page))),
    wants: await redact(`${page.title}, ${page.detail}`),
  }));
}

export function duplicates(brain: SharedBrain, path?: string, paging?: Paging): Promise<Page<Pair>> {
  const pairs = path === undefined ? likelyPairs(brain) : nearest(brain, requiredNote(brain, path));
  return pageOf(pairs, paging, async ({ a, b, score }) => ({
    score: Number(score.toFixed(2)),
    notes: [await listed(brain, a), await listed(brain, b)] as const,
  }));
}

interface Scored {
  readonly a: Shared<Note>;
  readonly b: Shared<Note>;
  readonly score: number;
}

function nearest(brain: SharedBrain, a: Shared<Note>, limit = LARGEST_PAGE, keep?: (note: Note) => boolean): Scored[] {
  return brain.shared
    .find(isWork(a) ? "work" : "notes", documentOf(a), limit, keep)
    .map(({ note: b, score }) => ({ a, b, score }));
}

function likelyPairs(brain: SharedBrain): Scored[] {
  const { tasks, rejected } = brain.mergeable();
  const paths = new Set(tasks.map(({ path }) => path));
  const nameOf = (members: readonly string[]): string => members.toSorted().join("\n");
  const seen = new Set(rejected.map(nameOf));
  const pairs: Scored[] = [];
  for (const pair of tasks.flatMap((task) => nearest(brain, task, NEIGHBOURS, ({ path }) => paths.has(path)))) {
    const name = nameOf([pair.a.path, pair.b.path]);
    if (pair.score >= LIKELY_DUPLICATE && pair.a.type === pair.b.type && !seen.has(name)) pairs.push(pair);
    seen.add(name);
  }
  return pairs.sort((x, y) => y.score - x.score || x.a.path.localeCompare(y.a.path));
}

export function pending(brain: SharedBrain, paging?: Paging): Promise<Page<Queued>> {
  return pageOf(brain.pending(), paging, (proposal) => {
    const { id, kind, title, targets } = proposal;
    const files = (kind === "question" ? targets : filesOf(proposal)).slice(0, LISTED_FILES);
    const checks = [...checksOf(proposal).values()];
    return { id, kind, title, files, ...(checks.length > 0 && { checks }) };
  });
}

/** The sources that the next cycle would read, each once. */
export async function sharedCandidates(brain: SharedBrain, paging?: Paging): Promise<Page<Candidate>> {
  const bySource = new Map((await brain.candidates()).map((each) => [each.source, each]));
  return pageOf([...bySource.values()], paging, (each) => each);
}

const MOST_RESULTS = 200;
const SNIPPET = 240;

export async function search(
  brain: SharedBrain,
  query: string,
  paging?: Paging,
  type?: NoteType,
): Promise<Page<Listed & { snippet: string }>> {
  if (!/[\p{L}\p{N}]/u.test(query)) throw new Refusal("The query has no words. Give a few keywords.");
  const found = brain.shared.find("notes", query, MOST_RESULTS, (note) => type === undefined || note.type === type);
  if (found.length === 0 && (type === undefined || type === "knowledge")) await brain.rememberMiss(query);
  return pageOf(found, paging, async ({ note }) => ({
    ...(await listed(brain, note)),
    snippet: await snippetOf(brain.shared.bodyOf(note), query),
  }));
}

/** The line with most of the query's words, from just before the first of them. */
async function snippetOf(body: string, query: string): Promise<string> {
  const stems = (fold(query).match(/[\p{L}\p{N}]+/gu) ?? []).map((word) => word.slice(0, 6));
  let best = { line: "", places: [] as number[] };
  for (const line of (await redact(body)).split("\n").filter((each) => /^[^#]*\p{L}/u.test(each))) {
    const folded = fold(line);
    const places = stems.map((stem) => folded.indexOf(stem)).filter((at) => at >= 0);
    if (best.line === "" || places.length > best.places.length) best = { line, places };
  }
  const first = best.places.length > 0 ? Math.min(...best.places) : 0;
  const from = first < SNIPPET / 2 ? 0 : first - SNIPPET / 4;
  return clipped(`${from > 0 ? "…" : ""}${oneLine(best.line.slice(from))}`, SNIPPET);
}
