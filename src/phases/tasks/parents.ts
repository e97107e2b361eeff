/** Where a task or an epic could go. */

import { addTo } from "../../base/grouping";
import { counted } from "../../base/wording";
import type { Snapshot } from "../../brain/brain";
import { isWork, type Note } from "../../brain/notes/note";
import { documentOf } from "../../brain/text-indexes";
import type { Choice, Draft, Operation } from "../../review/proposal";
import { rankParents } from "../../search/parent-votes";
import { parentKey, set, titleEvidence, unchanged } from "../shared/changes";
import { wordsOf } from "./bodies";
import type { PendingGraph } from "./pending-graph";
import type { Option } from "./placing";

const OFFERED = 4;
/** A likeness below this is chance, and from `RELATED` on it is worth the person's time. */
const FAINT = 0.05;
const RELATED = 0.2;

export function reparentDraft(
  note: Note,
  parent: Note,
  reason: string,
  brain: Snapshot,
  more: readonly Operation[] = [],
): Draft & Choice {
  const { layout } = brain;
  return {
    kind: "reparent",
    title: `Move “${note.title}” under “${parent.title}”`,
    reason,
    targets: [note.path, parent.path],
    evidence: titleEvidence(note),
    operations: [
      set(note, parentKey(note, brain), layout.reference(parent, note.path, brain)),
      ...more,
      ...unlisting(note, brain).filter(({ path }) => path !== parent.path),
      unchanged(parent, "superseded_by"),
    ],
  };
}

/** Takes a note out of every `children` list. A former parent would otherwise go on claiming it. */
export function unlisting(note: Note, brain: Snapshot): Operation[] {
  return brain
    .edgesTo(note.path)
    .flatMap(({ from, reference: { role, target } }): Operation[] =>
      role === "child" ? [{ op: "list", path: from, key: "children", add: [], remove: [target, `[[${target}]]`] }] : [],
    );
}

function parentOption(
  note: Note,
  parent: Note,
  reason: string,
  graph: PendingGraph,
  more: readonly Operation[],
): Option {
  return {
    target: parent,
    strength: 1,
    isSafe: (): boolean => graph.staysOpen(parent) && !graph.isWithin(parent, note),
    change: (): Choice => reparentDraft(note, parent, reason, graph.context.brain, more),
  };
}

/** The move to the parent that a title names. A task that names a project with epics belongs under one of those. */
export function namedOption(
  note: Note,
  parent: Note | undefined,
  graph: PendingGraph,
  more: readonly Operation[] = [],
): Option | undefined {
  if (!parent || parent === graph.context.brain.parentOf(note.path) || epicsFor(note, parent, graph).length > 0)
    return undefined;
  return parentOption(
    note,
    parent,
    `Its title names this ${parent.type === "project" ? "project" : "epic"}.`,
    graph,
    more,
  );
}

/** Parents by the votes of the most similar tasks, then those that it names or links to. Never its present one. */
export function parentOptions(
  note: Note,
  named: Note | undefined,
  graph: PendingGraph,
  more: readonly Operation[] = [],
): Option[] {
  const { context } = graph;
  const { brain } = context;
  const present = brain.parentOf(note.path);
  const mayBeParent = (parent: Note | undefined): parent is Note =>
    parent !== undefined &&
    parent !== present &&
    graph.staysOpen(parent) &&
    (note.type === "epic" ? parent.type === "project" : isContainer(parent, brain)) &&
    epicsFor(note, parent, graph).length === 0 &&
    !graph.isWithin(parent, note);
  const above = (path: string): string | undefined => {
    const parent = brain.parentOf(path);
    const grandparent = note.type === "epic" && parent?.type === "epic" ? brain.parentOf(parent.path) : undefined;
    return parent && graph.successorOf(grandparent ?? parent).path;
  };
  const votes = rankParents(context.index("work"), documentOf(note), above, (path) =>
    mayBeParent(brain.notes.get(path)),
  );

  const options = new Map<Note, Option>();
  const offer = (parent: Note | undefined, reason: string, strength: number, clear = false): void => {
    if (mayBeParent(parent) && strength > (options.get(parent)?.strength ?? 0))
      options.set(parent, { ...parentOption(note, parent, reason, graph, more), strength, clear });
  };
  for (const [place, { key, score, voters, nearest, clear }] of votes.entries()) {
    if (nearest < FAINT) continue;
    const leads = place === 0 && score >= 0.5 && score >= 2 * (votes[1]?.score ?? 0) && nearest >= RELATED;
    const reason = `${counted(voters.length, "similar task")} ${voters.length === 1 ? "points" : "point"} there, with ${Math.round(score * 100)}% of the vote.`;
    offer(brain.notes.get(key), reason, score * Math.min(nearest / RELATED, 1), clear || leads);
  }
  const linked = brain.edgesFrom(note.path).flatMap(({ to }) => brain.notes.get(to ?? "") ?? []);
  for (const other of new Set([...(named ? [named] : []), ...linked])) {
    const epics = epicsFor(note, other, graph);
    const tie = other === named ? "names" : other === present ? "is directly under" : "links to";
    for (const parent of epics.length > 0 ? epics : [other])
      offer(parent, `It ${tie} “${other.title}”.`, (other === named ? 0.9 : 0.5) / Math.sqrt(epics.length || 1));
  }
  return [...options.values()].sort((a, b) => b.strength - a.strength).slice(0, OFFERED);
}

