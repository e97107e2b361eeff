/** How duplicate tasks are merged: which stays open, what it takes over, and whether the merge must wait. */

import { counted, parseDay } from "../../base";
import type { Snapshot } from "../../brain/brain";
import { bodyOf, type Note } from "../../brain/notes/note";
import { statusNamed } from "../../brain/notes/vocabulary";
import { bracketed, type FieldValue, firstText, hasWikilink, isBlank, listOf } from "../../markdown";
import type { Choice, Draft, Operation } from "../../review/proposal";
import { canEdit, parentKey, set, titleEvidence, unchanged } from "../shared/changes";
import { noteNamedBy } from "../shared/notes";
import { dropping, remarking } from "./closing";
import type { TaskContext } from "./context";

const PRIORITY_WORDS: Readonly<Record<string, number>> = {
  ...{ blocker: -1, critical: 0, urgent: 0, highest: 0, high: 1, major: 2, medium: 2, normal: 2 },
  ...{ low: 3, minor: 3, lowest: 4, trivial: 4 },
};
const INHERITED = ["soft_depends_on", "blocks", "soft_blocks", "children", "contributes_to", "goals"];
const HISTORY = ["supersedes", "superseded_by", "sources"];

/** Keys of these sorts are never copied from a duplicate. */
const IDENTITY = /^(id|uu?id|guid|task_id|title|name|slug|permalink|alias(es)?|type|ordinal)$/;
const DATE = /^(created|modified|updated|completed|date|lastmod|due|deadline|consolidated)$|^last_|[-_](date|at)$/;
const FLAG = /^(refile|needs_triage|private|(completion|archive)_reason)$/;
const SECRET = /token|secret|password|api.?key/;
/** A merge has its own rule for each of these. */
const RULED = /^(status|priority|parent|parent_task_id|supersedes|superseded_by)$/;

/** The task that stays open: the one with most children, then most links, then the longest body, then the oldest. */
export function survivorOf(notes: readonly Note[], brain: Snapshot): Note {
  const ties = (note: Note): number =>
    [...brain.edgesTo(note.path), ...brain.edgesFrom(note.path)].filter((edge) => edge.to).length;
  const children = (note: Note): number => brain.childrenOf(note.path).length;
  return notes.reduce((best, note) => {
    const lead =
      children(note) - children(best) ||
      ties(note) - ties(best) ||
      bodyOf(note).trim().length - bodyOf(best).trim().length;
    return (lead || (best.created ?? "~").localeCompare(note.created ?? "~")) > 0 ? note : best;
  });
}

/** Whether a merge now could clash with something pending, or leave it pointing at a closed duplicate. */
export function mergeMustWait(notes: readonly Note[], context: TaskContext): boolean {
  const { brain, graph } = context;
  const survivor = survivorOf(notes, brain);
  const isNeeded = (loser: Note): boolean =>
    graph.isPointedAt(loser) || brain.childrenOf(loser.path).some((child) => graph.getsParent(child));
  return notes.some((note) => !graph.isFree(note) || graph.isMoving(note) || (note !== survivor && isNeeded(note)));
}

/** Whether one lies beneath the other or waits for it, so that merging or linking them could close a loop. */
export function areChained(a: Note, b: Note, { graph }: TaskContext): boolean {
  return graph.isWithin(a, b) || graph.isWithin(b, a) || graph.waitsFor(a, b) || graph.waitsFor(b, a);
}

/** Outside a cycle there is no graph of pending changes. */
type Merging = Pick<TaskContext, "brain" | "shared" | "exemptionOf"> & Partial<Pick<TaskContext, "graph">>;

/** The proposal to merge these tasks into the best of them. */
export function taskMergeDraft(notes: readonly Note[], reason: string, context: Merging): Draft {
  const paths = notes.map(({ path }) => path);
  // A private survivor would be named in the others, and in all that pointed to them.
  const shared = context.shared.only(notes);
  return {
    ...merging(notes, survivorOf(shared.length > 0 ? shared : notes, context.brain), reason, context),
    targets: paths,
    holds: paths,
  };
}

