/** An agent's questions about the graph. */

import { METRIC_NAMES, type Metric } from "../../brain/health/metrics";
import { isOpen, isWork, type Note, type NoteType } from "../../brain/notes/note";
import type { Shared } from "../../brain/shared-view";
import { documentOf } from "../../brain/text-indexes";
import { filesOf, type Proposal, sharedProposals } from "../../review/proposal";
import { phaseView } from "../cycle/cycle";
import type { OpenBrain } from "../open/open-brain";
import { StoredQueue } from "../queue/stored-queue";
import type { GraphStats, Listed, Page, Paging, Pair, Queued } from "../types/agent";
import { LARGEST_PAGE, listed, pageOf, requiredNote } from "./view";

/** Below this, two tasks share little more than a project's vocabulary. */
const LIKELY_DUPLICATE = 0.5;
const NEIGHBOURS = 3;
export const LISTED_FILES = 20;

export function stats(open: OpenBrain): GraphStats {
  const { figures, findings } = open.health();
  const notes = open.shared.notes;
  const types: Partial<Record<NoteType, number>> = {};
  for (const { type } of notes) types[type] = (types[type] ?? 0) + 1;
  const counts = METRIC_NAMES.map((metric) => [
    metric,
    findings[metric].filter(({ path }) => open.shared.has({ source: path })).length,
  ]);
  const pending = sharedQueue(open).length;
  return { layout: open.layout.name, ...figures, ...Object.fromEntries(counts), notes: notes.length, types, pending };
}

export function findings(open: OpenBrain, metric: Metric, paging?: Paging): Promise<Page<Listed>> {
  const paths = new Set(open.health().findings[metric].map(({ path }) => path));
  const notes = [...paths].flatMap((path) => open.shared.note(path) ?? []);
  return pageOf(notes, paging, (note) => listed(open, note));
}

export function duplicates(open: OpenBrain, path?: string, paging?: Paging): Promise<Page<Pair>> {
  const pairs = path === undefined ? likelyPairs(open) : nearest(open, requiredNote(open, path));
  return pageOf(pairs, paging, async ({ a, b, score }) => ({
    score: Number(score.toFixed(2)),
    notes: [await listed(open, a), await listed(open, b)] as const,
  }));
}

interface Scored {
  readonly a: Shared<Note>;
  readonly b: Shared<Note>;
  readonly score: number;
}

function nearest(open: OpenBrain, a: Shared<Note>, limit = LARGEST_PAGE, keep?: (note: Note) => boolean): Scored[] {
  return open.shared
    .find(isWork(a) ? "work" : "notes", documentOf(a), limit, keep)
    .map(({ note: b, score }) => ({ a, b, score }));
}

function likelyPairs(open: OpenBrain): Scored[] {
  const { queue } = phaseView(open);
  const tasks = open.shared.notes.filter((note) => isWork(note) && isOpen(note) && !queue.holds(note.path));
  const paths = new Set(tasks.map(({ path }) => path));
  const nameOf = (members: readonly string[]): string => members.toSorted().join("\n");
  const rejected = queue.decided.filter(({ kind, verdict }) => kind === "merge" && verdict === "rejected");
  const seen = new Set(rejected.map(({ basis }) => nameOf(Object.keys(basis))));
  const pairs: Scored[] = [];
  for (const pair of tasks.flatMap((task) => nearest(open, task, NEIGHBOURS, ({ path }) => paths.has(path)))) {
    const name = nameOf([pair.a.path, pair.b.path]);
    if (pair.score >= LIKELY_DUPLICATE && pair.a.type === pair.b.type && !seen.has(name)) pairs.push(pair);
    seen.add(name);
  }
  return pairs.sort((x, y) => y.score - x.score || x.a.path.localeCompare(y.a.path));
}

export function pending(open: OpenBrain, paging?: Paging): Promise<Page<Queued>> {
  return pageOf(sharedQueue(open), paging, (proposal) => {
    const { id, kind, title, targets } = proposal;
    return { id, kind, title, files: (kind === "question" ? targets : filesOf(proposal)).slice(0, LISTED_FILES) };
  });
}

/** A proposal whose source has been moved may be quoting a note that is private under its new name. */
function sharedQueue(open: OpenBrain): Shared<Proposal>[] {
  const hasSources = ({ basis }: Proposal): boolean =>
    Object.entries(basis).every(([source, hash]) => hash === "" || open.brain.notes.has(source));
  return sharedProposals(new StoredQueue(open).visible().filter(hasSources), open.shared);
}