function epicsFor(note: Note, parent: Note, graph: PendingGraph): Note[] {
  if (note.type !== "task" || parent.type !== "project") return [];
  return graph.context.brain.childrenOf(parent.path).filter((child) => child.type === "epic" && graph.staysOpen(child));
}

/** An epic, a project, or a task that has children. */
export function isContainer(note: Note, brain: Snapshot): boolean {
  return note.type === "epic" || note.type === "project" || (isWork(note) && brain.childrenOf(note.path).length > 0);
}

/** Gives a way to find the one open epic or project whose whole title stands in a note's title. */
export function parentNamer(graph: PendingGraph): (note: Note) => Note | undefined {
  const { brain } = graph.context;
  const byName = new Map<string, Note[]>();
  const lengths = new Map<string, Set<number>>();
  for (const note of brain.notes.values()) {
    if (!graph.staysOpen(note) || !isContainer(note, brain)) continue;
    const words = wordsOf(bareTitle(note));
    const [first = ""] = words;
    addTo(byName, words.join(" "), note);
    lengths.set(first, (lengths.get(first) ?? new Set<number>()).add(words.length));
  }

  return (note: Note): Note | undefined => {
    if (byName.size === 0) return undefined;
    const words = wordsOf(note.title);
    const found = words.flatMap((word, start) =>
      [...(lengths.get(word) ?? [])].flatMap((length) => {
        // The very same title is a duplicate's, not a child's.
        const fits = start + length <= words.length && length < words.length;
        const parents = (fits && byName.get(words.slice(start, start + length).join(" "))) || [];
        return parents
          .filter((parent) => parent !== note && (note.type === "task" || parent.type === "project"))
          .filter((parent) => length > 1 || isUsedAsName(bareTitle(parent), note.title))
          .map((parent) => ({ parent, start, end: start + length }));
      }),
    );
    const whole = found.filter(
      (a) => !found.some((b) => b.start <= a.start && b.end >= a.end && b.end - b.start > a.end - a.start),
    );
    const parents = [...new Set(whole.map(({ parent }) => parent))];
    // A title may name both an epic and the project above it.
    const [lowest, other] = parents.filter((a) => !parents.some((b) => b !== a && graph.isWithin(b, a)));
    return lowest && !other && !graph.isWithin(lowest, note) ? lowest : undefined;
  };
}

function bareTitle({ title }: Note): string {
  return title.replace(/^\s*\[?(epic|project)(:|\])\s*/i, "");
}

/** One word, such as "Website", names a parent only as a label or as a proper noun. */
function isUsedAsName(name: string, title: string): boolean {
  const label = /^\[([^\]]+)\]|^([^:]+?)(?::| [-–—] )/.exec(title);
  if ((label?.[1] ?? label?.[2])?.toLowerCase() === name.toLowerCase()) return true;
  const [, ...later] = title.split(/[^\p{L}\p{N}]+/u);
  return /^\p{Lu}/u.test(name) && later.includes(name) && later.some((word) => /^\p{Ll}{4}/u.test(word));
}