/** Closes the duplicates in favour of the survivor. No file is removed, and no duplicate's body is touched. */
export function merging(notes: readonly Note[], survivor: Note, reason: string, context: Merging): Choice {
  const { brain } = context;
  const { layout } = brain;
  const losers = notes.filter((note) => note !== survivor);
  const closings = losers.map((loser) => {
    const name = layout.reference(survivor, loser.path, brain);
    const why = remarking(loser, `Archived: A duplicate, superseded by ${name}.`, brain);
    return dropping(loser, [set(loser, "superseded_by", name), ...why], context, survivor);
  });
  // An archived task's id may be used again, so there even a task that is left alone must stop naming it.
  const mayRepoint = (note: Note): boolean => layout.closing.archivePath !== undefined || !context.exemptionOf(note);
  const operations = [
    ...inheritance(
      survivor,
      losers.filter((loser) => context.shared.mayCarry(loser, survivor)),
      context,
    ),
    unchanged(survivor, "superseded_by"),
    ...repointing(losers, survivor, brain, mayRepoint),
    ...closings.flatMap(({ operations }) => operations),
  ];
  const isEdit = ({ op }: Operation): boolean => op === "set" || op === "list";
  const caveats = closings.map(({ caveat }) => caveat);
  return {
    kind: "merge",
    title: `Merge ${counted(losers.length, "duplicate")} into “${survivor.title}”`,
    reason: `${reason} ${survivor.path} stays open.${caveats.join("")}`,
    evidence: notes.flatMap(titleEvidence),
    // One duplicate may name another, so every file is edited before any is moved.
    operations: [...operations.filter(isEdit), ...operations.filter((each) => !isEdit(each))],
  };
}

/** What the survivor takes over: tags, references, a parent, the highest priority and the earliest deadline. */
function inheritance(survivor: Note, losers: readonly Note[], context: Merging): Operation[] {
  const { brain } = context;
  const { layout } = brain;
  const notes = [survivor, ...losers];
  const nameOf = (note: Note): string =>
    layout.reference(context.graph?.successorOf(note) ?? note, survivor.path, brain);
  const gain = (key: string, add: string[], remove: string[] = []): Operation[] =>
    add.length + remove.length > 0 ? [{ op: "list", path: survivor.path, key, add, remove }] : [];
  const references = (key: string): Operation[] => {
    const own = listOf(survivor.fields[key]);
    const has = new Set([...notes, ...own.flatMap((value) => noteNamedBy(value, survivor, brain) ?? [])]);
    const theirs = losers.flatMap((loser) =>
      listOf(loser.fields[key]).flatMap((value) => {
        const target = noteNamedBy(value, loser, brain);
        return !target ? [value] : has.has(target) ? [] : [nameOf(target)];
      }),
    );
    const toLosers = own.filter((value) => losers.some((loser) => loser === noteNamedBy(value, survivor, brain)));
    return gain(key, theirs, toLosers);
  };
  const [parent] = notes.flatMap((note) => brain.parentOf(note.path) ?? []);
  const urgent = notes.reduce((best, note) => (priorityOf(note) < priorityOf(best) ? note : best));
  const priority = firstText(urgent.fields, "priority") ?? "";
  const soonest = notes.reduce((best, note) => ((note.due ?? "~") < (best.due ?? "~") ? note : best));
  const dueKeys = (note: Note): string[] => ["due", "due_date", "deadline"].filter((key) => key in note.fields);
  const [dueKey = "due"] = [survivor, soonest].flatMap(dueKeys);
  const tags = losers.flatMap((loser) => listOf(loser.fields[layout.keys.tags]));
  const superseded = losers.map((loser) => layout.reference(loser, survivor.path, brain));
  return [
    ...gain(layout.keys.tags, tags),
    ...[layout.keys.dependencies, ...INHERITED].flatMap(references),
    ...(parent && !brain.parentOf(survivor.path) ? [set(survivor, parentKey(survivor, brain), nameOf(parent))] : []),
    ...(urgent === survivor ? [] : [set(survivor, "priority", /^\d$/.test(priority) ? Number(priority) : priority)]),
    ...(soonest.due && soonest !== survivor ? [set(survivor, dueKey, soonest.due)] : []),
    ...otherKeys(survivor, losers, [layout.keys.tags, layout.keys.dependencies, ...INHERITED], context),
    ...(layout.closing.remarksKey
      ? superseded.flatMap((name) => remarking(survivor, `Supersedes the duplicate ${name}.`, brain))
      : gain("supersedes", superseded)),
  ];
}

