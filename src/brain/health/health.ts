/**
 * `health/` counts what is out of order in a brain, such as conflict copies, broken links and stale tasks. metrics.ts
 * names the counts and their remedies, and score.ts sums them up. A cycle measures many times, and the editor on every
 * save, so scope.ts remembers which notes need a look.
 */
import { DATE_UNKNOWN, daysBetween } from "../../base";
import { listOf } from "../../markdown";
import type { Edge, Snapshot } from "../brain";
import { isBlankDaily, isEmptyNote, isKeptByLayout, NEW_FOR_DAYS } from "../empty-notes";
import { CONFLICT_PROBLEM } from "../notes/merge-conflicts";
import { isOpen, isWork, type Note, type NoteType, type Problem } from "../notes/note";
import { isOnlyUnsureOfDay } from "../notes/stated-days";
import { ancestorsOf, descendantsOf, parentCycles } from "../tree";
import { instructionLoad } from "./instructions";
import { asFound, astrayPictures, type LooseLink, looseLinksOf, unfollowedAmong } from "./links";
import {
  byMetric,
  type Findings,
  type Health,
  type HealthFinding,
  hasFault,
  METRIC_NAMES,
  type Metric,
} from "./metrics";
import { HealthScope, type Suspect } from "./scope";
import { scoreOf } from "./score";
import { storeHealth } from "./store";

const NEED_NO_LINK: readonly NoteType[] = ["daily", "meeting", "template", "index"];

type Count = (metric: Metric, more?: Partial<HealthFinding>) => void;

/** The first call looks at every note, and later ones only where there can be something to find. */
export function measureHealth(brain: Snapshot, today: string, staleDays: number): Health {
  const found = byMetric((): HealthFinding[] => []);
  const problems: Problem[] = [...brain.surroundings.problems];
  for (const { path, message } of problems) found.unreadable_notes.push({ path, title: path, detail: message });
  const scope = HealthScope.of(brain);
  const affected = scope.takeAffected();
  const pictures = astrayPictures(affected, brain);
  for (const note of affected) {
    const suspect = suspectOf(brain, note, pictures.get(note));
    if (suspect) scope.suspects.set(note.path, suspect);
  }

  const unfollowed: LooseLink[] = [];
  for (const [path, suspect] of scope.suspects) {
    const { note } = suspect;
    const count: Count = (metric, more) => void found[metric].push({ path, title: note.title, ...more });
    // A template's placeholders are not meant to parse or resolve.
    const own = note.type === "template" && note.editable ? [] : note.problems;
    for (const message of own) problems.push({ path, message });
    if (own.includes(CONFLICT_PROBLEM)) count("conflict_markers", damageIn(note));
    else if (own.length > 0)
      count("unreadable_notes", {
        detail: own[0],
        ...damageIn(note),
        ...(isOnlyUnsureOfDay(note) && { normal: true }),
      });
    if (note.type === "template") continue;
    for (const link of suspect.links)
      if (link.by) unfollowed.push(link);
      else if (!link.edge || !brain.surroundings.leadsSomewhere(link.edge))
        found.broken_links.push(asFound(link.finding, brain));
    countTies(brain, suspect, scope, count, today);
    if (isOpen(note)) countWork(brain, note, scope, count);
    if (isOpen(note) && note.type === "task" && note.status === "in-progress") {
      if (daysBetween(brain.roughDay(note, "modified"), today) < staleDays) continue;
      const modified = brain.modified(note);
      count("stale_count", { detail: modified ? `unchanged since ${modified}` : `unchanged, ${DATE_UNKNOWN}` });
    }
  }
  const cycles = parentCycles(brain);
  for (const cycle of cycles) {
    const { path, title } = cycle[0] as Note;
    found.parent_cycles.push({ path, title, detail: cycle.map((note) => note.path).join(" → ") });
  }

  const { load, ...inStore } = storeHealth(brain);
  const instructions = instructionLoad(brain);
  for (const each of [inStore, scope.twins.findings()])
    for (const [metric, list] of Object.entries(each)) found[metric as Metric] = [...list];
  for (const list of [problems, ...Object.values(found)]) list.sort(byPath);
  const findings: Findings = {
    ...found,
    instruction_load: instructions.findings,
    dead_links: [...found.broken_links.filter(({ normal }) => !normal), ...unfollowedAmong(unfollowed)].sort(byPath),
    wanted_pages: scope.wantedBy(found.broken_links),
  };
  const notes = brain.notes.size;
  const looping = cycles.flat().map(({ path }) => path);
  const score = scoreOf({ findings, notes, living: scope.living, looping, load: Math.max(load, instructions.percent) });
  const loads = { index_load: load, instruction_load: instructions.percent };
  const figures = { notes, score, ...byMetric((metric) => findings[metric].length), ...loads };
  return {
    figures,
    findings,
    problems,
    applies: applicable(brain, scope, findings),
    ...(brain.layout.lacks.upkeep && { isNeverTidied: true }),
  };
}

/** From the damage to the end of its line. */
function damageIn({ damagedAt: start, written }: Note): Pick<HealthFinding, "start" | "end"> {
  return start === undefined ? {} : { start, end: start + written.slice(start).search(/[\r\n]|$/) };
}

