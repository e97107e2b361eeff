/**
 * `health/` counts what is out of order in a brain, such as orphans, broken links and stale tasks, and sums it up in a
 * score. metrics.ts names the counts. A cycle measures many times, so scope.ts remembers which notes need a look.
 */
import { DATE_UNKNOWN, daysBetween } from "../../base";
import { listOf } from "../../markdown";
import type { Snapshot } from "../brain";
import { isOpen, isWork, type Note, type NoteType, type Problem } from "../notes/note";
import { ancestorsOf, descendantsOf, parentCycles } from "../tree";
import { byMetric, type Figures, type Health, type HealthFinding, type Metric } from "./metrics";
import { HealthScope } from "./scope";

const NEED_NO_LINK: readonly NoteType[] = ["daily", "meeting", "template", "index"];

/** The first call looks at every note, and later ones only where there can be something to find. */
export function measureHealth(brain: Snapshot, today: string, staleDays: number): Health {
  const findings = byMetric((): HealthFinding[] => []);
  const problems: Problem[] = [...brain.surroundings.problems];
  const scope = HealthScope.of(brain);
  const affected = scope.takeAffected();
  const { hasEpics, suspects, scored } = scope;
  for (const note of affected) if (mayHaveFinding(brain, note)) suspects.add(note.path);
  const touched = new Set<string>();
  const count = (metric: Metric, { path, title }: Note, more?: Partial<HealthFinding>): void => {
    findings[metric].push({ path, title, ...more });
    if (!more?.normal) touched.add(path);
  };

  for (const path of suspects) {
    const note = brain.notes.get(path) as Note;
    for (const message of note.problems) problems.push({ path: note.path, message });
    if (note.problems.length > 0) touched.add(note.path);
    if (isOrphan(brain, note)) count("orphan_count", note);
    for (const edge of note.type === "template" ? [] : brain.edgesFrom(note.path)) {
      const { role, target, isPath, start, end } = edge.reference;
      if (edge.to !== undefined || (role !== "link" && role !== "field") || brain.surroundings.leadsSomewhere(edge))
        continue;
      count("broken_links", note, { detail: target, start, end, normal: brain.layout.wantedPages && !isPath });
    }
    if (!isOpen(note)) continue;
    if (note.type === "project" && listOf(note.fields.goals).length === 0) count("projects_without_goal_linkage", note);
    if (note.type === "epic" && isDisconnected(brain, note)) count("disconnected_epics", note);
    if (note.type !== "task") continue;
    const parent = brain.parentOf(note.path);
    if (!parent && note.outside?.parent !== "folder" && brain.childrenOf(note.path).length === 0)
      count("flat_tasks", note, { normal: !hasEpics });
    if (hasEpics && (parent?.type === "project" || parent?.type === "goal")) {
      count("wrong_parent_count", note, { detail: parent.title });
    }
    if (note.status === "in-progress" && daysBetween(brain.roughDay(note, "modified"), today) >= staleDays) {
      const modified = brain.modified(note);
      count("stale_count", note, { detail: modified ? `unchanged since ${modified}` : `unchanged, ${DATE_UNKNOWN}` });
    }
  }
  const cycles = parentCycles(brain, affected.concat(scope.loops));
  scope.loops = cycles.map(([first]) => first as Note);
  for (const cycle of cycles) {
    if (cycle[0]) count("parent_cycles", cycle[0], { detail: cycle.map((note) => note.path).join(" → ") });
    for (const note of cycle) touched.add(note.path);
  }

  const healthy = scored.size - [...touched].filter((path) => scored.has(path)).length;
  const counts = byMetric((metric) => findings[metric].length);
  // Rounded down, so that 100 means that nothing is wrong.
  const score = scored.size === 0 ? 100 : Math.floor((100 * healthy) / scored.size);
  const figures: Figures = { notes: brain.notes.size, score, ...counts };
  for (const list of [problems, ...Object.values(findings)]) list.sort(byPath);
  return { figures, findings, problems };
}

/** False only for a note that can have no finding of its own until it or a neighbour changes. */
function mayHaveFinding(brain: Snapshot, note: Note): boolean {
  if (note.problems.length > 0 || brain.edgesFrom(note.path).some(({ to }) => to === undefined)) return true;
  if (isOrphan(brain, note)) return true;
  if (!isOpen(note)) return false;
  if (note.type !== "task") return note.type === "project" || note.type === "epic";
  const parent = brain.parentOf(note.path);
  return note.status === "in-progress" || !parent || parent.type === "project" || parent.type === "goal";
}

function isOrphan(brain: Snapshot, note: Note): boolean {
  const { type, path } = note;
  if (NEED_NO_LINK.includes(type) || (isWork(note) && !isOpen(note)) || note.outside?.parent === "folder") return false;
  const linksOut = brain.edgesFrom(path).some((edge) => edge.to !== undefined && edge.to !== path);
  return !linksOut && !brain.isLinkedTo(path);
}

function isDisconnected(brain: Snapshot, epic: Note): boolean {
  if (listOf(epic.fields.project).length > 0) return false;
  if (ancestorsOf(brain, epic.path).some((ancestor) => ancestor.type === "project")) return false;
  return ![epic, ...descendantsOf(brain, epic.path)].some((note) => listOf(note.fields.contributes_to).length > 0);
}

function byPath(a: { readonly path: string }, b: { readonly path: string }): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}