/** Points the frontmatter references to duplicates at their survivor. Keys that record history stay as they are. */
export function repointing(
  losers: readonly Note[],
  survivor: Note,
  brain: Snapshot,
  keep: (referrer: Note) => boolean = (): boolean => true,
): Operation[] {
  return losers.flatMap((loser) =>
    brain.edgesTo(loser.path).flatMap(({ from, reference: { key, role } }): Operation[] => {
      const referrer = brain.notes.get(from);
      if (!referrer || !key || HISTORY.includes(key) || referrer === survivor || losers.includes(referrer)) return [];
      if (!canEdit(referrer) || !keep(referrer)) return [];
      const values = listOf(referrer.fields[key]);
      const remove = values.filter((value) => noteNamedBy(value, referrer, brain) === loser);
      const spelled = brain.layout.reference(survivor, from, brain);
      const name = role === "field" ? bracketed(spelled) : spelled;
      if (role !== "parent" && remove.length === 0) return [];
      const isSingle = values.length === 1 && typeof referrer.fields[key] === "string" && role !== "dependency";
      if (role === "parent" || isSingle) return [set(referrer, key, name)];
      const add = values.some((value) => noteNamedBy(value, referrer, brain) === survivor) ? [] : [name];
      return [{ op: "list", path: from, key, add, remove }];
    }),
  );
}

/** A task's priority as a number. Lower is more urgent, and a task with none comes last. */
export function priorityOf(note: Note): number {
  const written = firstText(note.fields, "priority")?.toLowerCase() ?? "";
  if (Object.hasOwn(PRIORITY_WORDS, written)) return Number(PRIORITY_WORDS[written]);
  const rank = Number.parseInt(written.replace(/^p/, ""), 10);
  return Number.isNaN(rank) ? Number.POSITIVE_INFINITY : rank;
}

/** The survivor gains an in-progress status, and each key that it lacks. `merged` are those dealt with already. */
function otherKeys(survivor: Note, losers: readonly Note[], merged: string[], { brain }: Merging): Operation[] {
  const gained = new Map<string, FieldValue>();
  const statuses = losers.map(({ fields }) => firstText(fields, "status"));
  const started = statuses.find((word) => statusNamed(word) === "in-progress");
  if (started && survivor.status === "open") gained.set("status", started);
  const isInward = (value: string, from: Note): boolean =>
    hasWikilink(value) && [survivor, ...losers].some((note) => note === noteNamedBy(value, from, brain));
  for (const loser of losers) {
    for (const [key, value] of Object.entries(loser.fields)) {
      if (merged.includes(key) || [IDENTITY, DATE, FLAG, SECRET, RULED].some((kind) => kind.test(key))) continue;
      if (gained.has(key) || !isBlank(survivor.fields[key]) || isBlank(value) || !isCarried(value)) continue;
      if (!listOf(value).some((each) => isInward(each, loser))) gained.set(key, value);
    }
  }
  return [...gained].map(([key, value]) => set(survivor, key, value));
}

/** Text, a number or a list of texts, which is neither a flag nor a day. */
function isCarried(value: unknown): value is FieldValue {
  if (Array.isArray(value)) return value.every((each) => typeof each === "string");
  if (typeof value !== "string") return typeof value === "number";
  return !/^(true|false|yes|no|on|off)$/i.test(value) && !(/^\d/.test(value) && parseDay(value));
}