function countTies(
  brain: Snapshot,
  { note, isEmpty, isOrphan }: Suspect,
  scope: HealthScope,
  count: Count,
  today: string,
): void {
  if (isEmpty && note.type === "daily") {
    // A day's note may be about to be written, or be no more than a date that others link to.
    const isNew = note.date !== undefined && daysBetween(note.date, today) < NEW_FOR_DAYS;
    if (!isNew && !brain.isLinkedTo(note.path)) count("empty_notes");
  } else if (isEmpty) {
    // A tool makes a page for a tag, or for a level of a hierarchy, and nobody expects text there.
    const roles = brain.edgesTo(note.path).map(({ reference }) => reference.role);
    const isTag = /(?:^|\/)[\W\d_]*tags\//i.test(note.path) || roles.every((role) => role === "implied");
    count("empty_notes", { normal: roles.length > 0 && isTag });
  }
  if (isOrphan) count("orphan_count", { normal: brain.layout.listsNotes || (isWork(note) && !scope.has("epic")) });
}

/** A level that the brain does without, such as epics or goals, is not missed. */
function countWork(brain: Snapshot, note: Note, scope: HealthScope, count: Count): void {
  if (note.type === "project" && listOf(note.fields.goals).length === 0)
    count("projects_without_goal_linkage", { normal: !scope.has("goal") });
  if (note.type === "epic" && isDisconnected(brain, note))
    count("disconnected_epics", { normal: !scope.has("project") });
  if (!isWork(note)) return;
  const parent = brain.parentOf(note.path);
  const roleOfParent = note.outside?.parent === "body" ? "container" : "parent";
  const named = !parent && brain.edgesFrom(note.path).find(({ reference }) => reference.role === roleOfParent);
  if (named && !brain.surroundings.leadsSomewhere(named)) count("missing_parents", { detail: named.reference.target });
  if (note.type !== "task") return;
  if (!parent && !isInEpicFolder(brain, note) && brain.childrenOf(note.path).length === 0)
    count("flat_tasks", { normal: !scope.has("epic") });
  if (scope.has("epic") && (parent?.type === "project" || parent?.type === "goal"))
    count("wrong_parent_count", { detail: parent.title });
}

/** A metric applies where the brain has what it is about, and wherever it has found a fault. */
function applicable({ notes, layout }: Snapshot, scope: HealthScope, findings: Findings): Metric[] {
  const [tasks, epics, projects, goals] = (["task", "epic", "project", "goal"] as const).map((type) => scope.has(type));
  const needs: Partial<Record<Metric, boolean>> = {
    conflict_markers: false,
    duplicate_ids: false,
    index_load: layout.startup !== undefined,
    instruction_load: layout.instructions !== undefined,
    unlisted_memories: layout.index !== undefined,
    orphan_count: !layout.listsNotes,
    flat_tasks: tasks && epics,
    missing_parents: tasks,
    wrong_parent_count: tasks && epics && (projects || goals),
    parent_cycles: tasks,
    stale_count: tasks,
    disconnected_epics: epics && projects,
    projects_without_goal_linkage: projects && goals,
    wanted_pages: findings.wanted_pages.length > 0,
  };
  return METRIC_NAMES.filter(
    (metric) =>
      metric !== "broken_links" && ((notes.size > 0 && (needs[metric] ?? true)) || hasFault(findings[metric])),
  );
}

/** Nothing for a note that can have no finding of its own until it or a neighbour changes. */
function suspectOf(brain: Snapshot, note: Note, pictures?: readonly LooseLink[]): Suspect | undefined {
  const edges = brain.edgesFrom(note.path);
  const links = looseLinksOf(note, edges, brain);
  if (pictures) links.push(...pictures);
  const isLone = isOrphan(brain, note, edges);
  const isEmpty = (isEmptyNote(note) || isBlankDaily(note)) && !isKeptByLayout(note.path, brain);
  const isSuspect = note.problems.length > 0 || links.length > 0 || isEmpty || isLone || mayBeMisplaced(brain, note);
  return isSuspect ? { note, links, isEmpty, isOrphan: isLone } : undefined;
}

function mayBeMisplaced(brain: Snapshot, note: Note): boolean {
  if (!isOpen(note)) return false;
  if (note.type !== "task") return note.type === "project" || note.type === "epic";
  const parent = brain.parentOf(note.path);
  return note.status === "in-progress" || !parent || parent.type === "project" || parent.type === "goal";
}

function isOrphan(brain: Snapshot, note: Note, edges: readonly Edge[]): boolean {
  const { type, path } = note;
  if (NEED_NO_LINK.includes(type) || (isWork(note) && !isOpen(note))) return false;
  const linksOut = edges.some((edge) => edge.to !== undefined && edge.to !== path);
  return !linksOut && !brain.isLinkedTo(path) && !isInEpicFolder(brain, note);
}

/** Whether a task lies in an epic that is only a folder, or names one as its parent. */
function isInEpicFolder(brain: Snapshot, note: Note): boolean {
  const namesOne = (edge: Edge): boolean =>
    ["parent", "container"].includes(edge.reference.role) && !edge.to && brain.surroundings.leadsSomewhere(edge);
  return (
    isWork(note) &&
    (note.outside?.parent === "folder" ||
      brain.edgesFrom(note.path).some((edge) => !edge.reference.isPath && namesOne(edge)))
  );
}

function isDisconnected(brain: Snapshot, epic: Note): boolean {
  if (listOf(epic.fields.project).length > 0) return false;
  if (ancestorsOf(brain, epic.path).some((ancestor) => ancestor.type === "project")) return false;
  return ![epic, ...descendantsOf(brain, epic.path)].some((note) => listOf(note.fields.contributes_to).length > 0);
}

function byPath(a: { readonly path: string }, b: { readonly path: string }): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}
